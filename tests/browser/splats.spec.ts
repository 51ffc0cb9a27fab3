import type { Request } from "@playwright/test";
import type { Layer } from "../../www/lib/generated/scene.ts";
import type { Vec3 } from "../../www/lib/types.ts";
import { expect, test } from "./support/fixtures.ts";
import { fromAbove, plain, png, solid, terrain } from "./support/inputs.ts";
import { blend, hex, linear, luminance, RADIANS, range, srgb, vec3 } from "./support/maths.ts";

const RED: Vec3 = [220, 30, 20];
const GREEN: Vec3 = [20, 200, 60];
const BLUE: Vec3 = [30, 50, 230];
const YELLOW: Vec3 = [240, 220, 40];
const layers = [RED, GREEN, BLUE, YELLOW].map((color) => ({ color: hex(color) }));

test("weights blend the layers' colours in linear light", async ({ stage }) => {
  const picture = await stage.show(plain({ layers, splats: [solid([102, 51, 77, 25])] }));
  expect(picture.centre).toBeNear(blend([RED, 102], [GREEN, 51], [BLUE, 77], [YELLOW, 25]), 2);
});

test("alpha is the fourth weight, and leaves the other three alone", async ({ stage }) => {
  const splat = png(64, (x) => (x < 32 ? [0, 0, 0, 255] : [0, 255, 0, 0]));
  const picture = await stage.show(plain({ layers, splats: [splat] }));
  expect(picture.at(32, 64)).toBeNear(YELLOW, 2);
  expect(picture.at(96, 64)).toBeNear(GREEN, 2);
});

test("weights are normalised, and the first layer fills where there are none", async ({ stage }) => {
  const splat = png(64, (x) => (x < 21 ? [0, 20, 40] : x < 42 ? [0, 255, 255] : [0, 0, 0]));
  const picture = await stage.show(plain({ layers: layers.slice(0, 3), splats: [splat] }));
  expect(picture.at(20, 64)).toBeNear(blend([GREEN, 1], [BLUE, 2]), 2);
  expect(picture.at(64, 64)).toBeNear(blend([GREEN, 1], [BLUE, 1]), 2);
  expect(picture.at(108, 64)).toBeNear(RED, 2);
});

test("a splat's corner texels lie on the corner samples, with its top row north", async ({ stage }) => {
  const splat = png(2, (x, y) => range(4).map((channel) => (channel === x + 2 * y ? 255 : 0)));
  const picture = await stage.show(plain({ layers, splats: [splat] }));
  for (const [x, y] of [
    [24, 24],
    [100, 30],
    [40, 90],
    [104, 104],
  ] as const) {
    const [u, v] = [(x + 0.5) / 128, (y + 0.5) / 128];
    const bilinear = blend([RED, (1 - u) * (1 - v)], [GREEN, u * (1 - v)], [BLUE, (1 - u) * v], [YELLOW, u * v]);
    expect(picture.at(x, y), `at ${x}, ${y}`).toBeNear(bilinear, 3);
  }
});

test("channel c of splat s weights layer 4s + c, for sixteen layers", async ({ stage }) => {
  const color = (index: number): Vec3 => [15 * index + 10, 250 - 15 * index, (index * 97) % 256];
  const splats = range(4).map((splat) =>
    png(64, (x, y) => range(4).map((channel) => (y >> 4 === splat && x >> 4 === channel ? 255 : 0))),
  );
  const picture = await stage.show(plain({ splats, layers: range(16).map((index) => ({ color: hex(color(index)) })) }));
  for (const index of range(16)) {
    expect(picture.at(16 + 32 * (index % 4), 16 + 32 * (index >> 2)), `layer ${index}`).toBeNear(color(index), 2);
  }
});

test("a layer names its splat channel, or none, and a rule keeps within it", async ({ stage }) => {
  const splats = [solid([0, 0, 0]), png(64, (x) => (x < 32 ? [255, 0, 0] : [0, 0, 255]))];
  const [red, green, blue, yellow] = layers;
  const picture = await stage.show(
    plain({
      splats,
      layers: [
        { ...red, splat: { index: 1, channel: "b" } },
        { ...green, splat: { index: 1, channel: "r" }, tint: [1, 0.5, 2] },
        ...range(3).map(() => ({ ...yellow, splat: false as const })),
      ],
    }),
  );
  expect(picture.at(32, 64)).toBeNear([GREEN[0], srgb(linear(GREEN[1]) / 2), srgb(2 * linear(GREEN[2]))], 2);
  expect(picture.at(96, 64)).toBeNear(RED, 2);
  const ruled = await stage.change({ layers: [{ ...red }, { ...blue, splat: { index: 1, channel: "r" }, where: {} }] });
  expect([...ruled.at(32, 64), ...ruled.at(96, 64)]).toBeNear([...BLUE, ...RED], 2);
});

