// Makes a scene of a bundle that has no scene file.
import type { Scene, Terrain } from "../../generated/scene.ts";
import { hasProgressiveHeights } from "../../scene/scene-data.ts";
import type { Choices } from "./choices.ts";
import type { Inspector } from "./inspection.ts";
import { makeLayers } from "./layers.ts";
import { composeMapData } from "./map-data.ts";
import { normalConvention } from "./normals.ts";
import { type Assignment, assign } from "./roles/assignment.ts";
import type { Candidate } from "./roles/candidates.ts";
import { signOf } from "./roles/conventions.ts";
import { type Agreement, isFlat, MIN_AGREEMENT, slopeAgreement } from "./roles/pixels.ts";
import { reasonFor, titleOf } from "./roles/reasons.ts";
import { withVersionsFolded } from "./roles/versions.ts";
import { isSheet } from "./sheets.ts";
import { gaeaScale, unrealLayout } from "./sidecars.ts";

const RAW = /\.(raw|r8|r16|r32|bytes)$/i;

/** How the terrain's normal map follows the heights as they are stored, and with their rows flipped. */
async function compareSlopes({ heightmap, having }: Assignment, inspector: Inspector): Promise<Agreement[]> {
  const [map] = having("normalMap");
  if (!map || isSheet(heightmap) || heightmap.grid.length > 1) return [];
  const [normals, heights] = await Promise.all([inspector.survey(map), inspector.survey(heightmap)]);
  return normals && heights ? [false, true].map((flipRows) => slopeAgreement(normals, heights, flipRows)) : [];
}

/** A RAW does not say which row comes first, but the files beside it may. */
function rowOrder(heightmap: Candidate, paths: string[], slopes: Agreement[], choices: Choices): Partial<Terrain> {
  if (!RAW.test(heightmap.path)) return {};
  const [stored = 0, flipped = 0] = slopes.map(({ red }) => red);
  const isShown = Math.max(stored, flipped) > MIN_AGREEMENT && Math.abs(stored - flipped) > 0.1;
  const sign = signOf(paths, "rawStartsSouth");
  if (!isShown && !sign) return {};
  const flipRows = !isShown || flipped > stored;
  const evidence = isShown ? "The normal map's slopes show the order of the rows" : `${sign?.tool} wrote ${sign?.path}`;
  const message = `${evidence}, so ${heightmap.path} is read ${flipRows ? "bottom" : "top"} row first.`;
  choices.assume("terrain.flipRows", flipRows, message);
  return { flipRows };
}

/** HTerrain's colour map is a tint, which starts white. */
const isBlank = ({ survey }: Candidate): boolean =>
  Boolean(survey && isFlat(survey) && survey.low.every((value) => value === 1));

/** Whether the heightmap's smaller versions can be shown before it. A RAW's stated layout would fit only one of them. */
function canRefine(heightmap: Candidate, terrain: Terrain): boolean {
  const versions = [...heightmap.coarser, heightmap];
  if (versions.length < 2 || terrain.raw || versions.some(({ sidecars }) => sidecars)) return false;
  return hasProgressiveHeights({ terrain: { ...terrain, src: versions.map(({ file }) => file) } });
}

export async function compose(name: string, all: Candidate[], inspector: Inspector, choices: Choices): Promise<Scene> {
  const blank = all.filter((item) => item.holds === "color" && item.subject.length === 0 && isBlank(item));
  for (const item of blank) choices.passOver(item, "Nothing is painted on it.");
  const items = withVersionsFolded(all.filter((item) => !blank.includes(item)));
  const assignment = assign(name, items);
  const { heightmap, having } = assignment;
  const paths = all.map(({ path }) => path);
  const slopes = await compareSlopes(assignment, inspector);

  const sheets = all.filter(isSheet).filter(({ holds }) => holds === "height" || holds === "color");
  const isMapData = isSheet(heightmap) && heightmap.holds === "height";
  const scene: Scene = isMapData
    ? await composeMapData(sheets, inspector, choices)
    : {
        terrain: {
          src: choices.takeAll(heightmap.grid, "terrain.src", "the heightmap"),
          ...(await gaeaScale(all, choices)),
          ...(await unrealLayout(heightmap, all, choices)),
          ...rowOrder(heightmap, paths, slopes, choices),
        },
      };
  const { terrain } = scene;
  if (canRefine(heightmap, terrain)) {
    terrain.src = [...heightmap.coarser, heightmap].map(({ file }) => file);
    for (const { file } of heightmap.coarser) choices.use(file);
  }

  for (const key of ["colorMap", "normalMap", "occlusionMap"] as const) {
    const [map] = having(key);
    if (!map || (isMapData && isSheet(map) && key === "colorMap")) continue;
    if (terrain[key]) choices.passOver(map, `A georeferenced picture is ${titleOf(key)} in its place.`);
    else terrain[key] = choices.takeMap(map, `terrain.${key}`, titleOf(key));
    if (key !== "normalMap") continue;
    const agreement = slopes[Number(terrain.flipRows ?? false)];
    Object.assign(terrain, await normalConvention(map, "terrain", inspector, choices, agreement));
  }

  const albedoAlpha = signOf(paths, "albedoAlpha")?.value;
  Object.assign(scene, await makeLayers(assignment, Boolean(terrain.colorMap), albedoAlpha, inspector, choices));
  const [density] = having("density");
  if (density)
    scene.vegetation = [{ kind: "grass", mask: choices.take(density, "vegetation[0].mask", "the density of grass") }];
  const [sky] = having("sky");
  if (sky) scene.environment = { src: choices.take(sky, "environment.src", titleOf("sky")) };

  for (const item of items) {
    if (choices.isFree(item)) choices.passOver(item, await reasonFor(item, assignment));
    const lacksSize = item === heightmap && !terrain.size;
    const why = lacksSize ? " Heights go from coarse to fine only if a file gives their size in metres." : "";
    for (const small of item.coarser) choices.passOver(small, `It is a smaller version of ${item.path}.${why}`);
  }
  return scene;
}
