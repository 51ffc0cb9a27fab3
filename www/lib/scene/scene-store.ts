// The present scene, and the order in which loads and updates replace it.

import { Queue, unlessAborted } from "../async.ts";
import type { Assets } from "../backend/assets.ts";
import type { WasmInstance } from "../backend/wasm-instance.ts";
import { aborted, failure } from "../errors.ts";
import type { Camera, Scene } from "../generated/scene.ts";
import { type Decoding, decodeScene, type Summary } from "../load/decoding.ts";
import { type Opened, open, resolved } from "../load/opening.ts";
import { loadStreaming } from "../load/streamable.ts";
import type { Streaming, StreamingOwner } from "../streaming/index.ts";
import type { DeepPartial, Source } from "../types.ts";
import { applyPatch, isChangedBy, mapLadders, mapSources } from "./scene-data.ts";

export interface Shown extends Summary {
  scene: Scene;
  /** With each list from coarse to fine cut off at the source that is showing. */
  staged: Scene;
  notes: Opened["notes"];
}

interface Showing {
  /** Whether it is the present scene, changed. */
  reuse: boolean;
  movesCamera: boolean;
  /** A finer source of a list, to show from now on. */
  promoted?: Source;
  onProgress?(fraction: number): void;
}

export interface SceneOwner extends Omit<StreamingOwner, "promote"> {
  liveInstance(): Promise<WasmInstance>;
  camera(): Camera;
  onProgress(fraction: number): void;
  /** A failure here leaves the present scene on show. */
  willShow(scene: Scene): Promise<void>;
  onShown(movesCamera: boolean): void;
}

export class SceneStore {
  shown: Shown | undefined;
  /** Absent until a scene needs it. */
  streaming: Streaming | undefined;
  readonly #assets: Assets;
  readonly #owner: SceneOwner;
  readonly #lifetime: AbortSignal;
  readonly #changes = new Queue();
  /** One for each load and update that has not finished. */
  readonly #unfinished = new Set<AbortController>();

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

  async #change(work: (signal: AbortSignal) => Promise<void>, outer?: AbortSignal): Promise<void> {
    this.#lifetime.throwIfAborted();
    outer?.throwIfAborted();
    const change = new AbortController();
    const abort = (): void => change.abort(aborted("The load was aborted."));
    outer?.addEventListener("abort", abort);
    this.#unfinished.add(change);
    try {
      const start = (): Promise<void> => {
        change.signal.throwIfAborted();
        return work(change.signal);
      };
      await unlessAborted(
        this.#changes.add(() => unlessAborted(start(), change.signal)),
        change.signal,
      );
    } finally {
      outer?.removeEventListener("abort", abort);
      this.#unfinished.delete(change);
    }
  }

  readonly #expectStreams = async (): Promise<void> => {
    const { Streaming } = await loadStreaming();
    const promote: StreamingOwner["promote"] = (promoted, blob, outer) =>
      this.#change((signal) => {
        const { scene, notes } = this.shown as Shown;
        const fetched = blob && new Map([[promoted, { blob, url: String(promoted) }]]);
        return this.#show({ scene, notes, fetched }, signal, { reuse: true, movesCamera: false, promoted });
      }, outer);
    this.#lifetime.throwIfAborted();
    this.streaming ??= new Streaming(this.#assets, { ...this.#owner, promote }, this.#lifetime);
  };

  async #show({ scene, notes, fetched }: Opened, signal: AbortSignal, showing: Showing): Promise<void> {
    const { reuse, movesCamera, promoted, onProgress } = showing;
    let hasLadders = false;
    mapLadders(scene, (list) => {
      hasLadders = true;
      return list;
    });
    if (hasLadders || scene?.attribution) await this.#expectStreams();
    const staged = this.streaming?.ladders.staged(scene, reuse, promoted) ?? scene;
    const onCommit: Decoding["onCommit"] = (summary, opened) => {
      summary.info.assumptions.unshift(...(notes?.assumptions ?? []));
      summary.info.warnings.unshift(...(notes?.warnings ?? []));
      summary.info.streamed = [];
      this.shown = { ...summary, scene, staged, notes };
      this.streaming?.follow(instance, this.shown, opened, !reuse);
      this.#owner.onShown(movesCamera);
    };
    await this.#owner.willShow(scene);
    const instance = await this.#owner.liveInstance();
    signal.throwIfAborted();
    const [assets, expectStreams] = [this.#assets, this.#expectStreams];
    await decodeScene(
      { scene: staged, fetched },
      { instance, assets, signal, reuse, expectStreams, onProgress, onCommit },
    );
  }

  async load(what: Source | File[] | Scene, outer?: AbortSignal): Promise<void> {
    if (outer?.aborted) throw aborted("The load was aborted.");
    // A copy, because the caller may change the object before its turn comes.
    const given = mapSources(what, (source) => source);
    this.#abortAll(aborted("A later load replaced this one."));
    await this.#change(async (signal) => {
      let done = -1;
      const progress = (fraction: number): void => {
        if (fraction <= done || signal.aborted) return;
        done = fraction;
        this.#owner.onProgress(fraction);
      };
      progress(0);
      const opened = await open(given, this.#assets, signal, (fraction) => progress(0.3 * fraction));
      const start = opened.fetched ? done : Math.min(done, 0.05);
      const onProgress = (fraction: number): void => progress(start + (0.98 - start) * fraction);
      await this.#show(opened, signal, { reuse: false, movesCamera: true, onProgress });
    }, outer);
  }

  async update(patch: DeepPartial<Scene>): Promise<void> {
    const changes = resolved(patch, document.baseURI);
    await this.#change(async (signal) => {
      const scene = applyPatch(this.toScene(), changes);
      const before = this.shown?.notes;
      const notes = before && {
        ...before,
        assumptions: before.assumptions.filter(({ key }) => !isChangedBy(changes, key)),
      };
      await this.#show({ scene, notes }, signal, { reuse: true, movesCamera: changes.camera !== undefined });
    });
  }

  toScene(): Scene {
    if (!this.shown) throw failure("scene", "There is no scene yet. Call load() first.");
    return { ...mapSources(this.shown.scene, (source) => source), camera: this.#owner.camera() };
  }

  /** Decodes the present scene again, into an instance that replaces a failed one. */
  async refill(instance: WasmInstance): Promise<void> {
    const { shown } = this;
    if (!shown) return;
    await decodeScene(
      { scene: shown.staged },
      {
        instance,
        assets: this.#assets,
        signal: this.#lifetime,
        reuse: false,
        expectStreams: this.#expectStreams,
        onCommit: (_, opened) => this.streaming?.resume(instance, opened),
      },
    );
  }

  drained(): Promise<void> {
    return this.#changes.drained();
  }
}
