// Streamed heights change as tiles arrive. This fetches the finest around the walker, and says where they are final.
import { clamp } from "../../vector.ts";
import type { Point } from "../gestures.ts";
import { sizeOf, type TerrainQueries } from "./mode.ts";

/** Less than a tile, so that points this far apart miss none. */
const SPACING_CELLS = 128;
/** Several seconds of running. */
const MIN_REACH_M = 48;
const MAX_SPACINGS = 8;
/** Distances from the centre of a fetched square, where 1 is its edge. */
const REFETCH_BEYOND = 0.25;
const FINAL_WITHIN = 0.9;

export class GroundPrefetch {
  readonly #terrain: TerrainQueries;
  readonly #onArrived: () => void;
  /** The centres of the last square that arrived, and of the one that is on its way. */
  #known: Point | undefined;
  #awaited: Point | undefined;

  constructor(terrain: TerrainQueries, onArrived: () => void) {
    this.#terrain = terrain;
    this.#onArrived = onArrived;
  }

  isFinalAt(x: number, z: number): boolean {
    const info = this.#terrain.shown()?.info;
    if (info?.missingSamples !== null) return true;
    const spacing = SPACING_CELLS * Math.min(...info.cellSize);
    const spacings = Math.min(Math.ceil((2 * MIN_REACH_M) / spacing), MAX_SPACINGS);
    const offsetFrom = (centre?: Point): number =>
      centre ? Math.max(Math.abs(x - centre[0]), Math.abs(z - centre[1])) / ((spacings * spacing) / 2) : 1;
    if (offsetFrom(this.#known) > REFETCH_BEYOND && offsetFrom(this.#awaited) > FINAL_WITHIN)
      void this.#fetch([x, z], spacing, spacings);
    return offsetFrom(this.#known) < FINAL_WITHIN;
  }

  async #fetch(centre: Point, spacing: number, spacings: number): Promise<void> {
    this.#awaited = centre;
    const size = sizeOf(this.#terrain);
    const along = (axis: 0 | 1): number[] =>
      Array.from({ length: spacings + 1 }, (_, index) =>
        clamp(centre[axis] + (index - spacings / 2) * spacing, 0, size[axis]),
      );
    // If the tiles do not load, coarse ground is better than standing still for ever.
    await this.#terrain.sampleHeights(along(0).flatMap((x) => along(1).map((z): Point => [x, z]))).catch(() => {});
    if (this.#awaited !== centre) return;
    this.#known = centre;
    this.#awaited = undefined;
    this.#onArrived();
  }
}
