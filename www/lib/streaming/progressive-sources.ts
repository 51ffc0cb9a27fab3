// Lists of sources from coarse to fine. The scene is shown with the first of each, and changed as the next ones come.
import { asFailure, isAbort } from "../errors.ts";
import type { Scene } from "../generated/scene.ts";
import { mayStream } from "../load/streamable.ts";
import { notFoundError, request } from "../net/request.ts";
import { withRetries } from "../net/retry.ts";
import { mapProgressive, mapSources } from "../scene/scene-data.ts";
import type { Source, ViewerError } from "../types.ts";

export interface ProgressiveOwner {
  /** Shows the present scene with this source, which `blob` holds if it had to be fetched. */
  upgrade(source: Source, blob: Blob | undefined, signal: AbortSignal): Promise<void>;
  onError(error: ViewerError): void;
}

export class ProgressiveSources {
  readonly #owner: ProgressiveOwner;
  readonly #lifetime: AbortSignal;
  readonly #climbs = new Map<Source, { cancel: AbortController; done: Promise<void> }>();
  readonly #failed = new Set<Source>();
  #lists: Source[][] = [];
  #shown = new Set<Source>();

  constructor(owner: ProgressiveOwner, lifetime: AbortSignal) {
    this.#owner = owner;
    this.#lifetime = lifetime;
    const tryAgain = (): void => {
      this.#failed.clear();
      this.#climb();
    };
    addEventListener("online", tryAgain, { signal: lifetime });
    lifetime.addEventListener("abort", () => this.#climb());
  }

  /** With each list replaced by the source to show: the finest that is showing or `upgraded`, or else the first. */
  residentPart(scene: Scene, { isUpdate, upgraded }: { isUpdate: boolean; upgraded?: Source }): Scene {
    const isReached = (source: Source): boolean => source === upgraded || (isUpdate && this.#shown.has(source));
    return mapProgressive(scene, (list) => {
      const reached = Math.max(list.findLastIndex(isReached), 0);
      return list.slice(0, reached + 1);
    });
  }

  setScene(scene: Scene, resident: Scene): void {
    [this.#lists, this.#shown] = [[], new Set()];
    mapProgressive(scene, (list) => {
      this.#lists.push(list);
      return list;
    });
    mapSources(
      mapProgressive(resident, (list) => list.slice(-1)),
      (source) => {
        this.#shown.add(source);
        return source;
      },
    );
    for (const source of this.#failed) if (!this.#lists.flat().includes(source)) this.#failed.delete(source);
    this.#climb();
  }

  #climb(): void {
    const above = (list: Source[]): Source[] => list.slice(list.findLastIndex((source) => this.#shown.has(source)) + 1);
    const lists = this.#lifetime.aborted ? [] : this.#lists;
    const next = new Set(lists.flatMap((list) => above(list).find((source) => !this.#failed.has(source)) ?? []));
    for (const [source, { cancel }] of this.#climbs) if (!next.has(source)) cancel.abort();
    for (const source of next) {
      if (this.#climbs.has(source)) continue;
      const cancel = new AbortController();
      const done = this.#reach(source, cancel.signal).then(() => {
        this.#climbs.delete(source);
        this.#climb();
      });
      this.#climbs.set(source, { cancel, done });
    }
  }

  /** The download is no part of the change, so that updates need not wait for it. */
  async #reach(source: Source, signal: AbortSignal): Promise<void> {
    try {
      const isPlainUrl = typeof source === "string" && !(await mayStream(source));
      const answer = isPlainUrl ? await withRetries(() => request(source, signal), signal) : undefined;
      if (isPlainUrl && !answer) throw notFoundError(source);
      await this.#owner.upgrade(source, answer?.blob, signal);
    } catch (error) {
      if (isAbort(error) || signal.aborted) return;
      this.#failed.add(source);
      this.#owner.onError(asFailure(error));
    }
  }

  /** Waits until each list has reached the finest that can be had. True if that was so already. */
  async caughtUp(): Promise<boolean> {
    if (this.#climbs.size === 0) return true;
    while (this.#climbs.size > 0) await Promise.all([...this.#climbs.values()].map(({ done }) => done));
    return false;
  }
}
