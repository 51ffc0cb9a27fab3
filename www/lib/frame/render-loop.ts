// Decides when to draw: only after a change, only what can be seen, and never far ahead of the GPU.
import { nextFrame, nextTask, Queue } from "../async.ts";
import type { CanvasContext } from "../backend/canvas-context.ts";
import { prefersReducedMotion } from "../backend/device.ts";
import type { DeviceManager } from "../backend/device-manager.ts";
import type { Stats } from "../types.ts";
import { clamp } from "../vector.ts";
import type { Viewport } from "./viewport.ts";

/** Milliseconds on the CPU, and pages on the GPU, that one step may spend on baking. */
const WHILE_MOVING = [4, 1] as const;
export const WHILE_STILL = [12, 3] as const;
/** With `quality: "auto"`, a moving view gives up resolution to keep frames about this short. */
const TARGET_FRAME_MS = 28;
const MIN_SCALE = 0.4;
const SLOWEST_FADE_FRAME_MS = 100;
/** A viewer that never comes to rest must still let the others have a turn. */
const LONGEST_TURN_MS = 5000;

export interface Subject {
  hasScene(): boolean;
  /** Position, target and field of view. */
  camera(): Float64Array;
  /** As the engine's `setFigure` takes it. */
  avatar(): Float64Array;
  /** Whether anything will move the camera, and whether that is only an idle turn. */
  motion(): "none" | "idle" | "wanted";
  advance(seconds: number): void;
  onPresented(): void;
  /** The view may want other tiles. */
  onPrepared(): void;
}

interface Waiter {
  needsAll: boolean;
  resolve(): void;
  reject(error: unknown): void;
}

export class RenderLoop {
  readonly #deviceManager: DeviceManager;
  readonly #viewport: Viewport;
  readonly #subject: Subject;
  readonly #adapts: boolean;
  readonly #turns = new Queue();
  #waiters: Waiter[] = [];
  #inFlight: Promise<void> = Promise.resolve();
  #isRunning = false;
  #isInTurn = false;
  #isStale = true;
  #isFinal = false;
  #isStopped = false;
  #shownSize = "";
  #scale = 1;
  #frameMs = 0;
  #framesDrawn = 0;
  #lastStep = 0;
  #lastPresent = 0;
  #lastRest = 0;
  #rippleSeconds = 0;

  constructor(deviceManager: DeviceManager, viewport: Viewport, subject: Subject, adapts: boolean) {
    this.#deviceManager = deviceManager;
    this.#viewport = viewport;
    this.#subject = subject;
    this.#adapts = adapts;
  }

  get stats(): Stats {
    const { instance } = this.#deviceManager;
    const none = { triangles: 0, drawCalls: 0, gpuBytes: 0 };
    const counts = instance.isAlive
      ? instance.call((engine) => ({
          triangles: engine.triangles,
          drawCalls: engine.drawCalls,
          gpuBytes: engine.gpuBytes(),
        }))
      : none;
    return { framesDrawn: this.#framesDrawn, ...counts };
  }

  get pixels(): [number, number] {
    return this.#viewport.pixels(
      this.#deviceManager.limits.maxTextureSize,
      this.#deviceManager.quality === "low" ? 2 : 4,
    );
  }

  get rippleSeconds(): number {
    return this.#rippleSeconds;
  }

  invalidate(): void {
    this.#isStale = true;
    this.wake();
  }

  /** The view is the same, and there is more to bake for it. */
  refine(): void {
    this.#isFinal = false;
    this.wake();
  }

