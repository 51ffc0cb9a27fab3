// What a large 16-bit PNG costs to open: time, the main thread's longest task, and the page's peak memory.
import { setTimeout as sleep } from "node:timers/promises";
import { fail, output } from "../../../www/scripts/shell.ts";
import type { Bench } from "../bench.ts";
import { benchScene } from "../scene/files.ts";
import type { Tab } from "../tab.ts";
import { MIB, OPENING } from "../targets.ts";

/** Reads the resident size of the processes that hold the page and its workers. */
async function memoryGauge(tab: Tab): Promise<() => number> {
  const session = await tab.page.context().browser()?.newBrowserCDPSession();
  const processes = (await session?.send("SystemInfo.getProcessInfo"))?.processInfo ?? [];
  const ids = processes.filter(({ type }) => type === "renderer").map(({ id }) => id);
  return () => {
    const kibibytes = output("ps", ["-o", "rss=", "-p", ids.join()]) ?? fail("The opening part needs `ps`.");
    return kibibytes.split(/\s+/).reduce((sum, size) => sum + 1024 * Number(size), 0);
  };
}

/** Runs in the page. */
async function open(scene: typeof benchSetup.scene): Promise<{ ms: number; longestMs: number }> {
  await takeLongestTaskMs();
  const started = performance.now();
  await benchViewer.load(scene);
  const ms = performance.now() - started;
  await benchViewer.settled();
  return { ms, longestMs: await takeLongestTaskMs() };
}

export default async function (bench: Bench): Promise<void> {
  const { report, options } = bench;
  const rows = [];
  for (const side of bench.judged) {
    const tab = await bench.open(side, { scene: { terrain: benchScene(1025).terrain } });
    const resident = await memoryGauge(tab);
    const before = resident();
    const opening = tab.page.evaluate(open, { terrain: benchScene(options.large).terrain });
    let peak = before;
    while (!(await Promise.race([opening, sleep(50)]))) peak = Math.max(peak, resident());
    const { ms, longestMs } = await opening;
    const share = (Math.max(peak, resident()) - before) / (4 * options.large ** 2);
    rows.push({
      Side: side.name,
      "First frame, ms": ms,
      "Longest task, ms": longestMs,
      "Peak growth, MiB": (share * 4 * options.large ** 2) / MIB,
    });
    report.target("Longest task while opening, ms", side.name, longestMs, "at most", OPENING.longestTaskMs);
    report.target("Peak memory / size as f32", side.name, share, "at most", OPENING.peakShare);
    await tab.close();
  }
  report.table(`Opening a PNG of ${options.large}²`, rows);
}
