// Where a person can stand.
import { clamp } from "../../vector.ts";
import type { Point } from "../gestures.ts";
import { sizeOf, type TerrainQueries, waterLevelOf } from "./mode.ts";

/** The slope is read across this radius, so a kerb is no cliff, and the avatar keeps this far from any edge. */
const RADIUS_M = 0.3;
/** Rise over run: 45°. */
const STEEPEST = 1;
export const DEEPEST_M = 1;
const SEARCH_DIRECTIONS = 24;
const SEARCH_GROWTH = 1.15;

export interface Footing {
  y: number;
  /** The rise for each metre east, and south. */
  gradient: Point;
  isSteep: boolean;
  /** Of the water. Negative on dry land. */
  depth: number;
}

/** Undefined beside a hole or the map's edge. */
export function footingAt(world: TerrainQueries, x: number, z: number): Footing | undefined {
  const at = (east: number, south: number): number =>
    world.heightAt(x + east * RADIUS_M, z + south * RADIUS_M) ?? Number.NaN;
  const y = at(0, 0);
  const gradient: Point = [(at(1, 0) - at(-1, 0)) / (2 * RADIUS_M), (at(0, 1) - at(0, -1)) / (2 * RADIUS_M)];
  const steepness = Math.hypot(...gradient);
  if (Number.isNaN(y + steepness)) return undefined;
  return { y, gradient, isSteep: steepness > STEEPEST, depth: waterLevelOf(world) - y };
}

/** The point itself if it will do, or else dry and gentle ground near it. If there is none, the best of the rest. */
export function standingPlace(world: TerrainQueries, [wantedX, wantedZ]: Point): Point {
  const [width, depth] = sizeOf(world);
  const [x, z] = [clamp(wantedX, 0, width), clamp(wantedZ, 0, depth)];
  const own = footingAt(world, x, z);
  if (own && !own.isSteep && own.depth <= DEEPEST_M) return [x, z];
  let fallback: Point | undefined = own && [x, z];
  for (let radius = 2 * RADIUS_M; radius < Math.hypot(width, depth); radius *= SEARCH_GROWTH) {
    for (let direction = 0; direction < SEARCH_DIRECTIONS; direction++) {
      const angle = (2 * Math.PI * direction) / SEARCH_DIRECTIONS;
      const point: Point = [x + radius * Math.sin(angle), z - radius * Math.cos(angle)];
      const footing = footingAt(world, ...point);
      if (footing && !footing.isSteep && footing.depth <= 0) return point;
      fallback ??= footing && point;
    }
  }
  return fallback ?? [x, z];
}
