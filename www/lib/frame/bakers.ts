// Runs the engine's bakes of relief and shadows in workers.
import { anySignal } from "../async.ts";
import type { Assets } from "../backend/assets.ts";
import type { CanvasContext } from "../backend/canvas-context.ts";
import { DecoderPool } from "../load/decoders.ts";

/** The workers end after this long without a job, which frees their memory. */
const IDLE_MS = 3000;
/** The engine limits the jobs that it still wants. This limits those that it has given up on too. */
const MAX_RUNNING = 8;

export class Bakers {
  /** A worker has failed, so the engine must do its own baking. */
  hasFailed = false;
  readonly #assets: Assets;
  readonly #signal: AbortSignal;
  readonly #onDone: () => void;
  readonly #running = new Set<Promise<void>>();
  #workers: { pool: DecoderPool; end: AbortController } | undefined;
  #idleTimer: ReturnType<typeof setTimeout> | undefined;

  /** `onDone` is called after each job. */
  constructor(assets: Assets, signal: AbortSignal, onDone: () => void) {
    this.#assets = assets;
    this.#signal = signal;
    this.#onDone = onDone;
    signal.addEventListener("abort", () => clearTimeout(this.#idleTimer));
  }

  get isBusy(): boolean {
    return this.#running.size > 0;
  }

  /** Of the jobs that are running now. */
  async finished(): Promise<void> {
    await Promise.all(this.#running);
  }

  /** Starts the jobs that the last frame left. */
  start(context: CanvasContext): void {
    const take = (): Uint8Array | undefined =>
      this.#running.size < MAX_RUNNING ? context.instance.call((engine) => engine.takeBakeJob()) : undefined;
    for (let job = take(); job; job = take()) {
      const running = this.#run(context, job).then(() => {
        this.#running.delete(running);
        if (!this.isBusy && !this.#signal.aborted) this.#idleTimer = setTimeout(() => this.#endWorkers(), IDLE_MS);
        this.#onDone();
      });
      this.#running.add(running);
      clearTimeout(this.#idleTimer);
    }
  }

  #endWorkers(): void {
    this.#workers?.end.abort();
    this.#workers = undefined;
  }

  async #run(context: CanvasContext, job: Uint8Array): Promise<void> {
    if (!this.#workers) {
      const end = new AbortController();
      this.#workers = { pool: new DecoderPool(this.#assets, anySignal(this.#signal, end.signal)), end };
    }
    const result = await this.#workers.pool.decodePacket({ bake: job }, []).catch(() => {});
    this.hasFailed ||= !result;
    try {
      context.check();
      if (result) context.instance.call((engine) => engine.finishBakeJob(result));
    } catch {
      // A lost context or instance reports itself, and its caches went with it.
    }
  }
}
