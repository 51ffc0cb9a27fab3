// How the camera is moved. Like the camera itself, it is kept with a scene, and is not an edit.
import { signal } from "@preact/signals-core";
import type { Scene, Vec3, Viewer } from "fellscape";
import { report } from "./notices.ts";

export type Controls = NonNullable<Scene["controls"]>;

export class Travel {
  readonly controls = signal<Controls>("orbit");
  readonly #viewer: Viewer;

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
    viewer.addEventListener("load", () => this.#read());
  }

  #read(): void {
    this.controls.value = this.#viewer.toScene().controls ?? "orbit";
  }

  async #change(controls: Controls, change: Promise<void>): Promise<void> {
    this.controls.value = controls;
    try {
      await change;
    } catch (error) {
      if ((error as Error).name !== "AbortError") report(error, "The view could not be changed");
    }
    // A later change may be waiting its turn, and knows better.
    if (this.controls.value === controls) this.#read();
  }

  choose(controls: Controls): Promise<void> {
    return this.#change(controls, this.#viewer.update({ controls: controls === "orbit" ? null : controls }));
  }

  walkFrom([x, , z]: Vec3): Promise<void> {
    return this.#change("walk", this.#viewer.walkFrom(x, z));
  }

  /** With no camera in the scene, the viewer frames the whole terrain, which cannot be seen on foot. */
  overview(): Promise<void> {
    const isWalking = this.controls.value === "walk";
    const change = this.#viewer.update({ camera: null, ...(isWalking && { controls: null }) });
    return this.#change(isWalking ? "orbit" : this.controls.value, change);
  }
}
