// How the camera is moved. Like the camera itself, it is kept with a scene, and is not an edit.
import { signal } from "@preact/signals-core";
import type { Scene, Vec3, Viewer } from "fellscape";
import { DEFAULT_CONTROLS } from "../../lib/generated/scene-tables.ts";
import { report } from "./notices.ts";

export type Controls = NonNullable<Scene["controls"]>;

export class Travel {
  readonly controls = signal<Controls>(DEFAULT_CONTROLS);
  /** Whether Overview has been chosen since the scene opened. */
  readonly hasShownOverview = signal(false);
  readonly #viewer: Viewer;

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
    viewer.addEventListener("load", () => {
      this.hasShownOverview.value = false;
      this.#read();
    });
  }

  #read(): void {
    this.controls.value = this.#viewer.toScene().controls ?? DEFAULT_CONTROLS;
  }

  async #change(controls: Controls, change: Promise<void>): Promise<void> {
    this.controls.value = controls;
    try {
      await change;
    } catch (error) {
      if ((error as Error).name !== "AbortError") report(error, "The view could not be changed");
    }
    // If a later change is waiting, it has set the value already and will read it back itself.
    if (this.controls.value === controls) this.#read();
  }

  choose(controls: Controls): Promise<void> {
    return this.#change(controls, this.#viewer.update({ controls: controls === DEFAULT_CONTROLS ? null : controls }));
  }

  walkFrom([x, , z]: Vec3): Promise<void> {
    return this.#change("walk", this.#viewer.walkFrom(x, z));
  }

  /** With no camera in the scene, the viewer frames the whole terrain, which cannot be seen on foot. */
  overview(): Promise<void> {
    this.hasShownOverview.value = true;
    const isWalking = this.controls.value === "walk";
    const change = this.#viewer.update({ camera: null, ...(isWalking && { controls: null }) });
    return this.#change(isWalking ? DEFAULT_CONTROLS : this.controls.value, change);
  }
}
