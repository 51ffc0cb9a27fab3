// Holds the present scene. Loads and updates replace it one at a time, in order, and a load cancels all before it.
// Only an update that needs no file, such as of the sun, may overtake others.
import { nextTask, Queue, unlessAborted } from "../async.ts";
import type { Assets } from "../backend/assets.ts";
import { WasmInstance } from "../backend/wasm-instance.ts";
import { aborted, noScene } from "../errors.ts";
import type { Camera, Scene } from "../generated/scene.ts";
import { type DecodeOptions, decodeScene, readSummary } from "../load/decoding.ts";
import { loadStreamingCode } from "../load/lazy.ts";
import { openScene, withAbsoluteUrls } from "../load/opening.ts";
import type { OpenedScene } from "../load/types.ts";
import type { Streaming, StreamingOwner } from "../streaming/index.ts";
import type { StreamSources } from "../streaming/stream-source.ts";
import type { DeepPartial, LoadOptions, Source } from "../types.ts";
import { type Dab, EditLog, patched } from "./edits.ts";
import { type Cameras, type GroundQueries, Places, placedCameras } from "./places.ts";
import {
  applyMigration,
  applyPatch,
  copied,
  isChangedBy,
  isData,
  isSource,
  mapProgressive,
  mapSources,
  toJson,
  valueAt,
} from "./scene-data.ts";
import { changedScene, type ShownScene } from "./shown-scene.ts";
import { Snapshot } from "./snapshot.ts";

/** How far a load's progress has come after each step. The first frame takes it to 1. */
const PROGRESS_AFTER = { sceneFile: 0.05, download: 0.3, decoding: 0.98 };
/** Wasm memory never shrinks. So once an instance has grown past this, the next load goes into a new one. */
const MAX_KEPT_BYTES = 2 ** 28;
/** A change of only these is made at once, whatever is being decoded. */
const KEYS_WITHOUT_FILES = ["sun", "exposure", "fog", "water", "wind", "contours", "background", "view"];

/** So is a change of an entry of these, unless it is of its file or of how that is read. */
const COLLECTIONS = ["features", "labels", "models", "tours"];

const keepsFiles = (entries: unknown): boolean =>
  isData(entries) && Object.values(entries).every((entry) => isData(entry) && !("src" in entry || "crs" in entry));

export const needsNoFile = (patch: unknown): boolean =>
  isData(patch) &&
  Object.entries(patch).every(
    ([key, value]) => KEYS_WITHOUT_FILES.includes(key) || (COLLECTIONS.includes(key) && keepsFiles(value)),
  );

interface ShowOptions {
  /** Whether this changes the present scene, rather than replacing it. */
  isUpdate: boolean;
  movesCamera: boolean;
  setsViewpoints: boolean;
  /** A finer progressive source, to show from now on. */
  upgraded?: Source;
  displaced?: ShownScene["displaced"];
  willCommit?(): void;
  onProgress?(fraction: number): void;
}

export interface ShownChange {
  movesCamera?: boolean;
  /** The heights are certainly as they were. */
  keepsGround?: boolean;
}

export interface SceneOwner extends Omit<StreamingOwner, "upgrade"> {
  liveInstance(): Promise<WasmInstance>;
  /** Replaces the live instance. */
  adopt(instance: WasmInstance): void;
  camera(): Camera;
  queries(): GroundQueries;
  /** Finer heights have moved the place that the camera was sent to. */
  correctCamera(rough: Camera, exact: Camera): void;
  onProgress(fraction: number): void;
  /** Called before a scene is decoded. If it fails, the present scene stays. */
  willShow(opened: OpenedScene, isUpdate: boolean, signal: AbortSignal): Promise<OpenedScene>;
  /** The scene of the last `willShow` is being committed. */
  onCommit(isUpdate: boolean): void;
  /** False until `willShow` has fetched the code that a scene needs. */
  canShow(scene: Scene): boolean;
  onShown(change: ShownChange): void;
  onDownload(url: string, files: Blob[]): void;
}

