import type { Scene } from "../../www/lib/generated/scene.ts";
import { expect, test } from "./support/fixtures.ts";
import { fromAbove, lit, plain, png, solid, terrain } from "./support/inputs.ts";
import { correlation, deviation, mean, noise, range } from "./support/maths.ts";
import type { Picture } from "./support/picture.ts";
import { setTabHidden } from "./support/visibility.ts";

const speckles = png(64, (x, y) => 40 + 180 * noise(x >> 2, y >> 2));

/** The green channel of a 96-pixel square. */
const patch = (picture: Picture, left: number, top: number): number[] =>
  picture.map(([, green]) => green, [left, top, 96, 96]);

test("no-tile removes the autocorrelation peak at one tile", async ({ stage }) => {
  // A tile is 32 pixels.
  const peak = (picture: Picture): number =>
    mean([patch(picture, 32, 0), patch(picture, 0, 32)].map((shifted) => correlation(patch(picture, 0, 0), shifted)));
  const layer = { albedo: speckles, tileSize: 16 };
  const ground = terrain(65, () => 0, 100, 16);
  const tiled = await stage.show(plain({ layers: [{ ...layer, noTile: false }] }, ground));
  expect(peak(tiled)).toBeGreaterThan(0.95);

  // One picture holds too few tiles to judge a random pattern by.
  await stage.call("update", { layers: [{ ...layer, noTile: true }] });
  const [, height] = fromAbove(64).position;
  const untiled = [];
  for (const at of [32, 256, 512, 768]) {
    untiled.push(await stage.look({ position: [at, height, at], target: [at, 0, at] }));
  }
  expect(mean(untiled.map(peak))).toBeLessThan(0.4);
  const contrast = (picture: Picture): number => deviation(patch(picture, 0, 0));
  expect(mean(untiled.map(contrast)), "the contrast stays").toBeGreaterThan(0.6 * contrast(tiled));
});

test("an oblong texture keeps its shape, wherever the eye is", async ({ stage }) => {
  // Four checks across and two down, so each is 16 m square.
  const albedo = png([64, 32], (x, y) => (((x >> 4) + (y >> 4)) % 2) * 255);
  const camera = { position: [32, 200, 41], target: [32, 0, 41], fov: 30 } satisfies Scene["camera"];
  const picture = await stage.show(plain({ layers: [{ albedo, tileSize: 64, noTile: false }], camera }));
  const pixelsPerMetre = 64 / (200 * Math.tan(Math.PI / 12));
  for (const check of range(16)) {
    const [column, row] = [check % 4, check >> 2];
    const at = picture.at(64 + (16 * column - 24) * pixelsPerMetre, 64 + (16 * row - 33) * pixelsPerMetre);
    expect(at[1], `check ${column}, ${row}`).toBeNear(((column + row) % 2) * 255, 3);
  }
});

test("where two layers weigh the same, the higher one shows", async ({ stage }) => {
  const tiling = { tileSize: 64, noTile: false };
  const layers = [
    { ...tiling, albedo: solid([255, 0, 0]), heightMap: png(64, (x) => (x < 32 ? 255 : 0)) },
    { ...tiling, albedo: solid([0, 255, 0]), heightMap: png(64, (x) => (x < 32 ? 0 : 255)) },
  ];
  const picture = await stage.show(plain({ layers, splats: [solid([128, 128, 0])] }));
  // An even fade would be 188, 188, 0. A tenth of the light is 89.
  const [west, east] = [picture.at(32, 64), picture.at(96, 64)];
  expect(Math.min(west[0], east[1])).toBeGreaterThan(243);
  expect(Math.max(west[1], east[0])).toBeLessThan(89);
});

test("triplanar projection keeps a cliff's texture from smearing", async ({ stage }) => {
  const cliff = terrain(65, (_, z) => Math.min(Math.max((40 - z) * 8, 0), 100));
  const camera: Scene["camera"] = { position: [32, 50, 94], target: [32, 50, 34], fov: 30 };
  const stretch = (picture: Picture): number => {
    const change = (right: number, down: number): number =>
      mean(picture.map(([red], x, y) => Math.abs(red - picture.at(x + right, y + down)[0]), [16, 16, 96, 96]));
    return change(1, 0) / change(0, 1);
  };
  const layer = { albedo: speckles, tileSize: 16, noTile: false };
  expect(stretch(await stage.show(plain({ layers: [{ ...layer, triplanar: true }], camera }, cliff)))).toBeNear(
    1,
    0.25,
  );
  expect(stretch(await stage.change({ layers: [{ ...layer, triplanar: false }] }))).toBeGreaterThan(3);
});

test("cached pages match live shading", async ({ stage, openStage }) => {
  const scene: Scene = {
    terrain: terrain(513, (x, z) => 50 + 40 * Math.sin(x / 90) * Math.cos(z / 70), 100, 2),
    splats: [png(257, (x, y) => [127 + 127 * Math.sin(x / 13), 127 + 127 * Math.cos(y / 17), 0])],
    layers: [{ albedo: speckles, tileSize: 40, tint: "#ff8040" }, { color: "#3070c0" }],
    view: "albedo",
    camera: fromAbove(1024, 50, 50),
  };
  const live = await openStage({ uncached: true });
  const albedo = (await stage.show(scene)).differenceFrom(await live.show(scene));
  expect(albedo, "pages are in use").toBeGreaterThan(0);
  // Two percent. A page is filtered as it is baked and again as it is drawn, which softens the speckles.
  expect.soft(albedo).toBeLessThan(5);
  expect((await stage.change({ view: "normal" })).differenceFrom(await live.change({ view: "normal" }))).toBeLessThan(
    4,
  );
});

test("a viewer's first frame has each layer's mean colour, and later loads go straight to textures", async ({
  openStage,
}) => {
  const stage = await openStage();
  const hider = await stage.page.evaluateHandle<typeof setTabHidden>(`(${setTabHidden})`);
  const firstFrameOf = async (scene: Scene): Promise<Picture> => {
    // A hidden tab draws no more.
    await stage.viewer.evaluate((viewer, { scene, hider }) => viewer.load(scene as Scene).then(() => hider(true)), {
      scene: scene as unknown,
      hider,
    });
    const picture = await stage.onScreen();
    await hider.evaluate((hider) => hider(false));
    return picture;
  };
  const ground = terrain(65, () => 0);
  const striped = lit(ground, {
    layers: [{ albedo: png(64, (x) => (x < 32 ? 0 : 255)), tileSize: 32, noTile: false, roughness: 1 }],
  });

  const first = await firstFrameOf(striped);
  expect(deviation(patch(await stage.picture(), 0, 0)), "the stripes follow").toBeGreaterThan(40);
  // Half of white's light is 188.
  const grey = await stage.show(lit(ground, { layers: [{ color: "#bcbcbc", roughness: 1 }] }));
  expect(first.differenceFrom(grey)).toBeLessThan(1.5);
  expect(deviation(patch(await firstFrameOf(striped), 0, 0))).toBeGreaterThan(40);
});
