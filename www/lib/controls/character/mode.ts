// What walking and flying have in common: a state made of numbers, which fixed steps advance.

import type { ShownScene } from "../../scene/shown-scene.ts";
import { terrainSize } from "../../scene/shown-scene.ts";
import type { Vec3 } from "../../types.ts";
import { add, clamp, scale } from "../../vector.ts";
import type { Point } from "../gestures.ts";
import type { OrbitLimits } from "../orbit.ts";
import { type FullCamera, forwardOf, type Orientation, type Pose } from "../pose.ts";
import type { Action, HeldInput } from "./input.ts";
import type { Trunk } from "./trunks.ts";

/** A whole number of milliseconds, so that the steps' times are exact. */
export const STEP_MS = 8;
export const STEP_S = STEP_MS / 1000;

const TURN_RAD_PER_SECOND = 2;
const TILT_RAD_PER_SECOND = 1.2;
const MAX_PITCH = 1.5;

/** What a character needs to know about the terrain. */
export interface TerrainQueries extends OrbitLimits {
  shown(): ShownScene | undefined;
  heightAt(x: number, z: number): number | null;
  waterAt(x: number, z: number): [surface: number, bed: number] | null;
  trunksNear(x: number, z: number): Trunk[];
  sampleHeights(points: Point[]): Promise<unknown>;
  raycast(origin: Vec3, direction: Vec3): Vec3 | null;
}

/** Two states are blended key by key, so angles in a state must never be wrapped. */
export type NumericState = Record<string, number>;

export interface CameraAndAvatar {
  camera: FullCamera;
  /** As a `FrameRequest` takes it. */
  avatar: number[];
}

/** Walking or flying. No method but `isReady` may depend on the time, so the same inputs always give the same path. */
export interface Mode<State extends NumericState> {
  /** The state that gives this camera, or one like it. What a camera does not hold is taken from `before`. */
  fromCamera(camera: FullCamera, before?: State): State;
  atPoint?(point: Point, like: Pose, before?: State): State;
  onSceneChange(state: State): State;
  /** False while the heights here may still change. No steps are taken until then. */
  isReady(state: State): boolean;
  applyAction(state: State, action: Action): State;
  step(state: State, held: HeldInput): State;
  output(state: State): CameraAndAvatar;
}

export const isSame = (a: NumericState, b: NumericState): boolean => Object.keys(a).every((key) => a[key] === b[key]);

/** Moves by `max` at most. Unlike exponential easing, it reaches the goal, so that drawing can stop. */
export const moveToward = (value: number, goal: number, max: number): number =>
  Math.abs(goal - value) <= max ? goal : value + Math.sign(goal - value) * max;

export function turnedBy({ heading, pitch }: Orientation, [right, down]: Point = [0, 0]): Orientation {
  return { heading: heading + right, pitch: down === 0 ? pitch : clamp(pitch + down, -MAX_PITCH, MAX_PITCH) };
}

export const turnedByInput = (orientation: Orientation, { turn, tilt }: HeldInput): Orientation =>
  turnedBy(orientation, [turn * TURN_RAD_PER_SECOND * STEP_S, tilt * TILT_RAD_PER_SECOND * STEP_S]);

export function cameraAt(position: Vec3, orientation: Orientation, range: number, fov: number): FullCamera {
  return { position, target: add(position, scale(forwardOf(orientation), range)), fov };
}

/** The terrain's extent east and south, in metres. */
export function sizeOf(terrain: TerrainQueries): Point {
  const shown = terrain.shown();
  return shown ? terrainSize(shown) : [0, 0];
}

/** The ground or the water, whichever is higher. */
export const surfaceAt = (terrain: TerrainQueries, x: number, z: number): number =>
  Math.max(terrain.heightAt(x, z) ?? Number.NEGATIVE_INFINITY, terrain.waterAt(x, z)?.[0] ?? Number.NEGATIVE_INFINITY);
