// Works out what `load` was given, and makes a scene of it.
import type { Assets } from "./assets.ts";
import { download, nameOf } from "./download.ts";
import { failure } from "./errors.ts";
import type { Scene } from "./generated/scene.ts";
import { absolute, isSource, mapSources } from "./scene-data.ts";
import { isSceneFile, readSceneFile } from "./scene-text.ts";
import { isZip } from "./signatures.ts";
import type { Source, TerrainInfo } from "./types.ts";
import { loadSets, unzip } from "./unpacking.ts";

export interface Opened {
  /** Its sources are absolute URLs or Blobs. */
  scene: Scene;
  /** What had to be fetched or unpacked to find out, by source. */
  fetched?: Map<Source, Blob>;
  notes?: Pick<TerrainInfo, "assumptions" | "warnings">;
}

export function resolved<T>(scene: T, base: string): T {
  return mapSources(scene, (source, key) => absolute(source, base, key));
}

export async function open(
  what: Source | File[] | Scene,
  assets: Assets,
  signal: AbortSignal,
  onProgress: (fraction: number) => void,
): Promise<Opened> {
  if (Array.isArray(what)) {
    if (!what.every((file) => file instanceof File))
      throw failure("format", "load: an array must hold only Files. To open several URLs, name them in a scene.");
    return (await loadSets()).openFiles(what, (name, zip) => unzip(name, zip, assets, signal), signal);
  }
  if (!isSource(what)) return { scene: resolved(what, document.baseURI) };

  const src = absolute(what, document.baseURI, "load");
  const name = nameOf(src);
  const { blob, url } =
    src instanceof Blob ? { blob: src, url: document.baseURI } : await download(src, signal, onProgress);
  if (await isSceneFile(name, blob)) {
    return { scene: resolved(await readSceneFile(name, blob), /^(data|blob):/.test(url) ? document.baseURI : url) };
  }
  const alone = (heightmap: Blob): Opened => ({ scene: { terrain: { src } }, fetched: new Map([[src, heightmap]]) });
  if (!(await isZip(blob))) return alone(blob);
  const [sets, files] = await Promise.all([loadSets(), unzip(name, blob, assets, signal)]);
  const opened = await sets.openUnzipped(name, files, signal);
  // A zip of one heightmap stays the scene's source, so that `toScene` gives back what was given.
  return opened.notes ? opened : alone(opened.scene.terrain.src as Blob);
}
