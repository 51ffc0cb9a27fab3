// Works out what `load` was given, and makes a scene of it.
import type { Assets } from "../backend/assets.ts";
import { failure } from "../errors.ts";
import type { Scene } from "../generated/scene.ts";
import { type Downloaded, download, nameOf } from "../net/download.ts";
import { absolute, isSource, mapSources } from "../scene/scene-data.ts";
import type { Source } from "../types.ts";
import { loadBundleCode, loadStreamingCode } from "./lazy.ts";
import { isSceneFile, readSceneFile } from "./scene-text.ts";
import { isZip } from "./signatures.ts";
import { isTemplate, mayStream } from "./streamable.ts";
import type { OpenedScene } from "./types.ts";
import { unzip } from "./unpacking.ts";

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

export async function openScene(
  what: Source | File[] | Scene,
  assets: Assets,
  signal: AbortSignal,
  onProgress: (fraction: number) => void,
): Promise<OpenedScene> {
  if (Array.isArray(what)) {
    if (!what.every((file) => file instanceof File))
      throw failure("format", "load: an array must hold only Files. To open several URLs, name them in a scene.");
    return (await loadBundleCode()).openFiles(what, (name, zip) => unzip(name, zip, assets, signal), signal);
  }
  if (!isSource(what)) return { scene: withAbsoluteUrls(what, document.baseURI) };

  const src = absolute(what, document.baseURI, "load");
  const name = nameOf(src);
  const whole =
    src instanceof Blob
      ? { blob: src, url: document.baseURI }
      : await downloadUnlessStreamable(src, signal, onProgress);
  if (!whole) return { scene: { terrain: { src } } };
  const { blob, url } = whole;
  const alone = (blob: Blob): OpenedScene => ({
    scene: { terrain: { src } },
    fetched: new Map([[src, { blob, url }]]),
  });
  if (await isSceneFile(name, blob)) {
    const scene = await readSceneFile(name, blob);
    const isTileJson = Object.hasOwn(scene ?? {}, "tiles") && !scene.terrain;
    return isTileJson
      ? alone(blob)
      : { scene: withAbsoluteUrls(scene, /^(data|blob):/.test(url) ? document.baseURI : url) };
  }
  if (!(await isZip(blob))) return alone(blob);
  const [bundle, files] = await Promise.all([loadBundleCode(), unzip(name, blob, assets, signal)]);
  const opened = await bundle.openUnzipped(name, files, signal);
  // A zip of one heightmap stays the scene's source, so that `toScene` gives back what was given.
  return opened.notes ? opened : alone(opened.scene.terrain.src as Blob);
}
