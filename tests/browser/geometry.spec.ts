import type { Scene, Terrain } from "../../www/lib/generated/scene.ts";
import type { Vec3 } from "../../www/lib/types.ts";
import { expect, test } from "./support/fixtures.ts";
import { fromAbove, plain, terrain } from "./support/inputs.ts";
import { mean, noise, range } from "./support/maths.ts";
import { gap } from "./support/picture.ts";

const isBackground = (color: Vec3): boolean => gap(color, [255, 0, 255]) < 8;
const rough = (x: number, z: number): number =>
  150 + 90 * Math.sin(x / 41) * Math.cos(z / 33) + 30 * Math.sin(x / 9 + z / 13) + 12 * noise(x, z);
const sceneOf = (ground: Terrain): Scene => plain({ layers: [{ color: "#00ff00" }], background: "#ff00ff" }, ground);

for (const [columns, rows] of [
  [1025, 1025],
  [777, 1003],
] as const) {
  test(`no background shows through tall, rough ground of ${columns} x ${rows} samples`, async ({ stage }) => {
    await stage.call("load", sceneOf(terrain([columns, rows], rough, 300)));
    const sky = await stage.look({ position: [400, 400, 400], target: [400, 900, 300] });
    expect(sky.count(isBackground)).toBe(128 * 128);
    // From here every ray falls below the lowest ground before it reaches an edge.
    for (const step of range(4)) {
      const [x, y, z] = [380 + 3.7 * step, 290 + 9 * step, 900 - 11.3 * step];
      const picture = await stage.look({ position: [x, y, z], target: [x + step, 0, z - 240], fov: 50 });
      expect(picture.count(isBackground), `view ${step}`).toBe(0);
    }
  });
}

test("odd sizes are drawn out to their last sample and no further", async ({ stage }) => {
  for (const [columns, rows] of [
    [2, 2],
    [3, 50],
    [130, 67],
    [259, 300],
  ] as const) {
    const { src } = terrain([columns, rows], () => 0);
    const ground: Terrain = { src, heightRange: [0, 1], cellSize: [48 / (columns - 1), 32 / (rows - 1)] };
    const picture = await stage.show(sceneOf(ground));
    const wrong = picture.count((color, x, y) => isBackground(color) === (x < 96 && y < 64));
    expect(wrong, `${columns} x ${rows}`).toBe(0);
  }
});

test("the block's side has no spikes under it, and no streaks below holes", async ({ openStage }) => {
  const stage = await openStage({ size: [192, 128], quality: "low" });
  const isNotch = (x: number, z: number): boolean => z > 252 && x % 32 > 12 && x % 32 < 18;
  const hill = (x: number, z: number): number =>
    1 + 49 * Math.max(1 - Math.hypot(x - 128, z - 128) / 120, 0) * (0.8 + 0.2 * Math.sin(x / 3) * Math.cos(z / 4));
  const shaded = { view: "shaded", fog: false, sun: { azimuth: 250, shadows: false } } as const;
  const whole = await stage.show({ ...sceneOf(terrain(257, hill)), ...shaded, camera: undefined });
  const [, edge] = (await stage.call("project", [128, 1, 256])) ?? [];
  const below = Math.ceil(edge as number) + 1;
  expect(whole.count(([red, green]) => green > red + 30, [0, below, 192, 128 - below])).toBe(0);

  // A pit in the middle makes the walls tall.
  const notched = terrain(257, (x, z) => (isNotch(x, z) ? 0 : Math.hypot(x - 128, z - 128) < 20 ? 1 : 80));
  const camera = { position: [128, 60, 560], target: [128, 40, 256], fov: 30 } satisfies Scene["camera"];
  const wall = await stage.show({ ...sceneOf({ ...notched, nodata: 0 }), ...shaded, camera });
  const reds = wall.map(([red]) => red, [16, 64, 160, 1]);
  expect(Math.max(...reds) - Math.min(...reds)).toBeLessThan(20);
});

test("the skyline does not pop as the camera approaches", async ({ stage }) => {
  const ridge = (x: number, z: number): number => rough(x, z) * Math.exp(-(((z - 128) / 60) ** 2));
  await stage.call("load", sceneOf(terrain([1025, 257], ridge, 300)));
  const [changes, triangles] = [[] as number[], new Set<number>()];
  let before: boolean[] | undefined;
  // A step is 1.5% of the distance, which moves no point of the picture by as much as a pixel.
  for (const step of range(50)) {
    const position: Vec3 = [512, 200, 128 + 900 * 0.985 ** step];
    const now = (await stage.look({ position, target: [512, 200, 128], fov: 40 })).map(isBackground);
    if (before) changes.push(now.filter((isSky, index) => isSky !== before?.[index]).length);
    triangles.add((await stage.stats()).triangles);
    before = now;
  }
  expect(triangles.size, "the levels of detail change on the way").toBeGreaterThan(2);
  for (const [step, count] of changes.entries()) {
    expect(count, `step ${step}`).toBeLessThan(1.5 * mean(changes.slice(Math.max(step - 3, 0), step + 4)) + 16);
  }
});

test("the lod view colours near and far ground differently", async ({ stage }) => {
  const camera: Scene["camera"] = { position: [512, 8, 1000], target: [512, 0, 960] };
  const picture = await stage.show({ ...sceneOf(terrain(1025, (x, z) => 2 * noise(x, z))), view: "lod", camera });
  expect(picture.count(isBackground, [0, 48, 128, 80])).toBe(0);
  expect(gap(picture.mean([48, 112, 32, 16]), picture.mean([48, 41, 32, 3]))).toBeGreaterThan(30);
});

test("the wireframe view draws each cell's sides and its north-east to south-west diagonal", async ({ stage }) => {
  // Level ground would be drawn with fewer, larger cells.
  const bumps = terrain(5, (x, z) => 0.3 * noise(x, z));
  const picture = await stage.show({ ...sceneOf(bumps), view: "wireframe", camera: fromAbove(4, 0.15) });
  // One cell spans pixels 32 to 64.
  const inside = picture.at(40, 40);
  const lineNear = (x: number, y: number): number =>
    Math.max(...picture.map((color) => gap(color, inside), [x - 1, y - 1, 3, 3]));
  expect(Math.min(lineNear(32, 48), lineNear(48, 32), lineNear(55, 40))).toBeGreaterThan(40);
  expect(lineNear(56, 56), "the other diagonal").toBeLessThan(2);
});