function hasProgressiveSources(scene: Scene): boolean {
  let hasAny = false;
  mapProgressive(scene, (list) => {
    hasAny = true;
    return list;
  });
  return hasAny;
}

export class SceneStore {
  shown: ShownScene | undefined;
  /** Absent until a scene needs it. */
  streaming: Streaming | undefined;
  readonly places = new Places();
  readonly #assets: Assets;
  readonly #owner: SceneOwner;
  readonly #lifetime: AbortSignal;
  readonly #changes = new Queue();
  /** One for each load and update that has not finished. */
  readonly #unfinished = new Set<AbortController>();
  readonly #snapshots = new Set<Snapshot>();
  readonly #edits = new EditLog();
  /** The one that holds the present scene. */
  #instance: WasmInstance | undefined;
  #loads = 0;
  /** The updates that wait with no load or edit between them. */
  #batch: { patches: DeepPartial<Scene>[]; hasFailed?: boolean } = { patches: [] };
  /** The updates that were made since the running change took its scene. */
  #overtaking: DeepPartial<Scene>[] = [];

  constructor(assets: Assets, owner: SceneOwner, lifetime: AbortSignal) {
    this.#assets = assets;
    this.#owner = owner;
    this.#lifetime = lifetime;
    lifetime.addEventListener("abort", () => {
      this.#instance = undefined;
      this.#abortAll(lifetime.reason);
    });
  }

  get isBusy(): boolean {
    return this.#unfinished.size > 0;
  }

  #abortAll(reason: unknown): void {
    for (const change of this.#unfinished) change.abort(reason);
  }

