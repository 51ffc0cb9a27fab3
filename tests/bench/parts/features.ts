// What a long track, and many polygons, cost to load and add to a frame.
import type { Bench } from "../bench.ts";
import { median } from "../report.ts";
import { CAMERAS, nudged } from "../scene/cameras.ts";
import { FEATURES_SLOWDOWN, LONGEST_TASK_MS } from "../targets.ts";

const KINDS = { track: "a track of 100,000 points", polygons: "10,000 polygons" };
/** A tenth is less than one frame differs from the next, so this part times this many pairs of frames for each round. */
const PAIRS = 8;

/** Runs in the page, and gives its longest task. Both kinds cover the terrain. */
async function show(kind: string | null): Promise<number> {
  const round = (count: number, at: (turn: number) => number[]): number[][] =>
    Array.from({ length: count + 1 }, (_, index) => at((2 * Math.PI * index) / count));
  const feature = (type: string, coordinates: unknown): object => ({
    type: "Feature",
    geometry: { type, coordinates },
  });
  const winding = (turn: number): number[] => [
    512 + 450 * Math.sin(3 * turn) + 9 * Math.sin(211 * turn),
    512 + 450 * Math.sin(4 * turn) + 9 * Math.cos(173 * turn),
  ];
  const parcel = (_: unknown, index: number): object => {
    const [x, z] = [17 + 10 * (index % 100), 17 + 10 * Math.floor(index / 100)];
    return feature("Polygon", [round(8, (turn) => [x + 4.5 * Math.cos(turn), z + 4.5 * Math.sin(turn)])]);
  };
  const features =
    kind === "track" ? [feature("LineString", round(99_999, winding))] : Array.from({ length: 10_000 }, parcel);
  const src = new File([JSON.stringify({ type: "FeatureCollection", features })], "features.geojson");
  await takeLongestTaskMs();
  await benchViewer.update({ features: kind ? { own: { src } } : null });
  await benchViewer.settled();
  return takeLongestTaskMs();
}

export default async function (bench: Bench): Promise<void> {
  const { report, options } = bench;
  const rows = [];
  for (const side of bench.judged) {
    const [plain, tab] = [await bench.tab(side), await bench.open(side)];
    for (const [kind, name] of Object.entries(KINDS)) {
      const [ratios, tasks]: [number[], number[]] = [[], []];
      for (let round = 0; round < options.rounds; round++) {
        await tab.page.evaluate(show, null);
        tasks.push(await tab.page.evaluate(show, kind));
      }
      // The first pair moves the camera a long way, and is not counted.
      for (let pair = 0; pair <= PAIRS * options.rounds; pair++) {
        const camera = nudged(CAMERAS.overview, pair);
        ratios.push((await tab.time(camera)) / (await plain.time(camera)));
      }
      const [ratio, longest] = [median(ratios.slice(1)), median(tasks)];
      rows.push({ Side: side.name, With: name, "Frame time, ratio": ratio, "Longest task, ms": longest });
      report.target(`Frame time with ${name} / without`, side.name, ratio, "at most", FEATURES_SLOWDOWN);
      report.target(`Longest task with ${name}, ms`, side.name, longest, "at most", LONGEST_TASK_MS);
    }
    await tab.close();
  }
  report.table("The cost of features", rows);
}
