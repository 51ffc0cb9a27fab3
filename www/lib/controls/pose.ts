// A camera as a target, and where it is looked at from.
import { failure } from "../errors.ts";
import type { Camera } from "../generated/scene.ts";
import type { Vec3 } from "../types.ts";
import { add, distance, subtract } from "../vector.ts";

export type FullCamera = Required<Camera>;

export interface Pose {
  target: Vec3;
  distance: number;
  /** Radians clockwise from north that the camera faces. */
  heading: number;
  /** Radians that the camera looks down. */
  pitch: number;
  fov: number;
}

export function poseOf({ position, target, fov }: FullCamera): Pose {
  const [east, up, south] = subtract(target, position);
  const level = Math.hypot(east, south);
  return {
    target,
    distance: distance(position, target),
    heading: level > 0 ? Math.atan2(east, -south) : 0,
    pitch: Math.atan2(-up, level),
    fov,
  };
}

export function cameraOf({ target, distance, heading, pitch, fov }: Pose): FullCamera {
  const level = distance * Math.cos(pitch);
  return {
    position: add(target, [-level * Math.sin(heading), distance * Math.sin(pitch), level * Math.cos(heading)]),
    target,
    fov,
  };
}

export function checkedVector(vector: Vec3, key: string): Vec3 {
  if (vector?.length === 3 && vector.every((value) => typeof value === "number" && Math.abs(value) <= 1e12))
    return [...vector];
  throw failure("scene", `${key}: give three finite numbers.`);
}

export function checkedCamera(camera: Camera, usualFov: number): FullCamera {
  const [position, target] = [
    checkedVector(camera?.position, "camera.position"),
    checkedVector(camera.target, "camera.target"),
  ];
  const fov = camera.fov ?? usualFov;
  if (distance(position, target) === 0) throw failure("scene", "camera.target: must differ from the position.");
  if (!(typeof fov === "number" && fov >= 0.01 && fov <= 179))
    throw failure("scene", "camera.fov: give degrees from 0.01 to 179.");
  return { position, target, fov };
}
