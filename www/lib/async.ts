export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Lets other tasks run. Unlike a timer, it is not slowed by nesting or in a hidden tab. */
export function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = (): void => resolve(port1.close());
    port2.postMessage(null);
  });
}

/** Gives the frame's timestamp. Browsers stop animation frames for hidden tabs and frames, so a timer backs this up. */
export function nextFrame(): Promise<number> {
  return new Promise((resolve) => {
    const done = (time = performance.now()): void => {
      cancelAnimationFrame(frame);
      clearTimeout(timer);
      resolve(time);
    };
    const [frame, timer] = [requestAnimationFrame(done), setTimeout(() => done(), 200)];
  });
}

/** Rejects with the signal's reason as soon as it is aborted. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** Aborts when any of them does. Safari has this built in only from 17.4. One of them must abort, to free the others. */
export function anySignal(...signals: (AbortSignal | undefined)[]): AbortSignal {
  const any = new AbortController();
  for (const signal of signals) {
    const abort = (): void => any.abort(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort, { signal: any.signal });
  }
  return any.signal;
}

/** Runs tasks one after another, whether or not the earlier ones fail. */
export class Queue {
  #last: Promise<unknown> = Promise.resolve();

  add<T>(task: () => T | Promise<T>): Promise<T> {
    const result = this.#last.then(task);
    this.#last = result.catch(() => {});
    return result;
  }

  /** Resolves at the caller's turn, which lasts until `end` is aborted. */
  turn(end: AbortSignal): Promise<void> {
    const ended = new Promise((resolve) => end.addEventListener("abort", resolve));
    const started = this.#last.then(() => {});
    void this.add(() => ended);
    return started;
  }

  /** Waits for tasks that are added in the meantime too. */
  async drained(): Promise<void> {
    for (let seen: unknown; seen !== this.#last; await seen) seen = this.#last;
  }
}
