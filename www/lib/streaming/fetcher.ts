// Fetches and decodes the chunks that the engine wants: neediest first, a few at a time, and only while they are wanted.
import type { Assets } from "../backend/assets.ts";
import type { Wasm, WasmInstance } from "../backend/wasm-instance.ts";
import { asFailure } from "../errors.ts";
import { DecoderPool } from "../load/decoders.ts";
import type { InputFiles } from "../load/types.ts";
import { MAX_REQUESTS, RetryPolicy } from "../net/retry.ts";
import type { ViewerError } from "../types.ts";
import type { StreamSource, StreamSources } from "./stream-source.ts";

/** Workers that have had nothing to do for this long are ended. */
const IDLE_WORKERS_MS = 10_000;

export interface FetcherOwner {
  /** There is something new to draw. */
  onChange(): void;
  /** A chunk is given up, for now. */
  onError(error: ViewerError): void;
}

interface Chunk {
  key: string;
  /** The feed's id, the level, x and y. */
  address: [number, number, number, number];
  feed: StreamSource;
  retries: RetryPolicy;
}

interface Flight {
  chunk: Chunk;
  isProbe: boolean;
  /** Absent once the bytes are here, when there is little left to save. */
  cancel?: AbortController;
}

export class Fetcher {
  sources: StreamSources = new Map();
  readonly #assets: Assets;
  readonly #owner: FetcherOwner;
  readonly #retries = new WeakMap<StreamSource, RetryPolicy>();
  readonly #flights = new Map<string, Flight>();
  #engine: { instance: WasmInstance; streams: Wasm.Streams } | undefined;
  #workers: { decoders: DecoderPool; end: AbortController } | undefined;
  #waiters: (() => void)[] = [];
  #timer: ReturnType<typeof setTimeout> | undefined;
  #isStalled = false;

  constructor(assets: Assets, owner: FetcherOwner, lifetime: AbortSignal) {
    this.#assets = assets;
    this.#owner = owner;
    addEventListener("online", () => this.#resetRetries(), { signal: lifetime });
    lifetime.addEventListener("abort", () => {
      this.#release();
      this.refresh();
      this.#endWorkers();
    });
  }

  /** Takes over `streams`, and fetches for those of them that are in `sources`. Requests that still serve go on. */
  attach(instance: WasmInstance, streams: Wasm.Streams | undefined, sources: StreamSources): void {
    this.#release();
    this.#engine = streams && { instance, streams };
    const ids = this.#ask((streams) => [...streams.ids()]) ?? [];
    this.sources = new Map([...sources].filter(([id]) => ids.includes(id)));
    this.refresh();
  }

  #release(): void {
    this.#ask((streams) => streams.free());
    this.#engine = undefined;
  }

