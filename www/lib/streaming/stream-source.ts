import type { InputFiles } from "../load/types.ts";
import type { Source, TerrainInfo } from "../types.ts";

/** West, south, east and north, in degrees. */
export type Bounds = [number, number, number, number];

/** A chunk is a COG's block or a tile set's tile. This gives the decoder's input, or undefined if there is none. */
export type ReadChunk = (level: number, x: number, y: number, signal: AbortSignal) => Promise<InputFiles | undefined>;

/** A source that is being streamed. */
export interface StreamSource {
  /** As the scene gives it. */
  src: Source;
  read: ReadChunk;
  /** Its chunks need the extended decoder, whatever their format. */
  isExtended: boolean;
  attribution?: string;
  assumptions?: TerrainInfo["assumptions"];
}

/** By the id of the engine's stream. */
export type StreamSources = Map<number, StreamSource>;
