// Limits how far the CPU runs ahead of the GPU.

/** Work that is reported done within this of the last is reported with it. */
const BURST_MS = 2;
/** Firefox's reports are up to 100 ms late. Anything slower than this is the GPU's own doing. */
const MAX_REPORT_DELAY_MS = 250;
const MIN_DEPTH = 2;
const MAX_DEPTH = 32;

/**
 * One step may run while the last is on the GPU. Firefox reports finished work on a timer, and so in bursts, which would
 * hold that to 20 steps a second. So the depth is twice the size of the latest bursts.
 */
export class GpuQueue {
  readonly #pending = new Set<Promise<void>>();
  #bursts: [previous: number, latest: number] = [0, 0];
  #reportedAt = Number.NEGATIVE_INFINITY;

  get isEmpty(): boolean {
    return this.#pending.size === 0;
  }

  add(finished: Promise<void>): void {
    const addedAt = performance.now();
    const end = (): void => {
      const now = performance.now();
      const [previous, latest] = now - addedAt > MAX_REPORT_DELAY_MS ? [0, 0] : this.#bursts;
      this.#bursts = now - this.#reportedAt < BURST_MS ? [previous, latest + 1] : [latest, 1];
      this.#reportedAt = now;
      this.#pending.delete(ended);
    };
    const ended = finished.then(end, end);
    this.#pending.add(ended);
  }

  /** Resolves when there is room for another step. */
  async room(): Promise<void> {
    const depth = (): number => Math.min(Math.max(2 * Math.max(...this.#bursts), MIN_DEPTH), MAX_DEPTH);
    while (this.#pending.size >= depth()) await Promise.race(this.#pending);
  }

  async drained(): Promise<void> {
    await Promise.all(this.#pending);
  }
}
