// From a file's coordinates to the terrain's metres.

import type { Wasm } from "../../backend/wasm-instance.ts";
import type { CoordinateSystem } from "../../geo/system.ts";
import type { Pair } from "../../vector.ts";
import type { FeatureData } from "./data.ts";

/** How a file's coordinates are read. "map" is the terrain's own system, and "world" its x and z. */
export type Reading = "degrees" | "map" | "world" | CoordinateSystem;

type Transform = (x: number, y: number) => ArrayLike<number> | undefined;

/** Within a square of this side, in degrees or in map units, a projection is linear to a few centimetres. */
const LINEAR_SIDES = { degrees: 0.01, map: 1000 };
/** With no more points than this, each is projected exactly. */
const FEW_POINTS = 5000;

export const mayBeDegrees = ({ bounds: [west, south, east, north] }: FeatureData): boolean =>
  Math.max(-west, east) <= 360 && Math.max(-south, north) <= 90;

/** For a file that does not say. */
export function guessedReading(engine: Wasm.Engine, data: FeatureData): Reading {
  if (!engine.toCrs(0, 0)) return "world";
  return mayBeDegrees(data) && engine.toLonLat(0, 0) ? "degrees" : "map";
}

function transformOf(engine: Wasm.Engine, reading: Reading): Transform {
  if (reading === "world") return (x, z) => [x, z];
  if (reading === "map") return (x, y) => engine.fromCrs(x, y);
  return reading === "degrees" ? (x, y) => engine.toWorld(x, y) : (x, y) => engine.toWorld(...reading.toLonLat(x, y));
}

/** Projects only the corners of each square that holds several points. A projection in a script takes microseconds. */
function interpolated(exact: Transform, side: number): Transform {
  const squares = new Map<number, number | (ArrayLike<number> | undefined)[]>();
  return (x, y) => {
    const [column, row] = [Math.floor(x / side), Math.floor(y / side)];
    const key = column * 2 ** 20 + row;
    let square = squares.get(key) ?? 0;
    if (typeof square === "number") {
      square =
        square < 4 ? square + 1 : [0, 1, 2, 3].map((at) => exact((column + (at & 1)) * side, (row + (at >> 1)) * side));
      squares.set(key, square);
    }
    if (typeof square === "number") return exact(x, y);
    const [a, b, c, d] = square;
    if (!a || !b || !c || !d) return exact(x, y);
    const [u, v] = [x / side - column, y / side - row];
    const at = (axis: number): number =>
      (Number(a[axis]) * (1 - u) + Number(b[axis]) * u) * (1 - v) +
      (Number(c[axis]) * (1 - u) + Number(d[axis]) * u) * v;
    return [at(0), at(1)];
  };
}

/** An x and a z for each point. They are NaN where the terrain's system has no such place. */
export function locate(engine: Wasm.Engine, data: FeatureData, reading: Reading): Float64Array {
  const { coordinates } = data;
  const count = coordinates.length / 3;
  const exact = transformOf(engine, reading);
  const isQuick = count <= FEW_POINTS || reading === "world";
  const transform = isQuick ? exact : interpolated(exact, LINEAR_SIDES[mayBeDegrees(data) ? "degrees" : "map"]);
  const places = new Float64Array(2 * count).fill(Number.NaN);
  for (let at = 0; at < count; at++) {
    const place = transform(coordinates[3 * at] as number, coordinates[3 * at + 1] as number);
    if (!place) continue;
    places[2 * at] = place[0] as number;
    places[2 * at + 1] = place[1] as number;
  }
  return places;
}

/** West, south, east and north. Undefined if the coordinates have no place on the globe. */
export function degreesOf(data: FeatureData, reading: Reading | undefined): FeatureData["bounds"] | undefined {
  const [west, south, east, north] = data.bounds;
  if (data.parts.length === 0) return undefined;
  if (typeof reading !== "object") return mayBeDegrees(data) ? data.bounds : undefined;
  const corners: Pair[] = [west, east].flatMap((x) => [south, north].map((y) => reading.toLonLat(x, y)));
  const [longitudes, latitudes] = [corners.map(([own]) => own), corners.map(([, own]) => own)];
  return [Math.min(...longitudes), Math.min(...latitudes), Math.max(...longitudes), Math.max(...latitudes)];
}
