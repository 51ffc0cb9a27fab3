// What to call files and scenes.
import type { Source } from "fellscape";

export function pathOf(source: Source): string {
  if (source instanceof Blob) return source instanceof File ? source.webkitRelativePath || source.name : "file";
  // Unlike `new URL`, a link never throws.
  const url = Object.assign(document.createElement("a"), { href: String(source) });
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

/** Safe on every file system and in a URL, with no escaping. */
export function plainName(name: string): string {
  const ascii = name.normalize("NFKD").replace(/\p{M}/gu, "");
  return ascii.replace(/[^\w.]+/g, "-").replace(/^[-.]+|[-.]+$/g, "") || "landscape";
}
