// Scores a file for each role. A plain name is worth about 6, and clear pixels 3 to 5. Leaving the file out is worth 0.
import { extensionOf } from "../paths.ts";
import {
  albedoBeside,
  type Candidate,
  isGeoreferenced,
  isImage,
  isInTextureFolder,
  isLooseTile,
} from "./candidates.ts";
import type { Content } from "./conventions.ts";
import { hasPole, hasVaryingAlpha, isFlat, MIN_AGREEMENT, slopeAgreement } from "./pixels.ts";

/** "albedo" and "layerNormal" tile. A material's grey maps follow its albedo, so they all have the role "layerMap". */
export type Role =
  | "splat"
  | "mask"
  | "density"
  | "colorMap"
  | "normalMap"
  | "occlusionMap"
  | "sky"
  | "albedo"
  | "layerNormal"
  | "layerMap";

const NAMED = 6;
/** Neighbours that differ by more are noise, and not land. */
const MAX_LAND_GRAIN = 0.6;
/** Formats of heights that the decoder does not read. It names them, which is better than taking a picture instead. */
const UNREAD_GRID = /^(nc4?|h5|hdf|img|gpkg|dt[0-2]|dem|grd|la[sz]|adf|vrt|gri?b2?|ter|bt|hfz|hf2)$/;
/** A file of unknown format may still be a heightmap, perhaps a damaged one, if it has one of these extensions. */
const DATA = /^(bin|bytes|png|tiff?|exr|asc)$/;
const DATA_IF_NAMED = /^(|dat|data|jpe?g|webp|zip|dds|ktx2?|avif|bmp|psd|gif)$/;

const when = (condition: unknown, points: number): number => (condition ? points : 0);
const isWide = ({ size }: Candidate): boolean => size !== undefined && size[0] === 2 * size[1];
const isSameSize = ({ size }: Candidate, other: Candidate): boolean =>
  size !== undefined && size.join() === other.size?.join();
const isGrainy = ({ survey }: Candidate): boolean => Number(survey?.grain) > MAX_LAND_GRAIN;
const wrapPoints = ({ survey }: Candidate): number => (survey?.wraps == null ? 0 : survey.wraps ? 2 : -2);
const isColored = ({ survey }: Candidate): boolean => survey !== undefined && !survey.isGrey;

/** What the name gives to this content: less if its term is weak, and a veto if it plainly names another. */
function namePoints({ holds, isNamed }: Candidate, content: Content): number {
  if (holds === content) return isNamed ? NAMED : 1.5;
  return isNamed ? -Infinity : when(holds, -1);
}

/** Above zero if it and its siblings seem to be a tiling material, whatever the heightmap is. */
function tilingPoints(item: Candidate): number {
  const { siblings, material, subject, path } = item;
  const albedo = (item.holds !== "color" && albedoBeside(item)) || item;
  const shown = albedo.survey ? albedo : item;
  return (
    when(material, 2) +
    when(isInTextureFolder(item), 2) +
    when(subject.includes("layer"), 2) +
    when(/\dk(?![a-z])/i.test(path), 0.5) +
    when(subject.length > 0 && siblings.some(({ of }) => of === "texture"), 1.5) +
    when(item.of === "terrain", -2.5) +
    wrapPoints(shown) +
    when(isGrainy(shown), 1)
  );
}

/** Zero if it cannot be the heightmap. */
export function heightScore(item: Candidate): number {
  const { format, holds, isNamed, survey } = item;
  const precision = format === "grid" ? 3 : when(item.isHighPrecision, 2);
  if (isGeoreferenced(item))
    return holds === "height" ? 8 + Math.max(precision, 2) + when(isNamed, 1.5) : when(!isNamed, 0.5);
  const name = namePoints(item, "height");
  if (name === -Infinity || holds === "preview" || (format === "hdr" && holds !== "height")) return 0;
  if (format === "unknown" && !survey) {
    const extension = extensionOf(item.path);
    if (UNREAD_GRID.test(extension)) return 5;
    return when(DATA.test(extension) || (holds === "height" && DATA_IF_NAMED.test(extension)), 3 + name / 2);
  }
  const isGrey = item.isGrey || format === "grid" || format === "zip" || survey?.isEncoded;
  const points =
    2 +
    name +
    (isGrey ? 2 + precision : when(survey, -3)) +
    when(item.subject.length === 0, 0.5) +
    when(item.material, -1.5) +
    when(isLooseTile(item), -2) +
    when(isGrainy(item), -2) +
    when(survey && isFlat(survey), -1) +
    // Snow, water and sediment lie on only a part of the land.
    when(Number(survey?.floorShare) > 0.5, -1.5) -
    when(albedoBeside(item) && format !== "grid", Math.max(tilingPoints(item), 0));
  // Any guess may be wrong, so a picture is still better than nothing.
  return Math.max(points, 0.25);
}

