// Looks at the sources of one load or update, and sets up a stream for each that should have one.
import type { Assets } from "../backend/assets.ts";
import type { Wasm, WasmInstance } from "../backend/wasm-instance.ts";
import { failure, loadCode } from "../errors.ts";
import type { Terrain } from "../generated/scene.ts";
import type { DecoderPool } from "../load/decoders.ts";
import { isSceneFile } from "../load/scene-text.ts";
import { isPmtiles, isTiff } from "../load/signatures.ts";
import { isTemplate, MAX_WHOLE_BYTES } from "../load/streamable.ts";
import { readTiffHead } from "../load/tiff-head.ts";
import type { DecodeJob, InputFiles } from "../load/types.ts";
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
  pending: Wasm.Pending;
  assets: Assets;
  decoders: DecoderPool;
  terrain: Terrain;
  /** Aborted when the load ends, however it does. */
  signal: AbortSignal;
  /** Resolves when the heights are decoded, or their stream is set up. */
  heights(): Promise<unknown>;
}

/** What is needed to start a stream. */
interface StreamPlan extends Omit<StreamSource, "src"> {
  /** The decoder's packet that gives the source's size, sample type and georeferencing. */
  description: Uint8Array;
  /** For a tile set: its bounds and zooms, as JSON. */
  tiles?: string;
}

/** What a source turned out to be, with whatever was downloaded to find that out. */
export type OpenResult = { kind: "stream" } | { kind: "grid"; files: InputFiles } | { kind: "file"; whole?: Blob };

let lastId = 0;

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
        return { kind: "grid", files: await downloadGrid(source, signal, onProgress) };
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

  /** Throws once the load has ended, because the pending scene is then freed. */
  #call<T>(use: (pending: Wasm.Pending) => T): T {
    const { instance, pending, signal } = this.#load;
    signal.throwIfAborted();
    return instance.call(() => use(pending));
  }

  #addStream(job: DecodeJob, source: string | Blob, { description, tiles, ...stream }: StreamPlan): OpenResult {
    const id = ++lastId;
    this.#call((pending) => pending.stream(job.number, id, nameOf(source), description, tiles));
    this.sources.set(id, { ...stream, src: source });
    return { kind: "stream" };
  }

  async #describe(task: number[] | null, files: InputFiles): Promise<Uint8Array> {
    return (await this.#load.decoders.decodePacket(task ?? [], files)) ?? new Uint8Array();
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
    const description = await this.#describe(job.describeCog, [{ name: file.name, blob: directories }]);
    const levels: CogLevel[] = JSON.parse(this.#call((pending) => pending.cogLevels(description)));
    const cog = new Cog(file, directories, levels);
    if (levels.length === 0 || isSmall(file.size ?? (await withRetries(() => cog.size(signal), signal))))
      return undefined;
    return { description, read: cog.read };
  }

  async #terrainBounds(name: string): Promise<Bounds> {
    await this.#load.heights();
    const bounds = this.#call((pending) => pending.mercatorBounds());
    if (bounds) return [...bounds] as Bounds;
    const remedy = "Warp the heights with gdalwarp -t_srs EPSG:3857, or give this as a COG in their projection.";
    throw failure("format", `${name}: tile sets are in Web Mercator, and the terrain is not. ${remedy}`);
  }

  /** For heights with no `terrain.bounds`. Many tools write the whole Earth as the bounds of any tile set. */
  async #boundsOf(tileSet: TileSet, assumptions: NonNullable<StreamSource["assumptions"]>): Promise<Bounds> {
    if (tileSet.bounds && !isWholeEarth(tileSet.bounds)) return tileSet.bounds;
    const found = await findBounds(tileSet, this.#load.signal);
    if (!found || (tileSet.bounds && isWholeEarth(found))) return tileSet.bounds ?? WHOLE_EARTH;
    const message = `The tile set does not state its extent. Its tiles were found within ${found.join(", ")}.`;
    assumptions.push({ key: "terrain.bounds", value: found, message });
    return found;
  }

  async #planTiles(job: DecodeJob, own: TileSet): Promise<StreamPlan> {
    const { terrain, signal } = this.#load;
    const { bounds: givenBounds, zoomRange } = job.isHeights ? terrain : ({} as Terrain);
    const stated = zoomRange ? { ...own, minZoom: zoomRange[0], maxZoom: zoomRange[1] } : own;
    const assumptions: StreamSource["assumptions"] = [];
    const bounds = job.isHeights
      ? (givenBounds ?? (await this.#boundsOf(stated, assumptions)))
      : overlap(await this.#terrainBounds(stated.name), stated.bounds);
    const tileSet = job.isHeights ? stated : await withoutPlaceholder(stated, bounds, signal);
    const { tile, minZoom, maxZoom } = await discoverTiles(tileSet, bounds, signal);
    const message = `The tile set does not state its zooms. Those from ${minZoom} to ${maxZoom} were found.`;
    if (job.isHeights && tileSet.maxZoom === undefined)
      assumptions.push({ key: "terrain.zoomRange", value: [minZoom, maxZoom], message });
    // The engine's x does not wrap at the antimeridian.
    const read: ReadChunk = (zoom, x, y, signal) => tileSet.read(zoom, (x + 2 ** zoom) % 2 ** zoom, y, signal);
    return {
      description: await this.#describe(job.describeTile, tile),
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
    const streams = this.#call((pending) => pending.streams());
    await new Promise((resolve, reject) => {
      const fetcher = new Fetcher(assets, { onChange: () => {}, onError: reject }, signal);
      fetcher.attach(instance, streams, this.sources);
      fetcher.caughtUp().then(resolve, reject);
    });
  }
}

/** Gives the terrain's bounds if either crosses the antimeridian, or if they do not overlap. */
function overlap(terrain: Bounds, map: Bounds | undefined): Bounds {
  if (!map || map[0] > map[2] || terrain[0] > terrain[2]) return terrain;
  const both = terrain.map((side, index) => (index < 2 ? Math.max : Math.min)(side, map[index] as number)) as Bounds;
  return both[0] < both[2] && both[1] < both[3] ? both : terrain;
}
