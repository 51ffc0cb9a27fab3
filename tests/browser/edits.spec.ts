// Data from memory, edits of it, and the order of updates.
import type { Scene } from "../../www/lib/generated/scene.ts";
import type { EditKey, Vec3 } from "../../www/lib/types.ts";
import { bytesOf, loadSet, test, text } from "./opening.ts";
import { expect } from "./support/fixtures.ts";
import { DEM, dem, raster, run } from "./support/gdal.ts";
import { file, fromAbove, lit, plain, png, solid, terrain } from "./support/inputs.ts";
import { blend, noise, range } from "./support/maths.ts";
import { gap, Picture } from "./support/picture.ts";
import type { Stage } from "./support/stage.ts";

const [RED, GREEN, BLUE]: [Vec3, Vec3, Vec3] = [
  [200, 40, 40],
  [40, 200, 40],
  [40, 40, 200],
];
const LAYERS = [{ color: "#c82828" }, { color: "#28c828" }, { color: "#2828c8" }];

const samples = <Data extends Float32Array | Uint16Array | Uint8Array>(data: Data, columns: number, channels = 1) => ({
  data,
  columns,
  rows: data.length / columns / channels,
  channels: channels as 1 | 4,
});
const floats = (columns: number, rows: number, value: (x: number, z: number) => number) =>
  samples(
    Float32Array.from(range(columns * rows), (at) => value(at % columns, Math.floor(at / columns))),
    columns,
  );

const reload = (stage: Stage): Promise<unknown> => stage.viewer.evaluate((viewer) => viewer.load(viewer.toScene()));

test("arrays, images and canvases are sources, and are saved as files that GDAL reads @once", async ({ stage }) => {
  const heights = floats(5, 3, (x, z) => (x === 4 && z === 2 ? Number.NaN : x / 8 + z / 16));
  const info = await stage.call("load", plain({ layers: [{}] }, { src: heights, heightRange: undefined }));
  expect(info).toMatchObject({ columns: 5, rows: 3, minHeight: 0, maxHeight: 0.5625, missingSamples: 1 });
  const saved = await stage.viewer.evaluate(async (viewer) => [
    ...new Uint8Array(await (viewer.toScene().terrain.src as File).arrayBuffer()),
  ]);
  const name = file("saved.tif", Uint8Array.from(saved)).replace("/inputs/", "");
  expect(await run("gdallocationinfo", ["-valonly", name, "3", "1"])).toBe("0.4375\n");
  await stage.call("load", plain({ layers: [{}] }, { src: samples(Uint16Array.of(0, 13107, 0, 65535), 2) }));
  expect(await stage.call("heightAt", 1, 0)).toBeNear(20, 1e-9);

  await stage.call("load", plain());
  for (const kind of ["canvas", "offscreen", "bitmap", "imageData"]) {
    await stage.viewer.evaluate(async (viewer, kind) => {
      const canvas = kind === "canvas" ? document.createElement("canvas") : new OffscreenCanvas(300, 150);
      const context = canvas.getContext("2d") as CanvasRenderingContext2D;
      context.fillStyle = `rgb(${20 * kind.length} 40 200)`;
      context.fillRect(0, 0, 300, 150);
      const others = { bitmap: await createImageBitmap(canvas), imageData: context.getImageData(0, 0, 300, 150) };
      const updated = viewer.update({ terrain: { colorMap: Reflect.get(others, kind) ?? canvas } });
      context.clearRect(0, 0, 300, 150);
      await updated;
    }, kind);
    expect((await stage.picture()).centre, kind).toBeNear([20 * kind.length, 40, 200], 1);
  }

  for (const [src, message] of [
    [new Float32Array(4), /terrain\.src: give \{ data, columns, rows \}/],
    [{ ...heights, rows: 4 }, /terrain\.src: 15 values do not make 5 columns, 4 rows/],
    [7, /terrain\.src: .*an address, a Blob.*ImageData/],
  ] as const)
    await expect(stage.call("update", { terrain: { src } } as never)).rejects.toThrow(message);
});

