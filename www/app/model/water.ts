// The page keeps the water's height from before exaggeration, so that it stays on the same ground.
import type { Scene } from "fellscape";

/** A level stays only on terrain that is flattened, where no height could stand for it. */
export function withWaterHeight(scene: Scene): Scene {
  const { level, ...water } = scene.water ?? {};
  const { exaggeration = 1 } = scene.terrain;
  if (level === undefined || exaggeration === 0) return scene;
  return { ...scene, water: { ...water, height: Number((level / exaggeration).toPrecision(12)) } };
}
