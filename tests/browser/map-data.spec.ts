// What a mapping agency ships, opened as it comes.
import { unzipSync } from "fflate";
import type { TerrainInfo, Vec3 } from "../../www/lib/types.ts";
import { serve } from "../../www/scripts/server.ts";
import { bytesOf, type FileSet, loadSet, sceneOf, test, text, zip } from "./opening.ts";
import { expect } from "./support/fixtures.ts";
import { DEM, dem, metresApart, northUp, type Pair, type Raster, raster, transformed } from "./support/gdal.ts";
import { file, inputFolder } from "./support/inputs.ts";
import { Picture } from "./support/picture.ts";
import type { Stage } from "./support/stage.ts";
import { folderOf, test as pageTest, sceneIn } from "./support/tool.ts";

const FIRST_SAMPLE: Pair = [9.000066, 46.960683];
const GREEN: Vec3 = [30, 200, 30];

/** A part of the usual terrain, by its first column and row. */
const part = ([left, top]: Pair, size: Pair, whole = DEM): Raster => ({
  ...whole,
  size,
  pixel: (column, row) => dem(left + column, top + row),
  transform: northUp([Number(whole.transform?.[0]) + 10 * left, Number(whole.transform?.[3]) - 10 * top], 10),
});

const QUARTERS: Pair[] = [
  [60, 40],
  [0, 0],
  [0, 40],
  [60, 0],
];

const beside = (url: string, extension: string): string => url.replace(/\.\w+$/, extension);

async function expectUsualTerrain(reader: Stage, files: FileSet): Promise<TerrainInfo> {
  const info = (await loadSet(reader, files)) as TerrainInfo;
  expect(info, Object.keys(files).join()).toMatchObject({
    columns: 120,
    rows: 80,
    cellSize: [10, 10],
    missingSamples: 0,
  });
  for (const [column, row] of [...QUARTERS, [119, 79] as Pair])
    expect(await reader.call("heightAt", 10 * column, 10 * row)).toBeNear(dem(column, row), 0.51);
  return info;
}

test("sheets join by where they lie, whatever their names and however they are zipped @once", async ({ reader }) => {
  const sheets = await Promise.all(QUARTERS.map((corner) => raster("s.tif", part(corner, [60, 40]))));
  const named = Object.fromEntries(sheets.map((url, at) => [`${["a", "rock", "x0_y0", "sat 7"][at]}b.tif`, url]));
  expect((await expectUsualTerrain(reader, named)).warnings).toEqual([]);

  const grids = await Promise.all(QUARTERS.map((corner) => raster("s.asc", part(corner, [60, 40]))));
  const zips = grids.map((url, at) => [`${at}.zip`, zip({ "dem.asc": url, "dem.prj": beside(url, ".prj") })]);
  await expectUsualTerrain(reader, { "all.zip": zip(Object.fromEntries(zips)) });
  expect(metresApart((await reader.call("toLonLat", 0, 0)) as Pair, FIRST_SAMPLE)).toBeLessThan(1);

  const floats = await Promise.all(
    QUARTERS.map((corner) => raster("s.flt", { ...part(corner, [60, 40]), options: "-of EHdr" })),
  );
  const inFolders = floats.map((url, at) => [`${at}/x.zip`, zip({ "dem.flt": url, "dem.hdr": beside(url, ".hdr") })]);
  await expectUsualTerrain(reader, Object.fromEntries(inFolders));
  expect(await reader.call("load", { terrain: { src: zip(named) } })).toMatchObject({ columns: 120, rows: 80 });
});

test("a finer survey inside a coarser one wins there, and other values become a drape @once", async ({ reader }) => {
  const inset: Raster = {
    ...DEM,
    size: [80, 60],
    transform: northUp([500400, 5200600], 5),
    pixel: (column) => 1200 + 1.5 * column,
  };
  const files = {
    "a.tif": await raster("a.tif", inset),
    "b.tif": await raster("b.tif", DEM),
    "c.tif": await raster("c.tif", { ...DEM, pixel: (column) => Math.max(0, column - 60) / 20 }),
  };
  expect(await loadSet(reader, files)).toMatchObject({ cellSize: [5, 5], warnings: [] });
  expect(await sceneOf(reader)).toMatchObject({
    terrain: { src: ["b.tif", "a.tif"] },
    drapes: { c: { src: "c.tif", legend: "C", nodata: 0 } },
  });
  expect(await reader.call("heightAt", ...((await reader.call("fromCrs", 500452.5, 5200502.5)) as Pair))).toBe(1215);
});

