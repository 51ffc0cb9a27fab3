// Gives each file of a bundle a role, by its name, then its header, then its thumbnail, and picks the heightmap.
import { failure } from "../../errors.ts";
import type { OpenContext } from "../types.ts";
import { type Header, readHeader } from "./headers.ts";
import type { Inspection, Inspector } from "./inspection.ts";
import { materialOf, type NameHints, type Role, readName } from "./names.ts";
import { type BundleEntry, extensionOf } from "./paths.ts";
import { classifyThumbnail } from "./thumbnail.ts";

export interface ClassifiedFile extends BundleEntry, Header, NameHints {
  /** Whether the name gave the role. */
  isNamed: boolean;
  /** For the formats that can be georeferenced. */
  inspection?: Inspection;
}

/** A file of unknown format may still be a heightmap, perhaps a damaged one, if it has one of these extensions. */
const DATA_EXTENSIONS = /^(|bin|dat|data|bytes|png|jpe?g|tiff?|exr|webp|asc|zip)$/;
/** GIS formats that the decoder does not read. It names them, which is better than taking a picture for the heights. */
const UNREAD_GRID = /\.(nc4?|h5|hdf|img|gpkg|dt[0-2]|dem|grd|la[sz]|adf|vrt|gri?b2?)$/i;
const RAW = /\.(raw|[rf](8|16|32)|pmtiles)$/i;
const MAP_TILE = /(^|\/)\d+\/\d+\/\d+(@2x)?\.(png|webp)$/i;
const MAX_LISTED = 8;

async function roleOf(entry: BundleEntry, header: Header, { role, subject }: NameHints): Promise<Role | undefined> {
  const { format, size, isGrey } = header;
  const material = materialOf(subject);
  if (format === "unknown" && UNREAD_GRID.test(entry.path)) return undefined;
  if (format === "unknown" && !DATA_EXTENSIONS.test(extensionOf(entry.path))) return "other";
  if (format === "unknown") return role ?? (/\.(bin|bytes|png|tiff?|exr|asc)$/i.test(entry.path) ? undefined : "other");
  if (format === "hdr") return role === "height" ? role : "sky";
  if (format === "grid" || format === "zip") return role && role !== "height" && role !== "sky" ? "other" : "height";
  if (format === "exr" && !role && size && size[0] === 2 * size[1]) return "sky";
  if (role === "sky") return format === "exr" ? role : "other";
  if (role === "splat" && isGrey && material) return "mask";
  if (role && role !== "mask") return role;
  const kind = await classifyThumbnail(entry.file, header);
  if (role === "mask") return !material && kind && kind !== "grey" ? "splat" : role;
  if (kind === "grey") return material ? (isGrey || format === "png" ? "mask" : "color") : undefined;
  if (material && kind !== "normal") return "color";
  return kind ?? (format === "tga" && header.hasAlpha ? "splat" : undefined);
}

/** Whether its format, its sidecars or its name could say where it lies. */
const mayBeGeoreferenced = ({ path, sidecars }: BundleEntry, { format }: Header): boolean =>
  Boolean(sidecars) || format === "tiff" || (format === "grid" && !RAW.test(path)) || MAP_TILE.test(path);

/** What a raster holds says more than its name, except for the maps that only a name can tell apart. */
function roleByContent({ kind, bits, extent }: Inspection, named: Role | undefined): Role | undefined {
  if (!extent) return named ?? (kind === "picture" && bits === 8 ? "color" : undefined);
  if (named && ["splat", "mask", "normal", "occlusion"].includes(named)) return named;
  // Heights may be encoded in colours, and a photograph may be grey.
  if (kind === "picture") return named === "height" ? named : "color";
  return named === "color" && bits <= 16 ? named : "height";
}

async function classifyOne(entry: BundleEntry, inspector: Inspector): Promise<ClassifiedFile> {
  const header = await readHeader(entry);
  const name = readName(entry.path);
  const inspection = mayBeGeoreferenced(entry, header) ? await inspector.inspect(entry, "header") : undefined;
  const byContent = inspection && (inspection.extent || !name.role) && roleByContent(inspection, name.role);
  const role = byContent || (await roleOf(entry, header, name));
  return {
    ...entry,
    ...header,
    ...name,
    role,
    isNamed: inspection?.extent ? role === name.role : name.role !== undefined,
    inspection,
  };
}

export async function classify(
  entries: BundleEntry[],
  inspector: Inspector,
  { signal, onProgress }: OpenContext,
): Promise<ClassifiedFile[]> {
  const items: ClassifiedFile[] = [];
  // One at a time, because a thumbnail takes decoding the whole image.
  for (const entry of entries) {
    signal.throwIfAborted();
    items.push(await classifyOne(entry, inspector));
    onProgress(items.length / entries.length);
  }
  // With no other heights, they may be encoded in what looks like a picture.
  for (const item of items.some(({ role }) => role === "height") ? [] : items) {
    if (item.inspection?.kind !== "picture" || item.isNamed) continue;
    if ((await inspector.inspect(item, "pixels"))?.kind === "encoded") item.role = "height";
  }
  return items;
}

export const sameSubject = (a: ClassifiedFile, b: ClassifiedFile): boolean => a.subject.join() === b.subject.join();

/** The file with the highest score is the heightmap. Zero for a file that cannot be. */
function heightScore(item: ClassifiedFile, items: ClassifiedFile[]): number {
  const precision = item.format === "grid" ? 3 : item.isHighPrecision || item.format === "tiff" ? 2 : 0;
  if (item.role === undefined) return 4 + precision + Number(item.format !== "unknown");
  // A guess may be wrong: rocky_hills.png is no mask, and Terrain-RGB looks like a splat.
  if (item.role !== "height") return item.isNamed || item.role === "other" || item.role === "sky" ? 0 : 1 + precision;
  // rock_height.png beside rock_color.png is a texture's height map, not the terrain's.
  const isOfTexture =
    (materialOf(item.subject) || /(^|\/)(textures?|materials?)\//i.test(item.path)) &&
    items.some((other) => other.role === "color" && sameSubject(item, other));
  if (isOfTexture && item.format !== "grid") return 2;
  return 10 + precision + Number(item.isNamed) + Number(item.subject.length === 0) / 2;
}

export function chooseHeightmap(name: string, items: ClassifiedFile[]): ClassifiedFile {
  const scored = items.map((item) => ({ item, score: heightScore(item, items) })).filter(({ score }) => score > 0);
  const [best] = scored.sort((a, b) => b.score - a.score || b.item.file.size - a.item.file.size);
  if (best) return best.item;
  const paths = items.slice(0, MAX_LISTED).map(({ path }) => path);
  const list = paths.join(", ") + (items.length > MAX_LISTED ? ` and ${items.length - MAX_LISTED} more` : "");
  throw failure(
    "format",
    `${name}: there is no heightmap among ${list}. Add one with "height" in its name, or add a scene file.`,
  );
}
