// What to call files and scenes.
import type { Source } from "fellscape";

/** Unlike `new URL`, a link never throws. */
const linkTo = (href: string): HTMLAnchorElement => Object.assign(document.createElement("a"), { href });

export const absoluteOf = (url: string): string => linkTo(url).href;

export function pathOf(source: Source): string {
  if (source instanceof Blob) return source instanceof File ? source.webkitRelativePath || source.name : "file";
  const url = linkTo(String(source));
  if (!url.protocol.startsWith("http")) return "file";
  try {
    return decodeURIComponent(url.pathname);
  } catch {
    return url.pathname;
  }
}

/** A list is the files of a grid, or one map from coarse to fine. */
export type Sources = Source | Source[];

/** A tile set is named after the folder that holds its zoom levels. */
export function nameOf(source: Sources | { src: Sources }): string {
  if (typeof source === "object" && "src" in source) return nameOf(source.src);
  if (Array.isArray(source) && source.length === 1) return nameOf(source[0] ?? "");
  if (Array.isArray(source)) return `${nameOf(source.at(-1) ?? "")} and ${source.length - 1} more`;
  return (
    pathOf(source)
      .replace(/\/\{z\}.*/, "")
      .split("/")
      .at(-1) || "file"
  );
}

/** Each file's name, or its path if another has the same name. */
export function distinctNames(files: Source[]): Map<Source, string> {
  const names = files.map((file): [Source, string] => [file, nameOf(file)]);
  const counts = new Map<string, number>();
  for (const [, name] of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return new Map(names.map(([file, name]) => [file, counts.get(name) === 1 ? name : pathOf(file)]));
}

export const stemOf = (name: string): string => name.replace(/(\.scene)?\.\w{1,5}$/, "");

/** Several files, or a scene.json, are named after their folder. Anything else is named after its own file. */
export function titleOf(opened: Source[], heights: Sources): string {
  const heightmap = [heights].flat()[0] ?? "";
  const [first = heightmap, second] = opened;
  const folders = pathOf(first).split("/").slice(0, -1).filter(Boolean);
  if (second) return folders[0] ?? stemOf(nameOf(heightmap));
  return nameOf(first) === "scene.json" ? (folders.at(-1) ?? "Landscape") : stemOf(nameOf(first));
}

export const listed = (names: string[]): string => new Intl.ListFormat("en").format(new Set(names));

/** File systems allow 255 bytes, and a character may take four. */
const MAX_CHARACTERS = 56;
/** Windows keeps these for devices, whatever the extension. */
const RESERVED = /^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)/i;

/** For a download, in the title's own script. */
export function fileStem(title: string): string {
  const words = title
    .normalize()
    .toLowerCase()
    .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}_]*/gu) ?? ["landscape"];
  return [...words.join("-")].slice(0, MAX_CHARACTERS).join("").replace(/-$/, "").replace(RESERVED, "$1~");
}

/**
 * Safe on every file system, and as a relative URL, and otherwise as it was, since a name can give a size or a position.
 * What is not safe becomes a tilde: a hyphen could join numbers into a map tile's name.
 */
export function portableName(name: string): string {
  const safe = name
    .normalize()
    .replace(/[^\p{L}\p{M}\p{N} ()@,=._-]+/gu, "~")
    // Hosts and zip readers hide what starts with these, and Windows trims the end.
    .replace(/^[ ._~]+|[ .~]+$/g, "")
    .replace(RESERVED, "$1~");
  const characters = [...safe];
  if (new Blob([safe]).size <= 4 * MAX_CHARACTERS) return safe || "file";
  return [...characters.slice(0, MAX_CHARACTERS / 2), "~", ...characters.slice(-MAX_CHARACTERS / 2)].join("");
}
