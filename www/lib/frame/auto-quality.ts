// With `quality: "auto"`, holds the display's rate while the camera moves, by trading resolution and detail.
// A browser tells nothing of the GPU's spare time, so the way back up is found by trying it.
import { clamp } from "../vector.ts";

/** `detail` divides the height error that is allowed, and multiplies the range of plants. */
const LEVELS = [
  { resolutionScale: 0.4, detail: 0.5 },
  { resolutionScale: 0.5, detail: 0.55 },
  { resolutionScale: 0.6, detail: 0.65 },
  { resolutionScale: 0.72, detail: 0.75 },
  { resolutionScale: 0.85, detail: 0.85 },
  { resolutionScale: 1, detail: 1 },
  { resolutionScale: 1, detail: 1.25 },
  { resolutionScale: 1, detail: 1.5 },
] as const;
const FIRST_LEVEL = 5;
export const MAX_DETAIL = 1.5;
/** A level costs about this many times the one below. */
const LEVEL_COST = 1.4;
/** A rate above 60 Hz is not worth a level below this. */
const MIN_FAST_LEVEL = 3;
const MS_AT_24_HZ = 1000 / 24;
const MS_AT_60_HZ = 1000 / 60;
const MS_AT_120_HZ = 1000 / 120;
/** Frames are judged this many at a time, or at least `MIN_WINDOW_FRAMES` that take `WINDOW_MS`. */
const WINDOW_FRAMES = 12;
const MIN_WINDOW_FRAMES = 3;
const WINDOW_MS = 400;
const LATE_FACTOR = 1.15;
/** How long frames must be on time before the next level is tried. Each failure doubles it. */
const MIN_WAIT_MS = 400;
const MAX_WAIT_MS = 10_000;
/** A phone halves its rate to save power, and a browser does that to a frame that has not been touched. */
const PERIOD_LIFETIME_MS = 5000;
/** Detail changes by this much a second, so that ground and plants do not jump. */
const DETAIL_PER_S = 0.6;

export class AutoQuality {
  /** Frames are late, but the display may have slowed. Call `setDisplayPeriod`, after a few frames with no drawing. */
  needsDisplayPeriod = false;
  detail = 1;
  #level = FIRST_LEVEL;
  #periodMs = MS_AT_60_HZ;
  #periodAt = Number.NEGATIVE_INFINITY;
  #intervals: number[] = [];
  #onTimeMs = 0;
  #waitMs = MIN_WAIT_MS;
  #isTrying = false;

  get resolutionScale(): number {
    return LEVELS[this.#level]?.resolutionScale ?? 1;
  }

  isPeriodOld(now: number): boolean {
    return now - this.#periodAt > PERIOD_LIFETIME_MS;
  }

  setDisplayPeriod(periodMs: number, now: number): void {
    this.#periodMs = clamp(periodMs, MS_AT_120_HZ, MS_AT_24_HZ);
    this.#periodAt = now;
    this.needsDisplayPeriod = false;
  }

  /** Takes the time from one frame of a moving view to the next. */
  add(intervalMs: number, now: number): void {
    const step = (DETAIL_PER_S * intervalMs) / 1000;
    this.detail = clamp(LEVELS[this.#level]?.detail ?? 1, this.detail - step, this.detail + step);
    const count = this.#intervals.push(intervalMs);
    const totalMs = this.#intervals.reduce((sum, each) => sum + each);
    if (count < (totalMs < WINDOW_MS ? WINDOW_FRAMES : MIN_WINDOW_FRAMES)) return;
    // One stall, as for a shader or the page's own work, says nothing of the GPU.
    const meanMs = (totalMs - Math.max(...this.#intervals.splice(0))) / (count - 1);
    if (meanMs * LATE_FACTOR < this.#periodMs) this.setDisplayPeriod(meanMs, now);
    const targetMs = this.#level > MIN_FAST_LEVEL ? this.#periodMs : Math.max(this.#periodMs, MS_AT_60_HZ);
    if (meanMs > LATE_FACTOR * targetMs) this.#onLate(meanMs / targetMs, now);
    else this.#onTime(totalMs);
  }

  #onLate(ratio: number, now: number): void {
    this.#onTimeMs = 0;
    if (this.#isTrying) {
      this.#isTrying = false;
      this.#waitMs = Math.min(2 * this.#waitMs, MAX_WAIT_MS);
      this.#level--;
    } else if (this.isPeriodOld(now)) {
      this.needsDisplayPeriod = true;
    } else {
      // A frame that is only just late takes two periods, so this counts from half the ratio.
      const steps = Math.max(Math.ceil(Math.log(ratio / 2) / Math.log(LEVEL_COST)), 1);
      this.#level = Math.max(this.#level - steps, 0);
    }
  }

  #onTime(windowMs: number): void {
    // A level has been tried only once its detail has arrived.
    if (this.detail !== LEVELS[this.#level]?.detail) return;
    if (this.#isTrying) this.#waitMs = MIN_WAIT_MS;
    this.#onTimeMs += windowMs;
    this.#isTrying = this.#onTimeMs >= this.#waitMs && this.#level < LEVELS.length - 1;
    if (!this.#isTrying) return;
    this.#level++;
    this.#onTimeMs = 0;
  }
}
