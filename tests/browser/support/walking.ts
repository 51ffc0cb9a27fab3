// Watches a walk from outside, through the camera.
import type { JSHandle } from "@playwright/test";
import type { Camera, Scene, Terrain } from "../../../www/lib/generated/scene.ts";
import type { Vec3 } from "../../../www/lib/types.ts";
import { plain } from "./inputs.ts";
import type { Stage } from "./stage.ts";

/** In the third person the camera's target is this far above the feet, and in the first its position is. */
export const EYES_M = 1.62;

export interface Moment extends Camera {
  /** Milliseconds since the recording began. */
  time: number;
  /** Of the camera above the ground. */
  clearance: number;
  /** Whether ground lies between the camera and its target. */
  isBlocked: boolean;
}

/** Flat and unlit, with the camera facing east from near the ground. */
export function field(ground: Partial<Terrain> = {}, changes: Partial<Scene> = {}): Scene {
  const camera: Camera = { position: [10, 20, 32], target: [60, 0, 32] };
  return plain({ layers: [{ color: "#808080" }], camera, ...changes }, ground);
}

export const feetOf = ({ target: [x, y, z] }: Camera): Vec3 => [x, y - EYES_M, z];

export async function rested(stage: Stage): Promise<Camera> {
  await stage.frames(2);
  await stage.call("settled");
  return stage.call("getCamera");
}

/** Records every change of camera. Call the result to stop, and get them. */
export async function record(stage: Stage): Promise<() => Promise<Moment[]>> {
  const recording: JSHandle<() => Moment[]> = await stage.viewer.evaluateHandle((viewer) => {
    const [moments, start, listening] = [[] as Moment[], performance.now(), new AbortController()];
    const note = ({ detail }: CustomEvent<Camera>): void => {
      const [[x, y, z], [toX, toY, toZ]] = [detail.position, detail.target];
      const hit = viewer.raycast([x, y, z], [toX - x, toY - y, toZ - z]);
      const away = (point: Vec3): number => Math.hypot(point[0] - x, point[1] - y, point[2] - z);
      const clearance = y - (viewer.heightAt(x, z) ?? Number.NEGATIVE_INFINITY);
      const isBlocked = hit !== null && away(hit) < away(detail.target);
      moments.push({ ...detail, time: performance.now() - start, clearance, isBlocked });
    };
    viewer.addEventListener("camerachange", note, { signal: listening.signal });
    return () => {
      listening.abort();
      return moments;
    };
  });
  return () => recording.evaluate((stop) => stop());
}
