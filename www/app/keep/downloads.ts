// The bytes that the viewer was given for each address. An address may expire, or answer with something else, so these
// are saved in place of a second download.
import type { Scene, Viewer } from "fellscape";
import { mapSources } from "../../lib/scene/scene-data.ts";
import { sourcesOf } from "../model/keys.ts";
import { pathOf } from "../model/names.ts";
import { isRemote } from "./secrets.ts";

const downloads = new Map<string, File[]>();
/** The address of the zip that a file came out of. */
const zips = new WeakMap<Blob, string>();

export function holdDownloads(viewer: Viewer): void {
  viewer.addEventListener("download", ({ detail: { url, files } }) => {
    const named = files.map((file) => (file instanceof File ? file : new File([file], pathOf(url))));
    downloads.set(url, named);
  });
}

/** Call when a scene has replaced the last. `files` came with it, from the zip at `url` if there is one. */
export function noteOpened(scene: Scene, files: (Blob | string)[], url: string | undefined): void {
  const sources = sourcesOf(scene);
  for (const old of downloads.keys()) if (!sources.includes(old)) downloads.delete(old);
  for (const file of files) if (isRemote(url) && file instanceof Blob) zips.set(file, url);
}

export const zipAddressOf = (file: Blob): string | undefined => zips.get(file);

/** With the files in place of each address that `isWanted`. A grid's template becomes the list of its files. */
export function withDownloads(scene: Scene, isWanted: (url: string) => boolean): Scene {
  return mapSources(scene, (source) => {
    const files = typeof source === "string" && isWanted(source) ? downloads.get(source) : undefined;
    return files && files.length > 1 ? (files as never) : (files?.[0] ?? source);
  });
}
