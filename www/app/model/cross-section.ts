// The ground along a straight line. It bends only where the line crosses a side of a triangle, so heights are taken
// there. Evenly spaced samples would miss the peaks between them, and so count too little ascent.
import type { TerrainInfo, Viewer } from "fellscape";
import type { Pair } from "./keys.ts";

const EVEN_SAMPLES = 256;
/** The most crossings of one kind. `profile` takes no more, and a stream must fetch a tile for every 256. */
const MAX_CROSSINGS = { resident: 100_000, streamed: 32_768 };

/** A fraction of the way along, and the ground's y as drawn, which is null over a hole. */
export type Sample = [part: number, y: number | null];

export interface CrossSection {
  /** Evenly spaced, with both ends. */
  even: Sample[];
  /** Those and the crossings, in order. */
  samples: Sample[];
  /** False if the line is too long for its crossings to be sampled. */
  isComplete: boolean;
}

/** Evenly spaced fractions of the line, which one call of `profile` can sample. */
interface Run {
  first: number;
  last: number;
  count: number;
}

/** Where a value that changes evenly along the line is a whole number. */
function crossings(start: number, end: number): Run {
  const [low, high] = [Math.ceil(Math.min(start, end)), Math.floor(Math.max(start, end))];
  const partOf = (value: number): number => (value - start) / (end - start);
  return { first: partOf(low), last: partOf(high), count: start === end ? 0 : high - low + 1 };
}

export const pointAlong = ([from, to]: [Pair, Pair], part: number): Pair => [
  from[0] + (to[0] - from[0]) * part,
  from[1] + (to[1] - from[1]) * part,
];

export async function crossSection(
  viewer: Viewer,
  { cellSize, streamed }: TerrainInfo,
  ends: [Pair, Pair],
  signal: AbortSignal,
): Promise<CrossSection> {
  const sample = async ({ first, last, count }: Run): Promise<Sample[]> => {
    const heights = await viewer.profile(pointAlong(ends, first), pointAlong(ends, last), Math.max(count, 2));
    signal.throwIfAborted();
    return heights.map((y, index) => [first + ((last - first) * index) / (heights.length - 1), y]);
  };
  const column = ([x]: Pair): number => x / cellSize[0];
  const row = ([, z]: Pair): number => z / cellSize[1];
  // Each cell is split from its north-east corner to its south-west one.
  const diagonal = (point: Pair): number => column(point) + row(point);
  const runs = [column, row, diagonal].map((of) => crossings(of(ends[0]), of(ends[1])));
  const limit = MAX_CROSSINGS[streamed.includes("terrain.src") ? "streamed" : "resident"];
  const isComplete = runs.every(({ count }) => count <= limit);

  const even = await sample({ first: 0, last: 1, count: EVEN_SAMPLES });
  let samples = [...even];
  for (const run of isComplete ? runs : []) if (run.count > 0) samples = samples.concat(await sample(run));
  return { even, samples: samples.sort(([a], [b]) => a - b), isComplete };
}
