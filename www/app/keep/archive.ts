// Zips of a scene and its files.
import type { Scene } from "fellscape";
import { Zip, ZipDeflate, ZipPassThrough } from "fflate";
import { read, withSources } from "../model/keys.ts";
import { pathOf, plainName } from "../model/names.ts";
import type { Progress } from "../model/notices.ts";

/** By path in the zip: the content, or the URL to fetch it from. */
export type Entries = Map<string, Blob | string>;

const ALREADY_PACKED = /\.(png|jpe?g|webp|zip)$/i;
/** A map tile's path gives its scale. */
const TILE_FOLDERS = /(?<=^|\/)\d+\/\d+\/(?=\d[^/]*$)/;

/**
 * scene.json, and its sources under files/. Names are kept, because some tell the viewer how to read the file.
 * What is streamed from a host stays there: `streamed` has the keys of such sources.
 */
export function sceneEntries(scene: Scene, streamed: string[]): Entries {
  const hosted = streamed.map((key) => read(scene, key));
  const paths = new Map<Blob | string, string>();
  /** By a file's own path without its extensions, so that a raster and its sidecars keep one name and one folder. */
  const stems = new Map<string, string>();
  const taken = new Set<string>();
  const packed = withSources(scene, (source) => {
    if (typeof source === "string" && (hosted.includes(source) || /\{x\}|\.pmtiles$/.test(source))) return source;
    const known = paths.get(source);
    if (known) return known;
    const [, own = "", extensions = ""] = /^(.*?)((?:\.\w{1,5})?(?:\.aux\.xml)?)$/is.exec(pathOf(source)) ?? [];
    const name = (TILE_FOLDERS.exec(own)?.[0] ?? "") + plainName(own.slice(own.lastIndexOf("/") + 1)).slice(-110);
    const isFree = (stem: string): boolean => !taken.has((stem + extensions).toLowerCase());
    let stem = stems.get(own);
    for (let copy = 1; !stem || !isFree(stem); copy++) {
      const next = `files/${copy > 1 ? `copy-${copy}/` : ""}${name}`;
      stem = taken.has(`${next.toLowerCase()}/`) ? undefined : next;
    }
    stems.set(own, stem);
    taken.add(`${stem.toLowerCase()}/`).add((stem + extensions).toLowerCase());
    paths.set(source, stem + extensions);
    return stem + extensions;
  });
  const sources = [...paths].map(([source, path]) => [path, source] as const);
  return new Map([["scene.json", new Blob([`${JSON.stringify(packed, null, 2)}\n`])], ...sources]);
}

async function fetched(url: string, signal: AbortSignal): Promise<Blob> {
  const response = await fetch(url, { signal });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.blob();
}

export async function zipOf(entries: Entries, { signal, advance }: Progress): Promise<Blob> {
  const parts: BlobPart[] = [];
  const zip = new Zip((error, bytes) => {
    if (error) throw error;
    parts.push(bytes as Uint8Array<ArrayBuffer>);
  });
  for (const [index, [path, source]] of [...entries].entries()) {
    const entry = ALREADY_PACKED.test(path) ? new ZipPassThrough(path) : new ZipDeflate(path, { level: 3 });
    zip.add(entry);
    try {
      const blob = source instanceof Blob ? source : await fetched(source, signal);
      // A megabyte at a time, so that the page stays responsive and Cancel is heard.
      for (let start = 0; start < blob.size; start += 2 ** 20) {
        entry.push(new Uint8Array(await blob.slice(start, start + 2 ** 20).arrayBuffer()));
        signal.throwIfAborted();
        advance((index + start / blob.size) / entries.size);
      }
    } catch (cause) {
      signal.throwIfAborted();
      const remedy = "Check that it is still where it was opened from, and try again.";
      throw new Error(`${pathOf(source)} could not be read (${(cause as Error).message}). ${remedy}`, { cause });
    }
    entry.push(new Uint8Array(), true);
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
