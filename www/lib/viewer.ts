// The public viewer. It only wires its parts together.
import { Assets } from "./assets.ts";
import { Gestures } from "./controls/gestures.ts";
import { Rig } from "./controls/rig.ts";
import { asFailure, disposed, failure, isAbort, isFailure, survived } from "./errors.ts";
import type { Camera, Scene } from "./generated/scene.ts";
import { Graphics } from "./graphics.ts";
import { checkOptions } from "./options.ts";
import { Painter } from "./painter.ts";
import { Queries } from "./queries.ts";
import { Scenes, type Shown } from "./scenes.ts";
import { screenshot } from "./screenshot.ts";
import type {
  Backend,
  DeepPartial,
  Limits,
  Source,
  Stats,
  TerrainInfo,
  Vec3,
  Viewer,
  ViewerError,
  ViewerEvents,
  ViewerOptions,
} from "./types.ts";
import { Viewport } from "./viewport.ts";

/** Changes a scene that has just loaded, before its first frame. */
type Amend = (scene: Scene, update: (patch: DeepPartial<Scene>) => Promise<void>) => Promise<void>;

/** What it has beyond `Viewer` is for the element. */
export class HostedViewer extends EventTarget {
  onPresented: () => void = () => {};
  readonly #lifetime = new AbortController();
  readonly #viewport: Viewport;
  readonly #graphics: Graphics;
  readonly #painter: Painter;
  readonly #scenes: Scenes;
  readonly #queries: Queries;
  readonly #rig: Rig;
  readonly #gestures: Gestures;
  #lastReported: ViewerError | undefined;

