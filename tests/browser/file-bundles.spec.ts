import type { TerrainInfo } from "../../www/lib/types.ts";
import { attempt, type FileSet, infoOf, loadSet, sceneOf, slope, test, text, zip, zipBytes } from "./opening.ts";
import { expect } from "./support/fixtures.ts";
import { file, panorama, png, solid, tga } from "./support/inputs.ts";

const flat = (): string => solid([128, 128, 255]);
const green = (): string => solid([70, 120, 50]);
const ramp = (): string => png(8, (column) => 30 * column);
const weights = (): string => png(8, (column) => (column < 4 ? [255, 0, 0] : [0, 200, 55]));

function raw(side: number, height: (column: number, row: number) => number): string {
  const samples = Uint16Array.from({ length: side * side }, (_, at) => height(at % side, Math.floor(at / side)));
  return file("raw", new Uint8Array(samples.buffer));
}

const chosen = ({ assumptions }: TerrainInfo): Record<string, unknown> =>
  Object.fromEntries(assumptions.map(({ key, value }) => [key, value]));

test.describe("file bundles without a scene file", { tag: "@once" }, () => {
  const exported = (): FileSet => ({
    "Isle/Isle_Heightmap.png": slope(17),
    "Isle/Isle_NormalDX.png": flat(),
    "Isle/Isle_Colormap.png": green(),
    "Isle/Isle_AO.png": ramp(),
    "Isle/splatmap_00.tga": tga(8, () => [255, 0, 0]),
    "Isle/noon.hdr": panorama(() => [1, 1, 1], 16),
    "Isle/textures/rock_diff_1k.png": solid([90, 90, 90]),
    "Isle/textures/rock_nor_gl_1k.png": flat(),
    "Isle/textures/rock_height_1k.png": slope(33),
    "Isle/textures/rock_rough_1k.png": ramp(),
    "Isle/textures/grass.png": green(),
    "Isle/readme.txt": text("Made on a Tuesday."),
    "Isle/.DS_Store": text("x"),
    "__MACOSX/Isle/._Isle_Heightmap.png": text("x"),
  });

  for (const form of ["folder", "zip", "zip in an array"]) {
    test(`roles come from names, in a ${form}`, async ({ reader }) => {
      const inArray = form === "folder" ? exported() : { "isle.zip": zip(exported()) };
      const outcome = await (form === "zip" ? attempt(reader, zip(exported())) : loadSet(reader, inArray));
      expect(outcome).toMatchObject({ columns: 17, warnings: [{ key: "readme.txt" }] });
      expect(chosen(await infoOf(reader))).toMatchObject({
        "terrain.src": "Isle_Heightmap.png",
        "terrain.normalMap": "Isle_NormalDX.png",
        "terrain.normalConvention": "directx",
        "terrain.colorMap": "Isle_Colormap.png",
        "terrain.occlusionMap": "Isle_AO.png",
        "environment.src": "noon.hdr",
        "splats[0]": "splatmap_00.tga",
        "layers[0].albedo": "textures/grass.png",
        "layers[1].albedo": "textures/rock_diff_1k.png",
        "layers[1].normal": "textures/rock_nor_gl_1k.png",
        "layers[1].heightMap": "textures/rock_height_1k.png",
        "layers[1].roughnessMap": "textures/rock_rough_1k.png",
        "layers[2].material": "dirt",
      });
    });
  }

  test("roles come from contents when names say nothing", async ({ reader }) => {
    await loadSet(reader, { "a.png": flat(), "b.png": weights(), "c.png": green(), "e.png": slope(13) });
    expect(await sceneOf(reader)).toMatchObject({
      terrain: { src: "e.png", normalMap: "a.png", colorMap: "c.png" },
      splats: ["b.png"],
    });
  });

  test("a heightmap may be named after a material", async ({ reader }) => {
    await loadSet(reader, { "snow_peak.png": slope(13), "snow_peak_color.png": green() });
    expect(await sceneOf(reader)).toEqual({ terrain: { src: "snow_peak.png", colorMap: "snow_peak_color.png" } });
  });

  test("splats are in the order of their numbers, and each layer names its channel", async ({ reader }) => {
    const splats = { "splat10.png": weights(), "splat9.png": weights() };
    await loadSet(reader, { "height.png": slope(9), ...splats, "layer1.png": green(), "layer0.png": green() });
    const scene = await sceneOf(reader);
    expect(scene.splats).toEqual(["splat9.png", "splat10.png"]);
    expect(scene.layers?.map(({ albedo }) => albedo)).toEqual(["layer0.png", "layer1.png", ...Array(4)]);
    expect(scene.layers?.map(({ splat }) => splat)).toEqual(
      [0, 1].flatMap((index) => [..."rgb"].map((channel) => ({ index, channel }))),
    );
  });

  test("Gaea's masks become layers, and its definition gives the scale", async ({ reader }) => {
    const outcome = await loadSet(reader, {
      "Erosion.r32": file("r32", new Uint8Array(Float32Array.from({ length: 256 }, (_, at) => at / 255).buffer)),
      "Definition.json": text({ Resolution: 16, ScaleX: 3000, ScaleY: 1500, Height: 800 }),
      "Snow.png": ramp(),
      "Cliff_Mask.png": ramp(),
      "cliff_albedo.png": green(),
    });
    expect(outcome).toMatchObject({ cellSize: [200, 100], maxHeight: 800, warnings: [] });
    expect((await sceneOf(reader)).layers).toEqual([
      { mask: "Cliff_Mask.png", albedo: "cliff_albedo.png" },
      { mask: "Snow.png", material: "snow" },
    ]);
    await reader.call("update", { terrain: { cellSize: [5, 5] } });
    expect(chosen(await infoOf(reader))).not.toHaveProperty(["terrain.size"]);
  });

  test("a lone mask paints over a base", async ({ reader }) => {
    await loadSet(reader, { "height.png": slope(9), "snow_mask.png": ramp() });
    const snow = { material: "snow", mask: "snow_mask.png", where: {} };
    expect((await sceneOf(reader)).layers).toEqual([{ material: "grass" }, snow]);
  });

  test("Unity's RAW is read bottom row first, until an update says otherwise", async ({ reader }) => {
    await loadSet(reader, { "terrain.raw": raw(33, (_, row) => 1000 * row + 7), "SplatAlpha 0.png": weights() });
    const info = await infoOf(reader);
    expect(chosen(info)).toMatchObject({ "terrain.flipRows": true, "layers[0].material": "grass" });
    expect(await reader.call("heightAt", 0, 0)).toBeNear(info.maxHeight, 0.01);

    await reader.call("update", { terrain: { flipRows: false }, layers: [{ color: "#808080" }] });
    expect(await reader.call("heightAt", 0, 0)).toBeNear(info.minHeight, 0.01);
    const keys = Object.keys(chosen(await infoOf(reader)));
    expect(keys.filter((key) => /flipRows|layers/.test(key))).toEqual([]);
    expect(keys).toEqual(expect.arrayContaining(["terrain.src", "splats[0]"]));
  });

  test("one file is the heightmap, whatever its name", async ({ reader }) => {
    expect(await loadSet(reader, { "<b>normal & 100%.png": slope(14) })).toMatchObject({ columns: 14, warnings: [] });
  });

  test("toScene round-trips a bundle", async ({ reader }) => {
    await attempt(reader, zip(exported()));
    const before = await sceneOf(reader);
    expect(await reader.viewer.evaluate((viewer) => viewer.load(viewer.toScene()))).toMatchObject({ columns: 17 });
    expect(await sceneOf(reader)).toEqual(before);
  });
});

