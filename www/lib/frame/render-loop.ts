// Decides when to draw: only after a change, only what can be seen, and never far ahead of the GPU.
import { nextFrame, nextTask, Queue } from "../async.ts";
import type { CanvasContext } from "../backend/canvas-context.ts";
import { prefersReducedMotion } from "../backend/device.ts";
import type { DeviceManager } from "../backend/device-manager.ts";
import type { Wasm } from "../backend/wasm-instance.ts";
import type { Stats } from "../types.ts";
import { nextResolutionScale } from "./dynamic-resolution.ts";
import type { Viewport } from "./viewport.ts";

/** What one step may spend on baking. */
const MOVING_BUDGET = { budgetMs: 4, budgetPages: 1 };
export const STILL_BUDGET = { budgetMs: 12, budgetPages: 3 };
const UNLIMITED_BUDGET = { budgetMs: Number.POSITIVE_INFINITY, budgetPages: Number.POSITIVE_INFINITY };
/** With slower frames than this, a fade would be over in one or two of them, so none is drawn for it. */
const MAX_FADE_FRAME_MS = 100;
/** While a still view bakes, frames only slow it down. They come at least this long, and this many frame times, apart. */
const BAKING_INTERVAL_MS = 200;
const BAKING_INTERVAL_FRAMES = 8;
/** A viewer that never comes to rest may lose its context after this long, so that the others get one. */
const MAX_BUSY_MS = 5000;
/** Added to a visible viewer's eviction priority. It is more than any time on the page's clock. */
const VISIBLE_PRIORITY = 1e12;

/** What a frame shows, apart from the scene itself. */
export type FrameState = Pick<Wasm.FrameRequest, "camera" | "avatar" | "timeSeconds" | "size">;

export interface RenderLoopOwner {
  hasScene(): boolean;
  camera(): Wasm.FrameRequest["camera"];
  avatar(): Wasm.FrameRequest["avatar"];
  /** Whether anything will move the camera, and whether that is only an idle turn. */
  motion(): "none" | "auto-rotating" | "moving";
  advance(seconds: number): void;
  /** A frame is about to be made, or none will be. The camera may still be changed. */
  reportCamera(): void;
  /** In the task that drew it. `isFinal` if it has all the detail that the data allows. */
  onPresented(frame: FrameState, isFinal: boolean): void;
  /** The view may now want other streamed tiles. */
  onLodSelected(): void;
}

interface Waiter {
  /** For a frame with all its detail, and not just any. */
  needsFinal: boolean;
  /** For a frame in which every shadow is the present sun's. */
  needsShadows?: boolean;
  resolve(): void;
  reject(error: unknown): void;
}

export class RenderLoop {
  readonly #devices: DeviceManager;
  readonly #viewport: Viewport;
  readonly #owner: RenderLoopOwner;
  readonly #hasDynamicResolution: boolean;
  readonly #contextUsers = new Queue();
  #waiters: Waiter[] = [];
  #frameInFlight: Promise<void> = Promise.resolve();
  #isRunning = false;
  #isUsingContext = false;
  #isStopped = false;
  /** The canvas does not show the present scene and camera. */
  #isStale = true;
  /** The canvas shows all detail, at full resolution. */
  #isFinal = false;
  #lastStatus: Wasm.FrameStatus | undefined;
  #lastDrawn: Wasm.FrameStatus | undefined;
  #drawnSize = "";
  #resolutionScale = 1;
  #frameMs = 0;
  #framesDrawn = 0;
  #lastStepAt = 0;
  #lastDrawnAt = 0;
  #startedAt = 0;
  /** Runs only while ripples or plants move on screen. */
  #timeSeconds = 0;

  constructor(
    devices: DeviceManager,
    viewport: Viewport,
    owner: RenderLoopOwner,
    { hasDynamicResolution }: { hasDynamicResolution: boolean },
  ) {
    this.#devices = devices;
    this.#viewport = viewport;
    this.#owner = owner;
    this.#hasDynamicResolution = hasDynamicResolution;
  }

