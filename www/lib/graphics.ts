// Keeps a working wasm instance and display: chooses the back end, shares contexts, and recovers from losses.
import type { Assets } from "./assets.ts";
import { Queue, sleep } from "./async.ts";
import { Core } from "./core.ts";
import { chooseAnisotropy, chooseQuality, probe } from "./device.ts";
import { Display } from "./display.ts";
import { asFailure, failure, isFailure, messageOf } from "./errors.ts";
import { hasSpareSeat, leave, type Sitter, takeSeat } from "./seats.ts";
import type { Backend, Limits, ViewerError, ViewerOptions } from "./types.ts";

/** More faults than this within the window will not be cured by another try. */
const MAX_FAULTS = 3;
const FAULT_WINDOW_MS = 60_000;
/** A driver that is being reset gives no context for a moment. */
const RESET_MS = 1000;

export interface GraphicsOwner extends Sitter {
  /** The display is gone, and the picture should be drawn again. */
  redraw(): void;
  /** Loads the present scene into a new instance. */
  refill(core: Core): Promise<void>;
  report(error: ViewerError): void;
}

export class Graphics {
  core!: Core;
  limits!: Limits;
  quality: "low" | "medium" | "high" = "medium";
  display: Display | undefined;
  /** Until a frame has been drawn, a fault counts against the back end and not against luck. */
  isProven = false;
  fatal: ViewerError | undefined;
  readonly #options: ViewerOptions;
  readonly #assets: Assets;
  readonly #owner: GraphicsOwner;
  readonly #signal: AbortSignal;
  readonly #repairs = new Queue();
  #faults: number[] = [];
  #fallsBack = false;
  #anisotropy: number | undefined;

  constructor(options: ViewerOptions, assets: Assets, owner: GraphicsOwner, signal: AbortSignal) {
    this.#options = options;
    this.#assets = assets;
    this.#owner = owner;
    this.#signal = signal;
  }

  async start(): Promise<void> {
    const { backend = "auto" } = this.#options;
    const causes: string[] = [];
    for (const candidate of backend === "auto" ? (["webgpu", "webgl2"] as const) : [backend]) {
      try {
        return await this.#boot(candidate);
      } catch (error) {
        this.release();
        this.core?.dispose(false);
        if (isFailure(error) && ["network", "scene", "disposed"].includes(error.code)) throw error;
        causes.push(messageOf(error));
      }
    }
    const remedy = "Use a current browser, with hardware acceleration turned on.";
    throw failure("unsupported-device", `The landscape cannot be drawn here. ${causes.join(" ")} ${remedy}`);
  }

  async #boot(backend: Backend): Promise<void> {
    await takeSeat(this.#owner, this.#signal);
    const device = await probe(backend, this.#options.limits);
    [this.limits, this.quality] = [device.limits, chooseQuality(this.#options, device)];
    this.#anisotropy = chooseAnisotropy(this.#options, device);
    const core = await Core.start(backend, this.#assets);
    this.core = core;
    await this.#open();
    core.onPoisoned = (error): void => this.fault(error);
  }

  async #open(): Promise<Display> {
    await takeSeat(this.#owner, this.#signal);
    const options = { ...this.#options, quality: this.quality, anisotropy: this.#anisotropy };
    const display = await Display.open(this.core, options, this.limits);
    if (this.#signal.aborted) display.close();
    this.#signal.throwIfAborted();
    display.onLost = (error): void => this.fault(error);
    [this.display, this.limits] = [display, display.limits];
    return display;
  }

  async #reopen(): Promise<Display> {
    try {
      return await this.#open();
    } catch (error) {
      this.release();
      if (!this.core.isAlive) throw error;
      await sleep(RESET_MS);
      throw failure("device-lost", messageOf(error), error);
    }
  }

  get isAtHand(): boolean {
    return this.display !== undefined || hasSpareSeat();
  }

  release(): void {
    this.display?.close();
    this.display = undefined;
    leave(this.#owner);
  }

  /** Drops whatever failed. The next `liveCore` or `liveDisplay` replaces it. */
  fault(error: ViewerError): void {
    if (this.#signal.aborted || this.fatal) return;
    this.release();
    const now = performance.now();
    this.#faults = [...this.#faults.filter((time) => now - time < FAULT_WINDOW_MS), now];
    this.#fallsBack = !this.isProven && this.core.backend === "webgpu" && this.#options.backend !== "webgpu";
    if (this.#fallsBack) {
      this.core.dispose(false);
    } else if (this.#faults.length > MAX_FAULTS) {
      const repeated = "The graphics device keeps being lost. Close other graphics-heavy pages, then reload this one.";
      this.fatal = error.code === "device-lost" ? failure("device-lost", repeated, error) : error;
      this.#owner.report(this.fatal);
    } else if (error.code !== "device-lost") {
      this.#owner.report(error);
    }
    // Queries need an instance even when there is nothing to draw. A failure here reports itself.
    this.liveCore().catch(() => {});
    this.#owner.redraw();
  }

  async #revive(): Promise<Core> {
    this.#signal.throwIfAborted();
    if (this.fatal) throw this.fatal;
    if (this.core.isAlive) return this.core;
    try {
      await this.#boot(this.#fallsBack ? "webgl2" : this.core.backend);
      await this.#owner.refill(this.core);
      return this.core;
    } catch (error) {
      this.release();
      this.#signal.throwIfAborted();
      this.fatal = asFailure(error);
      this.#owner.report(this.fatal);
      throw this.fatal;
    }
  }

  liveCore(): Promise<Core> {
    return this.#repairs.add(() => this.#revive());
  }

  liveDisplay(): Promise<Display> {
    return this.#repairs.add(async () => {
      await this.#revive();
      return this.display ?? this.#reopen();
    });
  }

  /** Runs `work`, and again on new graphics if these fail under it. */
  async using<T>(work: (display: Display) => Promise<T>): Promise<T> {
    for (;;) {
      const faults = this.#faults;
      try {
        return await work(await this.liveDisplay());
      } catch (error) {
        // A loss or a panic reports itself, in a microtask at the latest.
        await Promise.resolve();
        this.#signal.throwIfAborted();
        if (this.#faults === faults) this.fault(asFailure(error));
        if (this.fatal) throw this.fatal;
      }
    }
  }
}
