// What walking and flying have in common: a state made of numbers, which fixed steps advance.
import type { ShownScene } from "../../scene/shown-scene.ts";
import type { Vec3 } from "../../types.ts";
import { add, clamp, scale } from "../../vector.ts";
import type { Point } from "../gestures.ts";
import type { OrbitLimits } from "../orbit.ts";
import type { FullCamera, Pose } from "../pose.ts";
import type { Action, Intent } from "./input.ts";

/** A whole number of milliseconds, so that the steps' times are exact. */
export const STEP_MS = 8;
export const STEP_S = STEP_MS / 1000;

const TURN_RAD_PER_SECOND = 2;
const TILT_RAD_PER_SECOND = 1.2;
const MAX_PITCH = 1.5;

export interface TerrainQueries extends OrbitLimits {
  shown(): ShownScene | undefined;
  heightAt(x: number, z: number): number | null;
  sampleHeights(points: Point[]): Promise<unknown>;
  raycast(origin: Vec3, direction: Vec3): Vec3 | null;
}

/** Radians clockwise from north, and down. Angles are never wrapped, so that two states can be blended. */
export type Gaze = { heading: number; pitch: number };
export type Numbers = Record<string, number>;

export interface View {
  camera: FullCamera;
  /** As the engine's `setFigure` takes it. */
  avatar: number[];
}

/** Only `isReady` may depend on the time. */
export interface Mode<State extends Numbers> {
  /** The state that a camera stands for. `before` lends what the camera does not say. */
  placed(camera: FullCamera, before?: State): State;
  placedAt?(point: Point, like: Pose, before?: State): State;
  /** After a change of scene. */
  refreshed(state: State): State;
  isReady(state: State): boolean;
  acted(state: State, action: Action): State;
  stepped(state: State, intent: Intent): State;
  view(state: State): View;
}

export const isSame = (a: Numbers, b: Numbers): boolean => Object.keys(a).every((key) => a[key] === b[key]);

/** Unlike an exponential, it arrives, and the picture can then rest. */
export const toward = (value: number, goal: number, most: number): number =>
  Math.abs(goal - value) <= most ? goal : value + Math.sign(goal - value) * most;

export const shortestTurn = (from: number, to: number): number => Math.atan2(Math.sin(to - from), Math.cos(to - from));

export function looked({ heading, pitch }: Gaze, [right, down]: Point = [0, 0]): Gaze {
  return { heading: heading + right, pitch: down === 0 ? pitch : clamp(pitch + down, -MAX_PITCH, MAX_PITCH) };
}

export const steered = (gaze: Gaze, { turn, tilt }: Intent): Gaze =>
  looked(gaze, [turn * TURN_RAD_PER_SECOND * STEP_S, tilt * TILT_RAD_PER_SECOND * STEP_S]);

export function forwardOf({ heading, pitch }: Gaze): Vec3 {
  return [Math.cos(pitch) * Math.sin(heading), -Math.sin(pitch), -Math.cos(pitch) * Math.cos(heading)];
}

export function cameraAt(position: Vec3, gaze: Gaze, range: number, fov: number): FullCamera {
  return { position, target: add(position, scale(forwardOf(gaze), range)), fov };
}

/** East and south. */
export function sizeOf(world: TerrainQueries): Point {
  const info = world.shown()?.info;
  return info ? [(info.columns - 1) * info.cellSize[0], (info.rows - 1) * info.cellSize[1]] : [0, 0];
}

export const waterLevelOf = (world: TerrainQueries): number =>
  world.shown()?.scene.water?.level ?? Number.NEGATIVE_INFINITY;

/** The ground or the water, whichever is higher. */
export const surfaceAt = (world: TerrainQueries, x: number, z: number): number =>
  Math.max(world.heightAt(x, z) ?? Number.NEGATIVE_INFINITY, waterLevelOf(world));
