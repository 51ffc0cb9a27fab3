import type { Camera, Scene, Terrain, Vegetation } from "../../www/lib/generated/scene.ts";
import type { Vec3 } from "../../www/lib/types.ts";
import { expect, test } from "./support/fixtures.ts";
import { fromAbove, lit, png, terrain } from "./support/inputs.ts";
import { luminance, mean, range } from "./support/maths.ts";
import { gap, type Picture, type Region } from "./support/picture.ts";
import type { Stage } from "./support/stage.ts";
import { TileServer } from "./support/tile-server.ts";

const SKY: Vec3 = [255, 0, 255];
const isSolid = (color: Vec3): boolean => gap(color, SKY) > 8;
/** A white mask is given to every entry that has none, so that the tests share their shaders. */
const ALL = png(2, () => 255);
const WEST = png(257, (x) => (x < 128 ? 255 : 0));
const [LEFT, RIGHT]: [Region, Region] = [
  [0, 0, 56, 62],
  [72, 0, 56, 62],
];
/** North over the middle of a plain 50 m high, with the horizon across the middle of the picture. */
const ACROSS: Camera = { position: [128, 52, 400], target: [128, 52, 0], fov: 40 };

const flat = (): Terrain => terrain(257, () => 50);

function grown(ground: Terrain, plant: Vegetation, changes: Partial<Scene> = {}): Scene {
  const sun = { azimuth: 180, elevation: 40 };
  const vegetation = [{ mask: ALL, ...plant }];
  return lit(ground, { vegetation, wind: { speed: 0 }, sun, background: "#ff00ff", camera: ACROSS, ...changes });
}

const stepped = (east: (x: number) => number): Terrain => terrain(257, (x) => (x <= 128 ? 50 : east(x)));
const PLACES: Record<string, () => Scene> = {
  "its mask": () => grown(flat(), { kind: "conifer", mask: WEST }),
  "its layer": () =>
    grown(
      flat(),
      { kind: "broadleaf", layer: 1 },
      {
        layers: [{ color: "#888" }, { color: "#888" }],
        splats: [png(257, (x) => (x < 128 ? [0, 255, 0] : [255, 0, 0]))],
      },
    ),
  "its heights": () =>
    grown(
      stepped(() => 48),
      { kind: "conifer", where: { height: [49, 60] } },
    ),
  "dry land": () =>
    grown(
      stepped(() => 47),
      { kind: "conifer" },
      { water: { level: 48 } },
    ),
  "solid ground": () => grown({ ...stepped(() => 0), nodata: 0 }, { kind: "conifer" }),
  "ground that is no cliff": () =>
    grown(
      terrain(257, (x) => (x <= 128 ? 50 : Math.max(50 - 1.3 * (x - 128), 0))),
      { kind: "conifer" },
    ),
};

for (const [place, scene] of Object.entries(PLACES)) {
  test(`a forest keeps to ${place} @once`, async ({ stage }) => {
    const picture = await stage.show(scene());
    expect(picture.count(isSolid, LEFT), "trees above the western horizon").toBeGreaterThan(300);
    expect(picture.count(isSolid, RIGHT), "above the eastern").toBe(0);
  });
}

/**
 * Looks along a plane that rises to the east, from the plane itself, so that the ground is a line. Every trunk that
 * is seen a metre above the line must be seen all the way down to it, and the crowns must be clear of it.
 */
async function expectTrunksOnGround(stage: Stage, rise: number, position: Vec3, distance: number): Promise<void> {
  const [x, y, z] = position;
  const fov = (360 / Math.PI) * Math.atan(8 / distance);
  const picture = await stage.look({ position, target: [x, y, z - distance], fov });
  const at = (column: number, pixels: number): Vec3 => picture.at(column, 64 - rise * (column + 0.5 - 64) - pixels);
  const above = (column: number, pixels: number): boolean => isSolid(at(column, pixels));
  // The leaves of saplings and shrubs hang there too.
  const isBark = ([red, green, blue]: Vec3): boolean => red >= green && red > blue;
  const trunks = range(128).filter((column) => [8, 6, 4].every((pixels) => isBark(at(column, pixels))));
  expect(trunks.length, "trunks in view").toBeGreaterThan(3);
  expect(range(128).filter((column) => above(column, 4)).length, "clear under the crowns").toBeLessThan(64);
  expect(trunks.filter((column) => ![3, 2, 1, 0, -1].every((pixels) => above(column, pixels)))).toEqual([]);
}

