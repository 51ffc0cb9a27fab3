// What vegetation adds to a frame on the sample, at eye level at the edge of a forest.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Scene } from "../../../www/lib/index.ts";
import { mapSources } from "../../../www/lib/scene/scene-data.ts";
import { root } from "../../../www/scripts/shell.ts";
import type { Bench } from "../bench.ts";
import { median } from "../report.ts";
import { nudged } from "../scene/cameras.ts";
import { VEGETATION_SLOWDOWN } from "../targets.ts";

export default async function (bench: Bench): Promise<void> {
  const sample: Scene = JSON.parse(readFileSync(join(root, "assets/sample/scene.json"), "utf8"));
  const viewpoint = sample.viewpoints?.find(({ name }) => name === "Forest edge");
  if (!viewpoint) throw new Error("The sample has no viewpoint at a forest's edge.");
  const camera = { position: viewpoint.position, target: viewpoint.target };
  // Wind would draw frames of its own between the timed ones. It adds no work to a frame.
  const scene = { ...mapSources(sample, (name) => `/sample/${name}`), camera, wind: { speed: 0 } };
  const rows = [];
  for (const side of bench.judged) {
    const tabs = [await bench.open(side, { scene: { ...scene, vegetation: [] } }), await bench.open(side, { scene })];
    const samples: number[][] = [[], []];
    for (let round = 0; round < bench.options.rounds; round++) {
      for (const [index, tab] of tabs.entries()) samples[index]?.push(await tab.time(nudged(camera, round)));
    }
    const [bare = 0, grown = 0] = samples.map(median);
    rows.push({ Side: side.name, "Bare, ms": bare, "With vegetation, ms": grown, Ratio: grown / bare });
    bench.report.target(
      "Frame time with vegetation / without",
      side.name,
      grown / bare,
      "at most",
      VEGETATION_SLOWDOWN,
    );
    for (const tab of tabs) await tab.close();
  }
  bench.report.table("Vegetation", rows);
}