  get stats(): Omit<Stats, "isDetailMissing"> {
    const { instance } = this.#devices;
    const { triangles = 0, drawCalls = 0 } = (instance.isAlive && this.#lastDrawn) || {};
    const gpuBytes = instance.isAlive ? instance.call((engine) => engine.gpuBytes()) : 0;
    return { framesDrawn: this.#framesDrawn, triangles, drawCalls, gpuBytes };
  }

  get frameState(): FrameState {
    const owner = this.#owner;
    return { camera: owner.camera(), avatar: owner.avatar(), timeSeconds: this.#timeSeconds, size: this.#size };
  }

  get #size(): [number, number] {
    return this.#viewport.pixels(this.#devices.limits.maxTextureSize, this.#devices.quality === "low" ? 2 : 4);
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

  /** Resolves when the present view is on screen, or at once if it cannot be seen. */
  whenDrawn(): Promise<void> {
    return this.#wait({ needsFinal: false });
  }

  /** Likewise, with its shadows. Earlier callers stop waiting for theirs, or a moving sun would keep them for ever. */
  whenLit(): Promise<void> {
    for (const waiter of this.#waiters) waiter.needsShadows = false;
    return this.#wait({ needsFinal: false, needsShadows: true });
  }

  /** Likewise, with all its detail. */
  whenComplete(): Promise<void> {
    return this.#wait({ needsFinal: true });
  }

  #wait(needs: Omit<Waiter, "resolve" | "reject">): Promise<void> {
    this.#viewport.measure();
    return new Promise((resolve, reject) => {
      this.#waiters.push({ ...needs, resolve, reject });
      this.wake();
    });
  }

  /** Nothing else uses the context while `work` runs. If the context is lost, `work` runs again on a new one. */
  exclusively<T>(work: (context: CanvasContext) => Promise<T>): Promise<T> {
    return this.#contextUsers.add(() =>
      this.#devices.using(async (context) => {
        this.#isUsingContext = true;
        try {
          context.check();
          return await work(context);
        } finally {
          this.#isUsingContext = false;
        }
      }),
    );
  }

