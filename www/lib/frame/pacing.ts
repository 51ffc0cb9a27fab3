// Times the frames of a moving view, and with `quality: "auto"` chooses how they are drawn.
import { nextFrame } from "../async.ts";
import type { Wasm } from "../backend/wasm-instance.ts";
import { AutoQuality } from "./auto-quality.ts";

/** A moving frame may bake this many pages if the last was this quick, and otherwise one. */
const QUICK_FRAME_PAGES = 4;
const QUICK_FRAME_MS = 20;
/** The share that each new frame has in the reported times. */
const SMOOTHING = 0.1;

const smoothed = (mean: number, latest: number): number => (mean ? mean + SMOOTHING * (latest - mean) : latest);

export class Pacing {
  /** From one frame of a moving view to the next. */
  frameMs = 0;
  /** In the engine, for a frame that is drawn. */
  cpuMs = 0;
  readonly #auto: AutoQuality | undefined;
  #lastIntervalMs = Number.POSITIVE_INFINITY;
  /** When the last step began, if it drew a moving view. */
  #lastMovingAt: number | undefined;
  #steps = 0;

  constructor(isAuto: boolean) {
    this.#auto = isAuto ? new AutoQuality() : undefined;
  }

  get movingPages(): number {
    return this.#lastIntervalMs < QUICK_FRAME_MS ? QUICK_FRAME_PAGES : 1;
  }

  get needsDisplayPeriod(): boolean {
    return this.#auto?.needsDisplayPeriod ?? false;
  }

  /** A view at rest is always sharp, and has at least its tier's detail. */
  quality(isAtRest: boolean): Required<Pick<Wasm.FrameRequest, "resolutionScale" | "detail">> {
    const { resolutionScale = 1, detail = 1 } = this.#auto ?? {};
    return isAtRest ? { resolutionScale: 1, detail: Math.max(detail, 1) } : { resolutionScale, detail };
  }

  /** `isMoving` if the step drew the frame of a moving camera, and `startedAt` is that frame's timestamp. */
  addStep(startedAt: number, isMoving: boolean, cpuMs?: number): void {
    if (isMoving && this.#lastMovingAt !== undefined) {
      this.#lastIntervalMs = startedAt - this.#lastMovingAt;
      this.frameMs = smoothed(this.frameMs, this.#lastIntervalMs);
      this.#auto?.add(this.#lastIntervalMs, startedAt);
    }
    if (cpuMs !== undefined) this.cpuMs = smoothed(this.cpuMs, cpuMs);
    this.#lastMovingAt = isMoving ? startedAt : undefined;
    this.#steps++;
  }

  /** Call when nothing is being drawn. It times a few animation frames, unless that was done lately. */
  async pause(): Promise<void> {
    this.#lastMovingAt = undefined;
    if (!this.#auto?.isPeriodOld(performance.now()) && !this.needsDisplayPeriod) return;
    const steps = this.#steps;
    let last = await nextFrame();
    const intervals: number[] = [];
    while (intervals.length < 3 && steps === this.#steps) {
      const time = await nextFrame();
      intervals.push(time - last);
      last = time;
    }
    if (steps === this.#steps) this.#auto?.setDisplayPeriod(Math.min(...intervals), last);
  }
}
