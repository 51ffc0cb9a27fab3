// What goes on after a scene is first shown: fetching tiles, upgrading progressive sources, the attribution and the legends.
import { Queue } from "../async.ts";
import type { Assets } from "../backend/assets.ts";
import type { WasmInstance } from "../backend/wasm-instance.ts";
import type { Point } from "../controls/gestures.ts";
import { isPmtiles, isTiff } from "../load/signatures.ts";
import { type Downloaded, download } from "../net/download.ts";
import { RequestError } from "../net/request.ts";
import { Attribution } from "../overlays/attribution.ts";
import { type LegendOwner, Legends } from "../overlays/legend.ts";
import { mapSources } from "../scene/scene-data.ts";
import type { ShownScene } from "../scene/shown-scene.ts";
import type { TerrainInfo, ViewerError } from "../types.ts";
import { Fetcher } from "./fetcher.ts";
import { type ProgressiveOwner, ProgressiveSources } from "./progressive-sources.ts";
import { openRangeReader } from "./range-reader.ts";
import type { StreamSources } from "./stream-source.ts";
import { wholeFileWarnings } from "./whole-files.ts";

export { StreamOpener } from "./opener.ts";

/** A kind of error is reported again only if it has not happened for this long. */
const ERROR_REPEAT_MS = 60_000;
/** The most tiles that a query holds at once: 16 MiB. */
const MAX_PINNED_TILES = 64;
const TILE_CELLS = 256;

export interface StreamingOwner extends ProgressiveOwner, LegendOwner {
  /** There is more detail to draw. */
  refine(): void;
}

/** Downloads a file whose name does not say what it is, unless it turns out to be one that may be streamed. */
export async function downloadUnlessStreamable(
  url: string,
  signal: AbortSignal,
  onProgress: (fraction: number) => void,
): Promise<Downloaded | undefined> {
  const { head, whole, url: finalUrl } = await openRangeReader(url, signal, onProgress);
  if (whole) return { blob: whole, url: finalUrl };
  return (await isTiff(head)) || (await isPmtiles(head)) ? undefined : download(url, signal, onProgress);
}

export type TileLoader = Pick<Fetcher, "refresh" | "caughtUp">;

export class Streaming {
  readonly progressive: ProgressiveSources;
  readonly #assets: Assets;
  readonly #owner: StreamingOwner;
  readonly #lifetime: AbortSignal;
  readonly #fetcher: Fetcher;
  readonly #attribution: Attribution;
  readonly #legends: Legends;
  readonly #queries = new Queue();
  /** By the kind of error. */
  readonly #lastErrorTimes = new Map<string, number>();
  #cellSize: Point = [1, 1];

  constructor(assets: Assets, owner: StreamingOwner, lifetime: AbortSignal) {
    const onError = (error: ViewerError): void => this.#reportOnce(error);
    this.#assets = assets;
    this.#owner = owner;
    this.#lifetime = lifetime;
    this.#fetcher = new Fetcher(assets, { onChange: owner.refine, onError }, lifetime);
    const onUpgradeError = (error: ViewerError): void => {
      onError(error);
      // The picture may be final now, and only a frame tells listeners so.
      owner.refine();
    };
    this.progressive = new ProgressiveSources({ upgrade: owner.upgrade, onError: onUpgradeError }, lifetime);
    this.#attribution = new Attribution(owner.viewport.element, owner.viewport.credit);
    this.#legends = new Legends(owner, lifetime);
  }

  #reportOnce(error: ViewerError): void {
    const kind = error instanceof RequestError ? error.kind : error.code;
    const now = performance.now();
    const isNew = now - (this.#lastErrorTimes.get(kind) ?? Number.NEGATIVE_INFINITY) > ERROR_REPEAT_MS;
    this.#lastErrorTimes.set(kind, now);
    if (isNew) this.#owner.onError(error);
  }

  /** Call when a load replaces the scene, so that its errors are reported even if the last scene had the same. */
  resetErrors(): void {
    this.#lastErrorTimes.clear();
  }

