import type { Scene } from "../../www/lib/generated/scene.ts";
import { expect, test } from "./support/fixtures.ts";
import { fromAbove, lit, terrain } from "./support/inputs.ts";
import { luminance } from "./support/maths.ts";

/** A beach that goes under at x = 16, and is 12 m deep in the east. */
const shore = (changes: Partial<Scene>): Scene =>
  lit(
    terrain(65, (x) => 16 - x / 4),
    { sun: { azimuth: 0, elevation: 30, shadows: false }, ...changes },
  );
const GLINTING: Scene["camera"] = { position: [48, 16, 50], target: [48, 12, 40] };

test("water darkens and turns blue with depth, and leaves dry ground alone", async ({ stage }) => {
  const dry = await stage.show(shore({ camera: fromAbove(64, 12, 5) }));
  const wet = await stage.change({ water: { level: 12 } });
  await stage.call("update", { terrain: { exaggeration: 2 }, water: { height: 6 } });
  expect([
    (await stage.call("toScene")).water,
    await stage.viewer.evaluate(({ terrain }) => terrain?.waterLevel),
  ]).toEqual([{ height: 6 }, 12]);
  expect(wet.at(16, 64)).toBeNear(dry.at(16, 64), 1);
  const [shallow, middling, deep] = [wet.mean([34, 48, 2, 32]), wet.mean([48, 48, 2, 32]), wet.mean([116, 48, 2, 32])];
  expect(luminance(shallow)).toBeGreaterThan(luminance(middling));
  expect(luminance(middling)).toBeGreaterThan(luminance(deep));
  expect(deep[2] / deep[0]).toBeGreaterThan(1.3 * (shallow[2] / shallow[0]));
});

test("ripples move only when asked to, and never under reduced motion", async ({ stage }) => {
  await stage.call("load", shore({ camera: GLINTING, water: { level: 12 } }));
  await stage.expectStill();
  try {
    const first = await stage.change({ water: { animate: true } });
    await expect.poll(async () => (await stage.picture()).differenceFrom(first)).toBeGreaterThan(0.1);
    await stage.page.emulateMedia({ reducedMotion: "reduce" });
    await stage.expectStill();
  } finally {
    await stage.call("update", { water: null });
    await stage.page.emulateMedia({ reducedMotion: null });
  }
});
