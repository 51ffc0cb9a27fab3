// Looks at the sources of one load or update, and sets up a stream for each that should have one.
import type { Assets } from "../backend/assets.ts";
import type { Wasm, WasmInstance } from "../backend/wasm-instance.ts";
import { failure, loadCode } from "../errors.ts";
import type { Scene } from "../generated/scene.ts";
import type { DecoderPool } from "../load/decoders.ts";
import { isSceneFile } from "../load/scene-text.ts";
import { isPmtiles, isTiff } from "../load/signatures.ts";
import { isTemplate, MAX_WHOLE_BYTES } from "../load/streamable.ts";
import { readTiffHead } from "../load/tiff-head.ts";
import type { DecodeJob, InputFile, InputFiles } from "../load/types.ts";
import { type Downloaded, download } from "../net/download.ts";
import { withRetries } from "../net/retry.ts";
import { nameOf } from "../net/urls.ts";
import { Cog, type CogLevel } from "./cog.ts";
import { Fetcher } from "./fetcher.ts";
import { downloadGrid } from "./grid.ts";
import { withoutPlaceholder } from "./placeholder.ts";
import { blobReader, openRangeReader, type RangeReader } from "./range-reader.ts";
import type { Bounds, ReadChunk, StreamSource, StreamSources } from "./stream-source.ts";
import { discoverTiles } from "./tile-discovery.ts";
import { findBounds, isWholeEarth, WHOLE_EARTH } from "./tile-extent.ts";
import { type TileSet, tileSetOfTemplates, tileSetOfTileJson } from "./tile-sets.ts";
import { noteWholeFile } from "./whole-files.ts";

export interface LoadContext {
  instance: WasmInstance;
  /** Throws once the load has ended. */
  call<T>(use: (pending: Wasm.Pending) => T): T;
  assets: Assets;
  decoders: DecoderPool;
  /** With an id in place of each source. */
  files: { sceneWithIds: Scene; sidecarsOf(id: string): Promise<InputFile[] | undefined> };
  /** Aborted when the load ends, however it does. */
  signal: AbortSignal;
  /** Resolves when the heights are located. */
  heights(): Promise<unknown>;
}

/** What is needed to start a stream. */
interface StreamPlan extends Omit<StreamSource, "src" | "isExtended"> {
  /** The decoder's packet that gives the source's size, sample type and georeferencing. */
  description: Uint8Array;
  /** For a tile set: its bounds and zooms, as JSON. */
  tiles?: string;
}

/** What a source turned out to be, with whatever was downloaded to find that out. */
export type OpenResult =
  | { kind: "stream" | "left-out"; files?: never }
  | { kind: "grid"; template: string; files: InputFiles }
  | { kind: "file"; whole?: Blob };

let lastId = 0;

/** A whole heightmap needs it to be cropped, but a stream is cropped by the engine. */
const needsExtended = (job: DecodeJob): boolean => job.isExtended && !job.isHeights;

export class StreamOpener {
  readonly sources: StreamSources = new Map();
  readonly #load: LoadContext;

  constructor(load: LoadContext) {
    this.#load = load;
  }

  /** Sets up a stream for the job's source, if it should have one. */
  async open(
    job: DecodeJob,
    source: string | Blob,
    fetched: Downloaded | undefined,
    onProgress: (fraction: number) => void,
  ): Promise<OpenResult> {
    const { signal } = this.#load;
    if (typeof source === "string" && isTemplate(source)) {
      if (job.isHeights && !source.includes("{z}"))
        return { kind: "grid", template: source, files: await downloadGrid(source, signal, onProgress) };
      return this.#addStream(job, source, await this.#planTiles(job, tileSetOfTemplates(source, [source])));
    }
    const file = fetched
      ? blobReader(fetched.blob, nameOf(source), fetched.url)
      : await openRangeReader(source, signal, onProgress);
    const tileSet = await this.#tileSetIn(file, source, onProgress);
    const plan = tileSet ? await this.#planTiles(job, tileSet) : await this.#planCog(job, file);
    if (typeof source === "string") await noteWholeFile(source, file, { isStreamed: Boolean(plan) }, signal);
    return plan ? this.#addStream(job, source, plan) : { kind: "file", whole: file.whole };
  }

