// Streamed sources, and what is drawn from them.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Camera } from "../../www/lib/generated/scene.ts";
import type { Vec3 } from "../../www/lib/types.ts";
import { bytesOf } from "./opening.ts";
import { COG, cog, flat, GROUND, gdal, heightsCog, land, over, pmtiles, STEP_M, test } from "./streaming.ts";
import { expect } from "./support/fixtures.ts";
import { file, inputFolder, plain, png, solid } from "./support/inputs.ts";
import { range } from "./support/maths.ts";
import { gap } from "./support/picture.ts";
import type { Stage } from "./support/stage.ts";
import { drawTile, terrainRgb } from "./support/tile-server.ts";

const RED: Vec3 = [220, 30, 30];
const GREEN: Vec3 = [30, 200, 60];
const credit = (stage: Stage): Promise<string> => stage.container.evaluate((element) => element.textContent);

async function expectGdalHeights(stage: Stage): Promise<void> {
  // Corners, both sides of a block's edge, the hole, and its rim.
  const cells = [0, 0, 2299, 1899, 2299, 0, 511, 512, 512, 511, 1234, 777, 500, 500, 550, 500, 549, 500];
  const pairs = range(cells.length / 2).map((index) => cells.slice(2 * index, 2 * index + 2) as [number, number]);
  const values = gdal(
    "gdallocationinfo",
    "-valonly heights.tif",
    `${pairs.map((pair) => pair.join(" ")).join("\n")}\n`,
  );
  const found = [];
  for (const [column, row] of pairs) found.push(await stage.call("sampleHeight", column * COG.cell, row * COG.cell));
  const expected = values.trim().split("\n").map(Number);
  expect(found).toEqual(expected.map((value) => (value === -9999 ? null : Math.fround(value))));
}

