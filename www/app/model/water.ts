// The page keeps the water's height from before exaggeration, so that it stays on the same ground.
import type { Scene, Vec3, Viewer } from "fellscape";

/** A level stays only on terrain that is flattened, where no height could stand for it. */
export function withWaterHeight(scene: Scene): Scene {
  const { level, ...water } = scene.water ?? {};
  const { exaggeration = 1 } = scene.terrain;
  if (level === undefined || exaggeration === 0) return scene;
  return { ...scene, water: { ...water, height: Number((level / exaggeration).toPrecision(12)) } };
}

/** How far above the water a flooded camera comes up, as a fraction of the distance to its target. */
const CLEARANCE = 0.05;

/** Lifts a camera that the water has risen over, and keeps its direction. A walker floats without this. */
export function keepAboveWater(viewer: Viewer): void {
  const { position, target, fov } = viewer.getCamera();
  const depth = (viewer.terrain?.waterLevel ?? Number.NEGATIVE_INFINITY) - position[1];
  if (depth < 0 || viewer.toScene().controls === "walk") return;
  const rise = depth + CLEARANCE * Math.hypot(...position.map((own, axis) => own - Number(target[axis])));
  const raised = ([x, y, z]: Vec3): Vec3 => [x, y + rise, z];
  viewer.setCamera({ position: raised(position), target: raised(target), fov });
}
