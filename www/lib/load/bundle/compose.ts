// Makes a scene of a bundle that has no scene file.
import type { Scene, Terrain } from "../../generated/scene.ts";
import type { Choices } from "./choices.ts";
import type { Inspector } from "./inspection.ts";
import { makeLayers } from "./layers.ts";
import { composeMapData } from "./map-data.ts";
import { materialOf, type Role } from "./names.ts";
import { type ClassifiedFile, chooseHeightmap, sameSubject } from "./roles.ts";
import { isSheet, type Sheet } from "./sheets.ts";
import { gaeaScale, unityRows } from "./sidecars.ts";

const TERRAIN_MAPS: [Role, "colorMap" | "normalMap" | "occlusionMap", string][] = [
  ["color", "colorMap", "the ground's colour"],
  ["normal", "normalMap", "the terrain's normal map"],
  ["occlusion", "occlusionMap", "the terrain's ambient occlusion"],
];

/** How sure it is that a map spans the terrain. Zero for a texture that tiles. */
function spanScore(map: ClassifiedFile, heightmap: ClassifiedFile, items: ClassifiedFile[]): number {
  if (map.subject.every((word) => heightmap.subject.includes(word))) return 3;
  const hasMask = items.some((item) => item.role === "mask" && sameSubject(item, map));
  if (hasMask || materialOf(map.subject) || /(^|\/)(textures?|materials?|layers?)\/|layer/i.test(map.path)) return 0;
  const hasWeights = items.some(({ role }) => role === "splat" || role === "mask");
  const hasPeers = items.some((item) => item.role === map.role && item !== map);
  if (hasWeights && hasPeers) return 0;
  return map.isNamed ? 2 : 1;
}

const withoutGridIndex = ({ path }: ClassifiedFile): string =>
  path.replace(/(x\d+[_-]?y\d+|y\d+[_-]?x\d+)(?=[^/]*$)/i, "\0");

/** The terrain, and the files that are left for its maps. A grid's files differ only by their place, as in name_x0_y0. */
async function composeTerrain(
  heightmap: ClassifiedFile,
  all: ClassifiedFile[],
  choices: Choices,
): Promise<[Scene, ClassifiedFile[]]> {
  const grids = new Map<string, ClassifiedFile[]>();
  for (const item of all) {
    const name = withoutGridIndex(item);
    if (!grids.get(name)?.push(item)) grids.set(name, [item]);
  }
  const grid = grids.get(withoutGridIndex(heightmap)) as ClassifiedFile[];
  // One file of a grid of maps would be stretched over all of the terrain.
  const items = [...grids.values()].filter((own) => own !== grid && (grid.length === 1 || own.length === 1)).flat();
  const terrain: Terrain = {
    src: choices.takeAll(grid, "terrain.src", "the heightmap"),
    ...(await gaeaScale(items, choices)),
    ...unityRows(heightmap, items, choices),
  };
  return [{ terrain }, items];
}

export async function compose(
  name: string,
  all: ClassifiedFile[],
  inspector: Inspector,
  choices: Choices,
): Promise<Scene> {
  const heightmap = chooseHeightmap(name, all);
  const sheets = all.filter(isSheet).filter((item) => item.role === "height" || item.role === "color");
  const others = (): ClassifiedFile[] => all.filter((item) => !sheets.includes(item as Sheet));
  const [base, items] =
    isSheet(heightmap) && heightmap.role === "height"
      ? [await composeMapData(sheets, inspector, choices), others()]
      : await composeTerrain(heightmap, all, choices);
  const { terrain } = base;

  const scores = new Map<ClassifiedFile, number>();
  for (const [role, key, what] of TERRAIN_MAPS) {
    const maps = items.filter((item) => item.role === role);
    for (const map of maps) scores.set(map, spanScore(map, heightmap, items));
    const [map] = maps.filter((map) => scores.get(map)).sort((a, b) => Number(scores.get(b)) - Number(scores.get(a)));
    if (map) terrain[key] ??= choices.take(map, `terrain.${key}`, what);
    if (role !== "normal" || !map?.isDirectX) continue;
    terrain.normalConvention = "directx";
    choices.assume("terrain.normalConvention", "directx", `The name of ${map.path} says that green points down.`);
  }

  const rest = items.filter((item) => !scores.get(item));
  const scene: Scene = { ...base, ...makeLayers(rest, terrain, choices) };
  const sky = items.find(({ role }) => role === "sky");
  if (sky) scene.environment = { src: choices.take(sky, "environment.src", "the environment") };
  return scene;
}