test.describe("sources", { tag: "@once" }, () => {
  test("a COG opens from its overviews, and has GDAL's heights and coordinates", async ({ stage, serve }) => {
    const server = await serve();
    const info = await stage.call("load", flat({ src: server.origin + heightsCog() }));
    expect(info).toMatchObject({ columns: 2300, rows: 1900, cellSize: [2, 2], missingSamples: null });
    expect(info.streamed).toEqual(["terrain.src"]);
    await stage.call("settled");
    expect(server.bytes).toBeLessThan(3e6);
    await expectGdalHeights(stage);

    for (const [x, z] of [
      [0, 0],
      [4598, 3798],
      [250_000, -90_000],
    ] as const) {
      const pixel = `${x / COG.cell + 0.5} ${z / COG.cell + 0.5}\n`;
      const place = gdal("gdaltransform", "-t_srs EPSG:4326 -output_xy heights.tif", pixel).split(" ").map(Number);
      expect(await stage.call("toLonLat", x, z)).toBeNear(place, 2e-8);
      expect(await stage.call("toWorld", ...(place as [number, number]))).toBeNear([x, z], 0.002);
    }
    await stage.call("load", plain());
    expect([await stage.call("toWorld", 7, 46), await stage.call("toLonLat", 1, 1)]).toEqual([null, null]);
  });

  test("a local COG is read in slices, and a small hosted one whole", async ({ stage, serve }) => {
    const info = await stage.viewer.evaluate(
      async (viewer, [url, scene]) => {
        const src = new File([await (await fetch(url)).blob()], "heights.tif");
        return viewer.load({ ...scene, terrain: { src } });
      },
      [heightsCog(), flat({ src: "" }) as object] as const,
    );
    expect(info.streamed).toEqual(["terrain.src"]);
    await expectGdalHeights(stage);

    gdal("gdal_translate", "-q -of COG -co COMPRESS=NONE -srcwin 0 0 600 600 heights.tif small.tif");
    const small = await stage.call("load", flat({ src: `${(await serve()).origin}/inputs/small.tif` }));
    expect(small).toMatchObject({ columns: 600, streamed: [], missingSamples: expect.any(Number) });
  });

  test("a bare template gives up its zooms and encoding, and is at true ground scale", async ({ stage, serve }) => {
    const server = await serve();
    const { src, bounds } = server.terrain;
    const info = await stage.call("load", flat({ src, bounds }));
    expect([info.columns, info.rows, ...info.cellSize]).toBeNear([4096, 4096, 1.194329, 1.194329], 1e-6);
    expect(info.assumptions).toMatchObject([
      { key: "terrain.encoding", value: "terrarium" },
      { key: "terrain.zoomRange", value: [expect.any(Number), 17] },
    ]);
    expect((await stage.call("toScene")).terrain.src).toBe(src);
    expect(await stage.call("toWorld", 0, 0)).toBeNear([-0.5 * server.cell, 2047.5 * server.cell], 1e-6);

    const [x, z] = [3001 * server.cell, 1203 * server.cell];
    expect(await stage.call("heightAt", x, z), "the overview's").toBeNear(land(x, z), 5);
    const profile = await stage.call("profile", [x, z], [x + 1000 * server.cell, z], 11);
    const expected = range(11).map((step) => land(x + 100 * step * server.cell, z));
    expect(profile as number[]).toBeNear(expected, STEP_M);

    const requests = server.asked.length;
    await stage.call("update", { terrain: { exaggeration: 2 } });
    expect(await stage.call("sampleHeight", x, z)).toBeNear(2 * land(x, z), 2 * STEP_M);
    expect(server.asked.slice(requests).filter(({ repeats }) => repeats > 0)).toEqual([]);
  });

  test("TileJSON gives the bounds, the zooms and a credit that stays text", async ({ stage, serve }) => {
    const server = await serve();
    const attribution = '<a href="/about">&copy; Survey</a> <img src="/spy.png"><script>alert(1)</script>';
    const json = { tiles: ["../heights/{z}/{x}/{y}.png"], bounds: server.terrain.bounds, maxzoom: 16, attribution };
    const src = server.origin + file("tiles.json", JSON.stringify(json));
    expect(await stage.call("load", flat({ src }))).toMatchObject({ columns: 2048, rows: 2048 });
    expect(await credit(stage)).toBe("© Survey");
    await stage.call("update", { attribution: "<b>Mine</b>" });
    expect(await credit(stage)).toBe("<b>Mine</b> | © Survey");
    await stage.call("load", plain());
    expect(await credit(stage)).toBe("");
  });

  test("a PMTiles archive of Terrain-RGB is read by ranges", async ({ stage, serve }) => {
    const options = { height: land, samples: 512 };
    const server = await serve(options);
    const tiles = [15, 16, 17].flatMap((zoom) => {
      const [middle, columns] = [2 ** (zoom - 1), zoom === 17 ? [0, 1] : [0]];
      return columns.flatMap((x) => [-1, 0].map((y): Vec3 => [zoom, middle + x, middle + y]));
    });
    const drawn = tiles.map((tile): [Vec3, Buffer] => [
      tile,
      drawTile(options, tile, (x, z) => terrainRgb(land(x, z))),
    ]);
    const src = server.origin + pmtiles(drawn, server.terrain.bounds, "Archive");
    const info = await stage.call("load", flat({ src }));
    expect(info).toMatchObject({ columns: 512, rows: 512, assumptions: [{ value: "terrain-rgb" }] });
    const [x, z] = [401 * server.cell, 333 * server.cell];
    expect(await stage.call("sampleHeight", x, z)).toBeNear(land(x, z), 0.0501);
    expect(await credit(stage)).toBe("Archive");
    expect(Math.max(...server.asked.map(({ bytes }) => bytes))).toBeLessThan(100_000);
  });

  test("a grid joins without seams, from a template and from a set of files", async ({ stage }) => {
    const sample = (column: number, row: number): number => 30000 + 90 * column + 9000 * Math.sin(row / 9);
    const names = [0, 1, 2].flatMap((x) =>
      [0, 1].map((y) => {
        // They share their edges, and y counts from the south.
        const url = png(33, (column, row) => sample(32 * x + column, 32 * (1 - y) + row), 16);
        writeFileSync(join(inputFolder, `land_x${x}_y${y}.png`), bytesOf(url));
        return `land_x${x}_y${y}.png`;
      }),
    );
    const scale = { cellSize: [1, 1], heightRange: [0, 65535] } as { cellSize: [1, 1]; heightRange: [0, 65535] };
    const expectJoined = async (): Promise<void> => {
      expect(await stage.viewer.evaluate(({ terrain }) => [terrain?.columns, terrain?.rows])).toEqual([97, 65]);
      const expected = range(65).map((step) => Math.round(sample(step + 20, step)));
      expect((await stage.call("profile", [20, 0], [84, 64], 65)) as number[]).toBeNear(expected, 1e-6);
    };
    await stage.call("load", flat({ src: "/inputs/land_x{x}_y{y}.png", ...scale }));
    await expectJoined();
    await stage.viewer.evaluate(async (viewer, names) => {
      const read = async (name: string): Promise<File> =>
        new File([await (await fetch(`/inputs/${name}`)).blob()], name);
      // The update is asked for at once, so that the built-in materials are never drawn.
      await Promise.all([viewer.load(await Promise.all(names.map(read))), viewer.update({ view: "lod" })]);
    }, names);
    await stage.call("update", { terrain: scale });
    await expectJoined();
  });

  test("a list shows its coarse source first, and holds up no update", async ({ stage, serve, errors }) => {
    const server = await serve();
    let release = (): void => {};
    const held = new Promise<undefined>((resolve) => {
      release = () => resolve(undefined);
    });
    server.fault = () => held;
    const colorMap = [solid(RED), "/inputs/lost.png", server.origin + solid(GREEN)];
    await stage.call("load", plain({}, { colorMap }));
    await stage.call("update", { exposure: 2 });
    expect((await stage.onScreen()).centre).toBeNear(RED, 1);
    release();
    expect((await stage.picture()).centre).toBeNear(GREEN, 1);
    expect((await stage.call("toScene")).terrain.colorMap).toHaveLength(3);
    await stage.call("update", { exposure: 1 });
    expect((await stage.onScreen()).centre, "an update does not go back").toBeNear(GREEN, 1);
    expect(await errors()).toEqual([expect.stringMatching(/^network: .*lost\.png.*404/)]);
  });

  test("imagery from a COG lies where its own georeferencing puts it", async ({ stage, serve }) => {
    const { origin } = await serve();
    const pixels = COG.columns * COG.rows;
    const band = (_: number, at: number): number =>
      (at % COG.columns < 1000 ? RED : GREEN)[Math.floor(at / pixels)] ?? 0;
    // Pixels of 0.5 m, from 2 km east and 1 km south of the terrain's corner.
    const image = cog("image.tif", () => new Uint8Array(3 * pixels).map(band), "", "402000 5099000 403150 5098050");
    const terrain = { src: origin + heightsCog(), colorMap: origin + image };
    // The colour changes 2500 m from the corner, and the first sample is a metre in.
    const picture = await stage.show({ ...flat(terrain, over(2499, 1500, 20)), layers: undefined });
    expect([...picture.at(60, 64), ...picture.at(68, 64)]).toBeNear([...RED, ...GREEN], 3);
    expect(await stage.viewer.evaluate(({ terrain }) => terrain?.streamed)).toEqual([
      "terrain.src",
      "terrain.colorMap",
    ]);
  });

  test("sources that cannot be streamed as given are refused, with the remedy", async ({ stage, serve }) => {
    const server = await serve();
    const { colorMap, terrain, origin } = server;
    const refusals = [
      [flat({ src: origin + heightsCog(), colorMap }), /colors.*no tile.*covers the terrain/],
      [{ terrain, layers: [{ albedo: colorMap }] }, /colors.*single file/],
      [flat({ src: file("other.json", '{ "name": 1 }') }), /other\.json.*not TileJSON/],
      [flat({ src: file("bad.pmtiles", "PMTiles\x03 and no more") }), /bad\.pmtiles.*version 3/],
      [flat({ ...terrain, src: `${origin}/none/{z}/{x}/{y}.png`, zoomRange: [12, 13] }), /no tile.*terrain\.bounds/],
    ] as const;
    for (const [scene, message] of refusals) await expect(stage.call("load", scene as never)).rejects.toThrow(message);
  });

  test("a hotspot is placed by longitude and latitude", async ({ openPage, serve, backend }) => {
    const [page, server] = [await openPage(), await serve()];
    const { src, bounds } = server.terrain;
    await page.setContent(`<landscape-viewer src="${src}" backend="${backend}" bounds="${bounds.join(" ")}" view="lod"
      zoom-range="12 17" style="width: 128px; height: 128px">
      <i slot="hotspot" data-lon-lat="${bounds[2] / 4} 0"></i>
      <i slot="hotspot" data-position="${1023.5 * server.cell} ${2047.5 * server.cell}"></i></landscape-viewer>`);
    await page.addScriptTag({ url: "/dist/element.js", type: "module" });
    await expect(page.locator("[data-visible]")).toHaveCount(2);
    const [byDegrees = [], byMetres = []] = await page
      .locator("i")
      .evaluateAll((all) => all.map(({ style }) => [style.left, style.top].map(Number.parseFloat)));
    expect(byDegrees).toBeNear(byMetres, 0.01);
    await page.close();
  });
});