test("the terrain is told from pictures and from what was derived from it @once", async ({ reader }) => {
  const survey = await raster("survey.tif", DEM);
  const aerial = await raster("aerial.tif", { ...DEM, size: [480, 320], pixel: () => GREEN });
  await expectUsualTerrain(reader, { "survey.tif": survey, "aerial.tif": aerial });
  expect((await sceneOf(reader)).terrain).toEqual({ src: "survey.tif", colorMap: "aerial.tif" });

  const slope = await raster("slope.tif", { ...DEM, pixel: (column) => 4 + column / 5 });
  const { warnings } = await expectUsualTerrain(reader, { "dem.tif": survey, "dem_slope.tif": slope });
  expect(warnings).toMatchObject([{ key: "dem_slope.tif" }]);

  const refusal = await loadSet(reader, { "survey.nc": await raster("survey.nc", DEM), "aerial.tif": aerial });
  expect(refusal).toMatchObject({ code: "format", message: expect.stringMatching(/netCDF.*gdal_translate/is) });
});

test("sidecars are used, dropped, zipped or named in a scene @once", async ({ reader }) => {
  const png = await raster("dem.png", { ...DEM, options: "-ot UInt16 -co WORLDFILE=YES" });
  const flt = await raster("dem.flt", { ...DEM, options: "-of EHdr" });
  const prj = beside(flt, ".prj");
  const image = { "DEM.png": png, "dem.pgw": beside(png, ".wld"), "dem.prj": prj };
  for (const files of [
    image,
    { "set.zip": zip(image) },
    { "dem.flt": flt, "dem.hdr": beside(flt, ".hdr"), "dem.prj": prj },
  ]) {
    expect(await expectUsualTerrain(reader, files)).toMatchObject({ crs: "EPSG:32632", warnings: [] });
    expect(metresApart((await reader.call("toLonLat", 0, 0)) as Pair, FIRST_SAMPLE)).toBeLessThan(1);
  }
  for (const what of [
    flt,
    { terrain: { src: png }, sidecars: [beside(png, ".wld")] },
    { terrain: { src: zip(image) } },
  ]) {
    expect(await reader.call("load", what)).toMatchObject({ columns: 120, cellSize: [10, 10], minHeight: 1000 });
    expect(await reader.call("toCrs", 0, 0)).toEqual([500005, 5200795]);
  }
});

test("a file does not take the sidecars of its namesake @once", async ({ reader }) => {
  const png = await raster("site.png", { ...DEM, options: "-ot UInt16 -co WORLDFILE=YES" });
  const photo = await raster("site.jpg", { size: [8, 8], pixel: () => GREEN });
  const worldFiles = { "site.jgw": text("150\n0\n0\n-100\n500075\n5200750"), "site.pgw": beside(png, ".wld") };
  await expectUsualTerrain(reader, { "site.jpg": photo, "site.png": png, ...worldFiles });

  const moved = "<PAMDataset><GeoTransform>500000,20,0,5200800,0,-20</GeoTransform></PAMDataset>";
  const survey = await raster("tile.tif", DEM);
  await expectUsualTerrain(reader, { "a.tif": survey, "old/a.txt": text("notes"), "old/a.aux.xml": text(moved) });
});

test("a scene file with a mistake in it is reported, not passed over @once", async ({ reader }) => {
  const heights = await raster("alps.tif", DEM);
  for (const broken of [
    '{ "terrain": { "src": "alps.tif" "band": 1 } }',
    "{ terrain: { src: 'alps.tif' } }",
    '{ "terrain": { ',
  ])
    expect(await loadSet(reader, { "alps.tif": heights, "alps.json": text(broken) })).toMatchObject({
      message: expect.stringContaining("alps.json: this is not valid JSON"),
    });
});

test("two hundred sheets open with progress @once", async ({ reader }) => {
  const files = Array.from({ length: 200 }, (_, at): [string, string] => {
    const [left, top] = [(at % 20) * 6, Math.floor(at / 20) * 8];
    const values = Array.from({ length: 48 }, (_, cell) => dem(left + (cell % 6), top + Math.floor(cell / 6)));
    const header = `ncols 6\nnrows 8\nxllcorner ${500000 + 10 * left}\nyllcorner ${5200720 - 10 * top}\ncellsize 10\n`;
    return [`${(at * 37) % 200}.asc`, text(header + values.join(" "))];
  });
  const heard = await reader.viewer.evaluateHandle((viewer) => {
    const fractions: number[] = [];
    viewer.addEventListener("progress", ({ detail }) => fractions.push(detail.fraction));
    return fractions;
  });
  await expectUsualTerrain(reader, Object.fromEntries(files));
  const fractions = await heard.jsonValue();
  expect(Math.max(...fractions.map((fraction, at) => fraction - (fractions[at - 1] ?? 0)))).toBeLessThan(0.3);
});

