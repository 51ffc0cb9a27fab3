// Keeps the camera, the water and the viewpoints where they were on the terrain when it is rescaled or cropped.
import type { Camera, Scene, TerrainInfo, Vec3 } from "fellscape";
import type { Layer, Pair } from "./keys.ts";

/** The box that the terrain fills, in metres. */
export interface Box {
  size: Pair;
  /** Before exaggeration. */
  heights: Pair;
  exaggeration: number;
  cell: Pair;
  /** The keys that choose which samples count, and the revision of the files. A change of them moves no ground. */
  selection: string;
  /** Where one fixed point of the map is, if the terrain is georeferenced. */
  anchor: Pair | null;
}

/** `filled` is a scene with its defaults filled in. */
export const exaggerationOf = (filled: Scene): number => filled.terrain.exaggeration as number;

export function boxOf(
  { columns, rows, cellSize, minHeight, maxHeight }: TerrainInfo,
  filled: Scene,
  anchor: Pair | null,
  revision: number,
): Box {
  return {
    size: [(columns - 1) * cellSize[0], (rows - 1) * cellSize[1]],
    heights: [minHeight, maxHeight],
    exaggeration: exaggerationOf(filled),
    cell: cellSize,
    selection: JSON.stringify([filled.terrain.bounds, filled.terrain.nodata, revision]),
    anchor,
  };
}

export const isSameBox = (a: Box, b: Box): boolean => JSON.stringify(a) === JSON.stringify(b);

export const clamp = (value: number, min: number, max: number): number => Math.min(Math.max(value, min), max);

/** Heights within the terrain stretch with it. What lies above or below keeps its distance, times `beyond`. */
function stretched(y: number, [low, high]: Pair, [newLow, newHigh]: Pair, beyond = 1): number {
  const within = clamp(y, low, high);
  const part = high > low ? (within - low) / (high - low) : 0;
  return Number((newLow + part * (newHigh - newLow) + (y - within) * beyond).toPrecision(9));
}

const drawn = ({ heights: [low, high], exaggeration }: Box): Pair => [low * exaggeration, high * exaggeration];

export function fittedCamera<View extends Camera>(view: View, from: Box, to: Box): View {
  const [east, south] = [to.size[0] / from.size[0], to.size[1] / from.size[1]];
  const shifted = (at: number, axis: 0 | 1): number =>
    from.anchor && to.anchor ? to.anchor[axis] + ((at - from.anchor[axis]) * to.cell[axis]) / from.cell[axis] : at;
  const move = ([x, y, z]: Vec3): Vec3 =>
    from.selection === to.selection
      ? [x * east, stretched(y, drawn(from), drawn(to), Math.sqrt(east * south)), z * south]
      : [shifted(x, 0), y, shifted(z, 1)];
  return { ...view, position: move(view.position), target: move(view.target) };
}

export function fittedScene(scene: Scene, from: Box, to: Box): Scene {
  if (isSameBox(from, to)) return scene;
  const { water, viewpoints, layers, vegetation } = scene;
  const moved = { ...scene, ...(viewpoints && { viewpoints: viewpoints.map((view) => fittedCamera(view, from, to)) }) };
  if (from.selection !== to.selection) return moved;
  const fittedRule = <Ruled extends Pick<Layer, "where">>(layer: Ruled): Ruled => {
    const height = layer.where?.height?.map((y) => stretched(y, from.heights, to.heights)) as Pair | undefined;
    return height ? { ...layer, where: { ...layer.where, height } } : layer;
  };
  const movesRules = (list?: Pick<Layer, "where">[]): boolean | undefined =>
    from.heights.join() !== to.heights.join() && list?.some(({ where }) => where?.height);
  return {
    ...moved,
    ...(water?.level !== undefined && { water: { ...water, level: stretched(water.level, drawn(from), drawn(to)) } }),
    ...(movesRules(layers) && { layers: layers?.map(fittedRule) }),
    ...(movesRules(vegetation) && { vegetation: vegetation?.map(fittedRule) }),
  };
}
