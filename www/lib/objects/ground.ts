// What features, labels and models need to know of the terrain.
import type { Wasm } from "../backend/wasm-instance.ts";
import type { Label } from "../generated/scene.ts";
import { type ShownScene, terrainSize } from "../scene/shown-scene.ts";
import type { Vec3 } from "../types.ts";
import { distance, type Pair, subtract } from "../vector.ts";

export interface TerrainFacts {
  /** East and south, in metres. */
  size: Pair;
  /** The narrower side of a cell. */
  cellM: number;
  yRange: Pair;
  exaggeration: number;
  /** Radians clockwise from -z to true north. */
  north: number;
}

export function factsOf(shown: ShownScene): TerrainFacts {
  const { info, scene, yRange } = shown;
  return {
    size: terrainSize(shown),
    cellM: Math.min(...info.cellSize),
    yRange,
    exaggeration: scene.terrain.exaggeration ?? 1,
    north: (info.north * Math.PI) / 180,
  };
}

/** It has a `y` if that is fixed. Otherwise it follows the ground, which an edit or a finer tile may move. */
export interface Place {
  x: number;
  z: number;
  y?: number;
  above?: number;
}

/** Undefined if it is given in degrees that the terrain has no place for. */
export function placeOf(
  engine: Wasm.Engine,
  { position, lonLat }: Omit<Label, "text">,
  middle: Pair,
): Place | undefined {
  if (!lonLat) {
    const [x, second, third] = position ?? middle;
    return third === undefined ? { x, z: second } : { x, y: second, z: third };
  }
  const [x, z] = engine.toWorld(lonLat[0], lonLat[1]) ?? [];
  return x === undefined || z === undefined ? undefined : { x, z, above: lonLat[2] };
}

/** Undefined if it needs ground, and there is none. */
export function pointOf(engine: Wasm.Engine, { x, y, z, above = 0 }: Place): Vec3 | undefined {
  if (y !== undefined) return [x, y, z];
  const ground = engine.heightAt(x, z);
  return ground === undefined ? undefined : [x, ground + above, z];
}

export function hitOf(engine: Wasm.Engine, origin: Vec3, direction: Vec3): Vec3 | undefined {
  const hit = engine.raycast(Float64Array.of(...origin, ...direction));
  return hit && ([...hit] as Vec3);
}

export function isInSight(engine: Wasm.Engine, eye: Vec3, point: Vec3): boolean {
  const hit = hitOf(engine, eye, subtract(point, eye));
  return !hit || distance(eye, hit) >= distance(eye, point);
}
