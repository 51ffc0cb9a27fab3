// Fetches and decodes the chunks that the engine wants: in the engine's order, a few at a time, and only while they
// are wanted.
import type { Assets } from "../backend/assets.ts";
import type { Wasm, WasmInstance } from "../backend/wasm-instance.ts";
import { asFailure } from "../errors.ts";
import { DecoderPool } from "../load/decoders.ts";
import type { InputFiles } from "../load/types.ts";
import { MAX_REQUESTS, RetryPolicy } from "../net/retry-policy.ts";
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
  address: [streamId: number, level: number, x: number, y: number];
  source: StreamSource;
  retries: RetryPolicy;
}

/** A chunk that is being fetched or decoded. */
interface ActiveChunk {
  chunk: Chunk;
  isProbe: boolean;
  /** Absent once the bytes have arrived, since cancelling would then save little. */
  cancel?: AbortController;
}

export class Fetcher {
  sources: StreamSources = new Map();
  /** From when a chunk is given up until none is wanted. */
  hasFailed = false;
  readonly #assets: Assets;
  readonly #owner: FetcherOwner;
  readonly #retries = new WeakMap<StreamSource, RetryPolicy>();
  readonly #activeChunks = new Map<string, ActiveChunk>();
  #engine: { instance: WasmInstance; streams: Wasm.Streams } | undefined;
  #workers: { decoders: DecoderPool; end: AbortController } | undefined;
  #waiters: (() => void)[] = [];
  #timer: ReturnType<typeof setTimeout> | undefined;
  /** Whether chunks are wanted, and all of them have been given up. */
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

  /** Takes over `streams`, and fetches for those that are in `sources`. Requests that are still wanted go on. */
  attach(instance: WasmInstance, streams: Wasm.Streams | undefined, sources: StreamSources): void {
    this.#release();
    this.#engine = streams && { instance, streams };
    const ids = this.#call((streams) => [...streams.ids()]) ?? [];
    this.sources = new Map([...sources].filter(([id]) => ids.includes(id)));
    this.refresh();
  }

