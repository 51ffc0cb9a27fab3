// The polygons' triangles, and the nested squares of the mask that they are drawn into.
import type { Pair } from "../../vector.ts";
import { hitOf } from "../ground.ts";
import type { GpuData } from "../uploads.ts";
import type { Surroundings } from "./pieces.ts";
import type { FeatureSet } from "./strokes.ts";

/** `src/render/objects/fills.rs` has the same numbers. */
const MASK_SIDE = 1024;
const CASCADES = 4;
/** The finest cascade is round the ground at this share of the way down the picture. */
const FOCUS_ROW = 0.62;
const MIN_GROWTH = 3;

export interface Fill extends GpuData {
  vertices: number;
  /** Of the square that holds all of them that is over the terrain. Their coordinates are from its middle. */
  middle: Pair;
  side: number;
}

/** Undefined if no polygon is filled. */
export function fillOf(sets: FeatureSet[], size: Pair): Fill | undefined {
  const filled = sets.filter(({ geometry, style }) => geometry.data.triangles.length > 0 && style.fillOpacity > 0);
  let [west, north, east, south] = [size[0], size[1], 0, 0];
  const eachCorner = (visit: (x: number, z: number, set: FeatureSet, feature: number) => void): void => {
    for (const set of filled) {
      const { geometry } = set;
      geometry.data.triangles.forEach((point, at, all) => {
        if (at % 4 > 0) visit(geometry.x(point), geometry.z(point), set, all[at - (at % 4)] as number);
      });
    }
  };
  let vertices = 0;
  eachCorner((x, z) => {
    if (x < west) west = Math.max(x, 0);
    if (x > east) east = Math.min(x, size[0]);
    if (z < north) north = Math.max(z, 0);
    if (z > south) south = Math.min(z, size[1]);
    vertices++;
  });
  if (!(east > west && south > north)) return undefined;
  const middle: Pair = [(west + east) / 2, (north + south) / 2];
  const numbers = new Float32Array(3 * vertices);
  const colors = new Uint32Array(numbers.buffer);
  let at = 0;
  eachCorner((x, z, { style }, feature) => {
    numbers[at++] = x - middle[0];
    numbers[at++] = z - middle[1];
    colors[at++] = style.fillOf(feature);
  });
  return { bytes: new Uint8Array(numbers.buffer), vertices, middle, side: 1.02 * Math.max(east - west, south - north) };
}

/** As `Header` in `src/render/host/list.rs` has them. They move in steps, so that the mask is seldom drawn again. */
export function cascadesOf({ engine, view, terrain }: Surroundings, { middle, side: whole }: Fill): number[] {
  const { eye } = view;
  const under = engine.surfaceAt(eye[0], eye[2]) || terrain.yRange[0];
  const focus = hitOf(engine, eye, view.rayThrough([view.size[0] / 2, FOCUS_ROW * view.size[1]])) ?? [
    eye[0],
    under,
    eye[2],
  ];
  const finest = 2 ** Math.ceil(Math.log2(MASK_SIDE * Math.max(view.distanceTo(...focus), 1) * view.pixelRad * 0.7));
  const growth = Math.max(Math.cbrt(whole / finest) / 2, MIN_GROWTH);
  const squares = Array.from({ length: CASCADES }, (_, at): [number, number, number] => {
    const side = finest * growth ** at;
    const snapped = (metres: number): number => (Math.round((8 * metres) / side) * side) / 8;
    return at === CASCADES - 1 || side > whole / 2 ? [...middle, whole] : [snapped(focus[0]), snapped(focus[2]), side];
  });
  const from = (x: number, z: number): number[] =>
    squares.flatMap(([ownX, ownZ, side]) => [x - ownX, z - ownZ, 1 / side, 0]);
  return [...from(...middle), ...from(eye[0], eye[2])];
}
