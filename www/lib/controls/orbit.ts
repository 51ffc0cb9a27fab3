// Orbiting, panning and zooming, with damping. Input is accumulated, and each frame applies a share of what remains.
import type { Vec3 } from "../types.ts";
import { add, clamp, distance, mix, scale } from "../vector.ts";
import { cameraOf, type FullCamera, type Pose, poseOf } from "./pose.ts";

const DAMPING_SECONDS = 0.09;
/** Less motion than this, in radians or shares of the distance, is applied at once, so that the camera stops. */
const MIN_REMAINING = 2e-4;
/** Just short of straight down, where the heading would be lost. */
export const MAX_PITCH = Math.PI / 2 - 1e-3;
const MIN_PITCH = -1.2;

export interface OrbitLimits {
  /** The lowest that the camera may be here. */
  floorAt(x: number, z: number): number;
  /** How near the camera may come to the ground, and how far it may go. */
  distanceLimits(): [min: number, max: number];
}

export interface OrbitMotion {
  heading: number;
  pitch: number;
  /** The logarithm of the change in distance. */
  zoom: number;
  shift: Vec3;
}

/** What `advance` needs of the scene's own limits. */
export interface MotionLimits {
  confined(motion: OrbitMotion, from: Pose, returns: boolean): OrbitMotion;
  heldTarget(target: Vec3, from: Vec3): Vec3;
}

const NO_MOTION: OrbitMotion = { heading: 0, pitch: 0, zoom: 0, shift: [0, 0, 0] };

export class Orbit {
  readonly #limits: OrbitLimits;
  /** The motion that is still to be applied. */
  #remaining = NO_MOTION;
  /** Without one, a zoom is toward the target. */
  #zoomCentre: Vec3 | undefined;
  #hasNewInput = false;

  constructor(limits: OrbitLimits) {
    this.#limits = limits;
  }

  get isMoving(): boolean {
    return this.#remaining !== NO_MOTION;
  }

  #input(changes: Partial<OrbitMotion>): void {
    this.#remaining = { ...this.#remaining, ...changes };
    this.#hasNewInput = true;
  }

  rotate(heading: number, pitch: number): void {
    this.#input({ heading: this.#remaining.heading + heading, pitch: this.#remaining.pitch + pitch });
  }

  pan(shift: Vec3): void {
    this.#input({ shift: add(this.#remaining.shift, shift) });
  }

  /** The centre stays where it is on screen. */
  zoom(logarithm: number, centre?: Vec3): void {
    this.#input({ zoom: this.#remaining.zoom + logarithm });
    this.#zoomCentre = centre;
  }

  stop(): void {
    this.#remaining = NO_MOTION;
    this.#zoomCentre = undefined;
  }

  advance(camera: FullCamera, seconds: number, sceneLimits?: MotionLimits): FullCamera {
    const pose = poseOf(camera);
    const range = pose.distance;
    // Only new input brings the camera back inside. The ground may keep it out, and the motion must come to an end.
    const { heading, pitch, zoom, shift } =
      sceneLimits?.confined(this.#remaining, pose, this.#hasNewInput) ?? this.#remaining;
    const remaining = Math.max(Math.abs(heading), Math.abs(pitch), Math.abs(zoom), Math.hypot(...shift) / range);
    const decay = Math.exp(-seconds / DAMPING_SECONDS);
    const kept = remaining * decay < MIN_REMAINING ? 0 : decay;
    const share = 1 - kept;

    const [min, max] = this.#limits.distanceLimits();
    const centre = this.#zoomCentre ?? camera.target;
    const toCentre = distance(camera.position, centre);
    const factor = clamp(Math.exp(zoom * share), Math.min(min / toCentre, 1), Math.max(max / range, 1));
    const target = add(factor === 1 ? camera.target : mix(centre, camera.target, factor), scale(shift, share));
    const wanted: Pose = {
      ...pose,
      target: sceneLimits?.heldTarget(target, camera.target) ?? target,
      distance: range * factor,
      heading: pose.heading + heading * share,
      pitch: pitch === 0 ? pose.pitch : clamp(pose.pitch + pitch * share, MIN_PITCH, MAX_PITCH),
    };
    this.#remaining = { heading: heading * kept, pitch: pitch * kept, zoom: zoom * kept, shift: scale(shift, kept) };
    this.#hasNewInput = false;
    if (kept === 0) this.stop();
    return cameraOf(stoppedByGround(wanted, pose.pitch, this.#limits));
  }
}

/** Ends a downward swing at the ground. Lifting the camera instead would add to its distance with every frame. */
export function stoppedByGround(pose: Pose, fromPitch: number, limits: OrbitLimits): Pose {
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
