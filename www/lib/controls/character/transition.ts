// Moves the camera to the character's camera, which may itself be moving. The distance shrinks by a constant ratio,
// since a constant speed would cover the last hundred metres of a dive in one frame.
import { distance, mix } from "../../vector.ts";
import { type FullCamera, poseOf, shortestTurn } from "../pose.ts";
import { Tween } from "../tween.ts";
import { CLEARANCE_M } from "./follow-camera.ts";
import { cameraAt, surfaceAt, type TerrainQueries } from "./mode.ts";

/** A gap smaller than this closes at a constant speed. */
const NEAR_M = 10;
/** The camera rises in an arc, to clear what lies between. This is its height, as a share of the distance moved. */
const ARC_HEIGHT = 0.075;

export const transitionSeconds = (from: FullCamera, to: FullCamera): number =>
  0.5 + 0.4 * Math.log10(1 + distance(from.position, to.position));

export class Transition extends Tween {
  readonly #terrain: TerrainQueries;
  readonly #from: FullCamera;

  constructor(terrain: TerrainQueries, from: FullCamera, seconds: number, finish: () => void) {
    super(seconds, finish);
    this.#terrain = terrain;
    this.#from = from;
  }

  /** Undefined once it has arrived. */
  advance(seconds: number, goal: FullCamera): FullCamera | undefined {
    const eased = this.tick(seconds);
    if (this.isFinished) return undefined;
    const gap = Math.max(distance(this.#from.position, goal.position), 1e-6);
    const left = Math.expm1((1 - eased) * Math.log1p(gap / NEAR_M)) / (gap / NEAR_M);
    const [x, y, z] = mix(goal.position, this.#from.position, left);
    const lifted = Math.max(
      y + 4 * ARC_HEIGHT * gap * left * (1 - left),
      surfaceAt(this.#terrain, x, z) + CLEARANCE_M / 2,
    );

    const [from, to] = [poseOf(this.#from), poseOf(goal)];
    const heading = from.heading + shortestTurn(from.heading, to.heading) * eased;
    const pitch = from.pitch + (to.pitch - from.pitch) * eased;
    const range = to.distance + (from.distance - to.distance) * left;
    return cameraAt([x, lifted, z], { heading, pitch }, range, from.fov + (to.fov - from.fov) * eased);
  }
}