const picked = (files: FileSet) =>
  Object.entries(files).map(([name, url]) => ({ name, mimeType: "", buffer: bytesOf(url) }));

pageTest(
  "sheets, a photograph and flood depths go from one drop to a published page @once",
  async ({ openTool, openPage }) => {
    const british: Raster = { ...DEM, crs: "EPSG:27700", transform: northUp([320000, 508800], 10) };
    const [[west, north]] = (await transformed("EPSG:27700", "OGC:CRS84", [[319700, 509100]])) as [Pair];
    const files: FileSet = {
      "aerial.tif": await raster("aerial.tif", {
        size: [300, 150],
        pixel: () => GREEN,
        crs: "EPSG:4326",
        transform: northUp([west, north], 1e-4),
      }),
      "flood_depth.tif": await raster("flood.tif", {
        ...british,
        pixel: (column) => (column < 40 ? 0 : column < 100 ? 2 : 4),
      }),
    };
    for (const [at, corner] of QUARTERS.entries()) {
      const url = await raster("sheet.asc", part(corner, [60, 40], british));
      Object.assign(files, { [`图${at}.asc`]: url, [`图${at}.prj`]: beside(url, ".prj") });
    }
    const tool = await openTool(
      file("start.json", JSON.stringify({ terrain: { src: files["flood_depth.tif"] }, layers: [{}] })),
    );
    await tool.give(picked(files));
    await expect(tool.page.getByRole("alert")).toHaveText("");
    const box = (await tool.page.locator("#landscape").boundingBox()) ?? { x: 0, y: 0, width: 0, height: 0 };
    await tool.page.mouse.move(box.x + box.width / 2, box.y + box.height * 0.45);
    const readout = tool.control("group", "Ground under the cursor");
    await expect(readout).toContainText("Flood depth2");
    const { Easting, Northing } = await tool.figures(readout);
    expect([Number(Easting), Number(Northing)]).toBeNear([320600, 508400], 400);

    await tool.press("4 files, joined");
    await expect(tool.control("combobox", "Role of 图2.asc")).toHaveValue("Heightmap");
    const map = await raster("map.tif", { ...british, pixel: () => GREEN });
    await tool.give(picked({ "old-map.tif": map }));
    await tool.press("As a drape");
    await expect(tool.control("combobox", "Role of old-map.tif")).toHaveValue("Drape");
    await tool.press("Undo");

    const { buffer } = await tool.download("Publish");
    expect(sceneIn(buffer)).toMatchObject({ version: 2, drapes: { "flood-depth": { legend: "Flood depth" } } });
    await tool.page.close();
    const server = await serve({ "/site": folderOf(`${inputFolder}/published`, unzipSync(buffer)) });
    const page = await openPage();
    await page.goto(`${server.origin}/site/`);
    const element = page.locator("landscape-viewer");
    const info = await element.evaluate(
      async (element: HTMLElement & { ready(): Promise<{ terrain: unknown }> }) => (await element.ready()).terrain,
    );
    expect(info).toMatchObject({ columns: 120, rows: 80, crs: "EPSG:27700", warnings: [] });
    await expect(element.locator("[part=legend]")).toHaveText(/^Flood depth\s*2.*4$/);
    await page.mouse.move(160, 110);
    await expect(element.locator("[part=legend-value]")).toHaveText("2");
    const picture = new Picture(await page.screenshot());
    const colors = Array.from({ length: 320 }, (_, x) => picture.at(x, 110));
    expect(
      colors.filter(([red, green, blue]) => green > 1.5 * Math.max(red, blue)).length,
      "the photograph",
    ).toBeGreaterThan(20);
    expect(
      colors.filter(([red, , blue]) => blue > 1.5 * red && blue < 130).length,
      "the deepest water",
    ).toBeGreaterThan(10);
    server.close();
  },
);

