// Works out what `load` was given, and makes a scene of it.
import type { Assets } from "../backend/assets.ts";
import { failure } from "../errors.ts";
import type { Scene } from "../generated/scene.ts";
import { type Downloaded, download } from "../net/download.ts";
import { baseOf, nameOf } from "../net/urls.ts";
import { absolute, isSource, mapSources } from "../scene/scene-data.ts";
import type { Source } from "../types.ts";
import { loadBundleCode, loadStreamingCode } from "./lazy.ts";
import { isSceneFile, readSceneFile } from "./scene-text.ts";
import { isZip } from "./signatures.ts";
import { isTemplate, mayStream } from "./streamable.ts";
import type { OpenedScene } from "./types.ts";
import { createUnzip, type Unzip } from "./unzip.ts";

export function withAbsoluteUrls<T>(scene: T, base: string): T {
  return mapSources(scene, (source, key) => absolute(source, base, key));
}

async function downloadUnlessStreamable(
  url: string,
  signal: AbortSignal,
  onProgress: (fraction: number) => void,
): Promise<Downloaded | undefined> {
  if (isTemplate(url) || /\.(tiff?|pmtiles)$/i.test(nameOf(url))) return undefined;
  if (/\.json$/i.test(nameOf(url)) || !(await mayStream(url))) return download(url, signal, onProgress);
  return (await loadStreamingCode()).downloadUnlessStreamable(url, signal, onProgress);
}

/** Lends `work` an unzip function, whose workers end with it. */
async function withUnzip<T>(assets: Assets, signal: AbortSignal, work: (unzip: Unzip) => Promise<T>): Promise<T> {
  signal.throwIfAborted();
  const ended = new AbortController();
  const end = (): void => ended.abort(signal.reason);
  signal.addEventListener("abort", end);
  try {
    return await work(createUnzip(assets, ended.signal));
  } finally {
    signal.removeEventListener("abort", end);
    end();
  }
}

function heightmapScene(src: Source, file: Downloaded): OpenedScene {
  return { scene: { terrain: { src } }, fetched: new Map([[src, file]]) };
}

/** `file` is the content of `src`: a scene file, a TileJSON, a zip or a heightmap. */
async function openFile(
  src: string | Blob,
  file: Downloaded,
  assets: Assets,
  signal: AbortSignal,
): Promise<OpenedScene> {
  const name = nameOf(src);
  if (await isSceneFile(name, file.blob)) {
    const scene = await readSceneFile(name, file.blob);
    const isTileJson = Object.hasOwn(scene ?? {}, "tiles") && !scene.terrain;
    return isTileJson ? heightmapScene(src, file) : { scene: withAbsoluteUrls(scene, baseOf(file.url)) };
  }
  if (!(await isZip(file.blob))) return heightmapScene(src, file);
  const unzipped = withUnzip(assets, signal, (unzip) => unzip(name, file.blob));
  const [{ openUnzipped }, files] = await Promise.all([loadBundleCode(), unzipped]);
  const opened = await openUnzipped(name, files, signal);
  if (opened.notes) return opened;
  // A zip of one heightmap stays the scene's source, so that `toScene` gives back what was given.
  return heightmapScene(src, { ...file, blob: opened.scene.terrain.src as Blob });
}

export async function openScene(
  what: Source | File[] | Scene,
  assets: Assets,
  signal: AbortSignal,
  onProgress: (fraction: number) => void,
): Promise<OpenedScene> {
  if (Array.isArray(what)) {
    if (!what.every((file) => file instanceof File))
      throw failure("format", "load: an array must hold only Files. To open several URLs, name them in a scene.");
    const { openFiles } = await loadBundleCode();
    return withUnzip(assets, signal, (unzip) => openFiles(what, unzip, signal));
  }
  if (!isSource(what)) return { scene: withAbsoluteUrls(what, document.baseURI) };

  const src = absolute(what, document.baseURI, "load");
  const file =
    src instanceof Blob
      ? { blob: src, url: document.baseURI }
      : await downloadUnlessStreamable(src, signal, onProgress);
  return file ? openFile(src, file, assets, signal) : { scene: { terrain: { src } } };
}
