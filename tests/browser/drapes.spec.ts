// Pictures are placed by their georeferencing, and drapes lie over the ground.
import type { Scene, Terrain } from "../../www/lib/generated/scene.ts";
import type { Vec3 } from "../../www/lib/types.ts";
import { test } from "./streaming.ts";
import { expect } from "./support/fixtures.ts";
import { DEM, northUp, onMap, type Pair, type Raster, raster, transformed } from "./support/gdal.ts";
import { fromAbove, plain, png, solid } from "./support/inputs.ts";
import type { Picture } from "./support/picture.ts";
import type { Stage } from "./support/stage.ts";

const [RED, GREEN, BLUE, GREY]: [Vec3, Vec3, Vec3, Vec3] = [
  [220, 30, 30],
  [30, 220, 30],
  [30, 30, 220],
  [128, 128, 128],
];
/** Level ground of 800 m square, whose first sample is at 500005, 5200795. */
const LEVEL: Raster = { ...DEM, size: [81, 81], pixel: () => 0 };
const CORNER: Pair = [500005, 5200795];

let level: Promise<string> | undefined;

async function scene(changes: Partial<Scene>, terrain: Partial<Terrain> = {}): Promise<Scene> {
  level ??= raster("level.tif", LEVEL);
  const look = { view: "albedo", macroVariation: 0, camera: fromAbove(800) } as const;
  return { terrain: { src: await level, ...terrain }, layers: [{ color: "#808080" }], ...look, ...changes };
}

const colorAt = (picture: Picture, x: number, z: number): Vec3 => picture.at((x * 128) / 800, (z * 128) / 800);

const warningsOf = (stage: Stage): Promise<string[] | undefined> =>
  stage.viewer.evaluate(({ terrain }) => terrain?.warnings.map(({ message }) => message));

/** Twice as wide as the terrain. It is green over its west half, blue over its east half, and red beyond. */
async function framed(crs: string, side: number, options?: string): Promise<string> {
  const corners: Pair[] = [
    [CORNER[0] - 400, CORNER[1] + 400],
    [CORNER[0] + 1200, CORNER[1] - 1200],
    CORNER,
    [CORNER[0] + 800, CORNER[1] - 800],
  ];
  const [from, to, first, last] = (await transformed("EPSG:32632", crs, corners)) as [Pair, Pair, Pair, Pair];
  const transform: Raster["transform"] = [from[0], (to[0] - from[0]) / side, 0, from[1], 0, (to[1] - from[1]) / side];
  const pixel = (column: number, row: number): Vec3 => {
    const [x, y] = onMap(transform, [column, row]);
    const [east, south] = [(x - first[0]) / (last[0] - first[0]), (y - first[1]) / (last[1] - first[1])];
    return Math.max(Math.abs(east - 0.5), Math.abs(south - 0.5)) > 0.52 ? RED : east < 0.5 ? GREEN : BLUE;
  };
  return raster("ortho.tif", { size: [side, side], pixel, crs, transform, options });
}

function expectFramed(picture: Picture): void {
  for (const z of [15, 400, 785])
    for (const x of [15, 380, 420, 785])
      expect(colorAt(picture, x, z), `${x}, ${z}`).toBeNear(x < 400 ? GREEN : BLUE, 3);
}

const STREAMED = "-of COG -co COMPRESS=NONE";

test("a picture of another extent and system lies where it belongs", async ({ stage }) => {
  for (const crs of ["EPSG:32632", "EPSG:4326"])
    expectFramed(await stage.show(await scene({}, { colorMap: await framed(crs, 320) })));
  expect(colorAt(await stage.change({ terrain: { stretchMaps: true } }), 15, 15)).toBeNear(RED, 3);
});

test("a streamed picture in another system does too @once", async ({ stage }) => {
  const colorMap = await framed("EPSG:3035", 2400, STREAMED);
  expectFramed(await stage.show(await scene({}, { colorMap })));
  expect(await stage.viewer.evaluate(({ terrain }) => terrain?.streamed)).toEqual(["terrain.colorMap"]);
});

