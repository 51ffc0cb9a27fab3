// An animated move between two cameras.
import { distance, mix } from "../vector.ts";
import { cameraOf, type FullCamera, poseOf } from "./pose.ts";

export class Flight {
  readonly finish: () => void;
  readonly #from: FullCamera;
  readonly #to: FullCamera;
  readonly #seconds: number;
  #elapsed = 0;

  constructor(from: FullCamera, to: FullCamera, seconds: number, finish: () => void) {
    this.#from = from;
    this.#to = to;
    this.#seconds = seconds;
    this.finish = finish;
  }

  get hasLanded(): boolean {
    return this.#elapsed >= this.#seconds;
  }

  /** Turns about the target, since a straight line between opposite views would pass through it. */
  advance(seconds: number): FullCamera {
    this.#elapsed += seconds;
    if (this.hasLanded) return this.#to;
    const time = this.#elapsed / this.#seconds;
    const eased = time * time * (3 - 2 * time);
    const [from, to] = [poseOf(this.#from), poseOf(this.#to)];
    const between = (a: number, b: number): number => a + (b - a) * eased;
    const turn = Math.atan2(Math.sin(to.heading - from.heading), Math.cos(to.heading - from.heading));
    const camera = cameraOf({
      target: mix(from.target, to.target, eased),
      distance: from.distance * (to.distance / from.distance) ** eased,
      heading: from.heading + turn * eased,
      pitch: between(from.pitch, to.pitch),
      fov: between(from.fov, to.fov),
    });
    // An arc, to clear what lies between.
    camera.position[1] += 0.6 * eased * (1 - eased) * distance(this.#from.position, this.#to.position);
    return camera;
  }
}
