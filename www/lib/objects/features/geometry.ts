// One file's features on one terrain.

import type { Wasm } from "../../backend/wasm-instance.ts";
import type { Pair } from "../../vector.ts";
import { type FeatureData, KINDS, PART_LENGTH } from "./data.ts";

export interface Part {
  feature: number;
  kind: number;
  /** Of its points. */
  first: number;
  last: number;
  isTrack: boolean;
}

/** Up to this many segments are each measured on the ellipsoid. Runs of more share one scale. */
const MEASURED_SEGMENTS = 4000;

/** The share of the way from a to b that is nearest to a point, all given relative to a. */
export const nearestShare = (x: number, y: number, toX: number, toY: number): number =>
  Math.min(Math.max((x * toX + y * toY) / (toX * toX + toY * toY || 1), 0), 1);

export function distanceToSegment(x: number, y: number, toX: number, toY: number): number {
  const share = nearestShare(x, y, toX, toY);
  return Math.sqrt((x - share * toX) ** 2 + (y - share * toY) ** 2);
}

export class Geometry {
  readonly data: FeatureData;
  readonly parts: Part[] = [];
  /**
   * A part is halved again and again by the index of its points. This has, at the middle point of each run, how far the
   * run may stray from the straight line between its ends.
   */
  readonly deviations: Float32Array;
  readonly #places: Float64Array;
  #along: Float64Array | undefined;

  /** `places` has an x and a z for each point. */
  constructor(data: FeatureData, places: Float64Array) {
    this.data = data;
    this.#places = places;
    this.deviations = new Float32Array(places.length / 2);
    const hasLines = data.parts.some((kind, at) => at % PART_LENGTH === 1 && kind === KINDS.line);
    for (let at = 0; at < data.parts.length; at += PART_LENGTH) {
      const [feature = 0, kind = 0, start = 0, end = 0] = data.parts.subarray(at, at + PART_LENGTH);
      // A point with no place breaks its line.
      for (let first = start, last = start; last <= end; last++) {
        if (Number.isNaN(this.x(last))) first = last + 1;
        else if (last === end || Number.isNaN(this.x(last + 1))) {
          const isTrack = kind === (hasLines ? KINDS.line : KINDS.route) && last > first;
          this.parts.push({ feature, kind, first, last, isTrack });
          this.#measureDeviation(first, last);
        }
      }
    }
  }

  x(point: number): number {
    return this.#places[2 * point] as number;
  }

  z(point: number): number {
    return this.#places[2 * point + 1] as number;
  }

  /** As the file has it. */
  height(point: number): number {
    return this.data.coordinates[3 * point + 2] as number;
  }

  #measureDeviation(first: number, last: number): number {
    if (last - first < 2) return 0;
    const [middle, x, z] = [(first + last) >> 1, this.x(first), this.z(first)];
    const own = distanceToSegment(this.x(middle) - x, this.z(middle) - z, this.x(last) - x, this.z(last) - z);
    const deviation = own + Math.max(this.#measureDeviation(first, middle), this.#measureDeviation(middle, last));
    this.deviations[middle] = deviation;
    return deviation;
  }

  get trackParts(): Part[] {
    return this.parts.filter(({ isTrack }) => isTrack);
  }

  /** For each point of the track, the metres along it. The gaps between its parts do not count. */
  along(engine: Wasm.Engine): Float64Array {
    if (this.#along) return this.#along;
    const along = new Float64Array(this.deviations.length);
    const run = Math.ceil(along.length / MEASURED_SEGMENTS);
    let [total, trueScale] = [0, 1];
    for (const { first, last } of this.trackParts) {
      along[first] = total;
      for (let at = first; at < last; at++) {
        const [x, z, toX, toZ] = [this.x(at), this.z(at), this.x(at + 1), this.z(at + 1)];
        const flat = Math.sqrt((toX - x) ** 2 + (toZ - z) ** 2);
        if ((at - first) % run === 0 && flat > 0) trueScale = (engine.groundDistance(x, z, toX, toZ) ?? flat) / flat;
        total += flat * trueScale;
        along[at + 1] = total;
      }
    }
    this.#along = along;
    return along;
  }

  /** Whether any of it may be over terrain of this size. */
  reaches([width, depth]: Pair): boolean {
    return this.parts.some(({ first, last }) => {
      const margin = last - first > 1 ? (this.deviations[(first + last) >> 1] as number) : 0;
      const overlaps = (a: number, b: number, side: number): boolean =>
        Math.max(a, b) + margin >= 0 && Math.min(a, b) - margin <= side;
      return overlaps(this.x(first), this.x(last), width) && overlaps(this.z(first), this.z(last), depth);
    });
  }

  /** The last feature whose polygon holds a point. */
  polygonAt(x: number, z: number): number | undefined {
    const { triangles } = this.data;
    const side = (from: number, to: number): number =>
      Math.sign((this.x(to) - this.x(from)) * (z - this.z(from)) - (this.z(to) - this.z(from)) * (x - this.x(from)));
    for (let at = triangles.length - 4; at >= 0; at -= 4) {
      const [a, b, c] = [triangles[at + 1] as number, triangles[at + 2] as number, triangles[at + 3] as number];
      const sides = [side(a, b), side(b, c), side(c, a)];
      if (sides.includes(1) !== sides.includes(-1)) return triangles[at];
    }
    return undefined;
  }
}
