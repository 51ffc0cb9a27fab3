import type { DecodeRequest } from "../load/worker.ts";
import type { Source, TerrainInfo } from "../types.ts";

export type Files = DecodeRequest["files"];
/** West, south, east and north, in degrees. */
export type Bounds = [number, number, number, number];

/** The decoder's input for one chunk, or undefined if the source has none there. */
export type ReadChunk = (level: number, x: number, y: number, signal: AbortSignal) => Promise<Files | undefined>;

/** A source that is being streamed. */
export interface Feed {
  source: Source;
  read: ReadChunk;
  attribution?: string;
  assumption?: TerrainInfo["assumptions"][number];
  warning?: string;
}

/** By the id that the engine knows each by. */
export type Feeds = Map<number, Feed>;
