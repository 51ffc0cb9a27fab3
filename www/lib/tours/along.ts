// A camera that follows a track from behind and above. The whole path is worked out first, so it is smooth everywhere.
import { shortestTurn } from "../controls/pose.ts";
import { FOV } from "../generated/scene-tables.ts";
import type { Track, Vec3 } from "../types.ts";
import { clamp, distance, mix, type Pair } from "../vector.ts";
import {
  around,
  eased,
  floorsUnder,
  type Landscape,
  type Path,
  PEAK_SPEED,
  range,
  reachOf,
  runningMaximum,
  smoothed,
  splineAt,
} from "./path.ts";

const SAMPLES = { perSecond: 8, least: 48, most: 1500, ofTrack: 3000 };
const DEFAULT_SECONDS = { metresPerSecond: 300, least: 20, most: 90 };
/** The camera is as far from the track's head as that goes in this time, and at least this many clearances. */
const FOLLOW = { seconds: 5.5, clearances: 6 };
const PITCH_RAD = 0.35;
/** It rises no more steeply than this to see the head. */
const MAX_RISE = 2.5;
const SIGHT_SAMPLES = 14;
/** The line of sight passes this share of its length above the ground. */
const SIGHT_MARGIN = 0.04;
const MAX_TURN_RAD_PER_SECOND = (19 * Math.PI) / 180 / PEAK_SPEED;
/** Standard deviations, in seconds. */
const SMOOTHING = { target: 0.9, course: 2.2, heading: 1.2, height: 1.2 };
/** The camera looks this share of its distance above the head, which brings the skyline into the picture. */
const LOOK_ABOVE = 0.13;

/** Evenly spaced on the way that the camera goes, which unlike the track crosses its gaps. */
function headsOf(track: Track, [start, end]: Pair, count: number): { heads: Vec3[]; metres: number[]; way: number } {
  const step = (end - start) / SAMPLES.ofTrack;
  const points = range(SAMPLES.ofTrack + 1).map((at) => track.pointAt(start + at * step));
  let way = 0;
  const ways = points.map((point, at) => {
    if (at > 0) way += Math.max(distance(point, points[at - 1] as Vec3), step);
    return way;
  });
  let at = 0;
  const places = range(count).map((sample) => {
    const wanted = (way * sample) / (count - 1);
    while (at < SAMPLES.ofTrack - 1 && Number(ways[at + 1]) < wanted) at++;
    return { at, share: clamp((wanted - Number(ways[at])) / (Number(ways[at + 1]) - Number(ways[at])), 0, 1) };
  });
  const heads = places.map(({ at, share }) => mix(points[at] as Vec3, points[at + 1] as Vec3, share));
  return { heads, metres: places.map(({ at, share }) => start + (at + share) * step), way };
}

/** They follow the course as fast as they may. A mean of one that lags and one that leads begins each turn early. */
function headingsOf(heads: Vec3[], rate: number): number[] {
  const [xs = [], zs = []] = [0, 2].map((axis) =>
    smoothed(
      heads.map((head) => Number(head[axis])),
      SMOOTHING.course * rate,
    ),
  );
  let course = 0;
  const courses = xs.map((_, at) => {
    const [before, after] = [Math.max(at - 1, 0), Math.min(at + 1, xs.length - 1)];
    course += shortestTurn(
      course,
      Math.atan2(Number(xs[after]) - Number(xs[before]), Number(zs[before]) - Number(zs[after])),
    );
    return course;
  });
  const limited = (wanted: number[]): number[] => {
    let heading = wanted[0] as number;
    return wanted.map((own) => {
      heading += clamp(own - heading, -MAX_TURN_RAD_PER_SECOND / rate, MAX_TURN_RAD_PER_SECOND / rate);
      return heading;
    });
  };
  const leading = limited(courses.toReversed()).reverse();
  return smoothed(
    limited(courses).map((lagging, at) => (lagging + Number(leading[at])) / 2),
    SMOOTHING.heading * rate,
  );
}

/** The metres at which it first and last is over the terrain. This also fetches its finest heights. */
async function stretchOf(track: Track): Promise<Pair> {
  const heights = await track.profile(SAMPLES.ofTrack + 1);
  const [first, last] = [heights.findIndex((own) => own !== null), heights.findLastIndex((own) => own !== null)];
  const step = track.length / SAMPLES.ofTrack;
  return last > first ? [first * step, last * step] : [0, track.length];
}

export async function pathAlong(track: Track, landscape: Landscape, given?: number): Promise<Path> {
  const stretch = await stretchOf(track);
  const { metresPerSecond, least, most } = DEFAULT_SECONDS;
  const seconds = given ?? clamp(Math.round((stretch[1] - stretch[0]) / metresPerSecond), least, most);
  const count = clamp(Math.ceil(SAMPLES.perSecond * seconds), SAMPLES.least, SAMPLES.most);
  const rate = (count - 1) / seconds;
  const { heads, metres, way } = headsOf(track, stretch, count);
  const { clearance } = landscape;
  const behind = Math.max(Math.min((FOLLOW.seconds * way) / seconds, 1.5 * way), FOLLOW.clearances * clearance);
  const [xs = [], ys = [], zs = []] = [0, 1, 2].map((axis) =>
    smoothed(
      heads.map((head) => Number(head[axis])),
      SMOOTHING.target * rate,
    ),
  );
  const headings = headingsOf(heads, rate);
  const eyeOf = (x: number, z: number, heading: number): Pair => [
    x - behind * Math.sin(heading),
    z + behind * Math.cos(heading),
  ];
  const eyes = headings.map((heading, at) => eyeOf(Number(xs[at]), Number(zs[at]), heading));

  const shares = range(SIGHT_SAMPLES).map((at) => ((at + 1) / SIGHT_SAMPLES) ** 1.5);
  const probes = eyes.map((eye, at): Pair[] => {
    const [x, , z] = heads[at] as Vec3;
    return [
      ...shares.map((share): Pair => [x + (eye[0] - x) * share, z + (eye[1] - z) * share]),
      ...around(eye, clearance),
    ];
  });
  const needed = (await floorsUnder(landscape, probes)).map((floors, at) => {
    const head = Number(heads[at]?.[1]);
    const toSee = Math.max(...shares.map((share, own) => (Number(floors[own]) - head) / share + SIGHT_MARGIN * behind));
    const usual = Number(ys[at]) + behind * Math.tan(PITCH_RAD);
    return Math.max(
      usual,
      head + Math.min(toSee, MAX_RISE * behind),
      Math.max(...floors.slice(SIGHT_SAMPLES)) + clearance,
    );
  });
  // No mean of these maxima can be below what is needed.
  const heights = smoothed(runningMaximum(needed, reachOf(SMOOTHING.height * rate) + 2), SMOOTHING.height * rate);

  return {
    seconds,
    at(fraction) {
      const share = eased(fraction, seconds);
      const [x = 0, y = 0, z = 0, heading = 0, height = 0] = [xs, ys, zs, headings, heights].map((values) =>
        splineAt(values, share),
      );
      const [eyeX, eyeZ] = eyeOf(x, z, heading);
      const at = Math.min(Math.floor(share * (count - 1)), count - 2);
      const part = share * (count - 1) - at;
      return {
        camera: { position: [eyeX, height, eyeZ], target: [x, y + LOOK_ABOVE * behind, z], fov: FOV.default },
        metres: Number(metres[at]) * (1 - part) + Number(metres[at + 1]) * part,
      };
    },
  };
}