test.beforeEach(({ allow }) => allow(/status of 404/));

test("imagery and splats from tile sets are sharper near the camera", async ({ stage, serve }) => {
  // Squares of 2 m, which only zooms finer than the heights' have.
  const color = (x: number, z: number, zoom: number): Vec3 =>
    zoom < 18 ? [0, 0, 255] : (Math.floor(x / 2) + Math.floor(z / 2)) % 2 ? [255, 0, 0] : [0, 255, 0];
  const { terrain, colorMap } = await serve({ height: () => 100, color, colorZoom: 19, samples: 1024 });
  const from = (height: number): Camera => ({ position: [601, 100 + height, 601], target: [601, 100, 601], fov: 50 });
  const far = await stage.show({ ...flat({ ...terrain, colorMap }, from(1000)), layers: undefined });
  expect(far.centre).toBeNear([0, 0, 255], 1);
  // A square is then 16 pixels wide.
  const near = await stage.look(from(8 / Math.tan((25 * Math.PI) / 180)));
  expect([...near.centre, ...near.at(80, 64), ...near.at(80, 80)]).toBeNear([0, 255, 0, 255, 0, 0, 0, 255, 0], 2);

  const layers = [{ color: "#c86432" }, { color: "#ffffff" }, { color: "#000000" }];
  const splatted = await stage.change({ terrain: { colorMap: null }, splats: [colorMap], layers });
  expect([...splatted.centre, ...splatted.at(80, 64)]).toBeNear([255, 255, 255, ...GROUND], 2);
  const named = (["b", "r", "g"] as const).map((channel, at) => ({ ...layers[at], splat: { index: 0, channel } }));
  const rerouted = await stage.change({ layers: named });
  expect([...rerouted.centre, ...rerouted.at(80, 64)]).toBeNear([0, 0, 0, 255, 255, 255], 2);
});

