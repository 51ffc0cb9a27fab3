// Gives each file of a set a role, by its name, then its header, then its look, and picks the heightmap.
import { failure } from "../../errors.ts";
import { glance } from "./glance.ts";
import { type Header, readHeader } from "./headers.ts";
import { materialOf, type Name, type Role, readName } from "./names.ts";
import { extensionOf, type Member } from "./paths.ts";

export interface Item extends Member, Header, Name {
  /** Whether the name gave the role. */
  isNamed: boolean;
}

/** Those that a heightmap of no known format, or a damaged one, may have. */
const DATA_EXTENSIONS = /^(|bin|dat|data|bytes|png|jpe?g|tiff?|exr|webp|asc|zip)$/;
const MAX_LISTED = 8;

async function roleOf(member: Member, header: Header, { role, subject }: Name): Promise<Role | undefined> {
  const { format, size, isGrey } = header;
  const material = materialOf(subject);
  if (format === "unknown" && !DATA_EXTENSIONS.test(extensionOf(member.path))) return "other";
  if (format === "unknown")
    return role ?? (/\.(bin|bytes|png|tiff?|exr|asc)$/i.test(member.path) ? undefined : "other");
  if (format === "hdr") return role === "height" ? role : "sky";
  if (format === "grid" || format === "zip") return role && role !== "height" && role !== "sky" ? "other" : "height";
  if (format === "exr" && !role && size && size[0] === 2 * size[1]) return "sky";
  if (role === "sky") return format === "exr" ? role : "other";
  if (role === "splat" && isGrey && material) return "mask";
  if (role && role !== "mask") return role;
  const look = await glance(member.file, header);
  if (role === "mask") return !material && look && look !== "grey" ? "splat" : role;
  if (look === "grey") return material ? (isGrey || format === "png" ? "mask" : "color") : undefined;
  if (material && look !== "normal") return "color";
  return look ?? (format === "tga" && header.hasAlpha ? "splat" : undefined);
}

export async function itemsOf(members: Member[], signal: AbortSignal): Promise<Item[]> {
  const items: Item[] = [];
  // One at a time, because a glance decodes a whole image.
  for (const member of members) {
    signal.throwIfAborted();
    const [header, name] = [await readHeader(member), readName(member.path)];
    const role = await roleOf(member, header, name);
    items.push({ ...member, ...header, ...name, role, isNamed: name.role !== undefined });
  }
  return items;
}

export const sameSubject = (a: Item, b: Item): boolean => a.subject.join() === b.subject.join();

/** Zero for a file that cannot be the heightmap. */
function heightScore(item: Item, items: Item[]): number {
  const precision = item.format === "grid" ? 3 : item.isDeep || item.format === "tiff" ? 2 : 0;
  if (item.role === undefined) return 4 + precision + Number(item.format !== "unknown");
  // A guess may be wrong: rocky_hills.png is no mask, and Terrain-RGB looks like a splat.
  if (item.role !== "height") return item.isNamed || item.role === "other" || item.role === "sky" ? 0 : 1 + precision;
  const isOfTexture =
    (materialOf(item.subject) || /(^|\/)(textures?|materials?)\//i.test(item.path)) &&
    items.some((other) => other.role === "color" && sameSubject(item, other));
  if (isOfTexture && item.format !== "grid") return 2;
  return 10 + precision + Number(item.isNamed) + Number(item.subject.length === 0) / 2;
}

export function chooseHeightmap(name: string, items: Item[]): Item {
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