test("after a run of random edits, all is as a fresh load of the same data has it", async ({ stage }) => {
  const SIDE = 600;
  const heights = floats(SIDE, SIDE, (x, z) => 100 + 40 * Math.sin(x / 37) * Math.cos(z / 29));
  const splat = samples(
    Uint8Array.from(range(4 * 100 ** 2), (at) => (at % 4 === 0 ? 255 : 0)),
    100,
    4,
  );
  const mask = samples(new Uint8Array(300 ** 2), 300);
  const scene: Scene = {
    terrain: { src: heights, cellSize: [1, 1] },
    splats: [splat],
    layers: [...LAYERS, { color: "#ffffff" }, { color: "#c8c828", mask, where: {} }],
    sun: { azimuth: 250, elevation: 20 },
    camera: { position: [250, 420, 640], target: [300, 100, 330] },
  };
  const before = await stage.show(scene);
  for (const step of range(14)) {
    const random = (salt: number, below: number): number => Math.floor(noise(step, salt) * below);
    const [key, whole] = (
      [
        ["terrain.src", heights],
        ["terrain.src", heights],
        ["splats[0]", splat],
        ["layers[4].mask", mask],
      ] as const
    )[step % 4] as [EditKey, typeof heights | typeof mask];
    const [columns, rows] = [8 + random(0, whole.columns / 5), 8 + random(1, whole.columns / 5)];
    const [left, top] = [random(2, whole.columns) - 20, random(3, whole.columns) - 20];
    const value = (x: number, z: number, channel: number): number => {
      if (key !== "terrain.src") return whole === mask ? random(4, 256) : 255 * Number(channel === random(4, 4));
      return step % 8 === 5 && x < 5 ? Number.NaN : 60 + random(4, 140) + 10 * Math.sin(x / 5 + z / 9);
    };
    const data = whole.data.slice(0, columns * rows * whole.channels);
    for (const at of range(data.length)) {
      const [channel, place] = [at % whole.channels, Math.floor(at / whole.channels)];
      const [x, z] = [place % columns, Math.floor(place / columns)];
      data[at] = value(x, z, channel);
      if (Math.min(left + x, top + z) >= 0 && Math.max(left + x, top + z) < whole.columns)
        whole.data[((top + z) * whole.columns + left + x) * whole.channels + channel] = data[at] as number;
    }
    await stage.call("edit", key, [left, top], samples(data, columns, whole.channels));
    if (step === 7) await stage.call("update", { terrain: { normalStrength: 1 } });
  }
  const answers = (): Promise<unknown> =>
    stage.viewer.evaluate((viewer) => ({
      info: viewer.terrain,
      ground: Array.from({ length: 900 }, (_, at) => [(at % 30) * 20.3, Math.floor(at / 30) * 20.3] as const).map(
        ([x, z]) => [viewer.heightAt(x, z), viewer.normalAt(x, z), viewer.raycast([0, 400, 0], [x, -300, z])],
      ),
    }));
  const [edited, editedAnswers] = [await stage.picture(), await answers()];
  expect(edited.differenceFrom(before)).toBeGreaterThan(3);
  await reload(stage);
  const [reloaded, reloadedAnswers] = [await stage.picture(), await answers()];
  const fresh = await stage.show(scene);
  expect(editedAnswers).toEqual(await answers());
  expect(reloadedAnswers).toEqual(editedAnswers);
  expect(reloaded.differenceFrom(fresh)).toBe(0);
  expect(Math.max(...edited.map((color, x, y) => gap(color, fresh.at(x, y))))).toBeLessThanOrEqual(2);
});

test("an edit is in the queries at once, in the next frame, and outlasts a fault @once", async ({
  openStage,
  allow,
}) => {
  allow(/panicked at/);
  const stage = await openStage();
  const splats = [png(65, () => [255, 0, 0])];
  await stage.show(plain({ layers: LAYERS, splats }));
  const { height, frames, early, shown } = await stage.viewer.evaluate(async (viewer) => {
    const [first, screenshot] = [viewer.stats.framesDrawn, viewer.screenshot()];
    void viewer.edit("terrain.src", [30, 30], { data: Float32Array.of(0.01), columns: 1, rows: 1 });
    const height = viewer.heightAt(30, 30);
    const green = new ImageData(20, 20);
    green.data.set(green.data.map((_, at) => 255 * (at % 2)));
    const bytes = async (png: Blob): Promise<number[]> => [...new Uint8Array(await png.arrayBuffer())];
    await viewer.edit("splats[0]", [22, 22], green);
    const frames = viewer.stats.framesDrawn - first;
    const early = await bytes(await screenshot);
    await viewer.settled();
    green.data.set(green.data.map((_, at) => 255 * Number(at % 4 > 1)));
    await viewer.edit("splats[0]", [0, 0], green);
    await viewer.renderFrame();
    return { height, frames, early, shown: await bytes(await viewer.screenshot()) };
  });
  expect(height).toBeNear(1, 1e-4);
  expect(frames).toBeLessThanOrEqual(2);
  expect(new Picture(Buffer.from(early)).centre).toBeNear(RED, 1);
  const picture = new Picture(Buffer.from(shown));
  expect([picture.centre, picture.at(10, 10), picture.at(120, 120)].flat()).toBeNear([GREEN, BLUE, RED].flat(), 1);

  await stage.viewer.evaluate((viewer) => {
    const { of } = Float64Array;
    Float64Array.of = () => new Float64Array(0);
    try {
      viewer.raycast([0, 0, 0], [0, -1, 0]);
    } catch {
      Float64Array.of = of;
    }
  });
  expect((await stage.picture()).differenceFrom(picture)).toBe(0);
  expect(await stage.call("heightAt", 30, 30)).toBeNear(1, 1e-4);
  expect((await stage.change({ splats })).centre, "with the old source again").toBeNear(RED, 1);
  const dab = floats(1, 1, () => 1);
  await expect(stage.call("edit", "splats[1]", [0, 0], dab)).rejects.toThrow(/splats\[1\]: cannot be edited/);
  await expect(stage.call("edit", "terrain.src", [0.5, 0], dab)).rejects.toThrow(/whole numbers/);
});