pageTest("on wide terrain, the ground in view gets its true scale @once", async ({ openTool }) => {
  const src = await raster("world.tif", { ...DEM, crs: "EPSG:4326", transform: northUp([-60, 60], 1) });
  // Cells start as they are at 20° north: 104,647 by 110,704 m. This looks at 7° east, 46° north.
  const [x, z] = [66.5 * 104_647, 13.5 * 110_704];
  const camera = { position: [x, 90_000, z + 50_000], target: [x, 1200, z] };
  const tool = await openTool(file("world.json", JSON.stringify({ terrain: { src }, layers: [{}], camera })));
  await tool.control("application", /./).focus();
  await tool.page.keyboard.press("+");
  await tool.tab("Land");
  await expect(tool.page.getByText("77460 by 111200 m apart")).toBeVisible();
  const saved = sceneIn((await tool.download("Save scene")).buffer);
  expect(saved.terrain.trueScaleAt ?? null).toBeNear([7, 46], 0.01);
  expect(saved.camera?.target[0] ?? null).toBeNear(66.5 * 77_463, 2000);
});

pageTest("a set with a RAW that is not square opens whole, once its layout is given @once", async ({ openTool }) => {
  const samples = Uint16Array.from({ length: 120 * 77 }, (_, at) => 30 * dem(at % 120, Math.floor(at / 120)));
  const color = await raster("color.png", { size: [8, 8], pixel: () => GREEN });
  const tool = await openTool(file("start.json", JSON.stringify({ terrain: { src: color }, layers: [{}] })));
  const set = zip({ "height.r16": file("height.r16", new Uint8Array(samples.buffer)), "color.png": color });
  await tool.give(picked({ "set.zip": set }));
  await tool.page.getByText("Describe it as a headerless file").click();
  await tool.control("spinbutton", "Columns").fill("120");
  await tool.press("Open with this layout");
  expect(sceneIn((await tool.download("Save scene")).buffer).terrain).toMatchObject({
    src: "files/height.r16",
    colorMap: "files/color.png",
    raw: { columns: 120 },
  });
});

pageTest("the page crops, corrects and drapes map data without moving anything else @once", async ({ openTool }) => {
  const src = await raster("dem.tif", { ...DEM, pixel: (column, row) => (column < 5 ? -9999 : dem(column, row)) });
  const viewpoints = [{ name: "Hut", position: [900, 1500, 600], target: [800, 1280, 400] }];
  const scene = { terrain: { src }, layers: [{}], view: "albedo", water: { level: 1100 }, viewpoints };
  const tool = await openTool(file("start.json", JSON.stringify(scene)));
  const enter = async (name: string, typed: string): Promise<void> => {
    await tool.control("textbox", name).fill(typed);
    await tool.page.keyboard.press("Enter");
    await tool.idle();
  };
  await tool.tab("Open");
  await tool.press("Keep every value", "switch");
  await tool.tab("Land");
  await expect(tool.page.getByText(/^−9,999.* to 1,45\d m, from the file/)).toBeVisible();
  // These lie in columns 60 and 100, and in rows 60 and 20.
  const corners = await transformed("EPSG:32632", "OGC:CRS84", [
    [500605, 5200195],
    [501005, 5200595],
  ]);
  await enter("Crop to", corners.flat().join(", "));

  await tool.tab("Layers");
  const map = await raster("map.png", { size: [4, 4], pixel: () => GREEN });
  const added = [
    { "100.png": map, "100.pgw": text("50\n0\n0\n-50\n500625\n5200575") },
    { "depth.tif": await raster("depth.tif", { ...DEM, pixel: () => 2 }) },
  ];
  for (const files of added) await tool.give(picked(files), () => tool.select("Add", "Choose a file…"));
  await tool.press("Remove drape-100");
  await tool.press("Undo");
  const saved = sceneIn((await tool.download("Save scene")).buffer);
  expect(saved).toMatchObject({ terrain: { nodata: false }, water: { height: 1100 }, sidecars: ["files/100.pgw"] });
  expect(Object.keys(saved.drapes ?? {})).toEqual(["drape-100", "depth"]);
  expect(saved.viewpoints?.[0]?.target ?? null).toBeNear([200, 1280, 200], 10.01);

  await tool.tab("Land");
  await tool.select("Heights in", "Centimetres");
  await expect(tool.page.getByText(/^1[12]\.\d+ m to 13\.\d+ m, from the file/)).toBeVisible();
});

pageTest("the compass keeps to true north on a rotated grid @once", async ({ openTool }) => {
  // Its x axis bears 120°.
  const src = await raster("dem.tif", { ...DEM, transform: [500000, 8.660254, -5, 5200800, -5, -8.660254] });
  const camera = { position: [0, 1600, 400], target: [600, 1200, 400] };
  const tool = await openTool(
    file("start.json", JSON.stringify({ terrain: { src }, layers: [{}], view: "albedo", camera })),
  );
  await expect(tool.control("button", "Facing 120°. Face north")).toBeVisible();
});
