// The public viewer. It only wires its parts together.
import { anySignal, Queue, unlessAborted } from "./async.ts";
import { assetUrls } from "./backend/asset-urls.ts";
import { Assets } from "./backend/assets.ts";
import { isBrowserTooOld, OLD_BROWSER } from "./backend/browser-support.ts";
import { isAutoQuality } from "./backend/device.ts";
import { DeviceManager } from "./backend/device-manager.ts";
import { CameraRig } from "./controls/camera-rig.ts";
import { watchClicks } from "./controls/clicks.ts";
import { Gestures } from "./controls/gestures.ts";
import type { FullCamera } from "./controls/pose.ts";
import { Tours } from "./controls/tours.ts";
import { asFailure, disposed, failure, isAbort, isFailure, loadCode, noScene, survived } from "./errors.ts";
import type { Capture } from "./export/screenshot.ts";
import { frameDetail, LazyEvent } from "./frame/frame-event.ts";
import { pointIn } from "./frame/pointer.ts";
import { type FrameState, RenderLoop } from "./frame/render-loop.ts";
import { Viewport } from "./frame/viewport.ts";
import type { Camera, Scene, Tour } from "./generated/scene.ts";
import { FOV } from "./generated/scene-tables.ts";
import type { OpenedScene } from "./load/types.ts";
import type { Objects } from "./objects/index.ts";
import { checkOptions } from "./options.ts";
import { withDefaults } from "./scene/defaults.ts";
import { dabOf } from "./scene/edits.ts";
import { type Ground, isPlaced, placedCamera } from "./scene/places.ts";
import { Queries } from "./scene/queries.ts";
import { hasObjects } from "./scene/scene-data.ts";
import { SceneStore, type ShownChange } from "./scene/scene-store.ts";
import type { ShownScene } from "./scene/shown-scene.ts";
import type {
  Backend,
  CameraInput,
  DeepPartial,
  EditKey,
  FoundFeature,
  Limits,
  LoadOptions,
  Playback,
  RecordOptions,
  Samples,
  ScreenshotOptions,
  Source,
  Stats,
  TerrainInfo,
  Track,
  Vec3,
  Viewer,
  ViewerError,
  ViewerEvents,
  ViewerOptions,
} from "./types.ts";
import { add } from "./vector.ts";

/** Changes a scene that has just loaded, before its first frame. */
type Amend = (scene: Scene, update: (patch: DeepPartial<Scene>) => Promise<void>) => Promise<void>;

interface Adjustments {
  label: string;
  autoRotates: boolean;
  isCooperative: boolean;
  fitAspect: number;
}

/** What it has beyond `Viewer` is for the element. */
export class HostedViewer extends EventTarget {
  onPresented: () => void = () => {};
  readonly #lifetime = new AbortController();
  readonly #viewport: Viewport;
  readonly #deviceManager: DeviceManager;
  readonly #renderLoop: RenderLoop;
  readonly #sceneStore: SceneStore;
  readonly #queries: Queries;
  readonly #rig: CameraRig;
  readonly #gestures: Gestures;
  readonly #assets: Assets;
  readonly #tours: Tours;
  /** Absent until a scene has had features, labels or models. */
  #objects: Objects | undefined;
  /** They share the caches and the streams, so they are drawn one at a time. */
  readonly #screenshots = new Queue();
  #lastReported: ViewerError | undefined;

