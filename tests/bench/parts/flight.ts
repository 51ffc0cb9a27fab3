// The mean frame time of a flight over ground that has not been baked yet.
import { mean, range } from "../../browser/support/maths.ts";
import type { Bench } from "../bench.ts";
import { alongFlight } from "../scene/cameras.ts";
import { isOurs } from "../sides.ts";

/** The sides take turns by legs. The peers carry nothing from frame to frame, so they draw only each leg's middle. */
const LEGS = 8;

export default async function (bench: Bench): Promise<void> {
  const { sides, flight } = bench.options;
  const runs = [];
  for (const side of sides) {
    const tab = await bench.tab(side);
    // Compiles what the flight will need. Loading again then empties the caches of all but the overview.
    await tab.time(alongFlight(1));
    if (isOurs(side))
      await tab.page.evaluate(() => benchViewer.load(benchSetup.scene).then(() => benchViewer.settled()));
    runs.push({ side, tab, samples: [] as number[] });
  }
  for (const leg of range(LEGS)) {
    for (const { side, tab, samples } of runs) {
      const frames = isOurs(side) ? Math.ceil(flight / LEGS) : 1;
      for (const frame of range(frames))
        samples.push(await tab.time(alongFlight((leg + (frame + 0.5) / frames) / LEGS)));
    }
  }
  const times = new Map(runs.map(({ side, samples }) => [side.name, mean(samples)]));
  for (const { side, samples } of runs) bench.report.details[`flight, ${side.name}`] = samples;
  bench.report.table(
    "Flight, with all baking and uploads",
    runs.map(({ side, samples }) => ({
      Side: side.name,
      Frames: samples.length,
      "Mean ms": mean(samples),
      Most: Math.max(...samples),
      ...bench.speedUps("flight", side, times),
    })),
  );
}
