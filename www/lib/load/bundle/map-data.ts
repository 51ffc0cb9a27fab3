// Makes the terrain, the colour map and the drapes of a bundle's georeferenced files.
import type { Drape, Scene } from "../../generated/scene.ts";
import { MAX_DRAPES } from "../../generated/scene-tables.ts";
import type { Choices } from "./choices.ts";
import type { Inspector } from "./inspection.ts";
import { baseName } from "./paths.ts";
import { cellOf, hasLikeValues, hasSameExtent, inSets, isInSameSystem, liesBeside, type Sheet } from "./sheets.ts";

/** A word of a file's name or its band's description, whatever comes between the words. */
const words = (pattern: string): RegExp => new RegExp(`(?<![a-z])(${pattern})(?![a-z])`, "i");
const HEIGHTS = words("dem|dtm|dgm|mnt|mdt|srtm|elev(ation)?|heights?|terrain|bathy(metry)?");
/** With buildings and trees. */
const SURFACE = words("dsm|dom|mns|mds");
/** Worked out from the heights. The viewer shows these itself, so they would only hide the landscape. */
const DERIVED = words("slope|aspect|(hill)?shade|curvature|roughness|tri|tpi|flow|accumulation|num|err(or)?");
const WATER = words("flood(ing)?(depth)?|(water)?depths?|inundation|rain(fall)?|precip(itation)?");
const THEMES = words("ndvi|temp(erature)?|risk|hazard|velocity|speed|density|canopy|chm|landcover|landuse|change|diff");
/** Enough to read the land through a drape. */
const DRAPE_OPACITY = 0.8;
/** A raster with more zeros than this uses them for "none", as flood maps do for dry land. */
const MAX_ZERO_SHARE = 0.2;

const labelOf = ({ path, inspection }: Sheet): string =>
  `${baseName(path).replace(/([a-z])([A-Z])/g, "$1 $2")} ${inspection.description ?? ""}`;
const isCalled = (pattern: RegExp, sheet: Sheet): boolean => pattern.test(labelOf(sheet));
const isPicture = (sheet: Sheet): boolean => sheet.holds === "color";

/** Above zero if its name says that it holds heights, and below if it says otherwise. */
function nameScore(sheet: Sheet): number {
  if (isCalled(DERIVED, sheet)) return -2;
  if (isCalled(WATER, sheet) || isCalled(THEMES, sheet)) return -1;
  return isCalled(HEIGHTS, sheet) ? 2 : Number(isCalled(SURFACE, sheet));
}

async function readValues(sheets: Sheet[], inspector: Inspector): Promise<void> {
  const read = async (sheet: Sheet): Promise<unknown> =>
    Object.assign(sheet.inspection, await inspector.inspect(sheet, "pixels"));
  await Promise.all(sheets.filter(({ inspection }) => inspection.zeroShare == null || !inspection.range).map(read));
}

/** Returns the sheets of the terrain, coarsest first, so that finer ones win where they overlap. */
async function chooseTerrain(grids: Sheet[], inspector: Inspector, choices: Choices): Promise<Sheet[]> {
  const least = Math.min(Math.max(...grids.map(nameScore)), 0);
  const candidates = grids.filter((sheet) => nameScore(sheet) >= least);
  if (inSets(candidates, () => true).length > 1) await readValues(candidates, inspector);
  const rank = (sheet: Sheet): number[] => {
    const { bits, range } = sheet.inspection;
    return [nameScore(sheet), Number(bits > 8), Math.max(...(range ?? [0]).map(Math.abs))];
  };
  const ranked = candidates.map((sheet) => ({ sheet, rank: rank(sheet) }));
  ranked.sort((a, b) => b.rank.map((value, at) => value - Number(a.rank[at])).find(Boolean) ?? 0);
  const [first, ...others] = ranked.map(({ sheet }) => sheet) as [Sheet, ...Sheet[]];
  const terrain = [first];
  for (const sheet of others) {
    if (liesBeside(sheet, terrain)) {
      terrain.push(sheet);
    } else if (nameScore(sheet) > 0 || hasLikeValues(sheet, terrain)) {
      const twin = terrain.find((other) => hasSameExtent(sheet, other) && cellOf(sheet) >= 0.99 * cellOf(other));
      if (!isInSameSystem(sheet, first))
        choices.passOver(
          sheet,
          `It is not in the coordinate system of ${first.path}. Bring both to one with gdalwarp.`,
        );
      else if (twin) choices.passOver(sheet, `It covers the same ground as ${twin.path}.`);
      else terrain.push(sheet);
    }
  }
  // Cells that differ only by rounding keep the order of their names.
  const fineness = (sheet: Sheet): number => Math.round(-100 * Math.log(cellOf(sheet)));
  return grids.filter((sheet) => terrain.includes(sheet)).sort((a, b) => fineness(a) - fineness(b));
}