test("there are no holes or cracks while tiles are late, and late ones are cancelled", async ({ stage, serve }) => {
  const server = await serve();
  const [x, z] = [2400, 2400];
  await stage.call("load", flat(server.terrain, over(x, z, 20_000)));
  const holes = async (): Promise<number> => {
    await stage.call("renderFrame");
    return (await stage.onScreen()).count((color) => gap(color, GROUND) > 3);
  };
  const waiting: (() => void)[] = [];
  server.fault = () => new Promise((resolve) => waiting.push(() => resolve(undefined)));
  await stage.call("setCamera", { position: [x, land(x, z) + 40, z], target: [x + 40, land(x, z), z - 20], fov: 50 });
  for (const _ of range(8)) {
    await expect.poll(() => waiting.length, { intervals: [10] }).toBeGreaterThan(0);
    expect(await holes()).toBe(0);
    // Out of order, so that children come before their parents.
    waiting.pop()?.();
  }
  const zooms = server.asked.filter(({ state }) => state === "open").map(({ zoom }) => zoom);
  expect(zooms.length).toBeGreaterThan(0);
  expect(server.mostOpen).toBeLessThanOrEqual(6);

  await stage.call("setCamera", over(x, z, 20_000));
  await expect.poll(() => server.asked.filter(({ state }) => state === "open")).toEqual([]);
  server.fault = () => undefined;
  await stage.look(over(x, z, 30));
  const [column, row] = [2010 * server.cell, 2010 * server.cell];
  expect(await stage.call("heightAt", column, row)).toBeNear(land(column, row), STEP_M);
});

test("new detail fades in @once", async ({ stage, serve }) => {
  const color = (_x: number, _z: number, zoom: number): Vec3 => (zoom < 17 ? [0, 0, 0] : [255, 255, 255]);
  const server = await serve({ height: () => 100, color, samples: 1024 });
  const from = (height: number): Camera => ({ position: [450, height, 450], target: [450, 100, 450], fov: 50 });
  await stage.show({ ...flat({ ...server.terrain, colorMap: server.colorMap }, from(3000)), layers: undefined });
  // The page's clock moves only when it is told to.
  const clock = await stage.page.evaluateHandle(() => {
    const clock = { now: performance.now() };
    performance.now = () => clock.now;
    return clock;
  });
  const brightness = async (milliseconds: number): Promise<number> => {
    await clock.evaluate(
      (clock, milliseconds) => Object.assign(clock, { now: clock.now + milliseconds }),
      milliseconds,
    );
    await stage.frames(2);
    return (await stage.onScreen()).centre[0];
  };
  try {
    await stage.call("setCamera", from(140));
    const seen = [await brightness(0)];
    while (seen.at(-1) !== 255 && seen.length < 200) seen.push(await brightness(60));
    expect([seen[0], seen.at(-1)]).toEqual([0, 255]);
    expect(seen).toEqual(seen.toSorted((a, b) => a - b));
    expect(new Set(seen).size).toBeGreaterThan(4);
  } finally {
    await stage.page.evaluate(() => Reflect.deleteProperty(performance, "now"));
  }
});