test("a tile set lies on terrain in UTM, as a colour map and as a drape @once", async ({ stage, serve, allow }) => {
  allow(/404/);
  const server = await serve({ color: (x) => (x < 2000 ? GREEN : BLUE), zoom: 17, colorZoom: 15 });
  // The set's x starts at the prime meridian, with the first sample half a cell east of it.
  const border: Pair = [((2000 + server.cell / 2) / 40_075_016.686) * 360, 0.005];
  const [[x, y]] = (await transformed("OGC:CRS84", "EPSG:32631", [border])) as [Pair];
  const src = await raster("equator.tif", { ...LEVEL, crs: "EPSG:32631", transform: northUp([x - 405, y + 405], 10) });
  expectFramed(await stage.show(await scene({}, { src, colorMap: server.colorMap })));
  expectFramed(
    await stage.show(await scene({ drapes: { map: { src: server.colorMap, zoomRange: [0, 15] } } }, { src })),
  );
});

test("the ground's own materials show where a picture is transparent or absent", async ({ stage }) => {
  // It covers the west half, and its own north half is transparent.
  const half: Raster = { ...DEM, size: [41, 81], pixel: (_, row) => [...RED, row < 40 ? 0 : 255] };
  const colorMap = await raster("half.tif", half);
  const over = await stage.show(await scene({}, { colorMap }));
  expect([colorAt(over, 200, 600), colorAt(over, 200, 200), colorAt(over, 600, 600)].flat()).toBeNear(
    [RED, GREY, GREY].flat(),
    2,
  );

  const bare = await stage.show(await scene({ layers: undefined }));
  const automatic = await stage.change({ terrain: { colorMap } });
  expect(colorAt(automatic, 200, 600)).toBeNear(RED, 2);
  for (const x of [200, 600]) expect(colorAt(automatic, x, 200)).toBeNear(colorAt(bare, x, 200), 6);
});

test("a picture of somewhere else, or of values, is reported and left out @once", async ({ stage }) => {
  const src = await raster("alps.tif", {
    ...LEVEL,
    crs: "+proj=laea +lat_0=47 +lon_0=9 +datum=WGS84",
    transform: northUp([0, 800], 10),
  });
  const australia = { crs: "+proj=laea +lat_0=-25 +lon_0=135 +datum=WGS84", pixel: () => RED };
  const cases: [string, RegExp][] = [
    [await raster("far.tif", { ...australia, size: [80, 80], transform: northUp([0, 800], 10) }), /does not cover/],
    [
      await raster("far.tif", {
        ...australia,
        size: [2400, 2400],
        transform: northUp([0, 800], 0.3),
        options: STREAMED,
      }),
      /does not cover/,
    ],
    [await raster("depth.tif", { size: [80, 80], pixel: (column) => column / 4 }), /drapes/],
  ];
  for (const [colorMap, message] of cases) {
    expect((await stage.show(await scene({}, { src, colorMap }))).centre).toBeNear(GREY, 2);
    expect(await warningsOf(stage)).toEqual([expect.stringMatching(message)]);
  }
});

/** From 0 at the terrain's west edge to 4 at its east, in cells of 5 m, with none south of z = 600. */
const DEPTH: Raster = {
  size: [161, 121],
  pixel: (column) => column / 40,
  crs: "EPSG:32632",
  transform: northUp([CORNER[0] - 2.5, CORNER[1] + 2.5], 5),
};

