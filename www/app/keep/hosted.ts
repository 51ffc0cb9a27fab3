// The addresses that a zip or a link could give out.
import { type Signal, signal } from "@preact/signals-core";
import type { Scene, TerrainInfo } from "fellscape";
import { isSceneFile, readSceneFile } from "../../lib/load/scene-text.ts";
import type { Editor } from "../model/editor.ts";
import { read, sourcesOf } from "../model/keys.ts";
import { withDownloads, zipAddressOf } from "./downloads.ts";
import { hasSecret, isRemote } from "./secrets.ts";

export const streamedSources = (scene: Scene, { streamed }: TerrainInfo): unknown[] =>
  streamed.map((key) => read(scene, key));

/** Undefined for any other file. */
export async function tileJsonIn(file: Blob): Promise<{ tiles: string[] } | undefined> {
  if (!(await isSceneFile("", file))) return undefined;
  const json: { tiles?: unknown; terrain?: unknown } = await readSceneFile("The TileJSON", file);
  return Array.isArray(json.tiles) ? (json as { tiles: string[] }) : undefined;
}

const templates = new WeakMap<Blob, Signal<string[]>>();

/** A TileJSON from the device holds addresses of its own. There are none until it has been read. */
function templatesIn(file: Blob): string[] {
  const known = templates.get(file);
  if (known) return known.value;
  const found = signal<string[]>([]);
  templates.set(file, found);
  void tileJsonIn(file).then(
    (json) => {
      found.value = json?.tiles.filter(isRemote) ?? [];
    },
    () => {},
  );
  return found.value;
}

/** Those that are streamed, and so stay on their hosts, and any others that have a private part. */
export function addressesOf({ shownScene, info }: Editor): { url: string; isStreamed: boolean }[] {
  const open = streamedSources(shownScene, info);
  // A tile set that nothing is drawing now is saved all the same.
  const files = sourcesOf(withDownloads(shownScene, (url) => !open.includes(url)));
  const streamed = [...open, ...files.flatMap((source) => (source instanceof Blob ? templatesIn(source) : []))];
  const all = sourcesOf(shownScene).map((source) => (source instanceof Blob ? zipAddressOf(source) : source));
  return [...new Set([...streamed, ...all])]
    .filter(isRemote)
    .map((url) => ({ url, isStreamed: streamed.includes(url) }))
    .filter(({ url, isStreamed }) => isStreamed || hasSecret(url));
}