test("trunks touch the drawn ground, as meshes and as impostors", async ({ stage }) => {
  const belt = png(257, (_, z) => (Math.abs(z - 12) < 6 ? 255 : 0));
  await stage.call(
    "load",
    grown(
      terrain(257, (x) => 0.25 * x),
      { kind: "broadleaf", mask: belt },
    ),
  );
  // Bark is told by its colour, which the shade and the haze would nearly hide.
  await stage.call("update", { sun: { azimuth: 180, elevation: 20, shadows: false } });
  for (const distance of [35, 220]) await expectTrunksOnGround(stage, 0.25, [128, 32.02, 12 + distance], distance);
});

test("trunks touch streamed ground @once", async ({ stage }) => {
  const server = await TileServer.start({ height: (x) => 100 + 0.25 * x, samples: 1024 });
  const belt = png(1024, (_, z) => (Math.abs(z - 10) < 5 ? 255 : 0));
  await stage.call("load", grown(flat(), { kind: "broadleaf", mask: belt }, { terrain: server.terrain }));
  await expectTrunksOnGround(stage, 0.25, [620, 255.02, 47], 35);
  await stage.call("load", lit(flat()));
  server.close();
});

test("the walker's feet touch the drawn ground", async ({ stage }) => {
  await stage.page.emulateMedia({ reducedMotion: "reduce" });
  const ground = { layers: [{ color: "#00ff00" }], view: "albedo" } satisfies Partial<Scene>;
  await stage.call(
    "load",
    lit(
      terrain(65, (x) => 0.25 * x),
      { ...ground, background: "#00ff00", camera: fromAbove(64, 0, 50) },
    ),
  );
  await stage.call("walkFrom", 32, 32);
  const picture = await stage.picture();
  const feet = (await stage.call("project", [32, 8, 32])) ?? [0, 0];
  const head = (await stage.call("project", [32, 9.8, 32])) ?? [0, 0];
  // The shadow only darkens the green, and the figure has red in it.
  const rows = picture.map(([red], _, y) => (red > 6 ? y : Number.NaN)).filter((y) => !Number.isNaN(y));
  expect([Math.min(...rows), Math.max(...rows) + 1]).toBeNear([head[1], feet[1]], 2.5);
  await stage.call("update", { controls: "orbit" });
  await stage.page.emulateMedia({ reducedMotion: null });
});

test("plants stay where they are as the camera moves, until the seed changes @once", async ({ stage }) => {
  // A metre to a pixel.
  const over = (x: number): Camera => ({
    ...fromAbove(128, 50),
    position: [x, 690, 128],
    target: [x, 50, 128],
    fov: 11.421,
  });
  const sparse: Vegetation = { kind: "broadleaf", mask: png(2, () => 50) };
  const first = await stage.show(grown(flat(), sparse, { camera: over(120) }));
  const shift = (other: Picture): number =>
    mean(first.map((color, x, y) => gap(color, other.at(x - 16, y)), [16, 0, 112, 128]));
  const moved = shift(await stage.look(over(136)));
  expect(4 * moved).toBeLessThan(shift(await stage.change({ vegetation: [{ ...sparse, seed: 7 }] })));
});

