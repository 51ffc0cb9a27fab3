// The main thread's time and allocations for a frame of a settled view.
import { range } from "../../browser/support/maths.ts";
import type { Bench } from "../bench.ts";
import { total } from "../downloads.ts";
import { timeEngine } from "../instruments/engine-time.ts";
import { median } from "../report.ts";
import { CAMERAS, nudged, VIEWS } from "../scene/cameras.ts";
import type { Tab } from "../tab.ts";
import { CPU_MS } from "../targets.ts";

interface HeapNode {
  callFrame: { url: string; functionName: string };
  selfSize: number;
  children: HeapNode[];
}

/** Adds up, by function, what was allocated under the package's own code. */
function tally({ callFrame, selfSize, children }: HeapNode, sites: Record<string, number>, caller = ""): void {
  const { url, functionName } = callFrame;
  const isScript = url.startsWith("http");
  const site = url.includes("/dist/") ? `${functionName} in ${new URL(url).pathname}` : isScript ? "" : caller;
  if (site && selfSize) sites[site] = (sites[site] ?? 0) + selfSize;
  for (const child of children) tally(child, sites, site);
}

/** Apart from the timing, because the profiler slows the page. */
async function allocations(tab: Tab, frames: number): Promise<Record<string, number>> {
  const session = await tab.page.context().newCDPSession(tab.page);
  await session.send("HeapProfiler.startSampling", {
    samplingInterval: 64,
    includeObjectsCollectedByMajorGC: true,
    includeObjectsCollectedByMinorGC: true,
  });
  for (const frame of range(frames)) await tab.time(nudged(CAMERAS["2 m"], frame));
  const sites = {};
  tally((await session.send("HeapProfiler.stopSampling")).profile.head, sites);
  return sites;
}

export default async function (bench: Bench): Promise<void> {
  const { report } = bench;
  const frames = 3 * bench.options.rounds;
  const [times, heaps] = [[], []] as [Record<string, string | number>[], Record<string, string | number>[]];
  for (const side of bench.judged) {
    const tab = await bench.open(side, {}, (page) => page.addInitScript(timeEngine));
    const memory = (): Promise<number> => tab.page.evaluate(() => engineUse.memory?.buffer.byteLength ?? Number.NaN);
    let growth = 0;
    for (const [view, camera] of VIEWS) {
      await tab.time(camera);
      const before = await memory();
      const samples: number[] = [];
      for (const frame of range(frames)) {
        await tab.page.evaluate(() => void Object.assign(engineUse, { frame: 0 }));
        await tab.time(nudged(camera, frame));
        samples.push(await tab.page.evaluate(() => engineUse.frame));
      }
      growth += (await memory()) - before;
      times.push({
        Side: side.name,
        Camera: view,
        "Median ms": median(samples),
        // The software GPU's threads can take the core in the middle of a call.
        Least: Math.min(...samples),
      });
      report.details[`cpu, ${view}, ${side.name}`] = samples;
      report.target(`CPU ms a frame, ${view}`, side.name, median(samples), "at most", CPU_MS);
    }
    const sites = await allocations(tab, frames);
    report.details[`allocations in ${frames} frames, ${side.name}`] = sites;
    heaps.push({
      Side: side.name,
      "Wasm growth, bytes": growth,
      "JavaScript garbage, bytes a frame": total(sites) / frames,
    });
    report.target("Wasm memory growth, bytes", side.name, growth, "at most", 0);
    await tab.close();
  }
  report.table("CPU time", times);
  report.table("Allocation", heaps);
}