test("at 2 m above the ground, 500 km out looks as the origin does", async ({ stage, serve }) => {
  const samples = 2 ** 19;
  const cell = (2 * Math.PI * 6_378_137) / 2 ** 25;
  // The ground and the texture both repeat every 1024 cells.
  const wave = (2 * Math.PI) / (1024 * cell);
  const server = await serve({
    samples,
    height: (x, z) => 100 + 0.3 * Math.sin(90 * wave * x) * Math.sin(70 * wave * z),
  });
  const albedo = png(16, (x, y) => (((x >> 2) + (y >> 2)) % 2 ? GREEN : RED));
  const at = (periods: number, step: number): Camera => {
    const [x, z] = [periods * 1024 * cell + 300 + step, periods * 1024 * cell + 300];
    return { position: [x, 102, z], target: [x + 1, 100, z - 1], fov: 50 };
  };
  const layers = [{ albedo, tileSize: cell, noTile: false }];
  await stage.call("load", { ...flat(server.terrain, at(0, 0)), layers });
  // Steps of 1 cm, where f32 has only steps of 3.
  const near = [await stage.picture(), await stage.look(at(0, 0.01))];
  const far = [await stage.look(at(409, 0)), await stage.look(at(409, 0.01))];
  const step = near[0]?.differenceFrom(near[1] as never) ?? 0;
  expect(step).toBeGreaterThan(2);
  for (const index of [0, 1]) expect(far[index]?.differenceFrom(near[index] as never)).toBeLessThan(step / 10);
});

test("a ridge casts its shadow on the tiles beyond it", async ({ stage, serve }) => {
  // 100 m high, under a sun at 10 degrees: the shadow ends 567 m east of the crest, two tiles away.
  const server = await serve({ samples: 2048, height: (x) => 100 + Math.max(100 - Math.abs(x - 500), 0) });
  const camera: Camera = { position: [1067, 300, 1200], target: [1067, 100, 1200], fov: 50 };
  const lit = { view: "shaded", fog: false, sun: { azimuth: 270, elevation: 10 } } as const;
  const shadowed = await stage.show({ ...flat(server.terrain, camera), ...lit });
  const open = await stage.change({ sun: { shadows: false } });
  expect(open.at(20, 64)[0] - shadowed.at(20, 64)[0]).toBeGreaterThan(20);
  expect(shadowed.at(118, 64)).toBeNear(open.at(118, 64), 3);
});

test("streaming goes on after a lost context and a panic, and ends with the viewer", async ({
  openPage,
  openStage,
  serve,
  allow,
}) => {
  allow(/panicked at|context.*lost|device.*(lost|destroyed)/i);
  const [page, server] = [await openPage(), await serve()];
  await page.evaluate(() => {
    const { requestDevice } = globalThis.GPUAdapter?.prototype ?? {};
    if (!requestDevice) return;
    GPUAdapter.prototype.requestDevice = async function (wanted): Promise<GPUDevice> {
      const device = await requestDevice.call(this, wanted);
      addEventListener("lose", () => device.destroy(), { once: true });
      return device;
    };
  });
  const stage = await openStage({}, page);
  await stage.call("load", flat(server.terrain));
  await page.evaluate(() => {
    dispatchEvent(new Event("lose"));
    document.querySelector("canvas")?.getContext("webgl2")?.getExtension("WEBGL_lose_context")?.loseContext();
  });
  const [x, z] = [1000 * server.cell, 1000 * server.cell];
  expect((await stage.look(over(x, z, 30))).centre).toBeNear(GROUND, 1);
  expect(await stage.call("heightAt", x, z)).toBeNear(land(x, z), STEP_M);

  const panicked = stage.viewer.evaluate((viewer) => {
    // Too few numbers make Rust panic, and the scene is then loaded into a new instance.
    const { of } = Float64Array;
    Float64Array.of = () => new Float64Array(0);
    try {
      viewer.raycast([0, 0, 0], [0, -1, 0]);
    } finally {
      Float64Array.of = of;
    }
  });
  await expect(panicked).rejects.toThrow(/panicked/);
  await stage.look(over(2 * x, 2 * z, 30));
  expect(await stage.call("heightAt", 2 * x, 2 * z)).toBeNear(land(2 * x, 2 * z), STEP_M);

  server.fault = () => "stall";
  const query = stage.call("sampleHeight", 4000, 4000).catch(String);
  await expect.poll(() => server.asked.some(({ state }) => state === "open")).toBe(true);
  await stage.call("dispose");
  expect(await query).toMatch(/disposed/);
  await expect.poll(() => [server.asked.some(({ state }) => state === "open"), page.workers()]).toEqual([false, []]);
});