  wake(): void {
    if (!this.#isRunning) void this.#run();
  }

  /** Resolves when the present view is on screen, or, with `needsAll`, fully baked too; at once if it cannot be seen. */
  shown(needsAll: boolean): Promise<void> {
    this.#viewport.measure();
    return new Promise((resolve, reject) => {
      this.#waiters.push({ needsAll, resolve, reject });
      this.wake();
    });
  }

  /** Has the context to itself while `work` runs. */
  turn<T>(work: (context: CanvasContext) => Promise<T>): Promise<T> {
    return this.#turns.add(() =>
      this.#deviceManager.using(async (context) => {
        this.#isInTurn = true;
        try {
          context.check();
          return await work(context);
        } finally {
          this.#isInTurn = false;
        }
      }),
    );
  }

  async renderFrame(): Promise<void> {
    this.#viewport.measure();
    if (!this.#viewport.hasSize || !this.#subject.hasScene()) return;
    await this.turn(async (context) => {
      let isComplete = this.#prepare([Number.POSITIVE_INFINITY, 1000]);
      while (!isComplete) isComplete = this.#prepare(WHILE_STILL);
      this.#present(context, 1, true);
      await context.finished();
      this.#deviceManager.isProven = true;
      this.#subject.onPrepared();
    });
  }

  /** For the sharing of contexts: visible viewers outrank hidden ones, and recent ones outrank the rest. */
  evictionPriority(): number | undefined {
    if (this.#isInTurn || !this.#deviceManager.context) return undefined;
    // A still view would lose its baking with its context, and on a slow device would then never finish.
    const mayNeverRest = this.#subject.motion() !== "none" || this.#ripples();
    const isBusy = this.#isRunning && !(mayNeverRest && performance.now() - this.#lastRest > LONGEST_TURN_MS);
    return isBusy ? undefined : this.#lastPresent + (this.#viewport.isVisible ? 1e12 : 0);
  }

  /** Leaves the last frame on screen as a plain picture. */
  evict(): void {
    const { context } = this.#deviceManager;
    try {
      if (context?.canvas.isConnected) {
        context.check();
        // A canvas can be read only in the task that drew it.
        this.#prepare(WHILE_MOVING);
        this.#deviceManager.instance.call((engine) => engine.present(...this.pixels, this.#rippleSeconds));
        this.#viewport.show(context.freeze());
        this.#shownSize = String(this.pixels);
        // A view that never rests would otherwise take its context straight back.
        this.#isFinal ||= this.#isAnimated();
      }
    } catch {
      this.#isStale = true;
    }
    this.#deviceManager.release();
  }

  stop(error: unknown): void {
    this.#isStopped = true;
    for (const { reject } of this.#waiters.splice(0)) reject(error);
  }

  /** Ripples, or plants in the wind. */
  #ripples(): boolean {
    const { instance } = this.#deviceManager;
    return !prefersReducedMotion() && instance.isAlive && instance.call((engine) => engine.showsMotion());
  }

  /** Where frames are slow, a fade would be over in one or two of them. */
  #showsFade(): boolean {
    const { instance } = this.#deviceManager;
    return this.#frameMs < SLOWEST_FADE_FRAME_MS && instance.isAlive && instance.call((engine) => engine.isFading());
  }

  #isBehind(): boolean {
    return this.#isStale || this.#shownSize !== String(this.pixels) || this.#subject.motion() === "wanted";
  }

  #isAnimated(): boolean {
    return (this.#subject.motion() === "idle" || this.#ripples()) && this.#deviceManager.hasContextAvailable;
  }

  #isMoving(): boolean {
    return this.#isBehind() || this.#isAnimated();
  }

  #hasWork(): boolean {
    return this.#viewport.isVisible && (this.#isMoving() || !this.#isFinal);
  }

  /** A move that nobody can see is over at once. */
  #skipMove(): void {
    if (!this.#isStopped && this.#subject.motion() === "wanted") this.#subject.advance(Number.POSITIVE_INFINITY);
  }

  async #run(): Promise<void> {
    this.#isRunning = true;
    this.#lastStep = this.#lastRest = performance.now();
    try {
      while (!this.#isStopped && this.#subject.hasScene()) {
        if (this.#deviceManager.fatal) throw this.#deviceManager.fatal;
        if (!this.#hasWork()) break;
        await (this.#isMoving() || this.#showsFade() ? nextFrame() : nextTask());
        if (this.#hasWork()) await this.turn((context) => this.#step(context));
      }
      this.#skipMove();
      this.#resolveWaiters(true);
    } catch (error) {
      this.#skipMove();
      for (const { reject } of this.#waiters.splice(0)) reject(error);
    } finally {
      this.#isRunning = false;
    }
  }

  #resolveWaiters(hasAll: boolean, among = this.#waiters): void {
    const met = among.filter(({ needsAll }) => hasAll || !needsAll);
    this.#waiters = this.#waiters.filter((waiter) => !met.includes(waiter));
    for (const { resolve } of met) resolve();
  }

  #prepare(
    [milliseconds, pages]: readonly [number, number],
    { allowsDraft = false, defersCompiling = false } = {},
  ): boolean {
    const size = this.pixels;
    const view = Float64Array.of(...size, 0, 0, ...size);
    this.#deviceManager.instance.call((engine) => engine.setFigure(this.#subject.avatar()));
    return this.#deviceManager.instance.call((engine) =>
      engine.prepare(this.#subject.camera(), view, milliseconds, pages, allowsDraft, defersCompiling),
    );
  }

  #present(context: CanvasContext, scale: number, isComplete: boolean): void {
    const [width, height] = this.pixels;
    this.#deviceManager.instance.call((engine) =>
      engine.present(Math.ceil(width * scale), Math.ceil(height * scale), this.#rippleSeconds),
    );
    this.#viewport.show(context.canvas);
    [this.#isStale, this.#isFinal, this.#shownSize] = [false, isComplete && scale === 1, String([width, height])];
    this.#lastPresent = performance.now();
    this.#framesDrawn++;
    this.#subject.onPresented();
  }

  async #step(context: CanvasContext): Promise<void> {
    const started = performance.now();
    const seconds = Math.max(started - this.#lastStep, 1) / 1000;
    const isInMotion = this.#subject.motion() !== "none";
    const isMoving = this.#isMoving();
    const followsFrame = this.#lastPresent > this.#lastStep;
    this.#lastStep = started;
    if (!isMoving && this.#isFinal) return;
    // The ripples' noise repeats after 256 seconds, so the clock can too, and stays exact in f32.
    if (this.#ripples()) this.#rippleSeconds = (this.#rippleSeconds + seconds) % 256;
    this.#subject.advance(seconds);
    if (this.#adapts && isInMotion && followsFrame) this.#adapt(seconds * 1000);

    // Later on, a draft would replace a better picture.
    const allowsDraft = this.#framesDrawn === 0;
    const isComplete = this.#prepare(isMoving ? WHILE_MOVING : WHILE_STILL, { allowsDraft, defersCompiling: true });
    // While a still view bakes, frames would only slow it down, so there are few.
    const isDue =
      isMoving || isComplete || this.#showsFade() || started - this.#lastPresent > Math.max(200, 8 * this.#frameMs);
    if (this.#deviceManager.instance.call((engine) => engine.lacksPipelines(isDue))) return context.compile();
    const waiting = [...this.#waiters];
    const isSharp = !isInMotion || (this.#subject.motion() !== "wanted" && waiting.length > 0);
    if (isDue) this.#present(context, isSharp ? 1 : this.#scale, isComplete);

    // While moving, the CPU may run one frame ahead. Otherwise the frame is seen to finish before anyone is told.
    const [previous, finished] = [this.#inFlight, context.finished()];
    this.#inFlight = finished.catch(() => {});
    if (isMoving && waiting.length === 0 && this.#deviceManager.isProven) {
      await previous;
      this.#deviceManager.instance.call((engine) => engine.poll());
    } else {
      await finished;
      if (isDue) this.#frameMs = performance.now() - started;
    }
    // Only now, so that finer tiles do not compete with the first picture.
    this.#subject.onPrepared();
    if (!isDue) return;
    // A draft leaves the hardest shaders untried.
    this.#deviceManager.isProven ||= isComplete || !allowsDraft;
    const isAtRest = this.#isFinal && !this.#isStale && this.#subject.motion() !== "wanted";
    this.#resolveWaiters(isAtRest || (this.#isFinal && this.#subject.motion() === "idle"), waiting);
  }

  /** In steps, because each new size costs new buffers. */
  #adapt(frameMs: number): void {
    const step = frameMs > 1.4 * TARGET_FRAME_MS ? -0.15 : frameMs < 0.65 * TARGET_FRAME_MS ? 0.05 : 0;
    this.#scale = clamp(this.#scale + step, MIN_SCALE, 1);
  }
}
