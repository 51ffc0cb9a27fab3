// Orbiting, panning and zooming, with damping. Input is accumulated, and each frame applies a share of what remains.
import type { Vec3 } from "../types.ts";
import { add, clamp, distance, mix, scale } from "../vector.ts";
import { cameraOf, type FullCamera, type Pose, poseOf } from "./pose.ts";

const DAMPING_SECONDS = 0.09;
/** Less motion than this, in radians or shares of the distance, is applied at once, so that the camera stops. */
const MIN_REMAINING = 2e-4;
/** Just short of straight down, where the heading would be lost. */
const MAX_PITCH = Math.PI / 2 - 1e-3;
const MIN_PITCH = -1.2;

export interface OrbitLimits {
  /** The lowest that the camera may be here. */
  floorAt(x: number, z: number): number;
  /** How near the camera may come to the ground, and how far it may go. */
  distanceLimits(): [min: number, max: number];
}

export class Orbit {
  readonly #limits: OrbitLimits;
  // The motion that is still to be applied.
  #heading = 0;
  #pitch = 0;
  /** The logarithm of the change in distance. */
  #zoom = 0;
  #zoomCentre: Vec3 = [0, 0, 0];
  #shift: Vec3 = [0, 0, 0];
  #isMoving = false;

  constructor(limits: OrbitLimits) {
    this.#limits = limits;
  }

  get isMoving(): boolean {
    return this.#isMoving;
  }

  rotate(heading: number, pitch: number): void {
    this.#heading += heading;
    this.#pitch += pitch;
    this.#isMoving = true;
  }

  pan(shift: Vec3): void {
    this.#shift = add(this.#shift, shift);
    this.#isMoving = true;
  }

  /** The centre stays where it is on screen. */
  zoom(logarithm: number, centre: Vec3): void {
    this.#zoom += logarithm;
    this.#zoomCentre = centre;
    this.#isMoving = true;
  }

  stop(): void {
    this.#heading = 0;
    this.#pitch = 0;
    this.#zoom = 0;
    this.#shift = [0, 0, 0];
    this.#isMoving = false;
  }

  #keepShare(share: number): void {
    this.#heading *= share;
    this.#pitch *= share;
    this.#zoom *= share;
    this.#shift = scale(this.#shift, share);
    this.#isMoving = share > 0;
  }

  advance(camera: FullCamera, seconds: number): FullCamera {
    const range = distance(camera.position, camera.target);
    const remaining = Math.max(
      Math.abs(this.#heading),
      Math.abs(this.#pitch),
      Math.abs(this.#zoom),
      Math.hypot(...this.#shift) / range,
    );
    const decay = Math.exp(-seconds / DAMPING_SECONDS);
    const share = remaining * decay < MIN_REMAINING ? 1 : 1 - decay;

    const [min, max] = this.#limits.distanceLimits();
    const toCentre = distance(camera.position, this.#zoomCentre);
    const factor = clamp(Math.exp(this.#zoom * share), Math.min(min / toCentre, 1), Math.max(max / range, 1));
    const pose = poseOf(camera);
    const wanted: Pose = {
      ...pose,
      target: add(
        factor === 1 ? camera.target : mix(this.#zoomCentre, camera.target, factor),
        scale(this.#shift, share),
      ),
      distance: range * factor,
      heading: pose.heading + this.#heading * share,
      pitch: this.#pitch === 0 ? pose.pitch : clamp(pose.pitch + this.#pitch * share, MIN_PITCH, MAX_PITCH),
    };
    this.#keepShare(1 - share);
    return cameraOf(stoppedByGround(wanted, pose.pitch, this.#limits));
  }
}

/** Ends a downward swing at the ground. Lifting the camera instead would add to its distance with every frame. */
function stoppedByGround(pose: Pose, fromPitch: number, limits: OrbitLimits): Pose {
  const isClear = (pitch: number): boolean => {
    const [x, y, z] = cameraOf({ ...pose, pitch }).position;
    return y >= limits.floorAt(x, z);
  };
  if (pose.pitch >= fromPitch || isClear(pose.pitch)) return pose;
  let [clear, blocked] = [fromPitch, pose.pitch];
  for (let halving = 0; halving < 16; halving++) {
    const middle = (clear + blocked) / 2;
    if (isClear(middle)) clear = middle;
    else blocked = middle;
  }
  return { ...pose, pitch: clear };
}

export function aboveGround(camera: FullCamera, limits: OrbitLimits): FullCamera {
  const [x, y, z] = camera.position;
  const position: Vec3 = [x, Math.max(y, limits.floorAt(x, z)), z];
  return distance(position, camera.target) > 0 ? { ...camera, position } : camera;
}