function titleOf([first, ...others]: Sheet[]): string {
  const wordsOf = ({ path }: Sheet): string[] =>
    baseName(path)
      .replace(/\.[^.]*$/, "")
      .split(/[^\p{L}\p{N}]+/u);
  const own = wordsOf(first as Sheet);
  const shared = own.filter((word) => word && others.every((other) => wordsOf(other).includes(word)));
  return (shared.length > 0 ? shared : own).join(" ").trim() || "drape";
}

function valuesDrape(set: Sheet[], key: string, choices: Choices): Omit<Drape, "src"> {
  const [first] = set as [Sheet];
  const { description, range, zeroShare } = first.inspection;
  const title = description || titleOf(set);
  const hidesZero = range?.[0] === 0 && Number(zeroShare) > MAX_ZERO_SHARE;
  if (hidesZero) choices.assume(`${key}.nodata`, 0, `Much of ${first.path} is exactly 0, which is left transparent.`);
  return {
    legend: title.charAt(0).toUpperCase() + title.slice(1),
    ramp: isCalled(WATER, first) ? "blues" : "viridis",
    ...(hidesZero && { nodata: 0 }),
  };
}

/** `sheets` are pictures and grids of values, with at least one grid. */
export async function composeMapData(sheets: Sheet[], inspector: Inspector, choices: Choices): Promise<Scene> {
  const grids = sheets.filter((sheet) => !isPicture(sheet));
  const heights = await chooseTerrain(grids, inspector, choices);
  const scene: Scene = { terrain: { src: choices.takeAll(heights, "terrain.src", "the heightmap") } };

  const left = sheets.filter((sheet) => choices.isFree(sheet) && !isCalled(DERIVED, sheet));
  const isAlike = (a: Sheet, b: Sheet): boolean => Math.abs(Math.log2(cellOf(a) / cellOf(b))) < 1;
  // A file that calls itself a photograph goes under one that may be a map.
  const pictures = left.filter(isPicture).sort((a, b) => Number(b.isNamed) - Number(a.isNamed));
  const pictureSets = inSets(pictures, isAlike);
  const [lowest] = pictureSets;
  if (lowest?.length === 1)
    scene.terrain.colorMap = choices.take(pictureSets.shift()?.[0] as Sheet, "terrain.colorMap", "the ground's colour");

  const values = left.filter((sheet) => !isPicture(sheet));
  const valueSets = inSets(values, (a, b) => isAlike(a, b) && nameScore(a) === nameScore(b));
  const drapes = new Map<string, Drape>();
  for (const set of [...pictureSets, ...valueSets].slice(0, MAX_DRAPES)) {
    let id = titleOf(set).replaceAll(" ", "-").toLowerCase();
    // JavaScript puts keys that are whole numbers first, which would change the order.
    if (/^\d+$/.test(id)) id = `drape-${id}`;
    if (drapes.has(id)) id += `-${drapes.size + 1}`;
    const key = `drapes.${id}`;
    const hasValues = valueSets.includes(set);
    if (hasValues) await readValues(set.slice(0, 1), inspector);
    drapes.set(id, {
      src: choices.takeAll(set, `${key}.src`, hasValues ? "values to show on the ground" : "a picture of the ground"),
      ...(set !== lowest && { opacity: DRAPE_OPACITY }),
      ...(hasValues && valuesDrape(set, key, choices)),
    });
  }
  return drapes.size > 0 ? { ...scene, drapes: Object.fromEntries(drapes) } : scene;
}
