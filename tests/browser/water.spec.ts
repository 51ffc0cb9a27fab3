import type { Scene } from "../../www/lib/generated/scene.ts";
import { expect, test } from "./support/fixtures.ts";
import { fromAbove, lit, terrain } from "./support/inputs.ts";
import { luminance, mean } from "./support/maths.ts";
import { gap, type Picture, type Region } from "./support/picture.ts";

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

const [WALL_Z, WALL_M] = [40, 20];
const BASINS: [name: string, level: number, floor: number, water: Scene["water"]][] = [
  ["a low flood", 10, 0, { level: 10 }],
  ["a high flood", 70, 60, { level: 70 }],
  ["a lake in the heights", 40, 40, { lakes: true }],
];
for (const [name, level, floor, water] of BASINS) {
  test(`a wall's reflection ends where its mirror image does, in ${name}`, async ({ stage }) => {
    const isBeach = (x: number, z: number): boolean => Math.abs(x - 128) > 120 || z > 248 || z <= WALL_Z + 2;
    const basin = terrain(257, (x, z) => (z <= WALL_Z ? level + WALL_M : isBeach(x, z) ? level + 0.2 : floor));
    const picture = await stage.show(
      lit(basin, {
        layers: [{ color: "#801000", roughness: 1 }],
        water: { ...water, waves: 0, clarity: 0.1 },
        sun: { azimuth: 180, elevation: 30 },
        camera: { position: [128, level + 8, 200], target: [128, level, WALL_Z], fov: 24 },
      }),
    );
    const rowOf = async (y: number): Promise<number> => Number((await stage.call("project", [128, y, WALL_Z]))?.[1]);
    const rows = picture.map(([red, , blue], _, y) => (red > blue ? y + 1 : 0), [64, 64, 1, 64]);
    expect(Math.max(...rows)).toBeNear(await rowOf(level - WALL_M), 2);
    const [source, image] = [await rowOf(level + WALL_M / 2), await rowOf(level - WALL_M / 2)];
    expect(picture.at(64, image)[0]).toBeLessThan(0.85 * picture.at(64, source)[0]);
  });
}

test("a pond at one side of the picture mirrors what its rays meet", async ({ stage }) => {
  const isPond = (x: number, z: number): boolean => x > 80 && x < 116 && z > 110 && z < 175;
  const picture = await stage.show(
    lit(
      terrain(257, (x, z) => (z <= WALL_Z ? 10 + WALL_M : isPond(x, z) ? 0 : 11)),
      {
        layers: [{ color: "#801000", roughness: 1 }],
        water: { level: 10, waves: 0, clarity: 0.1 },
        sun: { azimuth: 180, elevation: 30 },
        camera: { position: [128, 18, 200], target: [128, 10, WALL_Z], fov: 80 },
      },
    ),
  );
  const isRedAt = async (y: number): Promise<boolean> => {
    const [red, , blue] = picture.at(...((await stage.call("project", [40, y, WALL_Z])) ?? [0, 0]));
    return red > blue;
  };
  expect([await isRedAt(10 - 0.7 * WALL_M), await isRedAt(10 - 1.5 * WALL_M)]).toEqual([true, false]);
});

test("waves break the mirror, clarity shows the bed, and deep water has its colour", async ({ stage }) => {
  const from = { camera: fromAbove(64, 12, 5), layers: [{ color: "#00ff00" }] };
  const deep: Region = [100, 48, 16, 32];
  const murky = await stage.show(shore({ ...from, water: { level: 12, color: "#800000", clarity: 0.5, waves: 0 } }));
  const clear = await stage.change({ water: { clarity: 100 } });
  expect(murky.mean(deep)[0]).toBeGreaterThan(2 * murky.mean(deep)[1]);
  expect(clear.mean(deep)[1]).toBeGreaterThan(2 * clear.mean(deep)[0]);

  const roughness = (picture: Picture): number =>
    mean(picture.map((color, x, y) => gap(color, picture.at(x, y + 1)), [32, 48, 64, 48]));
  const calm = await stage.change({ camera: GLINTING, sun: { azimuth: 180 }, water: { clarity: 0.5 } });
  expect(roughness(await stage.change({ water: { waves: 1 } }))).toBeGreaterThan(2 * roughness(calm));
});