  /** In place of a plan, a string says why the map is left out. */
  #addStream(job: DecodeJob, source: string | Blob, plan: StreamPlan | string): OpenResult {
    if (typeof plan === "string") {
      this.#load.call((pending) => pending.leaveOut(job.number, plan));
      return { kind: "left-out" };
    }
    const { description, tiles, ...stream } = plan;
    const id = ++lastId;
    this.#load.call((pending) => pending.stream(job.number, id, nameOf(source), description, tiles));
    this.sources.set(id, { ...stream, src: source, isExtended: needsExtended(job) });
    return { kind: "stream" };
  }

  /** `tileSet` is absent for a COG. */
  async #describe(job: DecodeJob, files: InputFiles, tileSet?: TileSet): Promise<Uint8Array> {
    const task = this.#load.call((pending) => pending.describing(job.number, !tileSet, tileSet?.encoding ?? ""));
    return (await this.#load.decoders.decodePacket([...task], files, needsExtended(job))) ?? new Uint8Array();
  }

  async #tileSetIn(
    file: RangeReader,
    source: string | Blob,
    onProgress: (fraction: number) => void,
  ): Promise<TileSet | undefined> {
    const { signal } = this.#load;
    if (await isPmtiles(file.head)) {
      const { tileSetOfPmtiles } = await loadCode("PMTiles", import("./pmtiles.ts"));
      return withRetries(() => tileSetOfPmtiles(file, signal), signal);
    }
    if (!(await isSceneFile(file.name, file.head))) return undefined;
    return tileSetOfTileJson(
      file.name,
      file.whole ?? (await download(String(source), signal, onProgress)).blob,
      file.url,
    );
  }

  async #planCog(job: DecodeJob, file: RangeReader): Promise<StreamPlan | undefined> {
    const { signal } = this.#load;
    const isSmall = (size = Number.POSITIVE_INFINITY): boolean => size <= MAX_WHOLE_BYTES;
    if (isSmall(file.size) || !(await isTiff(file.head))) return undefined;
    const read = (offset: number, length: number): Promise<Blob> =>
      withRetries(() => file.readSome(offset, length, signal), signal);
    const directories = await readTiffHead(read, file.head);
    const sidecars = await this.#load.files.sidecarsOf(job.sources[0] as string);
    const files: InputFiles = [{ name: file.name, blob: directories, sidecars }];
    const describe = async (): Promise<[Uint8Array, CogLevel[], { level: number; x: number; y: number }[]]> => {
      const description = await this.#describe(job, files);
      const [levels, samples] = JSON.parse(this.#load.call((pending) => pending.cogLevels(description)));
      return [description, levels, samples];
    };
    const [, levels, samples] = await describe();
    const cog = new Cog(file, directories, levels);
    if (levels.length === 0 || isSmall(file.size ?? (await withRetries(() => cog.size(signal), signal))))
      return undefined;
    // What the pixels mean is judged from a few blocks of them, as it is from all of a file that is read whole.
    const chunks = samples.map(({ level, x, y }) => withRetries(() => cog.read(level, x, y, signal), signal));
    for (const chunk of await Promise.all(chunks)) files.push(...(chunk?.slice(1) ?? []));
    const [description, usable] = await describe();
    return usable.length > 0 ? { description, read: cog.read } : undefined;
  }

  /** The part of a map's tile set that is under the terrain, if any is. */
  async #boundsUnderTerrain({ name, bounds }: TileSet): Promise<Bounds | undefined> {
    await this.#load.heights();
    const terrain = this.#load.call((pending) => pending.bounds());
    if (terrain) return overlap([...terrain] as Bounds, bounds);
    const remedy = "Use georeferenced heights, or set terrain.crs.";
    throw failure("format", `${name}: a tile set needs terrain with a longitude and latitude on Earth. ${remedy}`);
  }

  /** For heights with no `terrain.bounds`. Many tools write the whole Earth as the bounds of any tile set. */
  async #boundsOf(tileSet: TileSet, assumptions: NonNullable<StreamSource["assumptions"]>): Promise<Bounds> {
    if (tileSet.bounds && !isWholeEarth(tileSet.bounds)) return tileSet.bounds;
    // Scene version 1 showed all of such a set, and its cameras are placed for that.
    if (this.#load.files.sceneWithIds.version === 1) return tileSet.bounds ?? WHOLE_EARTH;
    const found = await findBounds(tileSet, this.#load.signal);
    if (!found || (tileSet.bounds && isWholeEarth(found))) return tileSet.bounds ?? WHOLE_EARTH;
    const message = `The tile set does not state its extent. Its tiles were found within ${found.join(", ")}.`;
    assumptions.push({ key: "terrain.bounds", value: found, message });
    return found;
  }

  async #planTiles(job: DecodeJob, own: TileSet): Promise<StreamPlan | string> {
    const { files, signal } = this.#load;
    const { zoomRange } = job;
    const stated = zoomRange ? { ...own, minZoom: zoomRange[0], maxZoom: zoomRange[1] } : own;
    const assumptions: StreamSource["assumptions"] = [];
    const bounds = job.isHeights
      ? (files.sceneWithIds.terrain.bounds ?? (await this.#boundsOf(stated, assumptions)))
      : await this.#boundsUnderTerrain(stated);
    if (!bounds) return "its tiles do not cover any of the terrain. Check their bounds.";
    const tileSet = job.isHeights ? stated : await withoutPlaceholder(stated, bounds, signal);
    const { tile, minZoom, maxZoom } = await discoverTiles(tileSet, bounds, signal);
    const message = `The tile set does not state its zooms. Those from ${minZoom} to ${maxZoom} were found.`;
    if (job.isHeights && tileSet.maxZoom === undefined)
      assumptions.push({ key: "terrain.zoomRange", value: [minZoom, maxZoom], message });
    // The engine's x does not wrap at the antimeridian.
    const read: ReadChunk = (zoom, x, y, signal) => tileSet.read(zoom, (x + 2 ** zoom) % 2 ** zoom, y, signal);
    return {
      description: await this.#describe(job, tile, tileSet),
      tiles: JSON.stringify({ bounds, minZoom, maxZoom }),
      read,
      attribution: tileSet.attribution,
      assumptions,
    };
  }

  /** Fetches the overviews, without which the scene cannot be shown. */
  async fetchOverviews(): Promise<void> {
    const { instance, assets, signal } = this.#load;
    if (this.sources.size === 0) return;
    const streams = this.#load.call((pending) => pending.streams());
    await new Promise((resolve, reject) => {
      const fetcher = new Fetcher(assets, { onChange: () => {}, onError: reject }, signal);
      fetcher.attach(instance, streams, this.sources);
      fetcher.caughtUp().then(resolve, reject);
    });
  }
}

/** Gives the terrain's bounds if either crosses the antimeridian. */
function overlap(terrain: Bounds, map: Bounds | undefined): Bounds | undefined {
  if (!map || map[0] > map[2] || terrain[0] < -180 || terrain[2] > 180) return terrain;
  const both = terrain.map((side, index) => (index < 2 ? Math.max : Math.min)(side, map[index] as number)) as Bounds;
  return both[0] < both[2] && both[1] < both[3] ? both : undefined;
}