test("edited files keep their scale and their place in the world @once", async ({ reader }) => {
  const survey = await raster("dem.tif", { ...DEM, crs: "EPSG:2263" });
  for (const src of [survey, png(33, (x, z) => 900 * x + 300 * z, 16)]) {
    const { cellSize } = await reader.call("load", { terrain: { src }, layers: [{}] });
    const state = async (): Promise<number[]> =>
      [
        await reader.viewer.evaluate(({ terrain }) => terrain?.cellSize ?? []),
        await reader.call("heightAt", 0, 0),
        (await reader.call("toLonLat", 50, 50))?.map((degrees) => 1e4 * degrees) ?? [],
      ].flat() as number[];
    const before = await state();
    await reader.call(
      "edit",
      "terrain.src",
      [9, 9],
      floats(1, 1, () => 5000),
    );
    expect(await state()).toBeNear(before, 1e-3);
    await reload(reader);
    expect(await state()).toBeNear(before, 1e-3);
    expect(await reader.call("heightAt", 9 * cellSize[0], 9 * cellSize[1])).toBeNear(5000, 1e-3);
    if (src === survey) expect(before[2]).toBeNear(0.3048006 * dem(0, 0), 1e-3);
  }
});

test("an edit leaves later updates their meaning @once", async ({ reader }) => {
  const src = png(9, (_, z) => 4096 * z, 16);
  const mask = png(9, () => 255);
  const plants: Partial<Scene> = { layers: [{}, { mask }], vegetation: [{ kind: "grass", mask }] };
  await reader.call("load", { terrain: { src, flipRows: true, cellSize: [1, 1] }, ...plants });
  const dab = samples(Uint16Array.of(65535), 1);
  await reader.call("edit", "terrain.src", [0, 0], dab);
  await reader.call("edit", "layers[1].mask", [0, 0], dab);
  await reader.call("update", { terrain: { heightRange: [0, 65535] } });
  const corners = async () => [await reader.call("heightAt", 0, 0), await reader.call("heightAt", 8, 0)] as number[];
  expect(await corners()).toBeNear([65535, 8 * 4096], 0.01);
  const saved = await reader.viewer.evaluateHandle((viewer) => viewer.toScene());
  await reader.call("update", { terrain: { src } });
  expect(await corners(), "with the old source, flipped as it was").toBeNear([8 * 4096, 8 * 4096], 0.01);
  await reader.viewer.evaluate((viewer, saved) => viewer.load(saved), saved);
  expect(await corners()).toBeNear([65535, 8 * 4096], 0.01);

  // The first water brings a beach, whose sand must be fetched.
  await reader.call("load", { terrain: { src } });
  await reader.call("update", { water: { level: 10 } });
  expect(await reader.viewer.evaluate(({ terrain }) => terrain?.waterLevel)).toBe(10);
});

test("layersAt gives the weights that are drawn", async ({ stage }) => {
  const ground = terrain(65, (x) => x);
  const layers = [...LAYERS, { color: "#ffffff", where: { height: [50, 100] as [number, number] } }];
  const picture = await stage.show(
    plain({ layers, splats: [solid([102, 0, 153])], camera: fromAbove(64, 32, 1) }, ground),
  );
  expect(picture.at(40, 64)).toBeNear(blend([RED, 0.4], [BLUE, 0.6]), 2);
  expect(await stage.call("layersAt", 0, 64)).toBeNear([0.4, 0, 0.6, 0], 0.005);
  expect(await stage.call("layersAt", 60, 20)).toBeNear([0, 0, 0, 1], 0.005);
  expect(await stage.call("layersAt", 70, 20)).toBeNull();
});

