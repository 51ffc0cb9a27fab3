import { expect, test } from "./support/fixtures.ts";
import { fromAbove, lit, panorama, png, realFile, terrain } from "./support/inputs.ts";
import { degreesBetween, luminance, mean, RADIANS, range, toward, unit } from "./support/maths.ts";
import { gap } from "./support/picture.ts";

/** How many pixels a row that starts in shadow takes to get half way to its last pixel's light. */
function shadowLength(row: number[]): number {
  const [dark, bright] = [row[4] ?? 0, row.at(-1) ?? 0];
  expect(bright, "sunlit ground is brighter than the shadow").toBeGreaterThan(1.3 * dark);
  return row.findLastIndex((light) => light < (dark + bright) / 2) + 1;
}

test("a dome is lit from the sun's side", async ({ stage }) => {
  await stage.call("load", lit(terrain(65, (x, z) => Math.sqrt(Math.max(784 - (x - 32) ** 2 - (z - 32) ** 2, 0)))));
  for (const azimuth of [0, 70, 200, 300]) {
    const picture = await stage.change({ sun: { azimuth, elevation: 30, shadows: false } });
    const moment = (part: (x: number, y: number) => number): number =>
      mean(picture.map((color, x, y) => luminance(color) * (part(x, y) - 63.5)));
    const brightSide = unit([moment((x) => x), 0, moment((_, y) => y)]);
    expect(degreesBetween(brightSide, toward(azimuth, 0)), `azimuth ${azimuth}`).toBeLessThan(5);
  }
});

for (const [side, height] of [
  [128, 20],
  [1024, 160],
] as const) {
  test(`a wall's shadow is as long as the sun's elevation makes it, over ${side} cells`, async ({ stage }) => {
    const metresPerPixel = side / 128;
    const wall = terrain(side + 1, (x) => (x <= 16 * metresPerPixel ? height : 0), height);
    await stage.call("load", lit(wall, { camera: fromAbove(side, 0, 2) }));
    for (const [azimuth, elevation] of [
      [270, 45],
      [270, 15],
      [300, 20],
    ] as const) {
      const picture = await stage.change({ sun: { azimuth, elevation, shadows: true } });
      const expected = (height / Math.tan(elevation * RADIANS)) * Math.abs(Math.sin(azimuth * RADIANS));
      const pixels = shadowLength(range(110, 16).map((x) => luminance(picture.at(x, 90))));
      expect(pixels, `from ${azimuth}, ${elevation}`).toBeNear(expected / metresPerPixel, 1.5 + 0.03 * pixels);
    }
  });
}

test("a sunlit slope does not shadow itself", async ({ stage }) => {
  // It falls away from the sun at 13°.
  const slope = terrain(513, (x, z) => 0.2 * x + 0.12 * z, 200);
  const sun = { azimuth: 121, elevation: 20 };
  const shadowed = await stage.show(lit(slope, { sun: { ...sun, shadows: true }, camera: fromAbove(500, 200) }));
  const unshadowed = await stage.change({ sun: { shadows: false } });
  const gaps = shadowed.map((color, x, y) => gap(color, unshadowed.at(x, y)), [16, 16, 96, 96]);
  expect(Math.max(...gaps)).toBeLessThanOrEqual(2);
});

test("the floor of a pit is darker than a plain, even in full sun", async ({ stage }) => {
  const pit = terrain(65, (x, z) => (Math.hypot(x - 32, z - 32) < 8 ? 0 : 30));
  const picture = await stage.show(lit(pit, { sun: { elevation: 90, shadows: false }, camera: fromAbove(64, 30, 2) }));
  expect(luminance(picture.centre)).toBeLessThan(0.97 * luminance(picture.at(16, 16)));
});

test("under a uniform sky, a pit's floor gets far less light than a plain", async ({ stage }) => {
  const pit = terrain(65, (x, z) => (Math.hypot(x - 32, z - 32) < 8 ? 0 : 30));
  const environment = { src: panorama(() => [1, 1, 1]) };
  const picture = await stage.show(lit(pit, { environment, camera: fromAbove(64, 30, 2) }));
  // It sees 7% of the sky. The walls give some light back.
  expect(luminance(picture.centre)).toBeLessThan(0.5 * luminance(picture.at(16, 16)));
});

test("an occlusion map takes away the sky's light where it is black", async ({ stage }) => {
  const level = terrain(65, () => 0);
  const open = await stage.show(lit(level, { sun: { elevation: 10, shadows: false } }));
  const occluded = await stage.change({ terrain: { occlusionMap: png(64, (x) => (x < 32 ? 0 : 255)) } });
  expect(occluded.at(96, 64)).toBeNear(open.at(96, 64), 1);
  expect(luminance(occluded.at(32, 64))).toBeLessThan(0.85 * luminance(open.at(32, 64)));
});

test("the sun of a real panorama casts shadows from within 2° of its brightest pixel", async ({ stage }) => {
  const src = realFile("environments/rooitou_park_1k.hdr");
  test.skip(!src, "FELLSCAPE_TEST_DATA is not set.");
  // Walls along the north and east. Each one's shadow gives one component of the direction to the sun.
  const walls = terrain(129, (x, z) => (x >= 120 || z <= 8 ? 8 : 0), 8);
  const picture = await stage.show(lit(walls, { environment: { src }, camera: fromAbove(128, 0, 2) }));
  const west = shadowLength(range(50).map((step) => luminance(picture.at(119 - step, 110))));
  const south = shadowLength(range(70).map((step) => luminance(picture.at(20, 8 + step))));
  // Column 614 and row 226, of 1024 x 512.
  const brightest = toward((614.5 / 1024) * 360 - 180, 90 - (226.5 / 512) * 180);
  expect(degreesBetween(unit([west, 8, -south]), brightest)).toBeLessThan(2);
});
