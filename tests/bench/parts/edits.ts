// What one dab of a brush costs the main thread, on a small terrain and on a large one.
import type { Vec3 } from "../../../www/lib/index.ts";
import type { Bench } from "../bench.ts";
import { timeEngine } from "../instruments/engine-time.ts";
import { median } from "../report.ts";
import { EDIT_MS, EDIT_RATIO } from "../targets.ts";

const SIDES = [513, 4097];

/** Runs in the page. Gives the milliseconds of each call, and of the engine's frames until it is drawn. */
async function dabs({ side, count }: { side: number; count: number }): Promise<[call: number, frames: number][]> {
  const hills = (at: number): number => 300 * Math.sin((at % side) / 61) * Math.cos(at / side / 47);
  const src = { data: Float32Array.from({ length: side ** 2 }, (_, at) => hills(at)), columns: side, rows: side };
  // The same hills are in view on both terrains.
  const camera = { position: [1000, 900, 2400] as Vec3, target: [1000, 0, 1000] as Vec3 };
  await benchViewer.load({ terrain: { src, cellSize: [4, 4] }, layers: [{ color: "#808080" }], camera });
  const times: [number, number][] = [];
  for (let dab = 0; dab < count; dab++) {
    await benchViewer.settled();
    const [left, top] = [100 + ((37 * dab) % 300), 100 + ((53 * dab) % 300)];
    const raised = (at: number): number => hills((top + (at >> 5)) * side + left + (at % 32)) + 2;
    const data = Float32Array.from({ length: 32 ** 2 }, (_, at) => raised(at));
    engineUse.frame = 0;
    const started = performance.now();
    const drawn = benchViewer.edit("terrain.src", [left, top], { data, columns: 32, rows: 32 });
    const callMs = performance.now() - started;
    await drawn;
    times.push([callMs, engineUse.frame]);
  }
  return times;
}

export default async function (bench: Bench): Promise<void> {
  const { report } = bench;
  const rows: Record<string, string | number>[] = [];
  for (const side of bench.judged) {
    const tab = await bench.open(side, {}, (page) => page.addInitScript(timeEngine));
    const calls: number[] = [];
    for (const samples of SIDES) {
      const times = await tab.page.evaluate(dabs, { side: samples, count: 3 * bench.options.rounds });
      const [callMs = 0, frameMs = 0] = [0, 1].map((part) => median(times.map((time) => Number(time[part]))));
      calls.push(callMs);
      rows.push({ Side: side.name, Terrain: `${samples}²`, "The call, ms": callMs, "Its frame, ms": frameMs });
      report.target(`A 32² edit on ${samples}², ms`, side.name, callMs, "at most", EDIT_MS);
    }
    report.target("An edit, large over small", side.name, Number(calls[1]) / Number(calls[0]), "at most", EDIT_RATIO);
    await tab.close();
  }
  report.table("Edits", rows);
}
