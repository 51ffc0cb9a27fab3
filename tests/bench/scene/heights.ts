// The sample landscape at a sixth of its size, and finer grids of the same ground.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { root } from "../../../www/scripts/shell.ts";
import { TOP_M } from "./layout.ts";

export interface Grid {
  side: number;
  samples: Uint16Array;
}

// The typings leave out the option that keeps all 16 bits.
const { data, width } = Reflect.apply(PNG.sync.read, null, [
  readFileSync(join(root, "assets/sample/height.png")),
  { skipRescale: true },
]) as { data: Uint16Array; width: number };
const sample: Grid = { side: width, samples: data.filter((_, index) => index % 4 === 0) };

function at({ side, samples }: Grid, column: number, row: number): number {
  return samples[Math.min(Math.max(row, 0), side - 1) * side + Math.min(Math.max(column, 0), side - 1)] ?? 0;
}

/** Metres, at the nearest sample. */
export const groundAt = (x: number, z: number): number => (at(sample, Math.round(x), Math.round(z)) / 65535) * TOP_M;

/** The cubic's value halfway between `column` and `column + step`. */
function between(grid: Grid, column: number, row: number, step = 1): number {
  const inner = at(grid, column, row) + at(grid, column + step, row);
  return (9 * inner - at(grid, column - step, row) - at(grid, column + 2 * step, row)) / 16;
}

/** How far, as a root mean square, the sample's odd columns are from what its even ones predict. */
function roughness(): number {
  let [sum, count] = [0, 0];
  for (let row = 0; row < sample.side; row++) {
    for (let column = 2; column < sample.side - 4; column += 2, count++) {
      sum += (between(sample, column, row, 2) - at(sample, column + 1, row)) ** 2;
    }
  }
  return Math.sqrt(sum / count);
}

/** Keeps every sample, and puts new ones between them: a cubic, and noise of this deviation. */
function doubled(grid: Grid, deviation: number): Grid {
  const side = 2 * grid.side - 1;
  const samples = new Uint16Array(side * side);
  let seed = side;
  const roughened = (value: number): number => {
    seed = (Math.imul(seed, 1664525) + 1013904223) | 0;
    return Math.min(Math.max(Math.round(value + (seed / 2 ** 31) * Math.sqrt(3) * deviation), 0), 65535);
  };
  for (let row = 0; row < grid.side; row++) {
    for (let column = 0; column < side; column++) {
      samples[2 * row * side + column] =
        column % 2 ? roughened(between(grid, column >> 1, row)) : at(grid, column >> 1, row);
    }
  }
  const fine = { side, samples };
  for (let row = 1; row < side; row += 2) {
    const [before, after] = [Math.max(row - 3, 0), Math.min(row + 3, side - 1)];
    for (let column = 0; column < side; column++) {
      const inner = at(fine, column, row - 1) + at(fine, column, row + 1);
      samples[row * side + column] = roughened((9 * inner - at(fine, column, before) - at(fine, column, after)) / 16);
    }
  }
  return fine;
}

/** Up to 1025 a side it is a crop. Finer grids stay as rough, for their spacing, as the sample is. */
export function heights(side: number): Grid {
  if (side <= sample.side) {
    const samples = new Uint16Array(side * side).map((_, index) => at(sample, index % side, Math.floor(index / side)));
    return { side, samples };
  }
  let grid = sample;
  for (let deviation = roughness() / 2; grid.side < side; deviation /= 2) grid = doubled(grid, deviation);
  return grid;
}