test.describe("file bundles with a scene file", { tag: "@once" }, () => {
  const naming = (src: string): string => text({ terrain: { src } });

  for (const [src, path] of [
    ["./maps/My%20Hill.png", "maps/My Hill.png"],
    ["maps\\hill.png", "maps/hill.png"],
    ["MAPS/Hill.PNG?v=2", "maps/hill.png"],
    ["../maps/deep/hill.png", "hill.png"],
    ["C:\\Exports\\hill.png", "hill.png"],
    ["100% #1.png", "100% #1.png"],
    ["caf\u00e9.png", "cafe\u0301.png"],
  ] as const) {
    test(`${src} finds ${path}`, async ({ reader }) => {
      const files = { "view.json": naming(src), [path]: slope(15), "height.png": slope(9), "old/hill.png": slope(10) };
      expect(await attempt(reader, zip(files))).toMatchObject({ columns: 15, warnings: { length: 2 } });
    });
  }

  test("a file that is missing or ambiguous is named with its key", async ({ reader }) => {
    const scene = text({ terrain: { src: "height.png" }, layers: [{ albedo: "rock.png" }] });
    const files = { "scene.json": scene, "height.png": slope(9) };
    for (const more of [{}, { "a/rock.png": green(), "b/rock.png": green() }] as FileSet[]) {
      const message = expect.stringContaining('layers[0].albedo: "rock.png"');
      expect(await loadSet(reader, { ...files, ...more })).toEqual({ code: "scene", message });
    }
  });

  test("a published site opens as its scene", async ({ reader }) => {
    const site = zip({
      "site/index.html": text("<!doctype html>"),
      "site/fellscape/scene.schema.json": text({ properties: { terrain: { properties: { src: {} } } } }),
      "site/fellscape/custom-elements.json": text({ modules: [] }),
      "site/scene.json": naming("files/tile.zip"),
      "site/files/tile.zip": zip({ "tile.png": slope(16) }),
    });
    expect(await attempt(reader, site)).toMatchObject({ columns: 16, warnings: [] });
  });

  test("its files may be in a zip beside it, or be one", async ({ reader }) => {
    const maps = zip({ "hill.png": slope(18), "height.png": slope(19) });
    expect(await loadSet(reader, { "s.json": naming("hill.png"), "m.zip": maps })).toMatchObject({ columns: 18 });
    expect(await loadSet(reader, { "s.json": naming("m.zip"), "m.zip": maps })).toMatchObject({ columns: 19 });
  });
});