/** What the scores of the other files depend on. */
export interface Setting {
  heightmap: Candidate;
  hasNamedSplat: boolean;
  /** Something could place layers, and there are several colour images to place. */
  hasLayers: boolean;
  /** The named albedos of materials. */
  albedos: Candidate[];
}

const includesAll = (words: string[], part: string[]): boolean => part.every((word) => words.includes(word));

/** Whether a normal map follows the heightmap's slopes, with its rows in either order. */
function followsSlopes({ survey }: Candidate, { survey: heights }: Candidate): boolean {
  if (!survey || !heights || survey.isGrey || (survey.wraps && !heights.wraps)) return false;
  const agreements = [false, true].map((flipRows) => slopeAgreement(survey, heights, flipRows));
  return agreements.some(({ red, green }) => Math.min(red, Math.abs(green)) > MIN_AGREEMENT);
}

/** Above zero for a texture that tiles, and below for a map that spans the heightmap. */
function placement(item: Candidate, { heightmap, hasLayers }: Setting): number {
  const { subject, siblings, size, material } = item;
  if (isGeoreferenced(item)) return -8;
  const isPartOfName = includesAll(heightmap.subject, subject);
  const hasSameName = isPartOfName && subject.length > 0 && subject.length === heightmap.subject.length;
  return (
    tilingPoints(item) +
    (hasSameName ? -6 : when(isPartOfName && !material, -2.5)) +
    // Textures have even sides, and heightmaps often do not.
    when(isSameSize(item, heightmap), Number(size?.[0]) % 2 ? -2 : -0.5) +
    when(!isPartOfName && siblings.some((other) => other !== item && other.holds === "mask"), 3) +
    when(!isPartOfName && hasLayers, 1.5) +
    when(!isPartOfName && new Set(siblings.map(({ holds }) => holds)).size > 2, 1)
  );
}

/** Such as grass_ball.png beside grass_albedo.png: a picture of the material, or another version of it. */
export const materialShownBy = (item: Candidate, albedos: Candidate[]): Candidate | undefined =>
  (item.holds && item.holds !== "preview") || item.survey?.wraps
    ? undefined
    : albedos.find(
        ({ subject }) => includesAll(item.subject, subject) && !/\d/.test(item.subject.slice(subject.length).join()),
      );

function splatScore(item: Candidate, { hasNamedSplat }: Setting): number {
  const { holds, isNamed, survey, material } = item;
  if (holds === "splat") return NAMED + when(item.isGrey && material, -2);
  if (holds === "mask") return when(isColored(item) && !material && !albedoBeside(item), NAMED + 0.5);
  if (isNamed || holds === "preview") return 0;
  if (!survey) return when(item.format === "tga" && item.hasAlpha && !material, 3);
  if (survey.isGrey || (isFlat(survey) && !hasVaryingAlpha(survey))) return 0;
  // Weights leave some channel empty almost everywhere, which the colours of land do not.
  const pixels = survey.weightShare > 0.9 ? 5.5 : when(survey.sparseShare > 0.7 || survey.low[3] < 0.5, 3.5);
  return pixels + when(hasNamedSplat, -5.5) + when(material, -3) + when(survey.wraps, -1);
}

function maskScore(item: Candidate): number {
  const { holds, material, isGrey, format, subject } = item;
  // Beside a material's colours, a coloured mask is Unity's pack of that material's maps.
  if (holds === "mask") return when(!(isColored(item) && albedoBeside(item) && isPacked(item)), NAMED);
  if (holds === "splat") return when(isGrey && material, NAMED);
  if (holds || !isGrey) return 0;
  const hasAlbedo = Boolean(albedoBeside(item)) && subject.length > 0;
  if (!material && !hasAlbedo && !subject.includes("layer")) return 0;
  // A photograph of rock or snow may be grey too.
  const isPhoto = format === "jpeg" && isGrainy(item);
  return 3.5 + when(hasAlbedo, 1) + when(item.survey?.wraps, -1.5) + when(isPhoto, -2);
}

