// Makes a scene of a bundle that has no scene file.
import type { Scene, Terrain } from "../../generated/scene.ts";
import type { Choices } from "./choices.ts";
import { makeLayers } from "./layers.ts";
import { materialOf, type Role } from "./names.ts";
import { type ClassifiedFile, chooseHeightmap, sameSubject } from "./roles.ts";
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

/** The files whose paths differ from this one's only by their place in a grid, as in name_x0_y0. */
function gridOf(entry: ClassifiedFile, all: ClassifiedFile[]): ClassifiedFile[] {
  const withoutGridIndex = ({ path }: ClassifiedFile): string => path.replace(/x\d+[_-]?y\d+(?=[^/]*$)/i, "\0");
  return all.filter((item) => item === entry || withoutGridIndex(item) === withoutGridIndex(entry));
}

function takeGrid(grid: ClassifiedFile[], choices: Choices): File[] {
  const paths = grid.map(({ path }) => path);
  choices.assume("terrain.src", paths, `${paths[0]} and ${paths.length - 1} more are joined as the heightmap.`);
  for (const { file } of grid) choices.use(file);
  return grid.map(({ file }) => file);
}

export async function compose(name: string, all: ClassifiedFile[], choices: Choices): Promise<Scene> {
  const heightmap = chooseHeightmap(name, all);
  const grid = gridOf(heightmap, all);
  // One file of a grid of maps would be stretched over all of the terrain.
  const items = all.filter((item) => !grid.includes(item) && (grid.length === 1 || gridOf(item, all).length === 1));
  const terrain: Terrain = {
    src: grid.length > 1 ? takeGrid(grid, choices) : choices.take(heightmap, "terrain.src", "the heightmap"),
    ...(await gaeaScale(items, choices)),
    ...unityRows(heightmap, items, choices),
  };

  const scores = new Map<ClassifiedFile, number>();
  for (const [role, key, what] of TERRAIN_MAPS) {
    const maps = items.filter((item) => item.role === role);
    for (const map of maps) scores.set(map, spanScore(map, heightmap, items));
    const [map] = maps.filter((map) => scores.get(map)).sort((a, b) => Number(scores.get(b)) - Number(scores.get(a)));
    if (map) terrain[key] = choices.take(map, `terrain.${key}`, what);
    if (role !== "normal" || !map?.isDirectX) continue;
    terrain.normalConvention = "directx";
    choices.assume("terrain.normalConvention", "directx", `The name of ${map.path} says that green points down.`);
  }

  const rest = items.filter((item) => !scores.get(item));
  const scene: Scene = { terrain, ...makeLayers(rest, terrain, choices) };
  const sky = items.find(({ role }) => role === "sky");
  if (sky) scene.environment = { src: choices.take(sky, "environment.src", "the environment") };
  return scene;
}