  #ask<T>(question: (streams: Wasm.Streams) => T): T | undefined {
    const engine = this.#engine;
    return engine?.instance.isAlive ? engine.instance.call(() => question(engine.streams)) : undefined;
  }

  #retriesOf(feed: StreamSource): RetryPolicy {
    const retries = this.#retries.get(feed) ?? new RetryPolicy();
    this.#retries.set(feed, retries);
    return retries;
  }

  #wanted(): Chunk[] {
    const [numbers, chunks] = [this.#ask((streams) => streams.wanted()) ?? new Int32Array(), [] as Chunk[]];
    for (let at = 0; at < numbers.length; at += 4) {
      const address = [...numbers.subarray(at, at + 4)] as Chunk["address"];
      const feed = this.sources.get(address[0]);
      if (feed) chunks.push({ key: address.join(), address, feed, retries: this.#retriesOf(feed) });
    }
    return chunks;
  }

  /** Brings the requests into line with what the engine wants now. Returns whether there is anything to wait for. */
  refresh(): boolean {
    const wanted = this.#wanted();
    const keys = new Set(wanted.map(({ key }) => key));
    for (const [key, { cancel }] of this.#flights) {
      if (keys.has(key) || !cancel) continue;
      cancel.abort();
      this.#flights.delete(key);
    }
    const waitMs = this.#startSome(wanted);
    clearTimeout(this.#timer);
    if (Number.isFinite(waitMs)) this.#timer = setTimeout(() => this.refresh(), waitMs);
    else if (this.#workers && this.#flights.size === 0)
      this.#timer = setTimeout(() => this.#endWorkers(), IDLE_WORKERS_MS);

    const isBusy = wanted.some(({ key, retries }) => !retries.isGivenUp(key));
    const wasStalled = this.#isStalled;
    this.#isStalled = !isBusy && wanted.length > 0;
    this.#ask((streams) => streams.setStalled(this.#isStalled));
    if (this.#isStalled !== wasStalled) this.#owner.onChange();
    if (!isBusy) this.#wakeWaiters();
    return isBusy;
  }

  /** Returns how long it is until another is due. */
  #startSome(wanted: Chunk[]): number {
    let soonest = Number.POSITIVE_INFINITY;
    const now = performance.now();
    for (const chunk of wanted.sort((a, b) => a.retries.rank(a.key) - b.retries.rank(b.key))) {
      if (this.#flights.size >= MAX_REQUESTS) break;
      const { key, feed, retries } = chunk;
      const isProbe = retries.isGivenUp(key);
      const isProbing = (flight: Flight): boolean => flight.isProbe && flight.chunk.feed === feed;
      if (this.#flights.has(key) || (isProbe && [...this.#flights.values()].some(isProbing))) continue;
      if (retries.dueAt(key) <= now) void this.#fly(chunk, isProbe);
      else soonest = Math.min(soonest, retries.dueAt(key) - now);
    }
    return soonest;
  }

  async #fly(chunk: Chunk, isProbe: boolean): Promise<void> {
    const { key, address, feed, retries } = chunk;
    const [cancel, [id, level, x, y]] = [new AbortController(), address];
    const flight: Flight = { chunk, isProbe, cancel };
    const isLive = (): boolean =>
      !cancel.signal.aborted && this.sources.has(id) && Boolean(this.#engine?.instance.isAlive);
    this.#flights.set(key, flight);
    try {
      const files = await feed.read(level, x, y, cancel.signal);
      flight.cancel = undefined;
      const packet = files && isLive() ? await this.#decode(id, level, files) : undefined;
      if (!isLive()) return;
      this.#accept(address, packet, files?.[0]?.name);
      retries.recordSuccess(key);
      this.#owner.onChange();
    } catch (error) {
      if (!isLive()) return;
      retries.recordFailure(key, error, { isProbe });
      if (retries.isGivenUp(key)) this.#owner.onError(asFailure(error));
    } finally {
      if (this.#flights.get(key) === flight) {
        this.#flights.delete(key);
        this.refresh();
        this.#wakeWaiters();
      }
    }
  }

  #accept(address: Chunk["address"], packet: Uint8Array | undefined, name = ""): void {
    try {
      this.#ask((streams) => streams.accept(...address, packet));
    } catch (thrown) {
      const error = asFailure(thrown);
      throw error.code === "format" ? Object.assign(error, { message: `${name}: ${error.message}` }) : error;
    }
  }

  async #decode(id: number, level: number, files: InputFiles): Promise<Uint8Array | undefined> {
    if (!this.#workers) {
      const end = new AbortController();
      this.#workers = { decoders: new DecoderPool(this.#assets, end.signal), end };
    }
    const task = [...(this.#ask((streams) => streams.task(id, level)) ?? [])];
    return this.#workers.decoders.decodePacket(task, files);
  }

  #endWorkers(): void {
    clearTimeout(this.#timer);
    this.#workers?.end.abort();
    this.#workers = undefined;
  }

  #resetRetries(): void {
    for (const feed of this.sources.values()) this.#retriesOf(feed).reset();
    this.refresh();
  }

  #wakeWaiters(): void {
    for (const wake of this.#waiters.splice(0)) wake();
  }

  #nextOutcome(): Promise<void> {
    return new Promise((resolve) => this.#waiters.push(resolve));
  }

  /** Waits until all that is wanted has come or is given up. True if that was so already. */
  async caughtUp(): Promise<boolean> {
    const wasStalled = this.#isStalled;
    if (!this.refresh()) return wasStalled === this.#isStalled;
    do await this.#nextOutcome();
    while (this.refresh());
    return false;
  }

  /** Calls `read` while the finest heights at each x and z are at hand. One call at a time. */
  async withFinest<T>(points: Float64Array, read: () => T): Promise<T> {
    const isMissing = (): boolean => this.#ask((streams) => streams.pin(points)) === false;
    try {
      if (isMissing()) this.#resetRetries();
      while (isMissing()) {
        // The heights are the first stream.
        const [id = 0] = this.#ask((streams) => streams.ids()) ?? [];
        if (!this.refresh()) throw asFailure(this.#retriesOf(this.sources.get(id) as StreamSource).lastError);
        await this.#nextOutcome();
      }
      return read();
    } finally {
      this.#ask((streams) => streams.pin(new Float64Array()));
      this.refresh();
    }
  }
}