  constructor(container: HTMLElement, options: ViewerOptions, assets: Assets) {
    super();
    const { signal } = this.#lifetime;
    this.#assets = assets;
    this.#viewport = new Viewport(container, options, signal, () => this.#renderLoop.wake());
    this.#deviceManager = new DeviceManager(
      options,
      assets,
      {
        evictionPriority: () => this.#renderLoop.evictionPriority(),
        isVisible: () => {
          this.#viewport.measure();
          return this.#viewport.isVisible;
        },
        evict: () => this.#renderLoop.evict(),
        redraw: () => this.#renderLoop.invalidate(),
        reload: (instance) => this.#sceneStore.reload(instance),
        report: (error) => this.#report(error),
      },
      signal,
    );
    this.#sceneStore = new SceneStore(
      assets,
      {
        liveInstance: () => this.#deviceManager.liveInstance(),
        adopt: (instance) => this.#deviceManager.adopt(instance),
        camera: () => this.getCamera(),
        queries: () => this.#queries,
        correctCamera: (rough, exact) => void this.#rig.correct(rough, exact, 0),
        onProgress: (fraction) => this.#emit("progress", { fraction }),
        willShow: (opened, isUpdate, change) => this.#willShow(opened, isUpdate, change),
        canShow: (scene) => this.#objects !== undefined || !hasObjects(scene),
        onCommit: (isUpdate) => {
          if (!isUpdate) this.#tours.forgetScene();
          this.#objects?.commit(isUpdate);
        },
        onShown: (change) => this.#onShown(change),
        viewport: this.#viewport,
        onDownload: (url, files) => this.#emit("download", { url, files }),
        valueUnder: async (drape, x, y) => {
          const [left, top] = this.#viewport.inset;
          const point = this.pick(left + x, top + y);
          return point && this.valueAt(drape, point[0], point[2]);
        },
        refine: () => this.#renderLoop.refine(),
        onError: (error) => this.#report(survived(error)),
      },
      signal,
    );
    this.#queries = new Queries(this.#deviceManager, this.#sceneStore);
    this.#rig = new CameraRig({
      element: this.#viewport.element,
      shown: () => this.#sceneStore.shown,
      isEnabled: () => this.#sceneStore.shown !== undefined && this.#sceneStore.shown.scene.controls !== "none",
      size: () => this.#viewport.size,
      leavesToPage: (event) => this.#gestures.leavesToPage(event),
      rayThrough: (at) => this.#queries.rayThrough(this.#rig.cameraArray, this.#viewport.size, at),
      raycast: (origin, direction) => this.raycast(origin, direction),
      heightAt: (x, z) => this.heightAt(x, z),
      sampleHeights: (points) => this.#queries.sampleHeights(points),
      floorAt: (x, z) => this.#queries.floorAt(x, z),
      waterAt: (x, z) => this.#queries.waterAt(x, z),
      trunksNear: (x, z) => this.#queries.trunksNear(x, z),
      distanceLimits: () => this.#queries.distanceLimits(),
      onWillMove: () => this.#renderLoop.wake(),
      isDragging: () => this.#gestures.isDragging,
      onMoved: () => this.#renderLoop.invalidate(),
      onReport: () => this.#emit("camerachange", this.getCamera()),
    });
    this.#tours = new Tours(this.#rig, {
      shown: () => this.#sceneStore.shown,
      withDefaults: (scene) => this.withDefaults(scene),
      track: (id) => this.track(id),
      sampleHeights: (points) => this.#queries.sampleHeights(points),
      update: (patch) => this.commit(patch),
      wake: () => this.#renderLoop.wake(),
    });
    this.#renderLoop = new RenderLoop(
      this.#deviceManager,
      this.#viewport,
      {
        hasScene: () => this.#sceneStore.shown !== undefined,
        camera: () => this.#rig.cameraArray,
        avatar: () => this.#rig.avatar,
        objects: () => {
          const [shown, { head }] = [this.#objects?.shown, this.#tours];
          return head ? shown?.withHead(head) : shown;
        },
        motion: () => this.#rig.motion,
        advance: (seconds) => this.#rig.advance(seconds),
        reportCamera: () => this.#rig.reports.flush(),
        onPresented: (frame, isFinal) => this.#onPresented(frame, isFinal),
        onLodSelected: () => this.#sceneStore.streaming?.refresh(),
      },
      { isAuto: isAutoQuality(options), assets, signal },
    );
    this.#gestures = new Gestures(this.#viewport.element, this.#rig, options.gestures === "cooperative", signal);
    watchClicks(
      this.#viewport.element,
      (event) => {
        const at = pointIn(container, event);
        const feature = this.featureAt(...at);
        this.#emit("pick", { point: this.pick(...at), ...(feature && { feature }) });
      },
      signal,
    );
  }

  static async create(container: HTMLElement, options: ViewerOptions, signal?: AbortSignal): Promise<HostedViewer> {
    if (isBrowserTooOld()) throw failure("unsupported-device", OLD_BROWSER);
    signal?.throwIfAborted();
    checkOptions(container, options);
    const assets = new Assets(assetUrls(options.assetBase));
    // The first load will need it, and reports it if it is missing.
    assets.wasm("decoder.wasm").catch(() => {});
    const viewer = new HostedViewer(container, { ...options }, assets);
    signal?.addEventListener("abort", () => viewer.dispose());
    try {
      await viewer.#deviceManager.start();
      return viewer;
    } catch (error) {
      viewer.dispose();
      throw error;
    }
  }

  #emit<Type extends keyof ViewerEvents>(type: Type, detail: ViewerEvents[Type]["detail"]): void {
    if (!this.#lifetime.signal.aborted) this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  /** A fault in the middle of a load is reported by the device manager, and again by the load. */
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

  async #willShow(opened: OpenedScene, isUpdate: boolean, signal: AbortSignal): Promise<OpenedScene> {
    await this.#rig.loadControls(opened.scene ?? {});
    if (!hasObjects(opened.scene)) return opened;
    const { Objects } = await loadCode("features, labels and models", import("./objects/index.ts"));
    signal.throwIfAborted();
    this.#objects ??= new Objects(
      this.#assets,
      {
        viewport: this.#viewport,
        instance: () => this.#deviceManager.instance,
        camera: () => this.#rig.cameraArray,
        sampleHeights: (points) => this.#queries.sampleHeights(points),
        invalidate: () => this.#renderLoop.invalidate(),
        onDownload: (url, files) => this.#emit("download", { url, files }),
        onHover: (detail) => this.#emit("hover", detail),
      },
      this.#lifetime.signal,
    );
    return this.#objects.prepare(opened, isUpdate, signal);
  }

  #onShown({ movesCamera, keepsGround }: ShownChange): void {
    this.#objects?.setScene(this.#sceneStore.shown as ShownScene, keepsGround);
    this.#gestures.refresh();
    this.#renderLoop.invalidate();
    this.#rig.setScene(this.#sceneStore.shown as ShownScene, movesCamera ? this.#openingCamera() : undefined);
  }

  get #aspect(): number {
    this.#viewport.measure();
    const [width, height] = this.#viewport.size;
    return Math.max(width / height, this.#rig.fitAspect);
  }

  #openingCamera(): FullCamera {
    const aspect = this.#aspect;
    const { scene, info, yRange } = this.#sceneStore.shown as ShownScene;
    if (scene.camera) return { ...scene.camera, fov: scene.camera.fov ?? FOV.default };
    const ofFeatures = scene.features && this.#objects?.cameraFor(undefined, aspect);
    if (ofFeatures) return ofFeatures;
    const numbers = [...(this.#deviceManager.instance.call((engine) => engine.openingCamera(aspect)) ?? [])];
    // The default view frames the ground. Where all of that is flooded, it rises to frame the water.
    const rise = Math.max((info.waterLevel ?? yRange[1]) - yRange[1], 0);
    const point = (at: number): Vec3 => add(numbers.slice(at, at + 3) as Vec3, [0, rise, 0]);
    return { position: point(0), target: point(3), fov: numbers[6] as number };
  }

  #onPresented(frame: FrameState, isFinal: boolean): void {
    const store = this.#sceneStore;
    const isAtRest = isFinal && this.#rig.motion !== "moving" && !store.isBusy;
    this.#objects?.showLabels(frame);
    this.onPresented();
    this.dispatchEvent(
      new LazyEvent("frame", () => frameDetail(frame, this.#queries, isAtRest && !store.streaming?.isBusy)),
    );
  }

  adjust({ label, autoRotates, isCooperative, fitAspect }: Adjustments): void {
    if (fitAspect !== this.#rig.fitAspect) this.#renderLoop.invalidate();
    this.#rig.fitAspect = fitAspect;
    this.#viewport.element.ariaLabel = label;
    this.#rig.autoRotates = autoRotates;
    this.#gestures.isCooperative = isCooperative;
    this.#gestures.refresh();
    this.#renderLoop.wake();
  }

  /** For a wheel over something that covers the picture. */
  turnWheel(event: WheelEvent): void {
    this.#gestures.wheel(event);
  }

  get viewport(): Viewport {
    return this.#viewport;
  }

  get shown(): ShownScene | undefined {
    return this.#sceneStore.shown;
  }

  /** Like `flyTo`, for a move of the visitor's, which keeps to the orbit's limits. */
  flyWithinLimits(camera: Camera, seconds: number): Promise<void> {
    return this.flyTo(this.#rig.inside(camera), { seconds });
  }

  get playback(): Playback | undefined {
    return this.#rig.playback;
  }

  get tourHead(): Tours["head"] {
    return this.#tours.head;
  }

  /** Like `play`, with a failure as an event. */
  playReporting(tour: string): Playback {
    const playback = this.play(tour);
    playback.finished.catch((error) => this.#report(survived(asFailure(error))));
    return playback;
  }

  /** Whether a wheel can zoom. */
  get zooms(): boolean {
    return this.#rig.isEnabled() && this.#rig.allows("zoom");
  }

  get isBroken(): boolean {
    return this.#lifetime.signal.aborted || this.#deviceManager.fatal !== undefined;
  }

  get backend(): Backend {
    return this.#deviceManager.instance.backend;
  }

  get limits(): Limits {
    return { ...this.#deviceManager.limits };
  }

  get terrain(): TerrainInfo | null {
    return this.#sceneStore.shown?.info ?? null;
  }

  get stats(): Stats {
    return { ...this.#renderLoop.stats, isDetailMissing: this.#sceneStore.streaming?.isDetailMissing ?? false };
  }

  async load(what: Source | File[] | Scene, options: LoadOptions = {}, amend?: Amend): Promise<TerrainInfo> {
    this.#lastReported = undefined;
    try {
      await this.#despiteFallback(() => this.#sceneStore.load(what, options));
      const { shown, places } = this.#sceneStore;
      await amend?.({ ...shown?.scene, ...places.given } as Scene, (patch) => this.commit(patch));
      const info = this.terrain as TerrainInfo;
      await this.#renderLoop.whenDrawn();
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
    await this.commit(patch);
    await this.whenLit();
  }

  /** An update that does not wait to be drawn. */
  commit(patch: DeepPartial<Scene>): Promise<void> {
    return this.#despiteFallback(() => this.#sceneStore.update(patch));
  }

  whenLit(): Promise<void> {
    return this.#renderLoop.whenLit();
  }

  async edit(key: EditKey, at: readonly [number, number], data: Samples | ImageData): Promise<void> {
    this.#lifetime.signal.throwIfAborted();
    await this.#sceneStore.edit(dabOf(key, at, data));
    this.#renderLoop.noteEdit();
    await this.#renderLoop.whenDrawn();
  }

  toScene(): Scene {
    this.#lifetime.signal.throwIfAborted();
    return this.#tours.withOwnSun(this.#sceneStore.toScene());
  }

  withDefaults(scene: Scene = this.toScene()): Scene {
    return withDefaults(this.#deviceManager.instance, scene);
  }

  getCamera(): Required<Camera> {
    return structuredClone(this.#rig.camera);
  }

  setCamera(camera: CameraInput): void {
    this.#rig.set(this.#queries.onGround((ground) => placedCamera(camera, "camera", ground)));
  }

  async flyTo(given: CameraInput, { seconds = 2 }: { seconds?: number } = {}): Promise<void> {
    this.#lifetime.signal.throwIfAborted();
    this.#viewport.measure();
    const place = (ground: Ground): Camera => placedCamera(given, "camera", ground);
    const camera = this.#queries.onGround(place);
    await this.#rig.flyTo(camera, this.#deviceManager.fatal ? 0 : seconds);
    if (isPlaced(given) && this.terrain?.streamed.length) {
      const exact = await this.#queries.onFinestGround(place);
      if (exact) await this.#rig.correct(camera, exact, seconds / 4);
    }
    // A flight that takes no time has had no frame yet.
    this.#rig.reports.flush();
  }

  async walkFrom(x: number, z: number): Promise<void> {
    if (!Number.isFinite(x) || !Number.isFinite(z))
      throw failure("scene", `walkFrom: the point is ${x}, ${z}. Give metres east and south, as two finite numbers.`);
    if (this.#sceneStore.isBusy || this.toScene().controls !== "walk")
      await this.#despiteFallback(() => this.#sceneStore.update({ controls: "walk" }));
    await this.#rig.walkFrom(x, z);
    await this.#renderLoop.whenDrawn();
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
      this.#queries.rayThrough(this.#rig.cameraArray, this.#viewport.size, [x - left, y - top]),
    );
  }

  project(point: Vec3): [number, number] | null {
    this.#viewport.measure();
    const [[left, top], pixel] = [
      this.#viewport.inset,
      this.#queries.project(this.#rig.cameraArray, this.#viewport.size, point),
    ];
    return pixel && [pixel[0] + left, pixel[1] + top];
  }

  toWorld(longitude: number, latitude: number): [number, number] | null {
    return this.#queries.toWorld(longitude, latitude);
  }

  toLonLat(x: number, z: number): [number, number] | null {
    return this.#queries.toLonLat(x, z);
  }

  toCrs(x: number, z: number): [number, number] | null {
    return this.#queries.toCrs(x, z);
  }

  fromCrs(easting: number, northing: number): [number, number] | null {
    return this.#queries.fromCrs(easting, northing);
  }

  groundDistance(from: [number, number], to: [number, number]): number | null {
    return this.#queries.groundDistance(from, to);
  }

  async valueAt(drape: string, x: number, z: number): Promise<number | null> {
    this.#lifetime.signal.throwIfAborted();
    return this.#queries.valueAt(drape, x, z);
  }

  track(id: string): Track | null {
    return this.#objects?.track(id) ?? null;
  }

  featureAt(x: number, y: number): FoundFeature | null {
    if (!this.#objects) return null;
    this.#viewport.measure();
    const [left, top] = this.#viewport.inset;
    return this.#objects.featureAt([x - left, y - top]);
  }

  cameraFor(id?: string): Required<Camera> {
    if (!this.#sceneStore.shown) throw noScene();
    const camera = this.#objects?.cameraFor(id, this.#aspect) ?? (id === undefined && this.#openingCamera());
    if (camera) return camera;
    throw failure(
      "scene",
      `cameraFor: nothing with the id "${id}" is on the terrain. Give that of features, a model or a label.`,
    );
  }

  play(tour: string | Tour): Playback {
    this.#lifetime.signal.throwIfAborted();
    return this.#tours.play(tour);
  }

  record(options: RecordOptions): Promise<Blob> {
    const credit = this.#viewport.credit.textContent ?? "";
    // At once, since the film may have to wait its turn.
    const plan = this.#tours.plan(options?.tour as Tour);
    plan.catch(() => {});
    return this.#capture(
      () => loadCode("video", import("./export/video.ts")),
      ({ record }, capture) => record({ loop: this.#renderLoop, capture, plan, credit }, options),
      { signal: options?.signal },
    );
  }

  async settled(): Promise<void> {
    do {
      await this.#screenshots.drained();
      await this.#sceneStore.drained();
      await this.#deviceManager.liveInstance();
      await this.#renderLoop.whenComplete();
    } while ((await this.#sceneStore.streaming?.caughtUp()) === false || this.#sceneStore.isBusy);
  }

  async renderFrame(): Promise<void> {
    this.#lifetime.signal.throwIfAborted();
    await this.#renderLoop.renderFrame();
  }

  async layersAt(x: number, z: number): Promise<number[] | null> {
    const { terrain } = this;
    if (!terrain || (await this.sampleHeight(x, z)) === null) return null;
    const count = this.#deviceManager.instance.call((engine) => engine.layerCount());
    const cellM = Math.min(...terrain.cellSize);
    // A little inside the edge, so that every pixel that is read has ground under it.
    const inside = (at: number, cells: number, axis: 0 | 1): number =>
      Math.min(Math.max(at, cellM / 100), cells * terrain.cellSize[axis] - cellM / 100);
    const [east, south] = [inside(x, terrain.columns - 1, 0), inside(z, terrain.rows - 1, 1)];
    const point: Vec3 = [east, this.heightAt(east, south) ?? 0, south];
    const weights = await this.#capture(
      () => loadCode("layersAt", import("./export/layer-weights.ts")),
      ({ layerWeights }, capture) => layerWeights(this.#renderLoop, capture, point, cellM),
      { seesEdits: true },
    );
    return weights.slice(0, count);
  }

  screenshot({ signal, ...size }: ScreenshotOptions = {}): Promise<Blob> {
    return this.#capture(
      () => loadCode("screenshots", import("./export/screenshot.ts")),
      ({ screenshot }, capture) => screenshot(this.#renderLoop, capture, size),
      { signal },
    );
  }

  /** Draws the scene off screen, as it is at this call. */
  async #capture<Code, Result>(
    load: () => Promise<Code>,
    draw: (code: Code, capture: Capture) => Promise<Result>,
    { signal: callerSignal, seesEdits = false }: { signal?: AbortSignal; seesEdits?: boolean },
  ): Promise<Result> {
    const ended = new AbortController();
    const signal = anySignal(this.#lifetime.signal, ended.signal, callerSignal);
    signal.throwIfAborted();
    this.#viewport.measure();
    try {
      // Before the first await, so that nothing that follows this call can change the picture.
      const snapshot = this.#sceneStore.snapshot(this.#deviceManager.instance, ended.signal);
      snapshot.seesEdits = seesEdits;
      const capture = { snapshot, frame: this.#renderLoop.frameState, signal };
      const [code] = await unlessAborted(Promise.all([load(), this.#screenshots.turn(ended.signal)]), signal);
      return await unlessAborted(draw(code, capture), signal);
    } finally {
      this.#deviceManager.noticeLoss();
      ended.abort();
      // The live view's tiles have waited for the screenshot's.
      this.#sceneStore.streaming?.resumeLiveView();
    }
  }

  dispose(): void {
    if (this.#lifetime.signal.aborted) return;
    const isIdle = !this.#sceneStore.isBusy;
    this.#lifetime.abort(disposed());
    this.#rig.dispose();
    this.#renderLoop.stop(disposed());
    this.#deviceManager.release();
    this.#deviceManager.instance?.dispose({ isReusable: isIdle });
    this.#sceneStore.shown = undefined;
  }
}

export function createViewer(container: HTMLElement, options: ViewerOptions = {}): Promise<Viewer> {
  return HostedViewer.create(container, options) as Promise<Viewer>;
}
