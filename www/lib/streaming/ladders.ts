// Lists of sources from coarse to fine. The scene is shown with the first of each, and changed as the next ones come.
import { asFailure, isAbort } from "../errors.ts";
import type { Scene } from "../generated/scene.ts";
import { mayStream } from "../load/streamable.ts";
import { notFound, request } from "../net/request.ts";
import { mapLadders, mapSources } from "../scene/scene-data.ts";
import type { Source, ViewerError } from "../types.ts";
import { patiently } from "./patience.ts";

export interface LadderOwner {
  /** Shows the present scene with this source, which `blob` holds if it had to be fetched. */
  promote(source: Source, blob: Blob | undefined, signal: AbortSignal): Promise<void>;
  onFault(error: ViewerError): void;
}

export class Ladders {
  readonly #owner: LadderOwner;
  readonly #lifetime: AbortSignal;
  readonly #climbs = new Map<Source, { cancel: AbortController; done: Promise<void> }>();
  readonly #failed = new Set<Source>();
  #lists: Source[][] = [];
  #shown = new Set<Source>();

  constructor(owner: LadderOwner, lifetime: AbortSignal) {
    this.#owner = owner;
    this.#lifetime = lifetime;
    const tryAgain = (): void => {
      this.#failed.clear();
      this.#climb();
    };
    addEventListener("online", tryAgain, { signal: lifetime });
    lifetime.addEventListener("abort", () => this.#climb());
  }

  /** With each list replaced by the source to show: the finest that is showing or `promoted`, or else the first. */
  staged(scene: Scene, keepsShown: boolean, promoted?: Source): Scene {
    const isReached = (source: Source): boolean => source === promoted || (keepsShown && this.#shown.has(source));
    return mapLadders(scene, (list) => {
      const reached = Math.max(list.findLastIndex(isReached), 0);
      return list.slice(0, reached + 1);
    });
  }

  follow(scene: Scene, staged: Scene): void {
    [this.#lists, this.#shown] = [[], new Set()];
    mapLadders(scene, (list) => {
      this.#lists.push(list);
      return list;
    });
    mapSources(
      mapLadders(staged, (list) => list.slice(-1)),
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
      const answer = isPlainUrl ? await patiently(() => request(source, signal), signal) : undefined;
      if (isPlainUrl && !answer) throw notFound(source);
      await this.#owner.promote(source, answer?.blob, signal);
    } catch (error) {
      if (isAbort(error) || signal.aborted) return;
      this.#failed.add(source);
      this.#owner.onFault(asFailure(error));
    }
  }

  /** Waits until each list has reached the finest that can be had. True if that was so already. */
  async caughtUp(): Promise<boolean> {
    if (this.#climbs.size === 0) return true;
    while (this.#climbs.size > 0) await Promise.all([...this.#climbs.values()].map(({ done }) => done));
    return false;
  }
}
