// Holds the present scene. Loads and updates replace it one at a time, in order, and a load cancels all before it.
import { nextTask, Queue, unlessAborted } from "../async.ts";
import type { Assets } from "../backend/assets.ts";
import { WasmInstance } from "../backend/wasm-instance.ts";
import { aborted, noScene } from "../errors.ts";
import type { Camera, Scene } from "../generated/scene.ts";
import { type DecodeOptions, decodeScene } from "../load/decoding.ts";
import { loadStreamingCode } from "../load/lazy.ts";
import { openScene, withAbsoluteUrls } from "../load/opening.ts";
import type { OpenedScene } from "../load/types.ts";
import type { Streaming, StreamingOwner } from "../streaming/index.ts";
import type { DeepPartial, LoadOptions, Source } from "../types.ts";
import { applyMigration, applyPatch, isChangedBy, mapProgressive, mapSources } from "./scene-data.ts";
import type { ShownScene } from "./shown-scene.ts";
import { Snapshot } from "./snapshot.ts";

/** How far a load's progress has come after each step. The first frame takes it to 1. */
const PROGRESS_AFTER = { sceneFile: 0.05, download: 0.3, decoding: 0.98 };
/** Wasm memory never shrinks. So once an instance has grown past this, the next load goes into a new one. */
const MAX_KEPT_BYTES = 2 ** 28;

interface ShowOptions {
  /** Whether this changes the present scene, rather than replacing it. */
  isUpdate: boolean;
  movesCamera: boolean;
  /** A finer progressive source, to show from now on. */
  upgraded?: Source;
  willCommit?(): void;
  onProgress?(fraction: number): void;
}

export interface SceneOwner extends Omit<StreamingOwner, "upgrade"> {
  liveInstance(): Promise<WasmInstance>;
  /** Replaces the live instance. */
  adopt(instance: WasmInstance): void;
  camera(): Camera;
  onProgress(fraction: number): void;
  /** Called before a scene is decoded. If it fails, the present scene stays. */
  willShow(scene: Scene): Promise<void>;
  onShown(movesCamera: boolean): void;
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
  readonly #assets: Assets;
  readonly #owner: SceneOwner;
  readonly #lifetime: AbortSignal;
  readonly #changes = new Queue();
  /** One for each load and update that has not finished. */
  readonly #unfinished = new Set<AbortController>();
  readonly #snapshots = new Set<Snapshot>();

  constructor(assets: Assets, owner: SceneOwner, lifetime: AbortSignal) {
    this.#assets = assets;
    this.#owner = owner;
    this.#lifetime = lifetime;
    lifetime.addEventListener("abort", () => this.#abortAll(lifetime.reason));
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

  readonly #upgrade: StreamingOwner["upgrade"] = (source, blob, callerSignal) =>
    this.#enqueue((signal) => {
      const { scene, notes } = this.shown as ShownScene;
      const fetched = blob && new Map([[source, { blob, url: String(source) }]]);
      return this.#show({ scene, notes, fetched }, signal, { isUpdate: true, movesCamera: false, upgraded: source });
    }, callerSignal);

  async #show({ scene, notes, fetched }: OpenedScene, signal: AbortSignal, options: ShowOptions): Promise<void> {
    const { isUpdate, movesCamera, upgraded, onProgress, willCommit } = options;
    // The overlays are fetched with the code for streaming.
    if (hasProgressiveSources(scene) || scene?.attribution || scene?.drapes) await this.#startStreaming();
    const resident = this.streaming?.progressive.residentPart(scene, { isUpdate, upgraded }) ?? scene;
    await this.#owner.willShow(scene);
    const live = await this.#owner.liveInstance();
    // A screenshot needs the instance that holds its snapshot. One that has failed is being replaced already.
    const canReplace = (): boolean => !isUpdate && this.#snapshots.size === 0 && live.memoryBytes > MAX_KEPT_BYTES;
    const instance = canReplace() ? await WasmInstance.start(live.backend, this.#assets) : live;
    let mustRepeat = false;
    signal.throwIfAborted();
    const onCommit: DecodeOptions["onCommit"] = (summary, streams, downloads) => {
      if (instance !== live) {
        mustRepeat = !canReplace();
        if (mustRepeat) return;
        this.#owner.adopt(instance);
      }
      summary.info.assumptions.unshift(...(notes?.assumptions ?? []));
      summary.info.warnings.unshift(...(notes?.warnings ?? []));
      summary.info.streamed = [];
      summary.info.title = notes?.title ?? null;
      const migrated = (given: Scene): Scene => summary.migration.reduce(applyMigration, given);
      this.shown = { ...summary, scene: migrated(scene), resident: migrated(resident), notes };
      if (!isUpdate) this.streaming?.resetErrors();
      this.streaming?.setScene(instance, this.shown, streams);
      this.#tellSnapshots(instance);
      this.#owner.onShown(movesCamera);
      for (const [url, files] of downloads) this.#owner.onDownload(url, files);
    };
    await decodeScene(
      { scene: resident, fetched },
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
  }

  async load(what: Source | File[] | Scene, { signal: callerSignal, terrain, confirm }: LoadOptions): Promise<void> {
    if (callerSignal?.aborted) throw aborted("The load was aborted.");
    // A copy, because the caller may change the object before its turn comes.
    const given = mapSources(what, (source) => source);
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
      if (terrain) opened.scene = applyPatch(opened.scene, withAbsoluteUrls({ terrain }, document.baseURI));
      // Sorting out a bundle of thousands of files is work enough for one task.
      if (opened.notes) await nextTask();
      // If what was downloaded is only a scene file, nearly all of the work is still to come.
      const start = opened.fetched || opened.notes ? reported : Math.min(reported, PROGRESS_AFTER.sceneFile);
      const onProgress = (fraction: number): void => report(start + (PROGRESS_AFTER.decoding - start) * fraction);
      const willCommit = (): void => {
        if (confirm?.() === false) throw aborted("The load was declined.");
      };
      await this.#show(opened, signal, { isUpdate: false, movesCamera: true, onProgress, willCommit });
    }, callerSignal);
  }

  async update(patch: DeepPartial<Scene>): Promise<void> {
    const changes = withAbsoluteUrls(patch, document.baseURI);
    await this.#enqueue(async (signal) => {
      const scene = applyPatch(this.toScene(), changes);
      const before = this.shown?.notes;
      // A key that the patch sets is no longer a guess.
      const notes = before && {
        ...before,
        assumptions: before.assumptions.filter(({ key }) => !isChangedBy(changes, key)),
      };
      await this.#show({ scene, notes }, signal, { isUpdate: true, movesCamera: changes.camera !== undefined });
    });
  }

  get #present(): ShownScene {
    if (!this.shown) throw noScene();
    return this.shown;
  }

  toScene(): Scene {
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
