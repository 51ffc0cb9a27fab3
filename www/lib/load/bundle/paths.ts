// The files of a bundle, and their paths.
import { nameOf } from "../../net/urls.ts";

export interface BundleEntry {
  /** With forward slashes, and without any folder that wraps the whole bundle. */
  path: string;
  file: File;
  /** Its world file, .prj and the like. */
  sidecars?: BundleEntry[];
}

/** Some Windows tools write backslashes into zips. */
export const withForwardSlashes = (path: string): string => path.replaceAll("\\", "/");
export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);
export const stemOf = (path: string): string => path.replace(/\.[^./]*$/, "");
export const extensionOf = (path: string): string => /\.([^./]+)$/.exec(path)?.[1]?.toLowerCase() ?? "";

/** Numbers count as numbers, so that splat 10 follows splat 9. */
export const byName: (a: string, b: string) => number = new Intl.Collator("en", { numeric: true }).compare;

/** What operating systems and version control leave in folders. */
export const isSystemFile = (path: string): boolean =>
  /(^|\/)(__MACOSX\/|\.[^./]|(thumbs\.db|desktop\.ini)$)/i.test(path);

/** In order of path, so that no choice depends on the order in which the files came. */
export function entriesOf(files: File[]): BundleEntry[] {
  const all = files.map((file) => ({ path: withForwardSlashes(nameOf(file)), file }));
  const entries = all.filter(({ path }) => !isSystemFile(path));
  let commonFolder = folderOf(entries[0]?.path ?? "");
  while (!entries.every(({ path }) => path.startsWith(commonFolder)))
    commonFolder = folderOf(commonFolder.slice(0, -1));
  return entries
    .map(({ path, file }) => ({ path: path.slice(commonFolder.length), file }))
    .sort((a, b) => byName(a.path, b.path));
}
