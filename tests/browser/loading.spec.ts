import type { Scene } from "../../www/lib/generated/scene.ts";
import type { ViewerError } from "../../www/lib/types.ts";
import { expect, test } from "./support/fixtures.ts";
import { file, plain, png, realFile, tga } from "./support/inputs.ts";
import type { Stage } from "./support/stage.ts";

const orange = (): Scene => plain({ layers: [{ color: "#c86432" }] });

function failureOf(stage: Stage, what: Scene | string): Promise<{ code: string; message: string } | undefined> {
  return stage.viewer.evaluate(
    (viewer, what) =>
      viewer.load(what as Scene).then(
        () => undefined,
        ({ code, message }: ViewerError) => ({ code, message }),
      ),
    what as unknown,
  );
}

test("load reports rising progress to 1, then fires load with the terrain's facts", async ({ stage }) => {
  const src = png([40, 30], (x) => 51 + x);
  const { events, info } = await stage.viewer.evaluate(async (viewer, src) => {
    const [events, listening] = [[] as unknown[], new AbortController()];
    viewer.addEventListener("progress", ({ detail }) => events.push(detail.fraction), { signal: listening.signal });
    viewer.addEventListener("load", ({ detail }) => events.push(detail), { signal: listening.signal });
    const info = await viewer.load({ terrain: { src, size: [78, 87], heightRange: [0, 510] }, view: "lod" });
    listening.abort();
    return { events, info };
  }, src);
  expect(events.pop()).toEqual(info);
  expect(info).toMatchObject({ columns: 40, rows: 30, cellSize: [2, 3], missingSamples: 0 });
  expect([info.minHeight, info.maxHeight]).toBeNear([102, 180], 1e-3);
  expect(events.length).toBeGreaterThan(2);
  expect(events).toEqual((events as number[]).toSorted((a, b) => a - b));
  expect(events.at(-1)).toBe(1);
});

test("a scene file's URLs resolve against it, and toScene makes them absolute", async ({ stage, origin }) => {
  const scene = orange();
  const src = String(scene.terrain.src);
  const text = JSON.stringify({ ...scene, terrain: { ...scene.terrain, src: src.split("/").at(-1) } });
  expect((await stage.show(file("scene.json", text))).centre).toBeNear([200, 100, 50], 1);
  expect(await stage.call("toScene")).toEqual({ ...scene, terrain: { ...scene.terrain, src: origin + src } });
});

test("update merges objects, replaces arrays, removes nulls, and keeps the camera", async ({ stage }) => {
  await stage.call(
    "load",
    plain({ layers: [{ color: "#c86432", tint: "#808080" }], sun: { azimuth: 10 }, exposure: 2 }),
  );
  await stage.call("setCamera", { position: [30, 20, 40], target: [32, 0, 32], fov: 33 });
  const patch = { layers: [{ color: "#3264c8" }], sun: { elevation: 20 }, exposure: null };
  expect((await stage.change({ ...patch, terrain: { size: [128, 128] } })).centre).toBeNear([50, 100, 200], 1);
  const scene = await stage.call("toScene");
  expect(scene.sun).toEqual({ azimuth: 10, elevation: 20 });
  expect(scene.camera).toEqual({ position: [30, 20, 40], target: [32, 0, 32], fov: 33 });
  expect(scene).not.toHaveProperty("exposure");
  expect(scene.terrain).not.toHaveProperty("cellSize");
  expect(await stage.call("heightAt", 120, 120)).toBe(0);
  await stage.call("load", orange());
  expect(await stage.call("toScene"), "load replaces the whole scene").not.toHaveProperty("sun");
});

