// Texture calls executed for each visible pixel. WebGPU runs the same shaders as WebGL2, so it is not counted again.
import { mean } from "../../browser/support/maths.ts";
import { Picture } from "../../browser/support/picture.ts";
import type { Bench } from "../bench.ts";
import { countFetches } from "../instruments/fetches.ts";
import { VIEWS } from "../scene/cameras.ts";
import { isOurs } from "../sides.ts";

export default async function (bench: Bench): Promise<void> {
  const { sides, size } = bench.options;
  const ours = sides.find(({ name }) => name === "webgl2") ?? bench.judged[0];
  const rows = [];
  for (const side of sides.filter((side) => side === ours || !isOurs(side))) {
    const viewer = { ...side.setup.viewer, backend: "webgl2" } as const;
    const tab = await bench.open(side, { viewer }, (page) => page.addInitScript(countFetches, size));
    const row: Record<string, string | number> = { Side: isOurs(side) ? "webgl2" : side.name };
    for (const [view, camera] of VIEWS) {
      const counts = new Picture(await tab.picture(camera, size)).map(([low, high, blue]) => {
        if (blue !== 0) throw new Error(`${side.name} drew a pixel without counting its fetches.`);
        return low + 256 * high;
      });
      row[`${view}: mean`] = mean(counts);
      row[`${view}: most`] = counts.reduce((a, b) => Math.max(a, b));
    }
    rows.push(row);
    await tab.close();
  }
  bench.report.table("Texture fetches a pixel, sky included", rows);
}
