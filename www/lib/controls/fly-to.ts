// The animation of `flyTo` while orbiting.
import { distance, mix } from "../vector.ts";
import { cameraOf, type FullCamera, poseOf, shortestTurn } from "./pose.ts";
import { Tween } from "./tween.ts";

/** The camera rises in an arc, to clear what lies between. This is its height, as a share of the distance moved. */
const ARC_HEIGHT = 0.15;

export class FlyToAnimation extends Tween {
  readonly #from: FullCamera;
  readonly #to: FullCamera;

  constructor(from: FullCamera, to: FullCamera, seconds: number, finish: () => void) {
    super(seconds, finish);
    this.#from = from;
    this.#to = to;
  }

  /** Turns about the target, since a straight line between opposite views would pass through it. */
  advance(seconds: number): FullCamera {
    const eased = this.tick(seconds);
    if (this.isFinished) return this.#to;
    const [from, to] = [poseOf(this.#from), poseOf(this.#to)];
    const between = (a: number, b: number): number => a + (b - a) * eased;
    const camera = cameraOf({
      target: mix(from.target, to.target, eased),
      distance: from.distance * (to.distance / from.distance) ** eased,
      heading: from.heading + shortestTurn(from.heading, to.heading) * eased,
      pitch: between(from.pitch, to.pitch),
      fov: between(from.fov, to.fov),
    });
    camera.position[1] += 4 * ARC_HEIGHT * eased * (1 - eased) * distance(this.#from.position, this.#to.position);
    return camera;
  }
}
