// The counts and byte sizes among the benchmark's targets.

import { dist } from "../../www/scripts/bundle.ts";
import { chosenProfile } from "../../www/scripts/profile.ts";
import { serve } from "../../www/scripts/server.ts";
import { downloads, total } from "../bench/downloads.ts";
import { countGpuBytes } from "../bench/instruments/gpu-bytes.ts";
import { benchScene, generateScene, sceneFolder } from "../bench/scene/files.ts";
import { CODE_CEILING_KB, GPU_MIB, MIB } from "../bench/targets.ts";
import { test as base, expect } from "./support/fixtures.ts";
import { terrain } from "./support/inputs.ts";
import { withoutHash } from "./support/package-files.ts";
import type { Stage, StageOptions } from "./support/stage.ts";

const [WIDTH, HEIGHT] = [960, 540];
/** A 32-bit depth buffer. Without antialiasing, the colour goes straight to the canvas. */
const ATTACHMENT_BYTES = 4 * WIDTH * HEIGHT;
/** There wgpu draws into a colour buffer of its own, and copies that to the canvas. */
const WEBGL2_OWN_BYTES = 4 * WIDTH * HEIGHT;

const test = base.extend<{ showScene(samples: number, options?: StageOptions): Promise<Stage> }>({
  showScene: async ({ openPage, openStage }, use) => {
    const server = await serve({ "/dist": dist, "/scene": sceneFolder });
    await use(async (samples, options) => {
      const page = await openPage({ viewport: { width: WIDTH, height: HEIGHT } });
      await generateScene(page);
      await page.addInitScript(countGpuBytes);
      await page.goto(server.origin);
      const stage = await openStage({ size: [WIDTH, HEIGHT], ...options }, page);
      await stage.call("load", benchScene(samples));
      return stage;
    });
    server.close();
  },
});

async function gpuBytes(stage: Stage): Promise<{ reported: number; counted: number }> {
  await stage.call("renderFrame");
  return stage.viewer.evaluate(({ stats }) => ({ reported: stats.gpuBytes, counted: countedGpuBytes() }));
}

test("the code fetched to show a PNG heightmap stays under its ceiling", async ({ backend, openPage, openStage }) => {
  test.skip(chosenProfile("release") === "quick", "The ceiling is for a release build.");
  const page = await openPage();
  const urls: string[] = [];
  page.on("request", (request) => urls.push(request.url()));
  const stage = await openStage({}, page);
  await stage.call("load", String(terrain(65, (x, z) => x + z / 2).src));
  await stage.call("settled");
  const { code } = await downloads(urls);
  const names = Object.keys(code).map(withoutHash);
  expect(names).toEqual(expect.arrayContaining([`/dist/${backend}.wasm`, "/dist/worker.js"]));
  expect(total(code), JSON.stringify(code)).toBeLessThanOrEqual(1000 * CODE_CEILING_KB[backend]);
});

for (const { samples, most } of GPU_MIB) {
  test(`the benchmark's scene at ${samples}² takes at most ${most} MiB on the GPU`, async ({ backend, showScene }) => {
    const { reported, counted } = await gpuBytes(await showScene(samples));
    const unreported = backend === "webgl2" ? WEBGL2_OWN_BYTES : 0;
    expect(counted, "the browser's calls, against stats.gpuBytes").toBeNear(reported + unreported, MIB);
    expect(counted / MIB).toBeLessThanOrEqual(most);
  });
}

// The least that is allowed, and one between that and what the scene would take. Both back ends share the plan.
for (const memoryBudgetMiB of [16, 40]) {
  test(`a budget of ${memoryBudgetMiB} MiB is a hard limit @webgpu`, async ({ showScene }) => {
    const { reported } = await gpuBytes(await showScene(1024, { memoryBudgetMiB }));
    expect((reported - ATTACHMENT_BYTES) / MIB).toBeLessThanOrEqual(memoryBudgetMiB);
  });
}
