// One tree, measured in pictures from the side, and then as a caster of shadows and as an obstacle.

import { lengthBeforeTrunks } from "../../www/lib/controls/character/trunks.ts";
import type { Scene } from "../../www/lib/generated/scene.ts";
import type { Vec3 } from "../../www/lib/types.ts";
import { expect, test } from "./support/fixtures.ts";
import { lit, png, terrain } from "./support/inputs.ts";
import { luminance, RADIANS } from "./support/maths.ts";
import { gap } from "./support/picture.ts";
import { SIDE, type Stage } from "./support/stage.ts";
import { feetOf, rested } from "./support/walking.ts";

type Pair = [number, number];

const SKY: Vec3 = [255, 0, 255];
const SUN_ELEVATION = 45;

const grove = ([x, z]: Pair, radius: number): Scene =>
  lit(
    terrain(257, () => 0),
    {
      vegetation: [{ kind: "conifer", mask: png(257, (u, v) => (Math.hypot(u - x, v - z) < radius ? 255 : 0)) }],
      wind: { speed: 0 },
      sun: { azimuth: 270, elevation: SUN_ELEVATION },
      background: "#ff00ff",
    },
  );

const isSolid = (color: Vec3): boolean => gap(color, SKY) > 8;
const isBark = ([red, green, blue]: Vec3): boolean => red > green && red > blue;

/** The x or the z, and the height, of each pixel that `counts`, in an upright square of `side` metres. */
async function outline(
  stage: Stage,
  axis: 0 | 1,
  [x, z]: Pair,
  side: number,
  distance: number,
  counts = isSolid,
): Promise<Pair[]> {
  // From just above the ground, which is then a line.
  const position: Vec3 = axis === 0 ? [x, 0.02, z + distance] : [x - distance, 0.02, z];
  const fov = (2 * Math.atan(side / 2 / distance)) / RADIANS;
  const picture = await stage.look({ position, target: [x, side / 2, z], fov });
  const pixels = picture.map((color, column, row): Pair[] => {
    const at: Pair = [(axis === 0 ? x : z) + ((column + 0.5) / SIDE - 0.5) * side, (1 - (row + 0.5) / SIDE) * side];
    return counts(color) && at[1] > 0.03 * side ? [at] : [];
  });
  return pixels.flat();
}

const highest = (points: Pair[]): Pair => points.reduce((best, next) => (next[1] > best[1] ? next : best));

/** Grows the tallest tree of a grove alone, and gives where its top is. */
async function loneTree(stage: Stage): Promise<Pair> {
  const middle: Pair = [100, 128];
  await stage.call("load", grove(middle, 8));
  const [[x], [z]] = [
    highest(await outline(stage, 0, middle, 40, 300)),
    highest(await outline(stage, 1, middle, 40, 300)),
  ];
  await stage.call("load", grove([x, z], 2));
  return [x, z];
}

test("a tree's shadow ends where the sun says, from near and from far", async ({ stage }) => {
  const [x, z] = await loneTree(stage);
  const tree = await outline(stage, 0, [x, z], 40, 300);
  const tip = Math.max(...tree.map(([east, up]) => east + up / Math.tan(SUN_ELEVATION * RADIANS)));
  expect(tip - x).toBeGreaterThan(8);
  for (const height of [30, 150]) {
    const fov = (2 * Math.atan(8 / height)) / RADIANS;
    const picture = await stage.look({ position: [tip, height, z], target: [tip, 0, z], fov });
    const sunlit = luminance(picture.at(SIDE - 1, SIDE / 2));
    const last = Math.max(...picture.map((color, column) => (luminance(color) < 0.8 * sunlit ? column : 0)));
    expect((last / SIDE - 0.5) * 16, `from ${height} m`).toBeNear(0, 1.5);
  }
});

test("water mirrors a tree that is nearer than it is tall", async ({ stage }) => {
  const [x, z] = await loneTree(stage);
  const bank = terrain(257, (_, south) => (south > z + 4 ? 0 : 5));
  const camera = { position: [x, 2, z + 10], target: [x, -10, z], fov: 20 } satisfies Scene["camera"];
  const scene = { ...grove([x, z], 2), terrain: bank, water: { level: 1, waves: 0, clarity: 0.1 }, camera };
  const [withTree, without] = [await stage.show(scene), await stage.change({ vegetation: [] })];
  expect(withTree.mean()[2]).toBeLessThan(0.97 * without.mean()[2]);
});

test("the walker goes round a trunk", async ({ stage }) => {
  const top = await loneTree(stage);
  const base = async (axis: 0 | 1): Promise<number> => {
    await stage.call("update", { sun: { azimuth: axis === 0 ? 180 : 270, elevation: 10, shadows: false } });
    const bark = (await outline(stage, axis, top, 3, 40, isBark)).map(([along]) => along);
    return Number(bark.sort((a, b) => a - b)[bark.length >> 1]);
  };
  const [x, z] = [await base(0), await base(1)];
  const start: Vec3 = [x - 5, 30, z - 0.15];
  await stage.call("update", { controls: "walk", camera: { position: start, target: [x + 45, 0, start[2]], fov: 50 } });
  await stage.page.getByRole("application").focus();
  await rested(stage);
  await stage.page.keyboard.down("KeyW");
  await expect.poll(async () => (await stage.call("getCamera")).target[0]).toBeGreaterThan(x + 1);
  await stage.page.keyboard.up("KeyW");
  const feet = feetOf(await rested(stage));
  await stage.call("update", { controls: "orbit" });
  // A body keeps 0.3 m from the bark, and a spruce's trunk has a radius of 0.1 to 0.3 m.
  expect(z - feet[2]).toBeNear(0.5, 0.15);
});

test("a camera's boom stops short of a trunk, and comes back without a jump @once", () => {
  const length = (aside: number): number => lengthBeforeTrunks([[3, aside, 0.3]], [0, 0, 0], [0.6, 0.8, 0]);
  expect(length(0)).toBeNear((3 - 0.5) / 0.6, 1e-9);
  expect(length(0.4)).toBeNear((3 - 0.3) / 0.6, 1e-9);
  expect(length(0.501) - length(0.499)).toBeLessThan(0.1);
  expect(length(2)).toBeGreaterThan(20);
});
