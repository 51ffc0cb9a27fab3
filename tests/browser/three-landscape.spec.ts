// The rows of docs/three-landscape.md that the specs of splats, textures, normals and light do not cover.
import type { Layer, Vec3 } from "../../www/lib/index.ts";
import { test } from "./streaming.ts";
import { expect } from "./support/fixtures.ts";
import { fromAbove, lit, panorama, plain, png, solid, terrain } from "./support/inputs.ts";
import { degreesBetween, hex, linear, luminance, range, srgb, unit, vec3 } from "./support/maths.ts";
import type { Picture } from "./support/picture.ts";

const LEVEL = terrain(65, () => 0);
const environment = { src: panorama(() => [1, 1, 1]) };

test("a tint can brighten, and saturation can add colour", async ({ stage }) => {
  const color: Vec3 = [150, 120, 100];
  const albedo = solid(color);
  const tint: Vec3 = [1.5, 2, 1.2];
  const tinted = await stage.show(plain({ layers: [{ albedo, tint }] }));
  expect(tinted.centre).toBeNear(
    vec3((i) => srgb(linear(color[i]) * tint[i])),
    2,
  );
  const saturated = await stage.change({ layers: [{ albedo, saturation: 1.6 }] });
  expect(saturated.centre).toBeNear(
    vec3((i) => srgb(1.6 * linear(color[i]) - 0.6 * luminance(color))),
    2,
  );
});

test("the strength of the terrain's normal map, and of a layer's, scales its tilt", async ({ stage }) => {
  const [east, north, up] = unit([0.4, 0.3, 1]);
  const map = solid([east, north, up].map((part) => (part + 1) * 127.5));
  const errorOf = (picture: Picture, strength: number): number =>
    degreesBetween(picture.normalAt(64, 64), [strength * east, up, -strength * north]);
  const layer = { color: "#808080", triplanar: false };
  await stage.call("load", plain({ view: "normal", layers: [layer] }, { normalMap: map }));
  expect(errorOf(await stage.change({ terrain: { normalStrength: 2 } }), 2)).toBeLessThan(1.5);
  const layers = [{ ...layer, normal: map, normalStrength: 0.4 }];
  expect(errorOf(await stage.change({ terrain: { normalMap: null }, layers }), 0.4)).toBeLessThan(1.5);
});

test("the occlusion's strength follows the formula of aoMapIntensity", async ({ stage }) => {
  const stripes = (strength: number): string =>
    png(64, (x) => 255 * Math.max(1 + strength * (([1, 0.8, 0.6, 0.2][x >> 4] ?? 0) - 1), 0));
  const greens = (picture: Picture): number[] => [16, 48, 80, 112].map((x) => picture.at(x, 64)[1]);
  const asItIs = greens(await stage.show(lit({ ...LEVEL, occlusionMap: stripes(1) }, { environment })));
  for (const at of range(3)) expect(asItIs[at]).toBeGreaterThan(Number(asItIs[at + 1]) + 8);
  for (const occlusionStrength of [0, 0.5, 2]) {
    const scaled = await stage.change({ terrain: { occlusionMap: stripes(1), occlusionStrength } });
    const baked = await stage.change({
      terrain: { occlusionMap: stripes(occlusionStrength), occlusionStrength: null },
    });
    expect(greens(scaled), `strength ${occlusionStrength}`).toBeNear(greens(baked), 2);
  }
});

test("a metal's highlight has its colour, and roughness spreads a highlight out", async ({ stage }) => {
  // The sun is behind the camera, so its highlight is in the middle. At the side, the half vector is 17° off.
  const scene = lit(LEVEL, { sun: { elevation: 90 }, exposure: 0.1, camera: fromAbove(64, 0, 70) });
  const shown = (layer: Layer): Promise<Picture> => stage.change({ layers: [{ color: "#0000c8", ...layer }] });
  await stage.call("load", scene);
  const [paint, metal] = [await shown({ roughness: 0.3 }), await shown({ roughness: 0.7, metalness: 1 })];
  const redShare = ([red, , blue]: Vec3): number => linear(red) / linear(blue);
  expect(redShare(paint.centre)).toBeGreaterThan(0.3);
  expect(redShare(metal.centre)).toBeLessThan(0.1);
  const smooth = await shown({ roughness: 0.4, metalness: 1 });
  expect(smooth.centre[2]).toBeGreaterThan(metal.centre[2] + 20);
  expect(smooth.at(2, 64)[2]).toBeLessThan(metal.at(2, 64)[2]);
});

