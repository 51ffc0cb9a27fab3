// GPU memory, counted at the browser's calls.
import type { Bench } from "../bench.ts";
import { VIEWS } from "../scene/cameras.ts";
import { benchScene } from "../scene/files.ts";
import { SAMPLES } from "../scene/layout.ts";
import { isOurs } from "../sides.ts";
import { GPU_MIB, MIB } from "../targets.ts";

export default async function (bench: Bench): Promise<void> {
  const rows = [];
  for (const { samples, most } of GPU_MIB) {
    const isUsual = samples === SAMPLES;
    for (const side of isUsual ? bench.options.sides : bench.judged) {
      const tab = await (isUsual ? bench.tab(side) : bench.open(side, { scene: benchScene(samples) }));
      const read = (): Promise<number> => tab.page.evaluate(() => countedGpuBytes());
      let bytes = await read();
      for (const [, camera] of isOurs(side) ? VIEWS : []) {
        await tab.time(camera);
        bytes = Math.max(bytes, await read());
      }
      const own = isOurs(side) ? (await tab.page.evaluate(() => benchViewer.stats.gpuBytes)) / MIB : "";
      rows.push({ Side: side.name, Heights: `${samples}²`, "Counted MiB": bytes / MIB, "stats.gpuBytes, MiB": own });
      if (side.isJudged) bench.report.target(`GPU MiB at ${samples}²`, side.name, bytes / MIB, "at most", most);
      if (!isUsual) await tab.close();
    }
  }
  bench.report.table("GPU memory", rows);
}
