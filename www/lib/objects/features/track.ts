// A set's lines as one track: its length, and its heights from the terrain.
import type { Wasm } from "../../backend/wasm-instance.ts";
import { failure } from "../../errors.ts";
import { checkSampleCount } from "../../scene/queries.ts";
import type { Track, Vec3 } from "../../types.ts";
import { clamp, type Pair } from "../../vector.ts";
import type { TerrainFacts } from "../ground.ts";
import { distanceToSegment, type Geometry, nearestShare } from "./geometry.ts";

/** The climb is added up over steps of a cell, or of more where there would be more steps than this. */
const MAX_STEPS = 20_000;

export interface TrackOwner {
  ask<T>(question: (engine: Wasm.Engine) => T): T;
  terrain(): TerrainFacts;
  /** With the finest tiles, if the terrain is streamed. */
  sampleHeights(points: Pair[]): Promise<(number | null)[]>;
  mark(metres: number | undefined): void;
}

export function lengthOf(engine: Wasm.Engine, geometry: Geometry): number {
  return geometry.along(engine)[geometry.trackParts.at(-1)?.last ?? -1] ?? 0;
}

/** With the height that the file has there. Undefined if there is no track. */
export function placeAlong(
  engine: Wasm.Engine,
  geometry: Geometry,
  metres: number,
  parts = geometry.trackParts,
): { place: Pair; height: number; feature: number } | undefined {
  const along = geometry.along(engine);
  const part = parts.find(({ last }) => Number(along[last]) >= metres) ?? parts.at(-1);
  if (!part) return undefined;
  let { first, last } = part;
  while (last - first > 1) {
    const middle = (first + last) >> 1;
    if (Number(along[middle]) <= metres) first = middle;
    else last = middle;
  }
  const share = clamp((metres - Number(along[first])) / (Number(along[last]) - Number(along[first])) || 0, 0, 1);
  const mixed = (of: "x" | "z" | "height"): number => geometry[of](first) * (1 - share) + geometry[of](last) * share;
  return { place: [mixed("x"), mixed("z")], height: mixed("height"), feature: part.feature };
}

function finite(value: number, call: string): number {
  if (Number.isFinite(value)) return value;
  throw failure("scene", `${call}: ${value} is not a number of metres. Give a finite one.`);
}

export function trackOf(geometry: Geometry, isAbsolute: boolean, owner: TrackOwner): Track | null {
  const parts = geometry.trackParts;
  if (parts.length === 0) return null;
  const [along, length] = owner.ask((engine) => [geometry.along(engine), lengthOf(engine, geometry)] as const);
  type Station = NonNullable<ReturnType<typeof placeAlong>>;
  const stationAt = (metres: number, among = parts): Station =>
    owner.ask((engine) => placeAlong(engine, geometry, metres, among) as Station);
  const groundAt = ({ place }: Station): number | null => owner.ask((engine) => engine.heightAt(...place)) ?? null;
  /** Before exaggeration. */
  const heightOf = ({ height }: Station, ground: number | null): number | null =>
    isAbsolute && !Number.isNaN(height) ? height : ground && ground / owner.terrain().exaggeration;

  /** Null marks a gap between parts. */
  const steps = (): (Station | null)[] => {
    const step = Math.max(owner.terrain().cellM, length / MAX_STEPS);
    return parts.flatMap((part) => {
      const [start, span] = [Number(along[part.first]), Number(along[part.last]) - Number(along[part.first])];
      const count = Math.max(Math.ceil(span / step), 1);
      return [...Array.from({ length: count + 1 }, (_, at) => stationAt(start + (span * at) / count, [part])), null];
    });
  };
  const totalsOf = (heights: (number | null)[]): { climb: number; descent: number } => {
    const rises = heights.map((height, at) => (height ?? Number.NaN) - (heights[at - 1] ?? Number.NaN) || 0);
    const sum = (sign: number): number => rises.reduce((total, rise) => total + Math.max(sign * rise, 0), 0);
    return { climb: sum(1), descent: sum(-1) };
  };
  let totals: ReturnType<typeof totalsOf> | undefined;
  const measured = (): ReturnType<typeof totalsOf> => {
    totals ??= totalsOf(steps().map((station) => station && heightOf(station, groundAt(station))));
    return totals;
  };

  return {
    length,
    get climb(): number {
      return measured().climb;
    },
    get descent(): number {
      return measured().descent;
    },
    pointAt(metres): Vec3 {
      const station = stationAt(finite(metres, "pointAt"));
      const { exaggeration, yRange } = owner.terrain();
      const height = heightOf(station, groundAt(station));
      return [station.place[0], height === null ? yRange[0] : height * exaggeration, station.place[1]];
    },
    nearest(x, z): number {
      let best = { distance: Number.POSITIVE_INFINITY, metres: 0 };
      for (const { first, last } of parts) {
        for (let at = first; at < last; at++) {
          const [ownX, ownZ] = [geometry.x(at), geometry.z(at)];
          const segment = [x - ownX, z - ownZ, geometry.x(at + 1) - ownX, geometry.z(at + 1) - ownZ] as const;
          const distance = distanceToSegment(...segment);
          if (distance >= best.distance) continue;
          best = {
            distance,
            metres: Number(along[at]) + nearestShare(...segment) * (Number(along[at + 1]) - Number(along[at])),
          };
        }
      }
      return best.metres;
    },
    async profile(samples = 256): Promise<(number | null)[]> {
      checkSampleCount(samples);
      const even = Array.from({ length: samples }, (_, at) => stationAt((length * at) / (samples - 1)));
      // The same tiles give the climb its finest heights.
      const stations = [...even, ...steps()];
      const ground = await owner.sampleHeights(stations.map((station) => (station ?? (even[0] as Station)).place));
      const heights = stations.map((station, at) => station && heightOf(station, ground[at] ?? null));
      totals = totalsOf(heights.slice(samples));
      return heights.slice(0, samples);
    },
    mark: (metres) => owner.mark(metres === null ? undefined : finite(metres, "mark")),
  };
}
