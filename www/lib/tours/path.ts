// What the kinds of tour have in common.

import type { FullCamera } from "../controls/pose.ts";
import type { Pair } from "../vector.ts";

/** What a path is worked out over. */
export interface Landscape {
  /** The drawn height of the ground or the water, from the finest data. Off the terrain it is that of the lowest ground. */
  floorsAt(points: Pair[]): Promise<number[]>;
  /** How high the camera keeps above that, which is over any tree. */
  clearance: number;
  /** The terrain's longer side. */
  width: number;
}

export interface Path {
  seconds: number;
  /** `fraction` is of the time. `metres` is how far along its track it has come. */
  at(fraction: number): { camera: FullCamera; metres?: number };
}

const RAMP_SECONDS = 3;
const MAX_RAMP = 0.25;
/** How much faster than its mean `eased` can go. */
export const PEAK_SPEED = 1 / (1 - MAX_RAMP);

export const range = (count: number): number[] => Array.from({ length: count }, (_, at) => at);

/** The share of the way that has been gone. It gathers speed smoothly, keeps it, and comes smoothly to rest. */
export function eased(fraction: number, seconds: number): number {
  if (fraction > 0.5) return 1 - eased(1 - fraction, seconds);
  const ramp = Math.min(RAMP_SECONDS / seconds, MAX_RAMP);
  const part = Math.min(fraction / ramp, 1);
  return (ramp * (part ** 3 - part ** 4 / 2) + Math.max(fraction - ramp, 0)) / (1 - ramp);
}

const clamped = (values: number[], at: number): number =>
  values[Math.min(Math.max(at, 0), values.length - 1)] as number;

/** How many samples to each side `smoothed` reads. */
export const reachOf = (deviation: number): number => Math.ceil(2.5 * deviation);

/** With a Gaussian whose standard deviation is this many samples. */
export function smoothed(values: number[], deviation: number): number[] {
  const reach = reachOf(deviation);
  const weights = range(2 * reach + 1).map((at) => Math.exp(-0.5 * ((at - reach) / deviation) ** 2));
  const total = weights.reduce((sum, weight) => sum + weight);
  return values.map(
    (_, at) => weights.reduce((sum, weight, own) => sum + weight * clamped(values, at + own - reach), 0) / total,
  );
}

export const runningMaximum = (values: number[], reach: number): number[] =>
  values.map((_, at) => Math.max(...values.slice(Math.max(at - reach, 0), at + reach + 1)));

/** A cubic B-spline, so that the acceleration has no jumps. It reads two samples to each side. */
export function splineAt(values: number[], fraction: number): number {
  const place = fraction * (values.length - 1);
  const [at, part] = [Math.floor(place), place % 1];
  const weights = [
    (1 - part) ** 3,
    3 * part ** 3 - 6 * part ** 2 + 4,
    1 + 3 * part * (1 + part - part ** 2),
    part ** 3,
  ];
  return weights.reduce((sum, weight, own) => sum + (weight / 6) * clamped(values, at + own - 1), 0);
}

/** A point, and a ring round it. */
export const around = ([x, z]: Pair, radius: number): Pair[] => [
  [x, z],
  ...range(6).map((at): Pair => [x + radius * Math.cos((at * Math.PI) / 3), z + radius * Math.sin((at * Math.PI) / 3)]),
];

/** The floors under each list of points, all fetched together. */
export async function floorsUnder(landscape: Landscape, lists: Pair[][]): Promise<number[][]> {
  const floors = await landscape.floorsAt(lists.flat());
  let next = 0;
  return lists.map((list) => list.map(() => floors[next++] as number));
}