test("replaced updates are not decoded, and a slow one does not hold up the sun @once", async ({ reader, origin }) => {
  await reader.call("load", plain({ layers: [{}] }));
  const asked: string[] = [];
  let release = (): void => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await reader.page.route(`${origin}/slow/*`, async (route) => {
    asked.push(route.request().url().replace(/.*\//, ""));
    await released;
    await route.fulfill({ body: bytesOf(png(9, (x) => x)) });
  });
  const updates = await reader.viewer.evaluateHandle(async (viewer) => {
    const patches = Array.from({ length: 10 }, (_, at) => ({
      terrain: { src: `/slow/${at}.png` },
      sun: { azimuth: at },
    }));
    const all = Promise.all(patches.map((patch) => viewer.update(patch)));
    await viewer.update({ sun: { azimuth: 100 } });
    return { all };
  });
  await expect.poll(() => asked).toEqual(["9.png"]);
  await reader.call("update", { sun: { elevation: 7 } });
  const state = (): Promise<unknown> =>
    reader.viewer.evaluate((viewer) => [viewer.terrain?.columns, viewer.toScene().sun]);
  expect(await state()).toEqual([65, { azimuth: 100, elevation: 7 }]);
  release();
  await updates.evaluate(({ all }) => all);
  expect(await state()).toEqual([9, { azimuth: 100, elevation: 7 }]);
  expect(asked).toEqual(["9.png"]);

  const outcomes = await reader.viewer.evaluate(async (viewer) => {
    const patches = [{ macroVariation: 0.5 }, { terrain: { exaggeration: -1 } }, { attribution: "A" }];
    const settled = await Promise.allSettled(patches.map((patch) => viewer.update(patch)));
    return [...settled.map(({ status }) => status), viewer.toScene().macroVariation, viewer.toScene().attribution];
  });
  expect(outcomes).toEqual(["fulfilled", "rejected", "fulfilled", 0.5, "A"]);
});

test("heights come from coarse to fine @once", async ({ reader }) => {
  const src = [5, 17].map((side) => png(side, (x) => (65535 * x) / (side - 1), 16));
  const scene: Scene = { terrain: { src, size: [64, 64], heightRange: [0, 8] }, layers: [{}] };
  expect(await reader.call("load", scene)).toMatchObject({ columns: 5, cellSize: [16, 16] });
  await reader.call(
    "edit",
    "terrain.src",
    [16, 0],
    floats(1, 1, () => 0.5),
  );
  expect(await reader.viewer.evaluate(({ terrain }) => terrain?.cellSize)).toEqual([4, 4]);
  expect([await reader.call("heightAt", 64, 0), await reader.call("heightAt", 64, 4)] as number[]).toBeNear(
    [4, 8],
    1e-3,
  );
  const sidecars = [file("unrelated.prj", "")];
  expect(await reader.call("load", { ...scene, sidecars })).toMatchObject({ columns: 5 });
  const tile = (place: string): [string, string] => [`${place}/h.png`, png(5, () => 0, 16)];
  const grid = text({ ...scene, terrain: { ...scene.terrain, src: ["x0_y0/h.png", "x1_y0/h.png"] } });
  const joined = await loadSet(reader, { ...Object.fromEntries(["x0_y0", "x1_y0"].map(tile)), "scene.json": grid });
  expect(joined, "places in folders' names make a grid").toMatchObject({ columns: 9, rows: 5 });
});

test("an update of the sun resolves once every shadow is drawn @once", async ({ openStage }) => {
  const stage = await openStage({ size: [400, 400] });
  const ridges = floats(1025, 1025, (x) => 40 * Math.abs((x % 128) / 64 - 1));
  const scene = lit(
    { src: ridges, cellSize: [1, 1], heightRange: undefined },
    { camera: fromAbove(1024), sun: { azimuth: 90, elevation: 12 } },
  );
  await stage.call("load", scene);
  await stage.call("settled");
  const later = await stage.viewer.evaluate(async (viewer) => {
    await viewer.update({ sun: { azimuth: 270 } });
    const frames = viewer.stats.framesDrawn;
    await viewer.settled();
    return viewer.stats.framesDrawn - frames;
  });
  expect(later, "frames that were still to come").toBe(0);
});