test("a zip is a heightmap's source, and the name inside it counts", { tag: "@once" }, async ({ reader, origin }) => {
  const tile = { "N60E001.hgt": file("hgt", Buffer.alloc(2 * 1201 ** 2, 1)) };
  for (const level of [0, 6] as const) {
    const src = zip(tile, { level });
    for (const what of [src, { terrain: { src } }]) {
      const info = await reader.call("load", what);
      // Three seconds of arc at 60.5° north, on WGS 84.
      expect([...info.cellSize, info.maxHeight]).toBeNear([45.8, 92.85, 257], 0.05);
      expect(await sceneOf(reader)).toEqual({ terrain: { src: origin + src } });
    }
  }
});

test.describe("zips from other tools", { tag: "@once" }, () => {
  test("Zip64", async ({ reader }) => {
    // Written by Info-ZIP with -fz. It holds an ASCII grid of 2 x 2 heights from 1 to 7.
    const base64 = [
      "UEsDBC0AAAAIAIq7nV3q1ysJ//////////8FABQAaC5hc2MBABAAOwAAAAAAAAAwAAAAAAAAAMtLzs8pVjDiyivKLwfRFTk5yflFealFCgZc",
      "lUjs5NScnOLMqlQFUy5DoDJjBXMuAFBLAQIeAy0AAAAIAIq7nV3q1ysJMAAAAP////8FAAwAAAAAAAEAAACkgQAAAABoLmFzYwEACAA7AAAA",
      "AAAAAFBLBgYsAAAAAAAAAB4DLQAAAAAAAAAAAAEAAAAAAAAAAQAAAAAAAAA/AAAAAAAAAGcAAAAAAAAAUEsGBwAAAACmAAAAAAAAAAEAAABQ",
      "SwUGAAAAAAEAAQA/AAAA/////wAA",
    ];
    const src = file("wide.zip", Buffer.from(base64.join(""), "base64"));
    expect(await attempt(reader, src)).toMatchObject({ columns: 2, minHeight: 1, maxHeight: 7 });
  });

  test("UTF-8 names without their flag, and backslashes, and each unused file comes back", async ({ reader }) => {
    const bytes = zipBytes({ "maps\\height.png": slope(11), "maps\\côte\\été.txt": text("Summer.") });
    // Bit 11 of the flags, which macOS leaves clear.
    bytes.writeUInt16LE(0, bytes.lastIndexOf("PK\x01\x02") + 8);
    expect(await attempt(reader, file("mac.zip", bytes))).toMatchObject({
      columns: 11,
      warnings: [{ key: "côte/été.txt" }],
    });
    expect(await reader.viewer.evaluate(({ terrain }) => terrain?.warnings[0]?.file?.text())).toBe("Summer.");
  });
});