  constructor(container: HTMLElement, options: ViewerOptions, assets: Assets) {
    super();
    const { signal } = this.#lifetime;
    this.#viewport = new Viewport(container, options, signal, () => this.#painter.wake());
    this.#graphics = new Graphics(
      options,
      assets,
      {
        claim: () => this.#painter.claim(),
        isSeen: () => {
          this.#viewport.measure();
          return this.#viewport.isVisible;
        },
        vacate: () => this.#painter.vacate(),
        redraw: () => this.#painter.invalidate(),
        refill: (core) => this.#scenes.refill(core),
        report: (error) => this.#report(error),
      },
      signal,
    );
    this.#scenes = new Scenes(
      assets,
      {
        liveCore: () => this.#graphics.liveCore(),
        camera: () => this.getCamera(),
        onProgress: (fraction) => this.#emit("progress", { fraction }),
        willShow: (scene) => this.#rig.prepare(scene?.controls),
        onShown: (movesCamera) => this.#onShown(movesCamera),
        element: this.#viewport.element,
        refine: () => this.#painter.refine(),
        onFault: (error) => this.#report(survived(error)),
      },
      signal,
    );
    this.#queries = new Queries(this.#graphics, this.#scenes);
    this.#rig = new Rig({
      element: this.#viewport.element,
      shown: () => this.#scenes.shown,
      isEnabled: () => this.#scenes.shown !== undefined && this.#scenes.shown.scene.controls !== "none",
      height: () => this.#viewport.size[1],
      rayThrough: (at) => this.#queries.rayThrough(this.#rig.numbers, this.#viewport.size, at),
      raycast: (origin, direction) => this.raycast(origin, direction),
      heightAt: (x, z) => this.heightAt(x, z),
      sampleHeights: (points) => this.#queries.sampleHeights(points),
      floorAt: (x, z) => this.#queries.floorAt(x, z),
      reach: () => this.#queries.reach(),
      onWillMove: () => this.#painter.wake(),
      onMoved: () => {
        this.#painter.invalidate();
        this.#emit("camerachange", this.getCamera());
      },
    });
    this.#painter = new Painter(
      this.#graphics,
      this.#viewport,
      {
        hasScene: () => this.#scenes.shown !== undefined,
        camera: () => this.#rig.numbers,
        figure: () => this.#rig.figure,
        motion: () => this.#rig.motion,
        advance: (seconds) => this.#rig.advance(seconds),
        onPresented: () => this.onPresented(),
        onPrepared: () => this.#scenes.streaming?.refresh(),
      },
      (options.quality ?? "auto") === "auto",
    );
    this.#gestures = new Gestures(this.#viewport.element, this.#rig, options.gestures === "cooperative", signal);
  }

  static async create(container: HTMLElement, options: ViewerOptions, signal?: AbortSignal): Promise<HostedViewer> {
    signal?.throwIfAborted();
    checkOptions(container, options);
    const assets = new Assets(options.assetBase);
    // The first load will need it, and reports it if it is missing.
    assets.wasm("decoder.wasm").catch(() => {});
    const viewer = new HostedViewer(container, { ...options }, assets);
    signal?.addEventListener("abort", () => viewer.dispose());
    try {
      await viewer.#graphics.start();
      return viewer;
    } catch (error) {
      viewer.dispose();
      throw error;
    }
  }

  #emit<Type extends keyof ViewerEvents>(type: Type, detail: ViewerEvents[Type]["detail"]): void {
    if (!this.#lifetime.signal.aborted) this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  /** A fault in the middle of a load comes by two ways. */
  #report(error: ViewerError): void {
    if (error === this.#lastReported) return;
    this.#lastReported = error;
    this.#emit("error", error);
  }

  /** The fall back to WebGL2 disposes of the instance that a change may be decoding into. */
  async #despiteFallback(change: () => Promise<void>): Promise<void> {
    try {
      await change();
    } catch (error) {
      if (!isFailure(error) || error.code !== "disposed") throw error;
      await change();
    }
  }

  #onShown(movesCamera: boolean): void {
    this.#gestures.refresh();
    this.#painter.invalidate();
    this.#rig.choose(this.#scenes.shown?.scene.controls);
    if (!movesCamera) return;
    this.#viewport.measure();
    const [width, height] = this.#viewport.size;
    const numbers = [...(this.#graphics.core.call((engine) => engine.openingCamera(width / height)) ?? [])];
    this.#rig.set({ position: numbers.slice(0, 3) as Vec3, target: numbers.slice(3, 6) as Vec3, fov: numbers[6] });
  }

  adjust({ label, autoRotates, isCooperative }: { label: string; autoRotates: boolean; isCooperative: boolean }): void {
    this.#viewport.element.ariaLabel = label;
    this.#rig.autoRotates = autoRotates;
    this.#gestures.isCooperative = isCooperative;
    this.#gestures.refresh();
    this.#painter.wake();
  }

  get isBroken(): boolean {
    return this.#lifetime.signal.aborted || this.#graphics.fatal !== undefined;
  }

  get backend(): Backend {
    return this.#graphics.core.backend;
  }

  get limits(): Limits {
    return { ...this.#graphics.limits };
  }

  get terrain(): TerrainInfo | null {
    return this.#scenes.shown?.info ?? null;
  }

  get stats(): Stats {
    return this.#painter.stats;
  }

  async load(
    what: Source | File[] | Scene,
    options: { signal?: AbortSignal } = {},
    amend?: Amend,
  ): Promise<TerrainInfo> {
    this.#lastReported = undefined;
    try {
      await this.#despiteFallback(() => this.#scenes.load(what, options.signal));
      await amend?.((this.#scenes.shown as Shown).scene, (patch) =>
        this.#despiteFallback(() => this.#scenes.update(patch)),
      );
      const info = this.terrain as TerrainInfo;
      await this.#painter.shown(false);
      this.#lifetime.signal.throwIfAborted();
      this.#emit("progress", { fraction: 1 });
      this.#emit("load", info);
      return info;
    } catch (thrown) {
      if (isAbort(thrown)) throw thrown;
      const error = asFailure(thrown);
      this.#report(error);
      throw error;
    }
  }

  async update(patch: DeepPartial<Scene>): Promise<void> {
    await this.#despiteFallback(() => this.#scenes.update(patch));
    await this.#painter.shown(false);
  }

  toScene(): Scene {
    this.#lifetime.signal.throwIfAborted();
    return this.#scenes.toScene();
  }

  getCamera(): Camera {
    return structuredClone(this.#rig.camera);
  }

  setCamera(camera: Camera): void {
    this.#rig.set(camera);
  }

  async flyTo(camera: Camera, { seconds = 2 }: { seconds?: number } = {}): Promise<void> {
    this.#lifetime.signal.throwIfAborted();
    this.#viewport.measure();
    await this.#rig.flyTo(camera, this.#graphics.fatal ? 0 : seconds);
  }

  async walkFrom(x: number, z: number): Promise<void> {
    if (!Number.isFinite(x) || !Number.isFinite(z))
      throw failure("scene", `walkFrom: the point is ${x}, ${z}. Give metres east and south, as two finite numbers.`);
    if (this.#scenes.isBusy || this.toScene().controls !== "walk")
      await this.#despiteFallback(() => this.#scenes.update({ controls: "walk" }));
    await this.#rig.walkFrom(x, z);
    await this.#painter.shown(false);
  }

  heightAt(x: number, z: number): number | null {
    return this.#queries.heightAt(x, z);
  }

  async sampleHeight(x: number, z: number): Promise<number | null> {
    this.#lifetime.signal.throwIfAborted();
    return (await this.#queries.sampleHeights([[x, z]]))[0] ?? null;
  }

  async profile(from: [number, number], to: [number, number], samples = 256): Promise<(number | null)[]> {
    this.#lifetime.signal.throwIfAborted();
    return this.#queries.profile(from, to, samples);
  }

  normalAt(x: number, z: number): Vec3 | null {
    return this.#queries.normalAt(x, z);
  }

  raycast(origin: Vec3, direction: Vec3): Vec3 | null {
    return this.#queries.raycast(origin, direction);
  }

  pick(x: number, y: number): Vec3 | null {
    this.#viewport.measure();
    const [left, top] = this.#viewport.inset;
    return this.raycast(
      this.#rig.camera.position,
      this.#queries.rayThrough(this.#rig.numbers, this.#viewport.size, [x - left, y - top]),
    );
  }

  project(point: Vec3): [number, number] | null {
    this.#viewport.measure();
    const [[left, top], pixel] = [
      this.#viewport.inset,
      this.#queries.project(this.#rig.numbers, this.#viewport.size, point),
    ];
    return pixel && [pixel[0] + left, pixel[1] + top];
  }

  toWorld(longitude: number, latitude: number): [number, number] | null {
    return this.#queries.toWorld(longitude, latitude);
  }

  toLonLat(x: number, z: number): [number, number] | null {
    return this.#queries.toLonLat(x, z);
  }

  async settled(): Promise<void> {
    do {
      await this.#scenes.drained();
      await this.#graphics.liveCore();
      await this.#painter.shown(true);
    } while ((await this.#scenes.streaming?.caughtUp()) === false || this.#scenes.isBusy);
  }

  async renderFrame(): Promise<void> {
    this.#lifetime.signal.throwIfAborted();
    await this.#painter.renderFrame();
  }

  async screenshot(size?: { width: number; height: number }): Promise<Blob> {
    this.toScene();
    this.#viewport.measure();
    return screenshot(this.#graphics, this.#painter, this.#scenes.streaming, this.#rig.numbers, this.#rig.figure, size);
  }

  dispose(): void {
    if (this.#lifetime.signal.aborted) return;
    const isIdle = !this.#scenes.isBusy;
    this.#lifetime.abort(disposed());
    this.#rig.dispose();
    this.#painter.stop(disposed());
    this.#graphics.release();
    this.#graphics.core?.dispose(isIdle);
    this.#scenes.shown = undefined;
  }
}

export function createViewer(container: HTMLElement, options: ViewerOptions = {}): Promise<Viewer> {
  return HostedViewer.create(container, options) as Promise<Viewer>;
}
