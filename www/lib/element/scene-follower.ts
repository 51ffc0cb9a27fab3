// Keeps a viewer in step with the element's `scene` property, by sending it only what differs from the last value.
import { asFailure, failure, isAbort } from "../errors.ts";
import type { Scene } from "../generated/scene.ts";
import { applyPatch } from "../scene/scene-data.ts";
import type { DeepPartial, ViewerError } from "../types.ts";
import type { Overrides, Update } from "./overrides.ts";
import { changesBetween, inputsOf, keptInputs, withKeptFiles } from "./scene-values.ts";

interface Target {
  update: Update;
  toScene(): Scene;
}

/** A camera that has changed is set whole, wherever the visitor has moved to. One that is taken away stays. */
function withWholeCamera({ camera, ...rest }: DeepPartial<Scene>, wanted: Scene["camera"]): DeepPartial<Scene> {
  return camera && wanted ? { ...rest, camera: { ...wanted, ...camera } } : rest;
}

export class SceneFollower {
  /** Why the last value is not on show. */
  refusal: ViewerError | undefined;
  /** What the viewer has accepted, written as the property had it. */
  #accepted: Scene;
  #tried: Scene;
  #overtake: ((scene: Scene) => void) | undefined;

  constructor(loaded: Scene) {
    this.#accepted = loaded;
    this.#tried = loaded;
  }

  copy(): SceneFollower {
    return new SceneFollower(this.#accepted);
  }

  /**
   * Sends `scene` at once if an update is waiting for files, so that it neither holds up the sun nor finishes for
   * nothing. `follow` must still be called afterwards.
   */
  hurry(scene: Scene): void {
    this.#overtake?.(scene);
  }

  /** One call at a time, and none while `overrides` is changing. Returns a new refusal. */
  async follow(scene: Scene, viewer: Target, overrides: Overrides): Promise<ViewerError | undefined> {
    if (scene === this.#tried) return undefined;
    this.#tried = scene;
    const updates: { changes: DeepPartial<Scene>; outcome: Promise<unknown> }[] = [];
    let [sent, slowUpdates] = [this.#accepted, 0];
    const send = (next: Scene): void => {
      const changes = changesBetween(sent, next);
      if (!changes) return;
      const shown = overrides.over(next);
      const visible = changesBetween(overrides.over(sent), shown) ?? {};
      const patch = withWholeCamera(visible, next.camera && shown.camera);
      const kept = keptInputs(patch, sent);
      // The viewer's files are found by their keys, which an unfinished update may yet change.
      if (kept.size > 0 && updates.length > 0) return;
      const isSlow = [...inputsOf(patch).keys()].some((key) => !kept.has(key));
      const update = viewer.update(kept.size > 0 ? withKeptFiles(patch, kept, viewer.toScene()) : patch);
      sent = next;
      slowUpdates += Number(isSlow);
      const outcome = update.then(undefined, (thrown) => thrown).finally(() => (slowUpdates -= Number(isSlow)));
      updates.push({ changes, outcome });
    };
    this.#overtake = (next): unknown => slowUpdates > 0 && send(next);
    let refusal: ViewerError | undefined;
    try {
      send(scene);
      // The list grows meanwhile.
      for (const [index, { changes, outcome }] of updates.entries()) {
        const thrown = await outcome;
        if (thrown === undefined) {
          this.#accepted = applyPatch(this.#accepted, changes);
          overrides.changeBase(changes);
        } else if (isAbort(thrown) || asFailure(thrown).code === "disposed") {
          throw thrown;
        } else if (index === 0) {
          // A later one may have failed only because this did. The next call tries what is left of it.
          const error = asFailure(thrown);
          refusal = failure(error.code, `The scene property: ${error.message}`, error);
        }
      }
    } finally {
      this.#overtake = undefined;
    }
    this.refusal = refusal;
    return refusal;
  }
}
