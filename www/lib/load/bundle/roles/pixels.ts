// What thumbnails show, alone and beside each other.
import type { Preview, Survey } from "../inspection.ts";

/** Thumbnails are compared at this many points each way. */
const SIDE = 32;
/** Of two channels that have this correlation, one is taken to follow from the other. */
export const MIN_AGREEMENT = 0.5;
const ONE_LEVEL = 1 / 255;

/** Each file is compared with several others, on the main thread. */
const points = new WeakMap<Preview, number[][]>();

/** One channel at the points, row by row. */
function resampled(preview: Preview, channel: number): number[] {
  const channels = points.get(preview) ?? [];
  points.set(preview, channels);
  channels[channel] ??= resample(preview, channel);
  return channels[channel];
}

function resample({ columns, rows, rgba }: Preview, channel: number): number[] {
  const texel = (column: number, row: number): number =>
    Number(rgba[4 * (Math.min(row, rows - 1) * columns + Math.min(column, columns - 1)) + channel]);
  return Array.from({ length: SIDE * SIDE }, (_, at) => {
    const x = Math.max((((at % SIDE) + 0.5) * columns) / SIDE - 0.5, 0);
    const y = Math.max(((Math.floor(at / SIDE) + 0.5) * rows) / SIDE - 0.5, 0);
    const [left, top] = [Math.floor(x), Math.floor(y)];
    const inRow = (row: number): number => texel(left, row) + (x - left) * (texel(left + 1, row) - texel(left, row));
    return inRow(top) + (y - top) * (inRow(top + 1) - inRow(top));
  });
}

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Zero if either is constant. */
function correlation(a: number[], b: number[]): number {
  const covariance = (p: number[], q: number[]): number =>
    mean(p.map((value, at) => value * Number(q[at]))) - mean(p) * mean(q);
  const scale = Math.sqrt(covariance(a, a) * covariance(b, b));
  return scale > 1e-3 ? covariance(a, b) / scale : 0;
}

/** Whether the red, green and blue are each the same everywhere. */
export const isFlat = ({ low, high }: Survey): boolean =>
  [0, 1, 2].every((channel) => Number(high[channel]) - Number(low[channel]) <= ONE_LEVEL);

export const hasVaryingAlpha = ({ low, high }: Survey): boolean => high[3] - low[3] > ONE_LEVEL;

/** Whether two images could be one at two sizes. */
export function looksAlike(a: Survey, b: Survey): boolean {
  const channels = [0, 1, 2, 3].map((channel) => [resampled(a.preview, channel), resampled(b.preview, channel)]);
  return (channels as [number[], number[]][]).every(([p, q]) => {
    const gap = mean(p.map((value, at) => Math.abs(value - Number(q[at]))));
    return gap < 3 || correlation(p, q) > 0.8;
  });
}

/** Whether its top row is one colour, as a panorama's is, since all of that row is the zenith. */
export function hasPole({ preview: { columns, rgba } }: Survey): boolean {
  return rgba.subarray(0, 4 * columns).every((value, at) => Math.abs(value - Number(rgba[at % 4])) < 32);
}

/** How a normal map follows the slopes of some heights. Each is a correlation. */
export interface Agreement {
  /** Toward 1 if the map is of these heights. */
  red: number;
  /** Toward 1 if green points up the image, and toward -1 if it points down. */
  green: number;
}

export function slopeAgreement(normals: Survey, heights: Survey, flipRows = false): Agreement {
  const stored = resampled(heights.preview, 0);
  const inside = (index: number): number => Math.min(Math.max(index, 0), SIDE - 1);
  const height = (x: number, y: number): number =>
    Number(stored[(flipRows ? SIDE - 1 - inside(y) : inside(y)) * SIDE + inside(x)]);
  const rise = (east: number, south: number): number[] =>
    stored.map((_, at) => {
      const [x, y] = [at % SIDE, Math.floor(at / SIDE)];
      return height(x + east, y + south) - height(x - east, y - south);
    });
  return {
    red: correlation(resampled(normals.preview, 0), rise(-1, 0)),
    green: correlation(resampled(normals.preview, 1), rise(0, 1)),
  };
}