  async renderFrame(): Promise<void> {
    this.#viewport.measure();
    if (!this.#viewport.hasSize || !this.#owner.hasScene()) return;
    await this.exclusively(async (context) => {
      this.#frame(context, { ...UNLIMITED_BUDGET, drawWhen: "always" });
      await context.finished();
      this.#devices.hasRendered = true;
      this.#owner.onLodSelected();
    });
  }

  /** Hidden viewers are evicted before visible ones, and then those that drew longest ago. Undefined forbids it. */
  evictionPriority(): number | undefined {
    if (this.#isUsingContext || !this.#devices.context) return undefined;
    // A still view would lose its baking with its context, and on a slow device would then never finish.
    const mayNeverRest = this.#owner.motion() !== "none" || this.#isSceneAnimated();
    const isBusy = this.#isRunning && !(mayNeverRest && performance.now() - this.#startedAt > MAX_BUSY_MS);
    return isBusy ? undefined : this.#lastDrawnAt + (this.#viewport.isVisible ? VISIBLE_PRIORITY : 0);
  }

  /** Gives up the context, and leaves the last frame on screen as a plain picture. */
  evict(): void {
    const { context } = this.#devices;
    try {
      if (context?.canvas.isConnected) {
        context.check();
        // A canvas can be read only in the task that drew it.
        const { isComplete } = context.frame({ ...this.frameState, ...MOVING_BUDGET, drawWhen: "always" });
        this.#viewport.show(context.freeze());
        this.#drawnSize = String(this.#size);
        // A screenshot may have filled the caches with other ground. A view that never rests counts as final, or it
        // would take a context straight back.
        this.#isFinal = (this.#isFinal && isComplete) || this.#isAnimated();
      }
    } catch {
      this.#isStale = true;
    }
    this.#devices.release();
    if (!this.#isFinal) this.wake();
  }

  stop(error: unknown): void {
    this.#isStopped = true;
    for (const { reject } of this.#waiters.splice(0)) reject(error);
  }

  /** Ripples, or plants in the wind. */
  #isSceneAnimated(): boolean {
    return Boolean(this.#devices.context && this.#lastStatus?.isAnimated) && !prefersReducedMotion();
  }

  #showsFade(): boolean {
    return Boolean(this.#devices.context && this.#lastStatus?.isFading) && this.#frameMs < MAX_FADE_FRAME_MS;
  }

  /** It would go on drawing although nobody has asked for a change. */
  #isAnimated(): boolean {
    return (this.#owner.motion() === "auto-rotating" || this.#isSceneAnimated()) && this.#devices.hasContextAvailable;
  }

  #isMoving(): boolean {
    const isBehind = this.#isStale || this.#drawnSize !== String(this.#size) || this.#owner.motion() === "moving";
    return isBehind || this.#isAnimated();
  }

  #hasWork(): boolean {
    return this.#viewport.isVisible && (this.#isMoving() || !this.#isFinal);
  }

  /** A move that nobody can see is over at once, and has no frame to wait for. */
  #skipMove(): void {
    if (!this.#isStopped && this.#owner.motion() === "moving") this.#owner.advance(Number.POSITIVE_INFINITY);
    this.#owner.reportCamera();
  }

  async #run(): Promise<void> {
    this.#isRunning = true;
    this.#startedAt = performance.now();
    this.#lastStepAt = this.#startedAt;
    try {
      while (!this.#isStopped && this.#owner.hasScene()) {
        if (this.#devices.fatal) throw this.#devices.fatal;
        if (!this.#hasWork()) break;
        await (this.#isMoving() || this.#showsFade() ? nextFrame() : nextTask());
        if (this.#hasWork()) await this.exclusively((context) => this.#step(context));
      }
      this.#skipMove();
      this.#resolve(this.#waiters);
    } catch (error) {
      this.#skipMove();
      for (const { reject } of this.#waiters.splice(0)) reject(error);
    } finally {
      this.#isRunning = false;
    }
  }

  #resolve(waiters: Waiter[]): void {
    this.#waiters = this.#waiters.filter((waiter) => !waiters.includes(waiter));
    for (const { resolve } of waiters) resolve();
  }

  #frame(context: CanvasContext, options: Omit<Wasm.FrameRequest, keyof FrameState>): Wasm.FrameStatus {
    this.#owner.reportCamera();
    const request = { ...this.frameState, ...options };
    const status = context.frame(request);
    this.#lastStatus = status;
    if (!status.wasDrawn) return status;
    this.#viewport.show(context.canvas);
    this.#isStale = false;
    this.#isFinal = status.isComplete && (request.resolutionScale ?? 1) === 1;
    this.#drawnSize = String(request.size);
    this.#lastDrawn = status;
    this.#lastDrawnAt = performance.now();
    this.#framesDrawn++;
    this.#owner.onPresented(request, this.#isFinal);
    return status;
  }

  async #step(context: CanvasContext): Promise<void> {
    const now = performance.now();
    const seconds = Math.max(now - this.#lastStepAt, 1) / 1000;
    const isCameraMoving = this.#owner.motion() !== "none";
    const isMoving = this.#isMoving();
    const didLastStepDraw = this.#lastDrawnAt > this.#lastStepAt;
    this.#lastStepAt = now;
    if (!isMoving && this.#isFinal) return;
    if (this.#isSceneAnimated()) this.#timeSeconds += seconds;
    this.#owner.advance(seconds);
    if (this.#hasDynamicResolution && isCameraMoving && didLastStepDraw)
      this.#resolutionScale = nextResolutionScale(this.#resolutionScale, seconds * 1000);

    const waiting = [...this.#waiters];
    const isOverdue = now - this.#lastDrawnAt > Math.max(BAKING_INTERVAL_MS, BAKING_INTERVAL_FRAMES * this.#frameMs);
    const usesFullResolution = !isCameraMoving || (this.#owner.motion() !== "moving" && waiting.length > 0);
    // Later on, a preview would replace a better picture.
    const allowsPreview = this.#framesDrawn === 0;
    const status = this.#frame(context, {
      ...(isMoving ? MOVING_BUDGET : STILL_BUDGET),
      drawWhen: isMoving || isOverdue || this.#showsFade() ? "always" : "complete",
      resolutionScale: usesFullResolution ? 1 : this.#resolutionScale,
      fadeClockSeconds: now / 1000,
      allowsPreview,
      defersCompiling: true,
    });
    if (status.needsPipelines) return context.compile();

    // While moving, the CPU may run one frame ahead. Otherwise the frame must finish before anyone is told of it.
    const previous = this.#frameInFlight;
    const finished = context.finished();
    this.#frameInFlight = finished.catch(() => {});
    if (isMoving && waiting.length === 0 && this.#devices.hasRendered) {
      await previous;
      context.poll();
    } else {
      await finished;
      if (status.wasDrawn) this.#frameMs = performance.now() - now;
    }
    // Only now, so that finer tiles do not compete with the first picture.
    this.#owner.onLodSelected();
    if (!status.wasDrawn) return;
    // A preview leaves the hardest shaders untried.
    this.#devices.hasRendered ||= status.isComplete || !allowsPreview;
    const motion = this.#owner.motion();
    const isSettled = this.#isFinal && (motion === "auto-rotating" || (motion === "none" && !this.#isStale));
    const isDue = ({ needsFinal, needsShadows }: Waiter): boolean =>
      !needsFinal && !(needsShadows && status.hasOldShadows);
    this.#resolve(isSettled ? waiting : waiting.filter(isDue));
  }
}
