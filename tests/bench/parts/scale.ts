// Frame time on a much finer grid of the same landscape.
import type { Bench } from "../bench.ts";
import { median } from "../report.ts";
import { nudged, VIEWS } from "../scene/cameras.ts";
import { benchScene } from "../scene/files.ts";
import { LARGE_SLOWDOWN } from "../targets.ts";

const SMALL = 1025;

export default async function (bench: Bench): Promise<void> {
  const { large, rounds } = bench.options;
  const rows = [];
  for (const side of bench.judged) {
    const tabs = [
      await bench.open(side, { scene: benchScene(SMALL) }),
      await bench.open(side, { scene: benchScene(large) }),
    ];
    for (const [view, camera] of VIEWS) {
      const samples: number[][] = [[], []];
      for (let round = 0; round <= rounds; round++) {
        for (const [index, tab] of tabs.entries()) samples[index]?.push(await tab.time(nudged(camera, round)));
      }
      // The first round baked the view.
      const [small = 0, big = 0] = samples.map((times) => median(times.slice(1)));
      const [few = 0, many = 0] = await Promise.all(
        tabs.map(({ page }) => page.evaluate(() => benchViewer.stats.triangles)),
      );
      rows.push({
        Side: side.name,
        Camera: view,
        [`${SMALL}², ms`]: small,
        [`${large}², ms`]: big,
        Ratio: big / small,
        [`Triangles at ${SMALL}²`]: few,
        [`Triangles at ${large}²`]: many,
      });
      bench.report.target(
        `Frame time at ${large}² / ${SMALL}², ${view}`,
        side.name,
        big / small,
        "at most",
        LARGE_SLOWDOWN,
      );
    }
    for (const tab of tabs) await tab.close();
  }
  bench.report.table("Scale", rows);
}