test("a file that feeds several inputs is fetched once, and can be a list @once", async ({ stage }) => {
  const [coarse, packed] = [solid([1, 1, 1]), png(8, () => [51, 102, 250])];
  const requests: string[] = [];
  const note = (request: Request): number => requests.push(request.url());
  stage.page.on("request", note);
  const masked = (src: string | string[]): Layer[] => [
    { color: hex(RED), mask: { src, channel: "r" }, roughnessMap: { src, channel: "b" } },
    { color: hex(GREEN), mask: { src, channel: "g", invert: true } },
  ];
  const expected = blend([RED, 51], [GREEN, 153]);
  expect((await stage.show(plain({ layers: masked(packed) }, { occlusionMap: packed }))).centre).toBeNear(expected, 2);
  stage.page.off("request", note);
  expect(requests.filter((url) => url.endsWith(packed))).toHaveLength(1);

  await stage.call("update", { terrain: { occlusionMap: { channel: "b" } } });
  const src = new URL(packed, stage.page.url()).href;
  expect((await stage.call("toScene")).terrain.occlusionMap).toEqual({ src, channel: "b" });
  expect((await stage.show(plain({ layers: masked([coarse, packed]) }))).centre).toBeNear(expected, 2);
  const shared = plain({ layers: masked([coarse, packed]) }, { occlusionMap: packed });
  expect((await stage.show(shared)).centre, "a list ends at a file that another key shows").toBeNear(expected, 2);
});

test("grey masks stand in for splats", async ({ stage }) => {
  const masks = [solid(60), png(64, (x) => (x < 32 ? 180 : 0)), png(64, (_, y) => (y < 32 ? 0 : 120))];
  const picture = await stage.show(plain({ layers: masks.map((mask, index) => ({ ...layers[index], mask })) }));
  expect(picture.at(32, 32)).toBeNear(blend([RED, 60], [GREEN, 180]), 2);
  expect(picture.at(96, 32)).toBeNear(RED, 2);
  expect(picture.at(32, 96)).toBeNear(blend([RED, 60], [GREEN, 180], [BLUE, 120]), 2);
});

test("a colour map takes what the weights leave short of one", async ({ stage }) => {
  const colorMap = png(256, (_, y) => (y < 128 ? BLUE : YELLOW));
  const splats = [png(64, (x) => [x < 21 ? 0 : x < 42 ? 102 : 255, 0, 0])];
  const picture = await stage.show(plain({ layers: layers.slice(0, 1), splats }, { colorMap }));
  expect(picture.at(20, 32)).toBeNear(BLUE, 2);
  expect(picture.at(20, 96)).toBeNear(YELLOW, 2);
  expect(picture.at(64, 32)).toBeNear(blend([RED, 0.4], [BLUE, 0.6]), 2);
  expect(picture.at(108, 96)).toBeNear(RED, 2);
});

test("tint multiplies in linear light, and saturation mixes with the luminance", async ({ stage }) => {
  const [color, tint]: [Vec3, Vec3] = [
    [200, 120, 60],
    [128, 255, 200],
  ];
  const albedo = solid(color);
  const tinted = await stage.show(plain({ layers: [{ albedo, tint: hex(tint) }] }));
  expect(tinted.centre).toBeNear(
    vec3((i) => srgb(linear(color[i]) * linear(tint[i]))),
    2,
  );
  for (const saturation of [0, 0.5]) {
    const expected = vec3((i) => srgb(luminance(color) * (1 - saturation) + linear(color[i]) * saturation));
    expect((await stage.change({ layers: [{ albedo, saturation }] })).centre).toBeNear(expected, 2);
  }
});

test("rules choose by height before exaggeration and by slope, and later ones paint over", async ({ stage }) => {
  // A plain, a 45° ramp from x = 24 to 40, and a plateau at 16 m.
  const ground = terrain(65, (x) => Math.min(Math.max(x - 24, 0), 16) * Math.tan(45 * RADIANS));
  const picture = await stage.show({
    ...plain({ camera: fromAbove(64, 0, 2) }),
    terrain: { ...ground, exaggeration: 2 },
    layers: [
      { color: hex(RED) },
      { color: hex(GREEN), where: { height: [6, 22] } },
      { color: hex(BLUE), where: { slope: [35, 90] } },
    ],
  });
  expect(picture.at(20, 64)).toBeNear(RED, 2);
  expect(picture.at(68, 64)).toBeNear(BLUE, 2);
  expect(picture.at(108, 64)).toBeNear(GREEN, 2);
});

test("a bare heightmap gets grass low down, rock on cliffs and snow on high flats", async ({ stage }) => {
  const ground = terrain(129, (x) => 500 + Math.min(Math.max(x - 1500, 0) * 3, 3500), 4000, 32);
  const picture = await stage.show({ ...plain({ camera: fromAbove(4096, 2000, 2) }), terrain: ground });
  const [grass, rock, snow] = [
    picture.mean([10, 48, 16, 32]),
    picture.mean([58, 48, 12, 32]),
    picture.mean([102, 48, 16, 32]),
  ];
  expect(grass[1], "grass is green").toBeGreaterThan(Math.max(grass[0], grass[2] + 20));
  expect(Math.max(...rock) - Math.min(...rock), "rock is grey").toBeLessThan(30);
  expect(Math.max(...rock), "rock is darker than snow").toBeLessThan(170);
  expect(Math.min(...snow), "snow is white").toBeGreaterThan(200);
});
