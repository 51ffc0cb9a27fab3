// Gathers a scene's sources for a zip. Each becomes a file, unless it is streamed from a host.
import type { Scene, TerrainInfo } from "fellscape";
import { isFailure } from "../../lib/errors.ts";
import { isSceneFile } from "../../lib/load/scene-text.ts";
import { isTemplate } from "../../lib/load/streamable.ts";
import { mapProgressive } from "../../lib/scene/scene-data.ts";
import { sourcesOf, withSources } from "../model/keys.ts";
import { nameOf, pathOf } from "../model/names.ts";
import type { Progress } from "../model/notices.ts";
import { checkRoom, fetched } from "./archive.ts";
import { withDownloads } from "./downloads.ts";
import { streamedSources, tileJsonIn } from "./hosted.ts";
import { isRemote, isWithheld, outgoing } from "./secrets.ts";

export interface Collected {
  /** Any source that is still an address stays on its host. */
  scene: Scene;
  /** The addresses whose private part is left out. */
  withheld: string[];
  /** The finer versions of maps that could not be fetched. Like the screen, the zip has the coarser ones. */
  missing: string[];
}

/** Undefined if it cannot be copied: it stands for many tiles, or is too large for a zip. */
async function copyOf(url: string, progress: Progress): Promise<File | undefined> {
  if (isTemplate(url)) return undefined;
  try {
    const blob = await fetched(url, progress);
    return (await isSceneFile("", blob)) ? undefined : new File([blob], pathOf(url));
  } catch (error) {
    if (isFailure(error) && error.code === "too-large") return undefined;
    throw error;
  }
}

/** `info` describes `shown`. */
export async function collect(shown: Scene, info: TerrainInfo, progress: Progress): Promise<Collected> {
  const streamed = streamedSources(shown, info);
  const held = withDownloads(shown, (url) => !streamed.includes(url));
  checkRoom(sourcesOf(held).filter((source) => source instanceof Blob));
  const withheld = new Set<string>();
  const giveOut = (url: string): string => {
    if (isWithheld(url)) withheld.add(url);
    return outgoing(url);
  };

  const keptFile = async (file: Blob): Promise<Blob> => {
    // A TileJSON holds its addresses whether or not it is being streamed. If it cannot be read, packing it says why.
    const json = await tileJsonIn(file).catch(() => undefined);
    if (!json) return file;
    const isAddress = (value: unknown): value is string =>
      isRemote(value) || (typeof value === "string" && json.tiles.includes(value));
    const text = JSON.stringify(json, (_, value) => (isAddress(value) ? giveOut(value) : value), 2);
    return new File([text], pathOf(file));
  };
  const keptAddress = async (url: string): Promise<Blob | string> => {
    const stays = isRemote(url) && streamed.includes(url) && !isWithheld(url);
    return (!stays && (await copyOf(url, progress))) || giveOut(url);
  };

  const finer: unknown[] = [];
  mapProgressive(held, (list) => {
    finer.push(...list.slice(1).filter((source) => typeof source === "string" && !streamed.includes(source)));
    return list;
  });
  const kept = new Map<unknown, Blob | string>();
  const missing: string[] = [];
  for (const source of sourcesOf(held)) {
    try {
      kept.set(source, await (source instanceof Blob ? keptFile(source) : keptAddress(source)));
    } catch (error) {
      if (progress.signal.aborted || !finer.includes(source)) throw error;
      missing.push(nameOf(source));
    }
  }
  const available = mapProgressive(held, (list) => list.filter((source) => kept.has(source)));
  return { scene: withSources(available, (source) => kept.get(source) ?? source), withheld: [...withheld], missing };
}
