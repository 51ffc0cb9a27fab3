// A camera as an orbit: a target, with the distance, heading and pitch from which it is seen.
import { failure } from "../errors.ts";
import type { Camera } from "../generated/scene.ts";
import { FOV, MAX_COORDINATE } from "../generated/scene-tables.ts";
import type { Vec3 } from "../types.ts";
import { add, distance, subtract } from "../vector.ts";

export type FullCamera = Required<Camera>;

export type Orientation = {
  /** Radians clockwise from north that the camera faces. */
  heading: number;
  /** Radians that the camera looks down. */
  pitch: number;
};

export interface Pose extends Orientation {
  target: Vec3;
  distance: number;
  fov: number;
}

export function poseOf({ position, target, fov }: FullCamera): Pose {
  const [east, up, south] = subtract(target, position);
  const horizontal = Math.hypot(east, south);
  return {
    target,
    distance: distance(position, target),
    heading: horizontal > 0 ? Math.atan2(east, -south) : 0,
    pitch: Math.atan2(-up, horizontal),
    fov,
  };
}

export function cameraOf({ target, distance, heading, pitch, fov }: Pose): FullCamera {
  const horizontal = distance * Math.cos(pitch);
  return {
    position: add(target, [
      -horizontal * Math.sin(heading),
      distance * Math.sin(pitch),
      horizontal * Math.cos(heading),
    ]),
    target,
    fov,
  };
}

/** The smallest angle, either way, that turns one heading into the other. */
export const shortestTurn = (from: number, to: number): number => Math.atan2(Math.sin(to - from), Math.cos(to - from));

/** The unit vector along the line of sight. */
export function forwardOf({ heading, pitch }: Orientation): Vec3 {
  return [Math.cos(pitch) * Math.sin(heading), -Math.sin(pitch), -Math.cos(pitch) * Math.cos(heading)];
}

function checkedVector(vector: Vec3, key: string): Vec3 {
  if (vector?.length === 3 && vector.every((value) => typeof value === "number" && Math.abs(value) <= MAX_COORDINATE))
    return [...vector];
  throw failure("scene", `${key}: give three finite numbers.`);
}

export function checkedCamera(camera: Camera, defaultFov: number): FullCamera {
  const position = checkedVector(camera?.position, "camera.position");
  const target = checkedVector(camera.target, "camera.target");
  const fov = camera.fov ?? defaultFov;
  if (distance(position, target) === 0) throw failure("scene", "camera.target: must differ from the position.");
  if (!(typeof fov === "number" && fov >= FOV.min && fov <= FOV.max))
    throw failure("scene", `camera.fov: give degrees from ${FOV.min} to ${FOV.max}.`);
  return { position, target, fov };
}
