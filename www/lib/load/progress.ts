/** Adds up the progress of the parts of a load, each of which has a weight. The weights add up to 1. */
export class Progress {
  readonly #done = new Map<unknown, number>();
  readonly #signal: AbortSignal;
  readonly #onProgress: ((fraction: number) => void) | undefined;
  #sum = 0;

  /** Nothing is reported once `signal` is aborted. */
  constructor(signal: AbortSignal, onProgress: ((fraction: number) => void) | undefined) {
    this.#signal = signal;
    this.#onProgress = onProgress;
  }

  /** `done` is the part's weight, times the fraction of it that is finished. */
  set(part: unknown, done: number): void {
    if (this.#signal.aborted) return;
    this.#sum += done - (this.#done.get(part) ?? 0);
    this.#done.set(part, done);
    this.#onProgress?.(Math.min(this.#sum, 1));
  }
}
