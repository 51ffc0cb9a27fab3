// A glide onto a camera that may itself be moving. The gap closes by a steady ratio, since a steady speed would cover
// the last hundred metres of a dive in one frame.
import { distance, mix } from "../../vector.ts";
import { type FullCamera, poseOf } from "../pose.ts";
import { CLEARANCE_M } from "./follow.ts";
import { cameraAt, shortestTurn, surfaceAt, type TerrainQueries } from "./mode.ts";

/** A gap smaller than this closes at an even pace. */
const NEAR_M = 10;

export const secondsBetween = (from: FullCamera, to: FullCamera): number =>
  0.5 + 0.4 * Math.log10(1 + distance(from.position, to.position));

export class Handover {
  readonly finish: () => void;
  readonly #world: TerrainQueries;
  readonly #from: FullCamera;
  readonly #seconds: number;
  #elapsed = 0;

  constructor(world: TerrainQueries, from: FullCamera, seconds: number, finish: () => void) {
    this.#world = world;
    this.#from = from;
    this.#seconds = seconds;
    this.finish = finish;
  }

  /** Undefined once it has arrived. */
  advance(seconds: number, goal: FullCamera): FullCamera | undefined {
    this.#elapsed += seconds;
    if (this.#elapsed >= this.#seconds) return undefined;
    const time = this.#elapsed / this.#seconds;
    const eased = time * time * (3 - 2 * time);
    const gap = Math.max(distance(this.#from.position, goal.position), 1e-6);
    const left = Math.expm1((1 - eased) * Math.log1p(gap / NEAR_M)) / (gap / NEAR_M);
    const [x, y, z] = mix(goal.position, this.#from.position, left);
    // An arc, to clear what lies between.
    const lifted = Math.max(y + 0.3 * gap * left * (1 - left), surfaceAt(this.#world, x, z) + CLEARANCE_M / 2);

    const [from, to] = [poseOf(this.#from), poseOf(goal)];
    const heading = from.heading + shortestTurn(from.heading, to.heading) * eased;
    const pitch = from.pitch + (to.pitch - from.pitch) * eased;
    const range = to.distance + (from.distance - to.distance) * left;
    return cameraAt([x, lifted, z], { heading, pitch }, range, from.fov + (to.fov - from.fov) * eased);
  }
}