  /** Call as a scene is shown, with the streams opened for it. Adds their assumptions and warnings to its info. */
  setScene(instance: WasmInstance, shown: ShownScene, opened: StreamSources | undefined): void {
    const { scene, resident, info } = shown;
    this.#legends.show(shown);
    this.attach(instance, opened);
    this.progressive.setScene(scene, resident);
    this.#cellSize = info.cellSize;
    this.#attribution.show([
      scene.attribution,
      ...[...this.#fetcher.sources.values()].map(({ attribution }) => attribution),
    ]);
    mapSources(resident, (source, key) => {
      this.#describe(info, source, key);
      return source;
    });
  }

  /** Fetches for this instance's streams from now on. Call it alone when the same scene is put into a new instance. */
  attach(instance: WasmInstance, opened: StreamSources | undefined): void {
    const streams = instance.call((engine) => engine.streams());
    this.#fetcher.attach(instance, streams, new Map([...this.#fetcher.sources, ...(opened ?? [])]));
  }

  #describe(info: TerrainInfo, source: unknown, key: string): void {
    const stream = [...this.#fetcher.sources.values()].find(({ src }) => src === source);
    const message = wholeFileWarnings.get(source as string);
    if (message) info.warnings.push({ key, message });
    if (!stream) return;
    info.streamed.push(key);
    info.assumptions.push(...structuredClone(stream.assumptions ?? []));
  }

  get isDetailMissing(): boolean {
    return this.#fetcher.hasFailed || this.progressive.hasFailed;
  }

  /** The present scene's. */
  get sources(): StreamSources {
    return this.#fetcher.sources;
  }

  /**
   * The result gives what loads a snapshot's tiles: the viewer's own fetcher while that serves the snapshot's sources,
   * and after that one of its own, which ends with `signal`.
   */
  tilesOfSnapshot(
    instance: WasmInstance,
    snapshot: number,
    sources: StreamSources,
    signal: AbortSignal,
  ): (() => TileLoader) | undefined {
    let own: Fetcher | undefined;
    const loader = (): TileLoader => {
      if (!own && [...sources.keys()].some((id) => !this.#fetcher.sources.has(id))) {
        own = new Fetcher(this.#assets, { onChange: () => {}, onError: (error) => this.#reportOnce(error) }, signal);
        own.attach(
          instance,
          instance.call((engine) => engine.streams(snapshot)),
          sources,
        );
      }
      return own ?? this.#fetcher;
    };
    return sources.size > 0 ? loader : undefined;
  }

  /** A frame has selected its level of detail, and may want other tiles. */
  refresh(): void {
    this.#fetcher.refresh();
  }

  /** Call after a snapshot is dropped. It cancels that snapshot's requests too. */
  resumeLiveView(): void {
    if (this.#fetcher.sources.size === 0) return;
    this.#fetcher.refresh();
    this.#owner.refine();
  }

  /** Whether `caughtUp` would have to wait. */
  get isBusy(): boolean {
    return this.#fetcher.isBusy || this.progressive.isBusy;
  }

  /** Waits for the last frame's tiles, and for the progressive sources. True if there was nothing to wait for. */
  async caughtUp(): Promise<boolean> {
    return (await this.#fetcher.caughtUp()) && this.progressive.caughtUp();
  }

  /** Calls `read` with the finest heights resident. It works in batches, so that a long line pins few tiles at once. */
  sample<T>(points: Point[], read: (point: Point) => T): Promise<T[]> {
    return this.#queries.add(async () => {
      const results: T[][] = [];
      for (const batch of this.#batchesOf(points))
        results.push(await this.#fetcher.withFinestHeights(Float64Array.from(batch.flat()), () => batch.map(read)));
      this.#lifetime.throwIfAborted();
      return results.flat();
    });
  }

  /** `read` gives undefined while it lacks a chunk, which the engine then wants. */
  fetchFor<T>(read: () => T | undefined): Promise<T> {
    return this.#queries.add(() => this.#fetcher.whenFetched(read));
  }

  *#batchesOf(points: Point[]): Generator<Point[]> {
    const tiles = new Set<string>();
    let start = 0;
    for (const [index, [x, z]] of points.entries()) {
      tiles.add(String([x / this.#cellSize[0], z / this.#cellSize[1]].map((cells) => Math.floor(cells / TILE_CELLS))));
      if (tiles.size < MAX_PINNED_TILES && index < points.length - 1) continue;
      yield points.slice(start, index + 1);
      start = index + 1;
      tiles.clear();
    }
  }
}