const isPacked = ({ packing }: Candidate): boolean => Object.keys(packing).length > 0;

function skyScore(item: Candidate, { heightmap }: Setting): number {
  const { format, holds, isNamed, survey, isGrey } = item;
  if (isNamed) return 0;
  if (format === "hdr") return 9;
  if (format === "exr") return when(isWide(item) && !isGrey, 5) + when(holds === "sky", 4);
  if (!isWide(item) || isGrey) return 0;
  if (holds === "sky") return 7;
  // The maps of a terrain that is twice as wide as it is deep have that shape too.
  return when(!holds && !isWide(heightmap) && (!survey || (hasPole(survey) && !isFlat(survey))), 4.5);
}

function colorScore(item: Candidate, { albedos }: Setting): number {
  const { holds, isNamed, survey, isGrey, material } = item;
  if (holds === "color" && (isNamed || isGeoreferenced(item))) return NAMED;
  if (isNamed || materialShownBy(item, albedos)) return 0;
  if (holds && holds !== "color" && !(holds === "sky" && material)) return 0;
  if (isGrey) return when((material && !holds && !item.isHighPrecision) || holds === "color", 2.5);
  return 3 + namePoints(item, "color") + when(!survey, -1);
}

function normalScore(item: Candidate): number {
  const { survey } = item;
  if (item.isGrey) return 0;
  return namePoints(item, "normal") + when(Number(survey?.normalShare) > 0.9 && !item.isNamed, 5);
}

/** A map has the terrain's shape, or is square. Any other picture is a photograph or a screenshot. */
function couldSpan({ size }: Candidate, { size: land }: Candidate): boolean {
  if (!size || !land || size[0] === size[1]) return true;
  return Math.abs(Math.log((size[0] / size[1]) * (land[1] / land[0]))) < 0.1;
}

/** Only scores above zero count. */
export function scoresOf(item: Candidate, setting: Setting): [Role, number][] {
  const { heightmap } = setting;
  const { holds } = item;
  // The decoder reads a headerless splat or mask if it is square.
  const isRaw = item.format === "grid" && item.survey !== undefined;
  if (!(isImage(item) || isRaw) || isLooseTile(item)) return [];
  // One file of a grid of maps would be stretched over all of the terrain.
  if (heightmap.grid.length > 1 && item.grid.length > 1) return [];
  if (item.format === "hdr") return [["sky", skyScore(item, setting)]];
  const weights: [Role, number][] = [
    ["splat", splatScore(item, setting)],
    ["mask", maskScore(item)],
  ];
  if (isRaw) return weights;

  const [color, normal] = [colorScore(item, setting), normalScore(item)];
  // A material's normal map agrees with its own displacement, which says nothing for that as the terrain.
  const follows = normal > 0 && followsSlopes(item, heightmap);
  const bonus = when(follows && tilingPoints(heightmap) < 2, 3);
  const tiling = placement(item, setting) + when(follows, -8);
  const lean = Math.max(Math.min(tiling, 2), -2) / 8;
  const spanning = (score: number): number => when(score > 0 && tiling < 1.5, score - lean);
  const tiled = (score: number): number => when(score > 0 && tiling > -1, score + lean - 0.25);
  const isGreyMap = holds === "height" || holds === "roughness" || holds === "gloss";
  // A lone colour image has no word for its role, and its maps are named after it.
  const albedos = item.siblings.filter(
    (other) => other !== item && isImage(other) && (other.holds ?? "color") === "color",
  );
  // Snow_Depth is of the terrain, though it lies beside snow_albedo.
  const fitsOnlyTerrain = isSameSize(item, heightmap) && !albedos.some((albedo) => isSameSize(item, albedo));
  const hasAlbedo = albedos.length > 0 && !fitsOnlyTerrain;
  return [
    ...weights,
    ["density", when(holds === "density" && setting.hasNamedSplat && !/\p{L}/u.test(item.subject.join("")), 4)],
    ["sky", skyScore(item, setting)],
    ["colorMap", when(holds || couldSpan(item, heightmap), spanning(color))],
    ["normalMap", spanning(normal + bonus)],
    ["occlusionMap", spanning(when(holds === "occlusion", NAMED))],
    ["albedo", tiled(color)],
    ["layerNormal", tiled(when(albedos.length > 0, normal))],
    [
      "layerMap",
      tiled(when(hasAlbedo && (isGreyMap || (isPacked(item) && holds !== "normal" && holds !== "color")), 3)),
    ],
  ];
}
