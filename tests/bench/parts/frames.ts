// Frame times at the three cameras, on views that have nothing left to bake.
import type { Bench } from "../bench.ts";
import { median } from "../report.ts";
import { nudged, VIEWS } from "../scene/cameras.ts";
import { isOurs } from "../sides.ts";

export default async function (bench: Bench): Promise<void> {
  const { sides, rounds } = bench.options;
  for (const [view, camera] of VIEWS) {
    const runs = [];
    for (const side of sides) {
      const tab = await bench.tab(side);
      // A peer has nothing to prepare for a view, and needs only its very first frames kept out.
      if (isOurs(side) || view === VIEWS[0]?.[0]) await tab.time(camera);
      runs.push({ side, tab, samples: [] as number[] });
    }
    for (let round = 0; round < rounds; round++) {
      for (const { tab, samples } of runs) samples.push(await tab.time(nudged(camera, round)));
    }
    const times = new Map(runs.map(({ side, samples }) => [side.name, median(samples)]));
    const rows = [];
    for (const { side, tab, samples } of runs) {
      const { triangles, drawCalls } = await tab.page.evaluate(() => benchDriver.counts());
      bench.report.details[`frames, ${view}, ${side.name}`] = samples;
      rows.push({
        Side: side.name,
        "Median ms": median(samples),
        Least: Math.min(...samples),
        Most: Math.max(...samples),
        Triangles: triangles,
        "Draw calls": drawCalls,
        ...bench.speedUps(view, side, times),
      });
    }
    bench.report.table(`Frame time: ${view}`, rows);
  }
}