  /** Runs `work` after the earlier changes. An abort rejects at once, and lets the next change start. */
  async #enqueue(work: (signal: AbortSignal) => Promise<void>, callerSignal?: AbortSignal): Promise<void> {
    this.#lifetime.throwIfAborted();
    callerSignal?.throwIfAborted();
    const change = new AbortController();
    const abort = (): void => change.abort(aborted("The load was aborted."));
    callerSignal?.addEventListener("abort", abort);
    this.#unfinished.add(change);
    try {
      const done = this.#changes.add(() => {
        change.signal.throwIfAborted();
        return unlessAborted(work(change.signal), change.signal);
      });
      await unlessAborted(done, change.signal);
    } finally {
      callerSignal?.removeEventListener("abort", abort);
      this.#unfinished.delete(change);
    }
  }

  readonly #startStreaming = async (): Promise<void> => {
    const { Streaming } = await loadStreamingCode();
    this.#lifetime.throwIfAborted();
    this.streaming ??= new Streaming(this.#assets, { ...this.#owner, upgrade: this.#upgrade }, this.#lifetime);
  };

  readonly #upgrade: StreamingOwner["upgrade"] = (source, fetched, callerSignal) =>
    this.#enqueue((signal) => this.#update([], signal, source, fetched), callerSignal);

  async #show(opened: OpenedScene, signal: AbortSignal, options: ShowOptions): Promise<void> {
    const { isUpdate, movesCamera, setsViewpoints, upgraded, displaced, onProgress, willCommit } = options;
    const { scene, notes, fetched, alongside } = await this.#owner.willShow(opened, isUpdate, signal);
    // The overlays are fetched with the code for streaming.
    if (hasProgressiveSources(scene) || scene?.attribution || scene?.drapes) await this.#startStreaming();
    const resident = this.streaming?.progressive.residentPart(scene, { isUpdate, upgraded }) ?? scene;
    const live = await this.#owner.liveInstance();
    // A screenshot needs the instance that holds its snapshot. One that has failed is being replaced already.
    const canReplace = (): boolean => !isUpdate && this.#snapshots.size === 0 && live.memoryBytes > MAX_KEPT_BYTES;
    const instance = canReplace() ? await WasmInstance.start(live.backend, this.#assets) : live;
    let mustRepeat = false;
    let cameras: Cameras = {};
    signal.throwIfAborted();
    const onCommit: DecodeOptions["onCommit"] = (summary, streams, downloads) => {
      if (instance !== live) {
        mustRepeat = !canReplace();
        if (mustRepeat) return;
        this.#owner.adopt(instance);
      }
      this.#owner.onCommit(isUpdate);
      const migrated = (given: Scene): Scene => summary.migration.reduce(applyMigration, given);
      if (!isUpdate) this.streaming?.resetErrors();
      this.streaming?.progressive.keepFiles(downloads, options);
      this.#edits.clear();
      const before = this.shown?.scene;
      const shown = { ...summary, scene: migrated(scene), resident: migrated(resident), notes, displaced };
      cameras = this.places.replace({
        ...(movesCamera && { camera: scene.camera }),
        ...(setsViewpoints && { viewpoints: scene.viewpoints }),
      });
      this.#setShown(instance, shown, streams);
      this.#place(shown, cameras);
      if (before && isUpdate) this.#edits.followUnits(instance, before, shown, this.#onChanged);
      this.#owner.onShown({ movesCamera });
      for (const [url, files] of downloads) this.#owner.onDownload(url, files);
      for (const changes of isUpdate ? this.#overtaking : []) this.#tryNow(changes);
    };
    await decodeScene(
      { scene: resident, fetched, alongside },
      {
        instance,
        assets: this.#assets,
        signal,
        isUpdate,
        startStreaming: this.#startStreaming,
        onProgress,
        willCommit,
        onCommit,
      },
    );
    if (mustRepeat) await this.#show({ scene, notes, fetched }, signal, options);
    else await this.#placeExactly(cameras, signal);
  }

  /** `shown` has just become the present scene. */
  #place(shown: ShownScene, cameras: Cameras): void {
    if (!cameras.camera && !cameras.viewpoints) return;
    const warnings: Places["warnings"] = [];
    shown.scene = applyPatch(
      shown.scene,
      this.#owner.queries().onGround((ground) => placedCameras(cameras, ground, warnings)),
    );
    for (const list of [shown.info.warnings, this.places.warnings]) list.push(...warnings);
  }

  /** The heights of streamed terrain are known only roughly until their tiles have come. */
  async #placeExactly(cameras: Cameras, signal: AbortSignal): Promise<void> {
    if (!(cameras.camera || cameras.viewpoints) || this.#present.info.streamed.length === 0) return;
    const rough = this.#present.scene.camera;
    const exact = await this.#owner.queries().onFinestGround((ground) => placedCameras(cameras, ground));
    signal.throwIfAborted();
    this.shown = { ...this.#present, scene: applyPatch(this.#present.scene, exact ?? {}) };
    this.#owner.onShown({ keepsGround: true });
    if (rough && exact?.camera) this.#owner.correctCamera(rough, exact.camera as Camera);
  }

  async load(what: Source | File[] | Scene, { signal: callerSignal, terrain, confirm }: LoadOptions): Promise<void> {
    if (callerSignal?.aborted) throw aborted("The load was aborted.");
    // A copy, because the caller may change the object before its turn comes.
    const given = isSource(what) ? copied(what, "load") : mapSources(what, copied);
    this.#batch = { patches: [] };
    this.#loads++;
    this.#abortAll(aborted("A later load replaced this one."));
    await this.#enqueue(async (signal) => {
      let reported = -1;
      const report = (fraction: number): void => {
        if (fraction <= reported || signal.aborted) return;
        reported = fraction;
        this.#owner.onProgress(fraction);
      };
      report(0);
      const onDownload = (fraction: number): void => report(PROGRESS_AFTER.download * fraction);
      const opened = await openScene(given, { assets: this.#assets, signal, onProgress: onDownload });
      if (terrain) opened.scene = applyPatch(opened.scene, withAbsoluteUrls({ terrain } as Scene, document.baseURI));
      // Sorting out a bundle of thousands of files is work enough for one task.
      if (opened.notes) await nextTask();
      // If what was downloaded is only a scene file, nearly all of the work is still to come.
      const start = opened.fetched || opened.notes ? reported : Math.min(reported, PROGRESS_AFTER.sceneFile);
      const onProgress = (fraction: number): void => report(start + (PROGRESS_AFTER.decoding - start) * fraction);
      const willCommit = (): void => {
        if (confirm?.() === false) throw aborted("The load was declined.");
      };
      await this.#show(opened, signal, {
        isUpdate: false,
        movesCamera: true,
        setsViewpoints: true,
        onProgress,
        willCommit,
      });
    }, callerSignal).finally(() => this.#loads--);
  }

  async update(patch: DeepPartial<Scene>): Promise<void> {
    const changes = withAbsoluteUrls(patch, document.baseURI);
    if (this.#loads > 0 || !this.#tryNow(changes)) return this.#queueUpdate(changes);
    if (!this.isBusy) return;
    // It has overtaken changes that must not undo it: the one that is running, and those that wait.
    this.#overtaking.push(changes);
    this.#queueUpdate(changes).catch(() => {});
  }

  /** False if the change is wrong, or needs a file, as the first water needs sand. A queued update deals with both. */
  #tryNow(changes: DeepPartial<Scene>): boolean {
    if (!needsNoFile(changes) || !this.#instance?.isAlive) return false;
    try {
      const next = changedScene(this.#present, (scene) => applyPatch(scene, changes));
      if (!this.#owner.canShow(next.scene)) return false;
      const json = toJson(next.withIds);
      const summary = this.#instance.call((engine) => engine.commit(engine.begin(json, true)));
      this.#onChanged(next, summary, { keepsGround: true });
      return true;
    } catch {
      return false;
    }
  }

  /** Updates that wait together are made as one, so a source that a later one replaces is never decoded. */
  #queueUpdate(changes: DeepPartial<Scene>): Promise<void> {
    const batch = this.#batch;
    batch.patches.push(changes);
    return this.#enqueue(async (signal) => {
      if (batch.patches[0] !== changes) return;
      if (batch === this.#batch) this.#batch = { patches: [] };
      if (!batch.hasFailed && batch.patches.length > 1) {
        try {
          await this.#update(batch.patches, signal);
          batch.patches = [];
          return;
        } catch {
          // Each must answer for its own mistakes.
          batch.hasFailed = true;
        }
      }
      batch.patches.shift();
      signal.throwIfAborted();
      await this.#update([changes], signal);
    });
  }

  /** `upgraded` is a finer progressive source to show, and `fetched` may hold its file. */
  async #update(
    patches: DeepPartial<Scene>[],
    signal: AbortSignal,
    upgraded?: Source,
    fetched?: OpenedScene["fetched"],
  ): Promise<void> {
    if (this.shown && !this.#instance?.isAlive) await this.#owner.liveInstance();
    signal.throwIfAborted();
    this.#overtaking = [];
    // The full way would read back every edited source.
    if (patches.length > 0 && patches.every(needsNoFile) && patches.every((patch) => this.#tryNow(patch))) return;
    const { scene, displaced } = patched({ scene: this.toScene(), displaced: this.#present.displaced }, patches);
    const before = this.#present.notes;
    const notes = before && {
      ...before,
      assumptions: before.assumptions.filter(({ key }) => !patches.some((patch) => isChangedBy(patch, key))),
    };
    const movesCamera = patches.some(({ camera }) => camera !== undefined);
    const isSet = patches.some(({ viewpoints }) => viewpoints !== undefined);
    // Viewpoints that were given by places follow the ground.
    const viewpoints = !isSet && patches.some(({ terrain }) => terrain) && this.places.given.viewpoints;
    const options = { isUpdate: true, movesCamera, setsViewpoints: isSet || Boolean(viewpoints), upgraded, displaced };
    await this.#show(
      { scene: { ...scene, ...(viewpoints && { viewpoints }) } as Scene, notes, fetched },
      signal,
      options,
    );
  }

  async edit(dab: Dab): Promise<void> {
    const apply = (): void => {
      const sparesSnapshots = [...this.#snapshots].some(({ seesEdits }) => !seesEdits);
      this.#edits.apply(this.#instance as WasmInstance, this.#present, dab, sparesSnapshots, this.#onChanged);
    };
    /** The dab's place is among the samples of the finest source. */
    const awaited = (): Source | undefined => {
      const [given = [], resident = []] = [this.shown?.scene, this.shown?.resident].map((scene) =>
        [valueAt<Source>(scene, `${dab.key}.src`) ?? valueAt<Source>(scene, dab.key) ?? []].flat(),
      );
      return given[resident.length] && given.at(-1);
    };
    if (!this.isBusy && this.#instance?.isAlive && !awaited()) return apply();
    this.#batch = { patches: [] };
    await this.#enqueue(async (signal) => {
      if (awaited()) await this.#update([], signal, awaited());
      await this.#owner.liveInstance();
      signal.throwIfAborted();
      apply();
    });
  }

  /** For a change that needed no decoding. `summary` is the engine's answer to it. */
  readonly #onChanged = (next: ShownScene, summary: string, change: ShownChange = {}): ShownScene => {
    const shown = { ...next, ...readSummary(summary) };
    this.#setShown(this.#instance as WasmInstance, shown, undefined);
    this.#owner.onShown(change);
    return shown;
  };

  #setShown(instance: WasmInstance, shown: ShownScene, streams: StreamSources | undefined): void {
    shown.info.assumptions.unshift(...(shown.notes?.assumptions ?? []));
    shown.info.warnings.unshift(...(shown.notes?.warnings ?? []));
    shown.info.warnings.push(...this.places.warnings);
    shown.info.streamed = [];
    shown.info.title = shown.notes?.title ?? null;
    this.shown = shown;
    this.#instance = instance;
    this.streaming?.setScene(instance, shown, streams);
    this.#tellSnapshots(instance);
  }

  /** Until an instance that has failed is replaced, its edits stay in the log. */
  #foldEdits(): void {
    if (this.#instance?.isAlive) this.#edits.fold(this.#instance, this.#present, this.#onChanged);
  }

  get #present(): ShownScene {
    if (!this.shown) throw noScene();
    return this.shown;
  }

  toScene(): Scene {
    this.#foldEdits();
    return { ...mapSources(this.#present.scene, (source) => source), camera: this.#owner.camera() };
  }

  /** Keeps the present scene until `signal` is aborted. */
  snapshot(instance: WasmInstance, signal: AbortSignal): Snapshot {
    const snapshot = new Snapshot(
      this.#present,
      { assets: this.#assets, startStreaming: this.#startStreaming },
      signal,
    );
    snapshot.onCommit(this.#present, instance, this.streaming);
    this.#snapshots.add(snapshot);
    signal.addEventListener("abort", () => this.#snapshots.delete(snapshot));
    return snapshot;
  }

  #tellSnapshots(instance: WasmInstance): void {
    for (const snapshot of this.#snapshots) snapshot.onCommit(this.#present, instance, this.streaming);
  }

  /** Decodes the present scene again, into an instance that replaces a failed one. */
  async reload(instance: WasmInstance): Promise<void> {
    this.#instance = undefined;
    if (!this.shown) return;
    await decodeScene(
      { scene: this.shown.resident },
      {
        instance,
        assets: this.#assets,
        signal: this.#lifetime,
        isUpdate: false,
        startStreaming: this.#startStreaming,
        onCommit: (_, streams) => {
          this.#instance = instance;
          this.#edits.replay(instance, this.#present);
          this.streaming?.attach(instance, streams);
          this.#tellSnapshots(instance);
        },
      },
    );
  }

  /** Resolves when no load or update is waiting or running. */
  drained(): Promise<void> {
    return this.#changes.drained();
  }
}
