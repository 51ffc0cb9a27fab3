import type { InputFiles } from "../load/types.ts";
import type { Source, TerrainInfo } from "../types.ts";

/** West, south, east and north, in degrees. */
export type Bounds = [number, number, number, number];

/** The decoder's input for one chunk, or undefined if the source has none there. */
export type ReadChunk = (level: number, x: number, y: number, signal: AbortSignal) => Promise<InputFiles | undefined>;

/** A source that is being streamed. */
export interface StreamSource {
  source: Source;
  read: ReadChunk;
  attribution?: string;
  assumption?: TerrainInfo["assumptions"][number];
  warning?: string;
}

/** By the id that the engine knows each by. */
export type StreamSources = Map<number, StreamSource>;
