// Gives each file of a bundle a role, by its name, then its header, then its thumbnail, and picks the heightmap.
import { failure } from "../../errors.ts";
import { type Header, readHeader } from "./headers.ts";
import { materialOf, type NameHints, type Role, readName } from "./names.ts";
import { type BundleEntry, extensionOf } from "./paths.ts";
import { classifyThumbnail } from "./thumbnail.ts";

export interface ClassifiedFile extends BundleEntry, Header, NameHints {
  /** Whether the name gave the role. */
  isNamed: boolean;
}

/** A file of unknown format may still be a heightmap, perhaps a damaged one, if it has one of these extensions. */
const DATA_EXTENSIONS = /^(|bin|dat|data|bytes|png|jpe?g|tiff?|exr|webp|asc|zip)$/;
const MAX_LISTED = 8;

async function roleOf(entry: BundleEntry, header: Header, { role, subject }: NameHints): Promise<Role | undefined> {
  const { format, size, isGrey } = header;
  const material = materialOf(subject);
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

export async function classify(entries: BundleEntry[], signal: AbortSignal): Promise<ClassifiedFile[]> {
  const items: ClassifiedFile[] = [];
  // One at a time, because a thumbnail takes decoding the whole image.
  for (const entry of entries) {
    signal.throwIfAborted();
    const header = await readHeader(entry);
    const name = readName(entry.path);
    const role = await roleOf(entry, header, name);
    items.push({ ...entry, ...header, ...name, role, isNamed: name.role !== undefined });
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