  #release(): void {
    this.#call((streams) => streams.free());
    this.#engine = undefined;
  }

  #call<T>(use: (streams: Wasm.Streams) => T): T | undefined {
    const engine = this.#engine;
    return engine?.instance.isAlive ? engine.instance.call(() => use(engine.streams)) : undefined;
  }

  #retriesOf(source: StreamSource): RetryPolicy {
    const retries = this.#retries.get(source) ?? new RetryPolicy();
    this.#retries.set(source, retries);
    return retries;
  }

  #wanted(): Chunk[] {
    const numbers = this.#call((streams) => streams.wanted()) ?? new Int32Array();
    const chunks: Chunk[] = [];
    for (let at = 0; at < numbers.length; at += 4) {
      const address = [...numbers.subarray(at, at + 4)] as Chunk["address"];
      const source = this.sources.get(address[0]);
      if (source) chunks.push({ key: address.join(), address, source, retries: this.#retriesOf(source) });
    }
    return chunks;
  }

  get isBusy(): boolean {
    return this.#wanted().some(({ key, retries }) => !retries.isGivenUp(key));
  }

  /** Starts and cancels requests to match what the engine wants now. Returns whether there is anything to wait for. */
  refresh(): boolean {
    const wanted = this.#wanted();
    const keys = new Set(wanted.map(({ key }) => key));
    for (const [key, { cancel }] of this.#activeChunks) {
      if (keys.has(key) || !cancel) continue;
      cancel.abort();
      this.#activeChunks.delete(key);
    }
    const waitMs = this.#startDue(wanted);
    clearTimeout(this.#timer);
    if (Number.isFinite(waitMs)) this.#timer = setTimeout(() => this.refresh(), waitMs);
    else if (this.#workers && this.#activeChunks.size === 0)
      this.#timer = setTimeout(() => this.#endWorkers(), IDLE_WORKERS_MS);

    const isBusy = wanted.some(({ key, retries }) => !retries.isGivenUp(key));
    if (wanted.length === 0) this.hasFailed = false;
    const wasStalled = this.#isStalled;
    this.#isStalled = !isBusy && wanted.length > 0;
    this.#call((streams) => streams.setStalled(this.#isStalled));
    if (this.#isStalled !== wasStalled) this.#owner.onChange();
    if (!isBusy) this.#wakeWaiters();
    return isBusy;
  }

  /** Returns the milliseconds until the next retry is due. */
  #startDue(wanted: Chunk[]): number {
    let soonest = Number.POSITIVE_INFINITY;
    const now = performance.now();
    for (const chunk of wanted.sort((a, b) => a.retries.rank(a.key) - b.retries.rank(b.key))) {
      if (this.#activeChunks.size >= MAX_REQUESTS) break;
      const { key, source, retries } = chunk;
      const isProbe = retries.isGivenUp(key);
      const isProbing = (active: ActiveChunk): boolean => active.isProbe && active.chunk.source === source;
      if (this.#activeChunks.has(key) || (isProbe && [...this.#activeChunks.values()].some(isProbing))) continue;
      if (retries.dueAt(key) <= now) void this.#fetchChunk({ chunk, isProbe });
      else soonest = Math.min(soonest, retries.dueAt(key) - now);
    }
    return soonest;
  }

  async #fetchChunk(active: ActiveChunk): Promise<void> {
    const { chunk, isProbe } = active;
    const { key, address, source, retries } = chunk;
    const [id, level, x, y] = address;
    const cancel = new AbortController();
    active.cancel = cancel;
    const isWanted = (): boolean =>
      !cancel.signal.aborted && this.sources.has(id) && Boolean(this.#engine?.instance.isAlive);
    this.#activeChunks.set(key, active);
    try {
      const files = await source.read(level, x, y, cancel.signal);
      active.cancel = undefined;
      const packet = files && isWanted() ? await this.#decode(id, level, files) : undefined;
      if (!isWanted()) return;
      this.#accept(address, packet, files?.[0]?.name);
      retries.recordSuccess(key);
      this.#owner.onChange();
    } catch (error) {
      if (!isWanted()) return;
      retries.recordFailure(key, error, { isProbe });
      if (!retries.isGivenUp(key)) return;
      this.hasFailed = true;
      this.#owner.onError(asFailure(error));
    } finally {
      if (this.#activeChunks.get(key) === active) {
        this.#activeChunks.delete(key);
        this.refresh();
        this.#wakeWaiters();
      }
    }
  }

  #accept(address: Chunk["address"], packet: Uint8Array | undefined, name = ""): void {
    try {
      this.#call((streams) => streams.accept(...address, packet));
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
    const task = [...(this.#call((streams) => streams.task(id, level)) ?? [])];
    return this.#workers.decoders.decodePacket(task, files, this.sources.get(id)?.isExtended);
  }

  #endWorkers(): void {
    clearTimeout(this.#timer);
    this.#workers?.end.abort();
    this.#workers = undefined;
  }

  #resetRetries(): void {
    for (const source of this.sources.values()) this.#retriesOf(source).reset();
    this.refresh();
  }

  #wakeWaiters(): void {
    for (const wake of this.#waiters.splice(0)) wake();
  }

  #nextResult(): Promise<void> {
    return new Promise((resolve) => this.#waiters.push(resolve));
  }

  /** Waits until all that is wanted has come or is given up. True if that was so already. */
  async caughtUp(): Promise<boolean> {
    const wasStalled = this.#isStalled;
    if (!this.refresh()) return wasStalled === this.#isStalled;
    do await this.#nextResult();
    while (this.refresh());
    return false;
  }

  /** Calls `read` after each chunk that comes, until it gives a result. */
  async whenFetched<T>(read: () => T | undefined): Promise<T> {
    for (let result = read(); ; result = read()) {
      if (result !== undefined) return result;
      if (!this.refresh()) {
        const errors = [...this.sources.values()].map((source) => this.#retriesOf(source).lastError);
        throw asFailure(errors.findLast(Boolean));
      }
      await this.#nextResult();
    }
  }

  /** Calls `read` while the finest heights at each x and z are resident. Calls must not overlap. */
  async withFinestHeights<T>(points: Float64Array, read: () => T): Promise<T> {
    const isMissing = (): boolean => this.#call((streams) => streams.pin(points)) === false;
    try {
      if (isMissing()) this.#resetRetries();
      while (isMissing()) {
        // The heights are the first stream.
        const [id = 0] = this.#call((streams) => streams.ids()) ?? [];
        if (!this.refresh()) throw asFailure(this.#retriesOf(this.sources.get(id) as StreamSource).lastError);
        await this.#nextResult();
      }
      return read();
    } finally {
      this.#call((streams) => streams.pin(new Float64Array()));
      this.refresh();
    }
  }
}
