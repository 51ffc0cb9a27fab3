// A frame at 2 m with photographed materials of 1024², against one with the benchmark's own.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { range } from "../../browser/support/maths.ts";
import type { Bench } from "../bench.ts";
import { median } from "../report.ts";
import { CAMERAS, nudged } from "../scene/cameras.ts";
import { benchScene } from "../scene/files.ts";
import { LAYERS, photographUrl } from "../scene/layout.ts";

export default async function (bench: Bench): Promise<void> {
  if (!existsSync(join(process.env.FELLSCAPE_TEST_DATA ?? "", "materials")))
    return bench.report.text("Photographs were not measured: FELLSCAPE_TEST_DATA has no `materials` folder.");
  const camera = CAMERAS["2 m"];
  const usual = benchScene();
  const layers = LAYERS.map((layer, index) => ({
    ...usual.layers?.[index],
    albedo: photographUrl(layer, "albedo"),
    normal: photographUrl(layer, "normal"),
  }));
  const times = new Map<string, number>();
  const rows = [];
  // The fastest peer bakes its far maps for half a minute, and at 2 m it shades as the full one does.
  for (const side of bench.options.sides.filter(({ isJudged, name }) => isJudged || name === "full")) {
    const own = await bench.tab(side);
    const photographed = await bench.open(side, { scene: { ...usual, layers, camera }, hasPhotographs: true });
    const samples: [number[], number[]] = [[], []];
    if (side.isJudged) await own.time(camera);
    for (const round of range(bench.options.rounds)) {
      samples[0].push(await photographed.time(nudged(camera, round)));
      if (side.isJudged) samples[1].push(await own.time(nudged(camera, round)));
    }
    await photographed.close();
    const [ms = 0, ownMs = 0] = samples.map(median);
    times.set(side.name, ms);
    rows.push({ side, cells: { "Median ms": ms, ...(side.isJudged && { "Over the usual materials": ms / ownMs }) } });
  }
  bench.report.table(
    "At 2 m, with photographed materials",
    rows.map(({ side, cells }) => ({ Side: side.name, ...cells, ...bench.speedUps("2 m, photographs", side, times) })),
  );
}