test("the environment's intensity multiplies its light @once", async ({ stage }) => {
  const layers = (color: number): Layer[] => [{ color: hex([color, color, color]), roughness: 1, metalness: 1 }];
  // Half of the light on a surface is the same as all of it on one that reflects half as much.
  const darker = await stage.show(lit(LEVEL, { environment, layers: layers(Math.round(srgb(linear(160) / 2))) }));
  const dimmed = await stage.change({ environment: { intensity: 0.5 }, layers: layers(160) });
  expect(dimmed.centre).toBeNear(darker.centre, 4);
});

test("smoothing takes 8-bit terraces back to their slope, and keeps a ridge @once", async ({ stage }) => {
  // A step of the file is 2 m, and a terrace is 9 samples wide.
  const steps = (x: number): number => 30 - Math.abs(x - 128) / 9;
  const src = png([257, 9], (x) => steps(x));
  const ground = { src, size: [256, 8], heightRange: [-10, 500] } as const;
  const [truth, stored] = [(x: number) => 2 * steps(x) - 10, (x: number) => 2 * Math.round(steps(x)) - 10];
  const heights = async (smoothing: number): Promise<number[]> => {
    await stage.call("update", { terrain: { smoothing } });
    return (await stage.call("profile", [0, 4], [256, 4], 257)).map(Number);
  };
  await stage.call("load", { ...plain({ layers: [{ color: "#808080" }] }), terrain: ground });
  expect(await heights(0)).toBeNear(range(257).map(stored), 1e-3);
  const smooth = await heights(1);
  expect(smooth.slice(32, 96), "the terraces were up to 0.89 m off").toBeNear(range(64, 32).map(truth), 0.2);
  expect(smooth, "no sample moves by more than half a step").toBeNear(range(257).map(stored), 1.01);
  expect(await heights(0.5)).toBeNear(
    smooth.map((height, x) => (height + stored(x)) / 2),
    0.02,
  );
});

test("seven layers that share eight files, from coarse to fine, make eight requests @once", async ({
  stage,
  serve,
  errors,
}) => {
  const server = await serve();
  const hosted = (color: Vec3): string => server.origin + solid(color);
  const [ROCK, GRASS]: [Vec3, Vec3] = [
    [200, 60, 40],
    [40, 200, 60],
  ];
  const material = (fine: Vec3, at: number): Layer => ({
    albedo: [hosted([at, at, at]), hosted(fine)],
    normal: [hosted([128, 128, 250 - at]), hosted([128, 128, 255 - at])],
  });
  const layers = range(7).map((at) => ({ ...(at % 2 ? material(GRASS, 1) : material(ROCK, 0)), tileSize: 4 + at }));
  const splats = [png(64, (x) => (x < 32 ? [255, 0, 0] : [0, 255, 0])), solid([0, 0, 0])];
  const picture = await stage.show(plain({ layers, splats }));
  expect([...picture.at(32, 64), ...picture.at(96, 64)]).toBeNear([...ROCK, ...GRASS], 2);
  expect(server.asked.map(({ repeats }) => repeats)).toEqual(Array(8).fill(0));

  // One layer's finest file is another's only one.
  const before = server.asked.length;
  const shared = [{ albedo: [hosted([0, 0, 0]), hosted(ROCK)] }, { albedo: hosted(ROCK) }];
  expect((await stage.show(plain({ layers: shared, splats }))).at(32, 64)).toBeNear(ROCK, 2);
  expect(server.asked.length - before).toBe(2);
  expect(await errors()).toEqual([]);
});
