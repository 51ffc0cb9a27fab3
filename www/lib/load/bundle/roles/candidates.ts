// Gathers the evidence about each file of a bundle: its name, its header, its siblings and, where needed, its pixels.
import type { OpenContext } from "../../types.ts";
import { type Header, readHeader } from "../headers.ts";
import type { Inspection, Inspector, Survey } from "../inspection.ts";
import { type BundleEntry, extensionOf, folderOf } from "../paths.ts";
import type { Content } from "./conventions.ts";
import { type NameHints, readName } from "./names.ts";

export interface Candidate extends BundleEntry, Header, NameHints {
  /** For the formats that can be georeferenced. If it is, `holds` comes from this, and not from the name. */
  inspection?: Inspection;
  survey?: Survey;
  /** The files with its subject, such as the maps of one material. It is among them. */
  siblings: Candidate[];
  /** The files that differ from it only by their place, as in name_x0_y0. It is among them. */
  grid: Candidate[];
  /** The same map at smaller sizes, from coarse to fine. */
  coarser: Candidate[];
}

const RAW = /\.(raw|[rf](8|16|32)|pmtiles)$/i;
const MAP_TILE = /(^|\/)\d+\/\d+\/\d+(@2x)?\.(png|webp)$/i;
const GRID_INDEX = /(x\d+[_-]?y\d+|y\d+[_-]?x\d+)(?=[^/]*$)/i;
/** A larger image costs more to decode twice than the guess is worth. */
const MAX_SURVEYED_PIXELS = 4097 ** 2;
/** In a larger bundle, the rest go by their names and headers. */
const MAX_SURVEYS = 96;
/** The part of the progress that headers make up. Pixels are the rest. */
const HEADER_WEIGHT = 0.5;

export const isInTextureFolder = ({ path }: BundleEntry): boolean =>
  /(^|\/)(textures?|materials?|layers?)\//i.test(path);
export const isGeoreferenced = ({ inspection }: Candidate): boolean => Boolean(inspection?.extent);
/** One tile of a picture that was cut up for a web map or for virtual texturing. */
export const isLooseTile = (item: Candidate): boolean =>
  /(^|\/)\d+\/\d+\/\d+\.\w+$/.test(item.path) && !isGeoreferenced(item);
export const isImage = ({ format }: Header): boolean => !["grid", "zip", "unknown"].includes(format);

/** The colour image among its siblings, which makes them a material. */
export const albedoBeside = (item: Candidate): Candidate | undefined =>
  item.siblings.find((other) => other !== item && other.holds === "color");

/** Whether its format, its sidecars or its name could say where it lies. */
const mayBeGeoreferenced = ({ path, sidecars }: BundleEntry, { format }: Header): boolean =>
  Boolean(sidecars) || format === "tiff" || (format === "grid" && !RAW.test(path)) || MAP_TILE.test(path);

/** What a georeferenced raster holds says more than its name, except for the maps that only a name can tell apart. */
function contentOf({ kind, bits }: Inspection, { holds, isNamed }: NameHints): Content {
  if (holds && isNamed && ["splat", "mask", "normal", "occlusion"].includes(holds)) return holds;
  // Heights may be encoded in colours, and a photograph may be grey.
  if (kind === "picture") return holds === "height" && isNamed ? holds : "color";
  return holds === "color" && bits <= 16 ? holds : "height";
}

async function describe(entry: BundleEntry, inspector: Inspector): Promise<Candidate> {
  const header = await readHeader(entry);
  const inspection = mayBeGeoreferenced(entry, header) ? await inspector.inspect(entry, "header") : undefined;
  const size = header.size ?? inspection?.size;
  const name = readName(entry.path, size);
  const holds = inspection?.extent ? contentOf(inspection, name) : name.holds;
  return {
    ...entry,
    ...header,
    ...name,
    size,
    holds,
    isNamed: name.isNamed && holds === name.holds,
    isHighPrecision: header.isHighPrecision ?? (inspection && inspection.bits > 8),
    inspection,
    siblings: [],
    grid: [],
    coarser: [],
  };
}

export function groupBy<T>(items: T[], keyOf: (item: T) => string): T[][] {
  const groups = new Map<string, T[]>();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return [...groups.values()];
}

const isBareData = (path: string): boolean => /^(bin|bytes)$/.test(extensionOf(path));

/** Decoding is the slow part, so the maps of a material whose names leave no doubt are passed over. */
function needsPixels(item: Candidate, hasPlainHeightmap: boolean): boolean {
  const { format, size, holds, isNamed, material, path } = item;
  if (isGeoreferenced(item) || isLooseTile(item) || item.grid[0] !== item) return false;
  if (format === "zip" || format === "hdr" || (isNamed && (holds === "preview" || holds === "other"))) return false;
  if (format === "unknown") return isBareData(path);
  if (size && size[0] * size[1] > MAX_SURVEYED_PIXELS) return false;
  if (holds === "roughness" || holds === "gloss") return !albedoBeside(item);
  const named = new Set(item.siblings.filter(({ isNamed }) => isNamed).map(({ holds }) => holds));
  if (!material || !named.has("color") || named.size < 2) return true;
  return holds === "height" ? !hasPlainHeightmap : !isNamed || holds === "mask" || holds === "splat";
}

export async function examine(
  entries: BundleEntry[],
  inspector: Inspector,
  { signal, onProgress }: OpenContext,
): Promise<Candidate[]> {
  const items: Candidate[] = [];
  for (const entry of entries) {
    signal.throwIfAborted();
    items.push(await describe(entry, inspector));
    onProgress((HEADER_WEIGHT * items.length) / entries.length);
  }
  // Files with no subject belong together only if they lie together.
  for (const siblings of groupBy(items, ({ subject, path }) => subject.join(" ") || folderOf(path)))
    for (const item of siblings) item.siblings = siblings;
  for (const grid of groupBy(items, ({ path }) => path.replace(GRID_INDEX, "\0")))
    for (const item of grid) item.grid = grid;

  const hasPlainHeightmap = items.some((item) => item.holds === "height" && item.isNamed && !item.material);
  const hasChoice = items.filter(({ format, path }) => format !== "unknown" || isBareData(path)).length > 1;
  const doubtful = items.filter((item) => hasChoice && needsPixels(item, hasPlainHeightmap));
  // What lies highest in the folders is the likeliest to matter.
  const surveyed = doubtful.sort((a, b) => a.path.split("/").length - b.path.split("/").length).slice(0, MAX_SURVEYS);
  let done = 0;
  await Promise.all(
    surveyed.map(async (item) => {
      const survey = await inspector.survey(item);
      if (survey) {
        const { size, isGrey, isHighPrecision } = survey;
        Object.assign(item, { survey, size, isGrey, isHighPrecision });
      }
      onProgress(HEADER_WEIGHT + ((1 - HEADER_WEIGHT) * ++done) / surveyed.length);
    }),
  );

  // With no other heights, they may be encoded in what looks like a picture.
  for (const item of items.some(({ holds }) => holds === "height") ? [] : items.filter(isGeoreferenced)) {
    if (item.inspection?.kind !== "picture" || item.isNamed) continue;
    if ((await inspector.inspect(item, "pixels"))?.kind === "encoded") item.holds = "height";
  }
  return items;
}
