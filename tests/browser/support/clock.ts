// A page's clock and animation frames, under the test's control. The page must be the test's own.
import type { JSHandle, Page } from "@playwright/test";

interface Hands {
  stop(): void;
  start(): void;
  run(milliseconds: number, framesPerSecond: number): Promise<void>;
}

function install(): Hands {
  const [realNow, realRequest] = [performance.now.bind(performance), requestAnimationFrame];
  const waiting = new Map<number, FrameRequestCallback>();
  let [offset, lastId, origin, frames] = [0, 0, 0, 0];
  let stoppedAt: number | undefined;
  let onRequest = (): void => {};
  const now = (): number => stoppedAt ?? realNow() + offset;
  const fire = (): void => {
    const callbacks = [...waiting.values()];
    waiting.clear();
    for (const callback of callbacks) callback(now());
  };
  const fireInRealTime = (): number => realRequest(() => stoppedAt === undefined && fire());
  performance.now = now;
  Object.defineProperty(Event.prototype, "timeStamp", { get: now });
  window.cancelAnimationFrame = (id) => void waiting.delete(id);
  window.requestAnimationFrame = (callback) => {
    waiting.set(++lastId, callback);
    if (stoppedAt === undefined) fireInRealTime();
    onRequest();
    return lastId;
  };
  return {
    stop() {
      stoppedAt = origin = Math.ceil(now()) + 100;
      frames = 0;
    },
    start() {
      [offset, stoppedAt] = [now() - realNow(), undefined];
      fireInRealTime();
    },
    async run(milliseconds, framesPerSecond) {
      const end = now() + milliseconds;
      const timeOf = (frame: number): number => origin + (1000 * frame) / framesPerSecond;
      while (timeOf(frames + 1) <= end) {
        if (waiting.size === 0) await new Promise<void>((resolve) => (onRequest = resolve));
        stoppedAt = timeOf(++frames);
        fire();
        await new Promise((resolve) => scheduler.postTask(() => resolve(undefined)));
      }
      stoppedAt = end;
    },
  };
}

export class Clock {
  readonly #hands: JSHandle<Hands>;

  private constructor(hands: JSHandle<Hands>) {
    this.#hands = hands;
  }

  static async install(page: Page): Promise<Clock> {
    return new Clock(await page.evaluateHandle(install));
  }

  stop(): Promise<void> {
    return this.#hands.evaluate((hands) => hands.stop());
  }

  start(): Promise<void> {
    return this.#hands.evaluate((hands) => hands.start());
  }

  /** Moves a stopped clock on. Each frame waits to be asked for, so something must be moving throughout. */
  run(milliseconds: number, framesPerSecond: number): Promise<void> {
    return this.#hands.evaluate((hands, given) => hands.run(...given), [milliseconds, framesPerSecond] as const);
  }
}
