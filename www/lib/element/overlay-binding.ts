// Keeps what the element lays over the picture in step with one viewer: the hotspots, and the controls of `show`.
import { loadCode, messageOf } from "../errors.ts";
import type { Camera } from "../generated/scene.ts";
import type { Viewer } from "../types.ts";
import type { HostedViewer } from "../viewer.ts";
import type { ControlName } from "./attributes.ts";
import type { Fault } from "./faults.ts";
import { placeHotspots } from "./hotspots.ts";
import type { MapControls } from "./map-controls/index.ts";
import type { ShadowTree } from "./shadow-tree.ts";

export class OverlayBinding {
  /** The camera that the scene opened with. */
  opening: Camera | undefined;
  readonly #tree: ShadowTree;
  readonly #viewer: HostedViewer;
  readonly #lifetime: AbortSignal;
  #controls: MapControls | undefined;

  constructor(tree: ShadowTree, viewer: HostedViewer, lifetime: AbortSignal) {
    this.#tree = tree;
    this.#viewer = viewer;
    this.#lifetime = lifetime;
    lifetime.addEventListener("abort", () => this.#controls?.remove());
  }

  /** Fetches the controls' code, if any are named. */
  async showControls(names: ControlName[]): Promise<Fault[]> {
    if (String(names) === String(this.#controls?.names ?? [])) return [];
    this.#controls?.remove();
    this.#controls = undefined;
    if (names.length === 0) return [];
    try {
      const { MapControls } = await loadCode("the show attribute", import("./map-controls/index.ts"));
      if (!this.#lifetime.aborted)
        this.#controls = new MapControls(names, this.#tree, this.#viewer, () => this.opening);
    } catch (error) {
      return [{ message: messageOf(error) }];
    }
    this.refresh();
    return [];
  }

  /** Call when the picture or the hotspots have changed. Gives the hotspots' faults. */
  refresh(): Fault[] {
    const shown = this.#tree.container.inert ? undefined : this.#viewer.shown;
    const exaggeration = shown?.scene.terrain.exaggeration ?? 1;
    // The controls are written last, so that the page is laid out once.
    const readings = shown && this.#controls?.read(shown, exaggeration);
    const faults = placeHotspots(this.#tree.hotspots, shown ? (this.#viewer as Viewer) : null, exaggeration);
    if (readings) this.#controls?.show(readings);
    return faults;
  }
}
