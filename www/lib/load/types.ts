// What the steps of a load hand to each other.
import type { Scene } from "../generated/scene.ts";
import type { Downloaded } from "../net/download.ts";
import type { Source, TerrainInfo } from "../types.ts";

/** What the host guessed or left out while opening a file bundle. They are added to the engine's own. */
export type SceneNotes = Pick<TerrainInfo, "assumptions" | "warnings">;

/** The scene that was made of what `load` was given. */
export interface OpenedScene {
  /** Its sources are absolute URLs or Blobs. */
  scene: Scene;
  /** The files that have been downloaded or unzipped already, by source. */
  fetched?: Map<Source, Downloaded>;
  notes?: SceneNotes;
}

/** One piece of decoding that the engine asks for, such as the heights or a layer's textures. */
export interface DecodeJob {
  number: number;
  isHeights: boolean;
  /** The serialised task that a decoder runs on the job's files. */
  task: number[];
  /** The tasks that read the header of a COG, and of a map tile. Null if the source cannot be streamed. */
  describeCog: number[] | null;
  describeTile: number[] | null;
  /** Null for an optional input that the scene leaves out. */
  sources: (string | null)[];
}

export interface InputFile {
  /** For messages, and for the formats whose names carry meaning. */
  name: string;
  blob: Blob;
}

/** A decoder's inputs, in the order of the job's sources. */
export type InputFiles = (InputFile | null)[];

/** What the engine reports when it commits a scene. */
export interface SceneSummary {
  info: TerrainInfo;
  sun: { azimuth: number; elevation: number };
  /** The lowest and highest drawn ground. */
  yRange: [number, number];
}
