// The camera on a boom behind the avatar's head. It swings up over ground that rises behind, which keeps the avatar in
// view where shortening the boom would end inside it. It keeps no state, so it is the same at any frame rate.
import type { Vec3 } from "../../types.ts";
import { add, distance, scale } from "../../vector.ts";
import { forwardOf, type Gaze, surfaceAt, type TerrainQueries } from "./mode.ts";

export const CLEARANCE_M = 0.35;
const PROBES = 32;
/** Radians. To look up further than this, the boom shortens instead. */
const MIN_SWUNG_PITCH = -0.25;

function leastClearPitch(world: TerrainQueries, [x, y, z]: Vec3, heading: number, boom: number): number {
  let pitch = -Math.PI / 2;
  for (let probe = 1; probe <= PROBES; probe++) {
    const back = (boom * probe) / PROBES;
    const rise = surfaceAt(world, x - back * Math.sin(heading), z + back * Math.cos(heading)) + CLEARANCE_M - y;
    // A boom that is steep enough stops short of the probe.
    pitch = Math.max(pitch, Math.min(Math.atan2(rise, back), Math.acos(probe / PROBES)));
  }
  return pitch;
}

function clearLength(world: TerrainQueries, head: Vec3, backward: Vec3, boom: number): number {
  // The probes could miss a thin ridge, and a ray cannot.
  const hit = world.raycast(head, backward);
  const length = hit ? Math.min(boom, 0.9 * distance(head, hit)) : boom;
  const spareAt = (probe: number): number => {
    const [x, y, z] = add(head, scale(backward, (length * probe) / PROBES));
    return Math.min(y - surfaceAt(world, x, z) - CLEARANCE_M / 2, length);
  };
  for (let probe = 0, before = 0; probe <= PROBES; probe++) {
    const spare = spareAt(probe);
    if (spare < 0) return probe && (length * (probe - 1 + before / (before - spare))) / PROBES;
    before = spare;
  }
  return length;
}

/** Where the camera goes, how it is turned, and how far it is from the head. */
export function followed(
  world: TerrainQueries,
  head: Vec3,
  gaze: Gaze,
  boom: number,
): Gaze & { eye: Vec3; length: number } {
  const { heading } = gaze;
  if (boom === 0) return { heading, pitch: gaze.pitch, eye: head, length: 0 };
  const swung = leastClearPitch(world, head, heading, boom) - Math.max(MIN_SWUNG_PITCH - gaze.pitch, 0);
  const pitch = Math.max(gaze.pitch, swung);
  const backward = scale(forwardOf({ heading, pitch }), -1);
  const length = clearLength(world, head, backward, boom);
  return { heading, pitch, eye: add(head, scale(backward, length)), length };
}
