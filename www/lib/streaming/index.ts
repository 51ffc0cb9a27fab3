// All that goes on after a scene is first shown: tiles, finer textures, and the credit for them.

import { Queue } from "../async.ts";
import type { Assets } from "../backend/assets.ts";
import type { WasmInstance } from "../backend/wasm-instance.ts";
import type { Point } from "../controls/gestures.ts";
import { isPmtiles, isTiff } from "../load/signatures.ts";
import { type Downloaded, download } from "../net/download.ts";
import { RequestError } from "../net/request.ts";
import { Attribution } from "../overlays/attribution.ts";
import { mapSources } from "../scene/scene-data.ts";
import type { ShownScene } from "../scene/shown-scene.ts";
import type { TerrainInfo, ViewerError } from "../types.ts";
import { Fetcher } from "./fetcher.ts";
import { type ProgressiveOwner, ProgressiveSources } from "./progressive-sources.ts";
import { openSlices } from "./slices.ts";
import type { StreamSources } from "./stream-source.ts";

export { StreamOpener } from "./opener.ts";

/** A cause that comes back after this long without a failure is a new outage. */
const QUIET_MS = 60_000;
/** The most tiles that a query holds at once: 16 MiB. */
const MAX_PINNED_TILES = 64;
const TILE_CELLS = 256;

export interface StreamingOwner extends ProgressiveOwner {
  element: HTMLElement;
  /** There is more detail to draw. */
  refine(): void;
}

/** Downloads a file whose name does not say what it is, unless it turns out to be one that may be streamed. */
export async function downloadUnlessStreamable(
  url: string,
  signal: AbortSignal,
  onProgress: (fraction: number) => void,
): Promise<Downloaded | undefined> {
  const { start, whole, base } = await openSlices(url, signal, onProgress);
  if (whole) return { blob: whole, url: base };
  return (await isTiff(start)) || (await isPmtiles(start)) ? undefined : download(url, signal, onProgress);
}

export class Streaming {
  readonly progressive: ProgressiveSources;
  readonly #owner: StreamingOwner;
  readonly #lifetime: AbortSignal;
  readonly #fetcher: Fetcher;
  readonly #attribution: Attribution;
  readonly #queries = new Queue();
  /** When each cause was last seen. */
  readonly #causes = new Map<string, number>();
  #cellSize: Point = [1, 1];

  constructor(assets: Assets, owner: StreamingOwner, lifetime: AbortSignal) {
    const onError = (error: ViewerError): void => this.#reportOnce(error);
    this.#owner = owner;
    this.#lifetime = lifetime;
    this.#fetcher = new Fetcher(assets, { onChange: owner.refine, onError }, lifetime);
    this.progressive = new ProgressiveSources({ upgrade: owner.upgrade, onError }, lifetime);
    this.#attribution = new Attribution(owner.element);
  }

  #reportOnce(error: ViewerError): void {
    const [cause, now] = [error instanceof RequestError ? error.kind : error.code, performance.now()];
    const isNew = now - (this.#causes.get(cause) ?? Number.NEGATIVE_INFINITY) > QUIET_MS;
    this.#causes.set(cause, now);
    if (isNew) this.#owner.onError(error);
  }

  /** Call when a load replaces the scene, so that its errors are reported even if the last scene had the same. */
  resetErrors(): void {
    this.#causes.clear();
  }

  /** Call as a scene is shown, with the streams that were opened for it. Adds their assumptions and warnings to its info. */
  setScene(instance: WasmInstance, { scene, resident, info }: ShownScene, opened: StreamSources | undefined): void {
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

  /** All that is needed when the same scene has been put into a new instance. */
  attach(instance: WasmInstance, opened: StreamSources | undefined): void {
    const streams = instance.call((engine) => engine.streams());
    this.#fetcher.attach(instance, streams, new Map([...this.#fetcher.sources, ...(opened ?? [])]));
  }

  #describe(info: TerrainInfo, source: unknown, key: string): void {
    const feed = [...this.#fetcher.sources.values()].find((feed) => feed.source === source);
    if (!feed) return;
    info.streamed.push(key);
    if (feed.assumption) info.assumptions.push(structuredClone(feed.assumption));
    if (feed.warning) info.warnings.push({ key, message: feed.warning });
  }

  /** The view has been prepared, and may want other tiles. */
  refresh(): void {
    this.#fetcher.refresh();
  }

  /** Waits for the tiles of the view that was last prepared. True if there were none to wait for. */
  tilesCaughtUp(): Promise<boolean> {
    return this.#fetcher.caughtUp();
  }

  /** Likewise, and for finer textures. */
  async caughtUp(): Promise<boolean> {
    return (await this.tilesCaughtUp()) && this.progressive.caughtUp();
  }

  /** Reads the points in runs, so that a long line does not hold all its tiles at once. */
  sample<T>(points: Point[], read: (point: Point) => T): Promise<T[]> {
    return this.#queries.add(async () => {
      const runs: T[][] = [];
      for (const run of this.#runsOf(points))
        runs.push(await this.#fetcher.withFinest(Float64Array.from(run.flat()), () => run.map(read)));
      this.#lifetime.throwIfAborted();
      return runs.flat();
    });
  }

  *#runsOf(points: Point[]): Generator<Point[]> {
    let [start, tiles] = [0, new Set<string>()];
    for (const [index, [x, z]] of points.entries()) {
      tiles.add(String([x / this.#cellSize[0], z / this.#cellSize[1]].map((cells) => Math.floor(cells / TILE_CELLS))));
      if (tiles.size < MAX_PINNED_TILES && index < points.length - 1) continue;
      yield points.slice(start, index + 1);
      [start, tiles] = [index + 1, new Set()];
    }
  }
}
