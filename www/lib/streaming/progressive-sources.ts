// Lists of sources from coarse to fine. The scene is shown with the first of each list, and upgraded to the others.
import { asFailure, isAbort } from "../errors.ts";
import type { Scene } from "../generated/scene.ts";
import { isTemplate, mayStream } from "../load/streamable.ts";
import { type Downloaded, download } from "../net/download.ts";
import { mapProgressive, mapSources } from "../scene/scene-data.ts";
import type { Source, ViewerError } from "../types.ts";

export interface ProgressiveOwner {
  /** Shows the present scene with this source. `fetched` has the files that need not be downloaded again. */
  upgrade(source: Source, fetched: Map<Source, Downloaded>, signal: AbortSignal): Promise<void>;
  onError(error: ViewerError): void;
}

function listsOf(scene: Scene): Source[][] {
  const lists: Source[][] = [];
  mapProgressive(scene, (list) => {
    lists.push(list);
    return list;
  });
  return lists;
}

export class ProgressiveSources {
  readonly #owner: ProgressiveOwner;
  readonly #lifetime: AbortSignal;
  readonly #upgrades = new Map<Source, { cancel: AbortController; done: Promise<void> }>();
  /** These are passed over until the browser comes back online. */
  readonly #failed = new Set<Source>();
  /** Kept until the last upgrade, because a layer's textures are all decoded again when one of them changes. */
  readonly #files = new Map<Source, Downloaded>();
  /** Of each list, the sources after the one that it shows. Another key may be showing one of them already. */
  #finer: Source[][] = [];
  #shown = new Set<Source>();

  constructor(owner: ProgressiveOwner, lifetime: AbortSignal) {
    this.#owner = owner;
    this.#lifetime = lifetime;
    const tryAgain = (): void => {
      this.#failed.clear();
      this.#schedule();
    };
    addEventListener("online", tryAgain, { signal: lifetime });
    lifetime.addEventListener("abort", () => this.#schedule());
  }

  /** Whether a list shows a coarser source because its finest has failed. */
  get hasFailed(): boolean {
    return this.#finer.some((list) => this.#failed.has(list.at(-1) ?? ""));
  }

  /** Ends each list at the source to show: `upgraded`, or in an update the one that is showing, or else the first. */
  residentPart(scene: Scene, { isUpdate, upgraded }: { isUpdate: boolean; upgraded?: Source }): Scene {
    const isResident = (source: Source): boolean => source === upgraded || (isUpdate && this.#shown.has(source));
    return mapProgressive(scene, (list) => list.slice(0, Math.max(list.findLastIndex(isResident), 0) + 1));
  }

  /** Call before `setScene`, with what was downloaded for that scene. */
  keepFiles(downloads: Map<string, Blob[]>, { isUpdate }: { isUpdate: boolean }): void {
    if (!isUpdate) this.#files.clear();
    for (const [url, [blob]] of downloads) if (blob && !isTemplate(url)) this.#files.set(url, { blob, url });
  }

  /** Call when `resident`, which `residentPart` made of `scene`, has been shown. Starts the next upgrades. */
  setScene(scene: Scene, resident: Scene): void {
    const residentLists = listsOf(resident);
    this.#finer = listsOf(scene).map((list, index) => list.slice(residentLists[index]?.length));
    this.#shown = new Set();
    mapSources(
      mapProgressive(resident, (list) => list.slice(-1)),
      (source) => {
        this.#shown.add(source);
        return source;
      },
    );
    for (const source of this.#failed) if (!this.#finer.flat().includes(source)) this.#failed.delete(source);
    this.#schedule();
  }

  /** Starts an upgrade to the next source of each list, and cancels any other. */
  #schedule(): void {
    const lists = this.#lifetime.aborted ? [] : this.#finer;
    const next = new Set(lists.flatMap((list) => list.find((source) => !this.#failed.has(source)) ?? []));
    if (next.size === 0) this.#files.clear();
    for (const [source, { cancel }] of this.#upgrades) if (!next.has(source)) cancel.abort();
    for (const source of next) {
      if (this.#upgrades.has(source)) continue;
      const cancel = new AbortController();
      const done = this.#upgradeTo(source, cancel.signal).then(() => {
        this.#upgrades.delete(source);
        this.#schedule();
      });
      this.#upgrades.set(source, { cancel, done });
    }
  }

  /** The file is downloaded before the change of scene is queued, so that updates need not wait for it. */
  async #upgradeTo(source: Source, signal: AbortSignal): Promise<void> {
    try {
      const isPlainUrl = typeof source === "string" && !(await mayStream(source));
      if (isPlainUrl && !this.#files.has(source)) this.#files.set(source, await download(source, signal));
      await this.#owner.upgrade(source, this.#files, signal);
    } catch (error) {
      if (isAbort(error) || signal.aborted) return;
      this.#failed.add(source);
      this.#files.delete(source);
      this.#owner.onError(asFailure(error));
    }
  }

  get isBusy(): boolean {
    return this.#upgrades.size > 0;
  }

  /** Waits until each list shows its finest source that loads. True if that was so already. */
  async caughtUp(): Promise<boolean> {
    if (this.#upgrades.size === 0) return true;
    while (this.#upgrades.size > 0) await Promise.all([...this.#upgrades.values()].map(({ done }) => done));
    return false;
  }
}
