// Saves each side's pictures, and measures how much of its fine contrast Fellscape keeps by caching pages.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Picture } from "../../browser/support/picture.ts";
import type { Bench } from "../bench.ts";
import { VIEWS } from "../scene/cameras.ts";
import { outFolder } from "../scene/files.ts";
import { KEPT_CONTRAST } from "../targets.ts";

/** The root mean square of what a 3 x 3 mean takes away from the brightness, in levels of 255. */
function fineContrast(png: Buffer): number {
  const picture = new Picture(png);
  const { width, height } = picture;
  const brightness = picture.map(([red, green, blue]) => 0.2126 * red + 0.7152 * green + 0.0722 * blue);
  const around = [-width, 0, width].flatMap((row) => [row - 1, row, row + 1]);
  let sum = 0;
  for (let y = 1; y < height - 1; y++) {
    for (let at = y * width + 1; at < (y + 1) * width - 1; at++) {
      const mean = around.reduce((total, offset) => total + Number(brightness[at + offset]), 0) / around.length;
      sum += (Number(brightness[at]) - mean) ** 2;
    }
  }
  return Math.sqrt(sum / ((width - 2) * (height - 2)));
}

export default async function (bench: Bench): Promise<void> {
  const { sides, size } = bench.options;
  const folder = join(outFolder, "pictures");
  mkdirSync(folder, { recursive: true });
  const rows = [];
  for (const side of sides) {
    const tab = await bench.tab(side);
    const live = side.isJudged && (await bench.open(side, { viewer: { ...side.setup.viewer, uncached: true } }));
    for (const [view, camera] of VIEWS) {
      const path = join(folder, `${view.replace(" ", "")}-${side.name}`);
      const drawn = await tab.picture(camera, size);
      writeFileSync(`${path}.png`, drawn);
      const row = { Side: side.name, Camera: view, Contrast: fineContrast(drawn) };
      rows.push(row);
      if (!live) continue;
      const uncached = await live.picture(camera, size);
      writeFileSync(`${path}-uncached.png`, uncached);
      const kept = row.Contrast / fineContrast(uncached);
      Object.assign(row, { "Over the uncached picture's": kept });
      bench.report.target(`Fine contrast kept, ${view}`, side.name, kept, "at least", KEPT_CONTRAST);
    }
    if (live) await live.close();
  }
  bench.report.table("Fine contrast (RMS, of 255)", rows);
}
