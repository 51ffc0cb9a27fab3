// Zips of a scene and its files.
import type { Scene } from "fellscape";
import { Zip, ZipDeflate, ZipPassThrough } from "fflate";
import { MAX_WHOLE_BYTES } from "../../lib/load/streamable.ts";
import { download as downloadFrom } from "../../lib/net/download.ts";
import { MAX_FILE_BYTES, MAX_FILE_MIB, mibOf } from "../../lib/net/file-size.ts";
import { isWebPage, webPageError } from "../../lib/net/web-page.ts";
import { withSources } from "../model/keys.ts";
import { nameOf, pathOf, portableName } from "../model/names.ts";
import type { Progress } from "../model/notices.ts";
import { count } from "../ui/format.ts";

/** By path in the zip: the content, or the URL to fetch it from. */
export type Entries = Map<string, Blob | string>;

/** A large TIFF is nearly always compressed, and would take minutes to deflate again. */
const isPacked = (path: string, { size }: Blob): boolean =>
  /\.(png|jpe?g|webp|zip|pmtiles)$/i.test(path) || (/\.tiff?$/i.test(path) && size > MAX_WHOLE_BYTES);
/** Packed at a time, so that the page stays responsive and Cancel is heard. */
const STEP_BYTES = 2 ** 20;
/** The end of a path that numbers a map tile, with the folders that it takes up. */
const TILE = /[^/]*\d+[/_-]\d+[/_-]\d+(@2x)?$/;
/** A folder that gives a file's place in a grid, or names GSI's encoding. */
const TELLING_FOLDER = /x\d+[_-]*y\d+|y\d+[_-]*x\d+|^dem.*_png$|gsi\.go\.jp$/i;

/** The name, with the folders that tell the viewer how to read the file. Any others may be private. */
function tellingPart(path: string): string {
  const steps = path.split(/[\\/]/);
  const kept = TILE.exec(steps.join("/"))?.[0].split("/").length ?? 1;
  return steps
    .filter((step, at) => at >= steps.length - kept || TELLING_FOLDER.test(step))
    .map(portableName)
    .join("/");
}

/** scene.json, its title, and its files under files/. Names are kept, because some give a scale or a position. */
export function sceneEntries(scene: Scene, title: string): Entries {
  const paths = new Map<Blob, string>();
  /** By a file's own path without its extensions, so that a raster and its sidecars keep one name and one folder. */
  const stems = new Map<string, string>();
  const taken = new Set<string>();
  const packed = withSources(scene, (source) => {
    if (typeof source === "string") return source;
    const known = paths.get(source);
    if (known) return known;
    const [, own = "", extensions = ""] = /^(.*?)((?:\.\w{1,7})?(?:\.aux\.xml)?)$/is.exec(pathOf(source)) ?? [];
    const name = tellingPart(own);
    const isFree = (stem: string): boolean => !taken.has((stem + extensions).toLowerCase());
    let stem = stems.get(own);
    for (let copy = 1; !stem || !isFree(stem); copy++) {
      // With a hyphen, the number could be taken for a map tile's zoom.
      const next = `files/${copy > 1 ? `set${copy}/` : ""}${name}`;
      stem = taken.has(`${next.toLowerCase()}/`) ? undefined : next;
    }
    stems.set(own, stem);
    taken.add(`${stem.toLowerCase()}/`).add((stem + extensions).toLowerCase());
    paths.set(source, stem + extensions);
    return stem + extensions;
  });
  return new Map([
    ["scene.json", new Blob([`${JSON.stringify(packed, null, 2)}\n`])],
    ["title.txt", new Blob([`${title}\n`])],
    ...[...paths].map(([file, path]) => [path, file] as const),
  ]);
}

/** Refuses files that would make a zip too large to open. */
export function checkRoom(files: Blob[]): void {
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  if (bytes <= MAX_FILE_BYTES) return;
  const largest = nameOf(files.reduce((a, b) => (b.size > a.size ? b : a)));
  throw new Error(
    `Its files come to ${count(mibOf(bytes))} MiB, and a zip of more than ${count(MAX_FILE_MIB)} MiB cannot be opened. ` +
      `Put ${largest} on a web server as a COG, and open it by its address: it then stays there.`,
  );
}

export async function fetched(url: string, { signal, advance }: Progress): Promise<Blob> {
  const { blob } = await downloadFrom(url, signal, advance);
  if (!/\.xml$/i.test(pathOf(url)) && (await isWebPage(blob))) throw webPageError(url);
  return blob;
}

async function bytesIn(file: Blob, start: number): Promise<Uint8Array> {
  try {
    return new Uint8Array(await file.slice(start, start + STEP_BYTES).arrayBuffer());
  } catch (cause) {
    const remedy = "Drop it on the page again, which keeps your settings, and then save.";
    throw new Error(`${nameOf(file)} has changed on disk, or has gone, since it was opened. ${remedy}`, { cause });
  }
}

export async function zipOf(entries: Entries, { signal, advance }: Progress): Promise<Blob> {
  const read = async ([path, source]: [string, Blob | string]): Promise<[string, Blob]> => [
    path,
    source instanceof Blob ? source : await fetched(source, { signal, advance: () => {} }),
  ];
  const files = new Map(await Promise.all([...entries].map(read)));
  checkRoom([...files.values()]);
  const total = [...files.values()].reduce((sum, { size }) => sum + size, 0);
  let done = 0;
  // As Blobs, which the browser can move to the disk.
  const parts: Blob[] = [];
  const zip = new Zip((error, bytes) => {
    if (error) throw error;
    parts.push(new Blob([bytes as Uint8Array<ArrayBuffer>]));
  });
  for (const [path, file] of files) {
    const entry = isPacked(path, file) ? new ZipPassThrough(path) : new ZipDeflate(path, { level: 3 });
    zip.add(entry);
    for (let start = 0; start < file.size; start += STEP_BYTES) {
      entry.push(await bytesIn(file, start));
      signal.throwIfAborted();
      advance((done + start) / total);
    }
    entry.push(new Uint8Array(), true);
    done += file.size;
  }
  zip.end();
  return new Blob(parts, { type: "application/zip" });
}

export function download(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // Some browsers read the URL only after asking where to save.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
