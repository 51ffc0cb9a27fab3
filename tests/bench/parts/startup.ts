// Time from navigation to the first frame in a new browser, the longest task on the way, and the bytes fetched.
import type { Bench } from "../bench.ts";
import { downloads, total } from "../downloads.ts";
import { median } from "../report.ts";
import { CODE_KB, FIRST_FRAME_SHARE, LONGEST_TASK_MS } from "../targets.ts";

export default async function (bench: Bench): Promise<void> {
  const { options, report } = bench;
  const runs = [];
  for (const side of options.sides) {
    const { start, requests } = await bench.tab(side);
    runs.push({ side, starts: [start], sizes: await downloads(requests) });
  }
  for (let round = 1; round < options.starts; round++) {
    for (const { side, starts } of runs) {
      const tab = await bench.open(side);
      starts.push(tab.start);
      await tab.close();
    }
  }
  const rows = runs.map(({ side, starts, sizes }) => {
    report.details[`startup, ${side.name}`] = { starts, ...sizes };
    const kilobytes = total(sizes.code) / 1000;
    const backend = side.isJudged && side.setup.viewer?.backend;
    if (backend && backend !== "auto")
      report.target("Code, brotli kB", side.name, kilobytes, "at most", CODE_KB[backend]);
    const longestTaskMs = median(starts.map((start) => start.longestTaskMs));
    if (side.isJudged)
      report.target("Longest task at the start, ms", side.name, longestTaskMs, "at most", LONGEST_TASK_MS);
    return {
      Side: side.name,
      "First frame, ms": median(starts.map(({ first }) => first)),
      "All detail, ms": median(starts.map(({ complete }) => complete)),
      "Longest task, ms": longestTaskMs,
      "Code, brotli kB": kilobytes,
      "Data, kB": total(sizes.data) / 1000,
    };
  });
  report.table("Start", rows);

  const first = (name: string): number => rows.find(({ Side }) => Side === name)?.["First frame, ms"] ?? Number.NaN;
  for (const { name } of bench.judged) {
    for (const [peer, most] of Object.entries({ full: FIRST_FRAME_SHARE, babylon: 1 })) {
      if (first(peer)) report.target(`First frame / ${peer}'s`, name, first(name) / first(peer), "at most", most);
    }
  }
}