test("values show through a ramp, and can be read back", async ({ stage }) => {
  const depth = { src: await raster("depth.tif", DEPTH), ramp: ["#000", "#f00", "#fff"] };
  const picture = await stage.show(await scene({ drapes: { "a.b c": depth } }));
  expect([203, 603].flatMap((x) => colorAt(picture, x, 300))).toBeNear([129, 0, 0, 255, 129, 129], 4);
  expect(colorAt(picture, 400, 700)).toBeNear(GREY, 2);
  const values = [await stage.call("valueAt", "a.b c", 301, 300), await stage.call("valueAt", "a.b c", 300, 700)];
  expect(values).toEqual([1.5, null]);
  expect((await stage.call("withDefaults")).drapes?.["a.b c"]).toMatchObject({ range: [0, 4], lit: false, opacity: 1 });

  const narrowed = await stage.change({ drapes: { "a.b c": { range: [0, 1], ramp: "viridis" } } });
  expect(colorAt(narrowed, 600, 300)).toBeNear([253, 231, 37], 2);
  // An unlit drape has its own colours in the shaded view too.
  expect(colorAt(await stage.change({ view: "shaded" }), 600, 300)).toBeNear([253, 231, 37], 2);
});

test("streamed values are the file's own @once", async ({ stage }) => {
  const pixel = (column: number, row: number): number => (row > 1800 ? Number.NaN : column + row / 4096);
  const fine: Raster = { ...DEPTH, size: [2400, 2000], pixel, transform: northUp(CORNER, 1 / 3), options: STREAMED };
  const drapes = { v: { src: await raster("fine.tif", fine), ramp: ["#000", "#f00"], range: [0, 2400] as Pair } };
  const picture = await stage.show(await scene({ drapes }));
  expect(await stage.viewer.evaluate(({ terrain }) => terrain?.streamed)).toEqual(["drapes.v.src"]);
  expect([colorAt(picture, 403, 300), colorAt(picture, 400, 700)].flat()).toBeNear([128, 0, 0, ...GREY], 3);
  expect(await stage.call("valueAt", "v", 700.1, 100.1)).toBeNear(pixel(2100, 300), 1e-3);
  expect(await stage.call("valueAt", "v", 700, 630)).toBeNull();
});

test("drapes lie in order, and a change of opacity shows in the next frame", async ({ stage }) => {
  const drapes = { z: { src: solid(RED) }, a: { src: solid(BLUE), opacity: 0.5 } };
  expect((await stage.show(plain({ layers: [{ color: "#808080" }], drapes }))).centre).toBeNear([125, 30, 125], 2);
  expect((await stage.change({ drapes: { a: { order: -1 } } })).centre).toBeNear(RED, 1);
  const requests: string[] = [];
  const record = (request: { url(): string }): unknown => requests.push(request.url());
  stage.page.on("request", record);
  await stage.call("update", { drapes: { z: { opacity: 0 } } });
  expect((await stage.onScreen()).centre).toBeNear([79, 79, 174], 2);
  stage.page.off("request", record);
  expect(requests).toEqual([]);
  expect((await stage.change({ drapes: { a: null, z: null } })).centre).toBeNear(GREY, 1);
});

test("a drape is as sharp as its file, however coarse the heights are", async ({ stage }) => {
  // Stripes of 25 cm, on cells of 1 m.
  const src = png(513, (column) => (column & 2 ? [255, 255, 255] : [0, 0, 0]));
  const picture = await stage.show(plain({ layers: [{}], drapes: { stripes: { src } }, camera: fromAbove(4) }));
  const row = Array.from({ length: 128 }, (_, x) => picture.at(x, 64)[0]);
  expect([Math.min(...row), Math.max(...row)]).toBeNear([0, 255], 4);
});

test("a lit drape is shaded as ground of its colour is @webgl2", async ({ stage }) => {
  const shaded = { view: "shaded", fog: false } as const;
  const ground = await stage.show(plain({ ...shaded, layers: [{ color: "#c86432", roughness: 0.95 }] }));
  const draped = await stage.show(plain({ ...shaded, layers: [{}], drapes: { map: { src: solid([200, 100, 50]) } } }));
  expect(draped.centre).toBeNear(ground.centre, 2);
});
