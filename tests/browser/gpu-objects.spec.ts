// What the renderer asks the GPU to make. Both back ends share that code, and WebGPU's calls are the plainer to watch.
import type { Page } from "@playwright/test";
import type { Scene } from "../../www/lib/generated/scene.ts";
import { watchResources } from "./embedding.ts";
import { expect, test } from "./support/fixtures.ts";
import { lit, png, terrain } from "./support/inputs.ts";

declare global {
  var made: { kind: string; label: string }[];
}

async function watchObjects(page: Page): Promise<Page> {
  await page.addInitScript(() => {
    globalThis.made = [];
    for (const { prototype } of [GPUDevice, GPUTexture, GPUCommandEncoder]) {
      for (const kind of Object.keys(prototype).filter((name) => /^(create|begin)/.test(name))) {
        const make = Reflect.get(prototype, kind);
        Reflect.set(prototype, kind, function (this: unknown, ...given: unknown[]): unknown {
          const object = make.apply(this, given);
          made.push({ kind, label: object.label });
          return object;
        });
      }
    }
  });
  await watchResources(page);
  return page;
}

const shore = (): Scene =>
  lit(
    terrain(129, (x) => x / 8),
    {
      layers: [{ albedo: png(8, (x) => 32 * x) }],
      water: { level: 2 },
      fog: { visibility: 900 },
      vegetation: [{ kind: "conifer", layer: 0 }, { kind: "grass", layer: 0 }, { kind: "stones" }],
      wind: { speed: 0 },
      camera: { position: [64, 10, 120], target: [64, 8, 0] },
    },
  );

test("every GPU object has a label @webgpu", async ({ openPage, openStage }) => {
  const stage = await openStage({ antialias: true }, await watchObjects(await openPage()));
  await stage.show(shore());
  await stage.change({ background: "transparent", controls: "walk" });
  const made = await stage.page.evaluate(() => globalThis.made);
  expect(made.map(({ label }) => label)).toEqual(
    expect.arrayContaining(["sky", "water", "trees", "avatar", "coverage"]),
  );
  expect(made.filter(({ label }) => !label)).toEqual([]);
});

test("the sun, exposure, fog, water level and a tint change in each frame, and nothing is made again @webgpu", async ({
  openPage,
  openStage,
}) => {
  const stage = await openStage({}, await watchObjects(await openPage()));
  await stage.show(shore());
  const outcome = await stage.viewer.evaluate(async (viewer) => {
    const [layer] = viewer.toScene().layers ?? [];
    const { framesDrawn } = viewer.stats;
    made.length = 0;
    let decodeJobs = 0;
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (request): void {
      decodeJobs += Number(!request.task.bake);
      postMessage.call(this, request);
    };
    // The sun sets on the way.
    for (const [step, elevation] of [25, 15, 5, -5, 5, 40].entries()) {
      await viewer.update({
        sun: { azimuth: 40 * step, elevation },
        exposure: 1 + step / 8,
        fog: { visibility: 500 + 100 * step },
        water: { level: 2 + step / 4 },
        layers: [{ ...layer, tint: `#ff${step}0${step}0` }],
      });
    }
    const lasting = made.filter(({ kind }) => !/CommandEncoder|RenderPass|createView/.test(kind));
    return { lasting, decodeJobs, frames: viewer.stats.framesDrawn - framesDrawn };
  });
  expect(outcome).toMatchObject({ lasting: [], decodeJobs: 0 });
  expect(outcome.frames).toBeGreaterThanOrEqual(6);

  const updated = await stage.picture();
  expect((await stage.show(await stage.call("toScene"))).differenceFrom(updated), "against a fresh load").toBe(0);
});