test("a forest shows from far beyond its trees, and darkens its floor @once", async ({ stage }) => {
  await stage.call("load", grown(flat(), { kind: "conifer", mask: WEST }, { camera: fromAbove(256, 50, 2) }));
  const far = await stage.picture();
  const [[red, green, blue], open] = [far.mean(LEFT), far.mean(RIGHT)];
  expect(green).toBeGreaterThan(1.1 * Math.max(red, blue));
  expect(green).toBeLessThan(0.6 * open[1]);
  await stage.call("update", { sun: { shadows: false } });
  const floor = await stage.look({ position: [128, 51, 128], target: [128, 50, 128], fov: 140 });
  expect(luminance(floor.at(4, 64))).toBeLessThan(0.9 * luminance(floor.at(124, 64)));
});

const MEADOW: Camera = { position: [128, 51.5, 128], target: [128, 50, 124], fov: 30 };

test("the albedo view shows the ground without its forest @once", async ({ stage }) => {
  const unlit = { view: "albedo", layers: [{ color: "#c86432" }], macroVariation: 0 } satisfies Partial<Scene>;
  const picture = await stage.show(grown(flat(), { kind: "conifer" }, { ...unlit, camera: fromAbove(128, 50) }));
  expect(gap(picture.mean(), [0xc8, 0x64, 0x32])).toBeLessThanOrEqual(1);
});

test("grass takes the colour of the ground, and its shadow", async ({ stage }) => {
  const ridge = terrain(257, (x, z) => (x > 128 && z > 140 ? 100 : 50));
  for (const color of ["#508030", "#b07040"]) {
    const scene = grown(ridge, { kind: "grass" }, { layers: [{ color, roughness: 1 }], camera: MEADOW });
    const [grassy, bare] = [await stage.show(scene), await stage.change({ vegetation: null })];
    expect(grassy.differenceFrom(bare), "there are blades").toBeGreaterThan(3);
    expect(luminance(bare.mean([112, 0, 16, 128]))).toBeLessThan(0.8 * luminance(bare.mean([0, 0, 16, 128])));
    for (const left of [0, 112]) expect(grassy.mean([left, 0, 16, 128])).toBeNear(bare.mean([left, 0, 16, 128]), 14);
  }
});

test("frames go on only while the wind has something in view to move", async ({ stage }) => {
  const first = await stage.show(grown(flat(), { kind: "grass", mask: WEST }, { camera: MEADOW, wind: { speed: 8 } }));
  try {
    await expect.poll(async () => (await stage.picture()).differenceFrom(first)).toBeGreaterThan(0.5);
    await stage.call("setCamera", { position: [200, 51.5, 128], target: [200, 50, 124], fov: 30 });
    await stage.expectStill();
    await stage.page.emulateMedia({ reducedMotion: "reduce" });
    await stage.call("setCamera", MEADOW);
    await stage.expectStill();
  } finally {
    await stage.call("update", { wind: { speed: 0 } });
    await stage.page.emulateMedia({ reducedMotion: null });
  }
  await stage.expectStill();
});

test("stones and moss take grey ground, and cost nothing once removed", async ({ stage }) => {
  const layers = [{ color: "#508030" }, { color: "#808080" }];
  const splats = [png(257, (x) => (x < 128 ? [0, 255, 0] : [255, 0, 0]))];
  const camera = { position: [128, 56, 128], target: [128, 50, 128], fov: 100 } satisfies Camera;
  const bare = await stage.show(lit(flat(), { layers, splats, camera }));
  const { triangles, drawCalls, gpuBytes } = await stage.stats();
  for (const kind of ["stones", "moss"] as const) {
    const strewn = await stage.change({ vegetation: [{ kind }] });
    const changed = (region: Region): number => strewn.count((color, x, y) => gap(color, bare.at(x, y)) > 8, region);
    expect([changed([0, 0, 56, 128]) > 20, changed([72, 0, 56, 128])], kind).toEqual([true, 0]);
  }
  expect((await stage.change({ vegetation: null })).differenceFrom(bare)).toBe(0);
  expect(await stage.stats()).toMatchObject({ triangles, drawCalls, gpuBytes });
});
