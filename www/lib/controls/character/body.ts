// One step of a person on the ground.
import { clamp } from "../../vector.ts";
import type { Point } from "../gestures.ts";
import { DEEPEST_M, type Footing, footingAt } from "./footing.ts";
import { STEP_S, shortestTurn, type TerrainQueries, toward } from "./mode.ts";

/** Metres a second. */
export const SPEEDS = { walk: 2, run: 5.5, slide: 4, jump: 4.2 };
/** Metres a second, each second. */
const ACCELERATIONS = { ground: 20, air: 5, gravity: 9.81, pace: 14 };
/** Metres for two steps. */
const STRIDES = { walk: 1.5, run: 2.6 };
const TURN_RAD_PER_SECOND = 11;
const AIRBORNE_PER_SECOND = 8;
/** Rise over run. Ground that falls away faster is left behind. */
const STEEPEST_DESCENT = 2;
/** Ways round an obstacle, in the order that they are tried. */
const DEFLECTIONS = [0, 20, -20, 40, -40, 60, -60, 80, -80].map((degrees) => (degrees * Math.PI) / 180);

export type Body = {
  x: number;
  y: number;
  z: number;
  /** The velocity that the legs try for. */
  east: number;
  south: number;
  rise: number;
  /** 1 while off the ground. */
  aloft: number;
  /** The rest is only for drawing the avatar. Radians clockwise from north. */
  facing: number;
  /** Gait cycles so far. */
  cycles: number;
  /** The speed that the legs achieve, and `aloft`, both eased. */
  pace: number;
  airborne: number;
};

export const standing = (x: number, y: number, z: number, facing: number): Body => ({
  ...{ x, y, z, facing },
  ...{ east: 0, south: 0, rise: 0, aloft: 0, cycles: 0, pace: 0, airborne: 0 },
});

/** Always lets someone who is too deep, or on too steep a slope, get out of it. */
const bars = (here: Footing, there: Footing, feet: number): boolean =>
  (there.depth > DEEPEST_M && there.depth > here.depth) || (there.isSteep && there.y > feet);

/** Goes as far as the ground allows, sliding along whatever is in the way. */
function moved(world: TerrainQueries, body: Body, here: Footing): { x: number; z: number; footing: Footing } {
  for (const angle of body.east === 0 && body.south === 0 ? [] : DEFLECTIONS) {
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const [east, south] = [body.east * cos - body.south * sin, body.east * sin + body.south * cos];
    // Speed is along the slope, not along the map.
    const grade = body.aloft ? 0 : (east * here.gradient[0] + south * here.gradient[1]) / Math.hypot(east, south);
    const seconds = (STEP_S * cos) / Math.hypot(1, clamp(grade, -STEEPEST_DESCENT, STEEPEST_DESCENT));
    const [x, z] = [body.x + east * seconds, body.z + south * seconds];
    const footing = footingAt(world, x, z);
    if (footing && !bars(here, footing, body.y)) return { x, z, footing };
  }
  return { x: body.x, z: body.z, footing: here };
}

function accelerated(body: Body, here: Footing, wanted: Point, jumps: boolean): Body {
  // It goes on in a fall, or a cliff would be descended in tiny hops.
  const slide = here.isSteep && body.rise <= 0 ? SPEEDS.slide / Math.hypot(...here.gradient) : 0;
  const [east, south] = [wanted[0] - slide * here.gradient[0], wanted[1] - slide * here.gradient[1]];
  const gap = Math.hypot(east - body.east, south - body.south);
  const kept = gap > 0 ? toward(gap, 0, ACCELERATIONS[body.aloft ? "air" : "ground"] * STEP_S) / gap : 0;
  return {
    ...body,
    east: east + (body.east - east) * kept,
    south: south + (body.south - south) * kept,
    ...(!body.aloft && { y: here.y }),
    // Otherwise any cliff could be climbed in hops.
    ...(jumps && !body.aloft && !here.isSteep && { aloft: 1, rise: SPEEDS.jump }),
  };
}

function fallen({ y, rise, aloft }: Body, ground: number, covered: number): Pick<Body, "y" | "rise" | "aloft"> {
  const after = rise - ACCELERATIONS.gravity * STEP_S;
  const free = y + ((rise + after) / 2) * STEP_S;
  const lands = free <= ground || (!aloft && y - ground <= STEEPEST_DESCENT * covered);
  return lands ? { y: ground, rise: 0, aloft: 0 } : { y: free, rise: after, aloft: 1 };
}

/** `wanted` is a velocity, east and south. */
export function walked(world: TerrainQueries, before: Body, wanted: Point, jumps: boolean): Body {
  const here = footingAt(world, before.x, before.z);
  if (!here) return before;
  const body = accelerated(before, here, wanted, jumps);
  const { x, z, footing } = moved(world, body, here);
  const covered = Math.hypot(x - body.x, z - body.z);
  const { y, rise, aloft } = fallen(body, footing.y, covered);

  const trodden = aloft || body.aloft ? covered : Math.hypot(covered, y - body.y);
  const pace = toward(body.pace, Math.min(trodden / STEP_S, SPEEDS.run), ACCELERATIONS.pace * STEP_S);
  const running = clamp((pace - SPEEDS.walk) / (SPEEDS.run - SPEEDS.walk), 0, 1);
  const turn = wanted[0] || wanted[1] ? shortestTurn(body.facing, Math.atan2(wanted[0], -wanted[1])) : 0;
  return {
    ...body,
    ...{ x, y, z, rise, aloft, pace },
    // Rounding must not keep the avatar turning for ever.
    facing: body.facing + (Math.abs(turn) < 1e-9 ? 0 : toward(0, turn, TURN_RAD_PER_SECOND * STEP_S)),
    cycles: body.cycles + (aloft ? 0 : trodden / (STRIDES.walk + (STRIDES.run - STRIDES.walk) * running)),
    airborne: toward(body.airborne, aloft, AIRBORNE_PER_SECOND * STEP_S),
  };
}