test("updates run in order, and a later load aborts an earlier one", async ({ stage }) => {
  const outcomes = await stage.viewer.evaluate(async (viewer, given) => {
    const scene = given as Scene;
    const calls = [
      viewer.load({ ...scene, exposure: 3 }),
      viewer.load(scene),
      viewer.update({ layers: [{ color: "#ffffff" }] }),
      viewer.update({ layers: [{ color: "#3264c8" }] }),
    ];
    return (await Promise.allSettled(calls)).map((call) => (call.status === "rejected" ? call.reason.name : "done"));
  }, orange() as unknown);
  expect(outcomes).toEqual(["AbortError", "done", "done", "done"]);
  expect((await stage.picture()).centre).toBeNear([50, 100, 200], 1);
});

test("a failed load or update names its cause and keeps the scene", async ({ stage, allow }) => {
  allow(/status of 404/);
  const [before, scene] = [await stage.show(orange()), await stage.call("toScene")];
  const notes = file("notes.png", "This is not a picture.");
  const cases: [Scene | string, string, RegExp][] = [
    ["/inputs/missing.png", "network", /missing\.png.*404/],
    [notes, "format", /notes\.png/],
    [plain({ layers: [{ albedo: notes }] }), "format", /notes\.png/],
    [plain({ layers: [{ color: "reddish" }] }), "scene", /layers\[0\]\.color/],
  ];
  for (const [what, code, message] of cases) {
    expect(await failureOf(stage, what)).toEqual({ code, message: expect.stringMatching(message) });
  }
  await expect(stage.call("update", { view: "normal", splats: ["/inputs/missing.png"] })).rejects.toThrow(
    /missing\.png/,
  );
  expect(await stage.call("toScene")).toEqual(scene);
  expect((await stage.picture()).differenceFrom(before)).toBe(0);
});

test("a TGA loads the right way up, as heights and as colours", async ({ stage }) => {
  const src = tga(65, (_, y) => [y, y, y]);
  const colorMap = tga(256, (_, y) => (y < 128 ? [200, 100, 50] : [20, 40, 220]));
  const picture = await stage.show(plain({}, { src, colorMap, heightRange: [0, 2.55] }));
  expect(await stage.call("heightAt", 5, 60)).toBeNear(0.6, 1e-4);
  expect([...picture.at(64, 20), ...picture.at(64, 108)]).toBeNear([200, 100, 50, 20, 40, 220], 2);
});

test("a JPEG Blob from the browser's encoder loads, and toScene gives the same Blob back", async ({ stage }) => {
  const isSame = await stage.viewer.evaluate(async (viewer) => {
    const canvas = new OffscreenCanvas(64, 64);
    const context = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
    for (const [top, color] of [
      [0, "#282828"],
      [32, "#c8c8c8"],
    ] as const) {
      context.fillStyle = color;
      context.fillRect(0, top, 64, 32);
    }
    const src = await canvas.convertToBlob({ type: "image/jpeg", quality: 0.95 });
    await viewer.load({ terrain: { src, cellSize: [1, 1], heightRange: [0, 255] }, view: "lod" });
    return viewer.toScene().terrain.src === src;
  });
  expect(isSame).toBe(true);
  expect(await stage.call("heightAt", 10, 10)).toBeNear(40, 2);
  expect(await stage.call("heightAt", 10, 50)).toBeNear(200, 2);
});

test("a real 16-bit PNG has the heights that GDAL measured", async ({ stage }) => {
  const src = realFile("elevation/alps-montblanc.png");
  test.skip(!src, "FELLSCAPE_TEST_DATA is not set.");
  const measured = await stage.page.evaluate(async () => (await fetch("/data/expected.json")).json());
  const { probes } = measured["elevation/alps-montblanc.png"];
  await stage.call("load", {
    terrain: { src: src ?? "", cellSize: [100, 100], heightRange: [0, 6553.5] },
    view: "lod",
  });
  expect(probes.length).toBeGreaterThan(0);
  for (const [column, row, sample] of probes) {
    expect(await stage.call("heightAt", 100 * column, 100 * row)).toBeNear(sample / 10, 0.01);
  }
});
