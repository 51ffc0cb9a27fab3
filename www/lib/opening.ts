// Works out what `load` was given, and makes a scene of it.
import { download, nameOf } from "./download.ts";
import { failure, messageOf } from "./errors.ts";
import type { Scene } from "./generated/scene.ts";
import { absolute, isSource, mapSources } from "./scene-data.ts";
import type { Source, TerrainInfo } from "./types.ts";

export interface Opened {
  /** Its sources are absolute URLs or Blobs. */
  scene: Scene;
  /** What had to be fetched to find out, by URL. */
  fetched?: Map<string, Blob>;
  notes?: Pick<TerrainInfo, "assumptions" | "warnings">;
}

const MOST_SCENE_BYTES = 64 * 2 ** 20;

export async function isSceneFile(name: string, blob: Blob): Promise<boolean> {
  // A headerless heightmap may begin with a brace too, but will not go on as text.
  return (
    /^\s*\{\s*("[\x20-\x7e]+"\s*:|\}\s*$)/.test(await blob.slice(0, 512).text()) ||
    (/\.json$/i.test(name) && /^\s*($|[[{/])/.test(await blob.slice(0, 16).text()))
  );
}

export async function readSceneFile(name: string, blob: Blob): Promise<Scene> {
  if (blob.size > MOST_SCENE_BYTES)
    throw failure("too-large", `${name}: a scene file can be 64 MiB at most. Keep images in files of their own.`);
  try {
    return JSON.parse(await blob.text());
  } catch (error) {
    throw failure("scene", `${name}: this is not valid JSON (${messageOf(error)}). Correct it there.`, error);
  }
}

export function resolved<T>(scene: T, base: string): T {
  return mapSources(scene, (source, key) => absolute(source, base, key));
}

export async function open(
  what: Source | File[] | Scene,
  signal: AbortSignal,
  onProgress: (fraction: number) => void,
): Promise<Opened> {
  if (Array.isArray(what)) throw failure("format", "load: give one file.");
  if (!isSource(what)) return { scene: resolved(what, document.baseURI) };

  const src = absolute(what, document.baseURI, "load");
  const name = nameOf(src);
  const { blob, url } =
    src instanceof Blob ? { blob: src, url: document.baseURI } : await download(src, signal, onProgress);
  if (await isSceneFile(name, blob)) {
    return { scene: resolved(await readSceneFile(name, blob), /^(data|blob):/.test(url) ? document.baseURI : url) };
  }
  return { scene: { terrain: { src } }, fetched: new Map(typeof src === "string" ? [[src, blob]] : []) };
}
