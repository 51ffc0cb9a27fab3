// Tracks, labels, models and tours on the page.
import { basename } from "node:path";
import { unzipSync, zipSync } from "fflate";
import { expect } from "./support/fixtures.ts";
import { DEM, raster, run } from "./support/gdal.ts";
import { file } from "./support/inputs.ts";
import { boxDocument, boxModel, collection, feature, gpx, modelWriter, WALK } from "./support/objects.ts";
import { TileServer } from "./support/tile-server.ts";
import { bytesAt, ramp, sceneIn, sceneUrl, test } from "./support/tool.ts";

const given = (name: string, bytes: string | Buffer) => ({ name, buffer: Buffer.from(bytes), mimeType: "" });

test.describe("on the page", { tag: "@once" }, () => {
  test("features, a label and a model are added, styled, placed, saved, opened again and removed", async ({
    openTool,
  }) => {
    const tool = await openTool(sceneUrl(ramp()));
    await tool.give(
      given(
        "path.geojson",
        JSON.stringify(
          collection(
            feature("LineString", [
              [8, 32],
              [56, 32],
            ]),
          ),
        ),
      ),
    );
    await tool.tab("Layers");
    await tool.type("Width", 9);
    await tool.press("Add a label");
    await tool.control("textbox", "Text").fill("<Top>");
    await tool.give(given("hut.glb", bytesAt(await boxModel())), () => tool.press("Add a glTF model"));
    await tool.type("Heading", 30);
    const first = sceneIn((await tool.download("Save scene")).buffer).models?.hut?.position;
    await tool.tab("Layers");
    await tool.press("Show path");
    await tool.press("Place hut");
    const box = await tool.page.locator("#landscape").boundingBox();
    await tool.page.mouse.click(Number(box?.x) + 0.56 * Number(box?.width), Number(box?.y) + 0.5 * Number(box?.height));
    await tool.idle();

    const saved = await tool.download("Save scene");
    const scene = sceneIn(saved.buffer);
    expect(scene).toMatchObject({
      features: { path: { src: expect.stringMatching(/path\.geojson$/), width: 9 } },
      labels: { label: { text: "<Top>" } },
      models: {
        hut: {
          src: expect.stringMatching(/hut\.glb$/),
          heading: 30,
          position: [expect.any(Number), expect.any(Number)],
        },
      },
    });
    expect(scene.models?.hut?.position).not.toEqual(first);
    await tool.tab("Open");
    await tool.give(saved);
    await tool.tab("Layers");
    for (const id of ["path", "label", "hut"]) await tool.press(`Remove ${id}`);
    const { features, labels, models } = sceneIn((await tool.download("Save scene")).buffer);
    expect([features, labels, models]).toEqual([undefined, undefined, undefined]);
  });

  test("a link to a zip that holds a loose Shapefile and a .gltf with its buffer opens with both", async ({
    openTool,
  }) => {
    const line = file("line.geojson", JSON.stringify(feature("LineString", WALK)));
    await run("ogr2ogr", ["loose.shp", basename(line)]);
    const { json, resources } = await (await modelWriter()).writeJSON(boxDocument());
    const zip = zipSync({
      "dem.tif": bytesAt(await raster("dem.tif", DEM)),
      ...Object.fromEntries(["shp", "shx", "dbf", "prj"].map((own) => [`loose.${own}`, bytesAt(`loose.${own}`)])),
      "hut.gltf": Buffer.from(JSON.stringify(json)),
      ...resources,
    });
    const tool = await openTool(file("loose.zip", zip), { permissions: ["clipboard-read", "clipboard-write"] });
    await tool.tab("Keep");
    await tool.press("Copy link");
    const link = await tool.page.evaluate(() => navigator.clipboard.readText());
    const options = new URL(tool.page.url()).search.replace(/&src=.*/, "");
    await tool.page.goto("about:blank");
    await tool.page.goto(link.replace("#", `${options}#`));
    await tool.idle();
    await expect(tool.page.locator("[part=profile]")).toContainText("1.4 km");
    expect(Object.keys(sceneIn((await tool.download("Save scene")).buffer).models ?? {})).toEqual(["hut"]);
  });

  test("a track alone asks for terrain, and can then be played, recorded and published", async ({ openTool }) => {
    const tool = await openTool(sceneUrl(ramp()));
    tool.page.on("dialog", (dialog) => dialog.accept());
    await tool.give(given("walk.gpx", gpx([WALK])));
    await expect(tool.control("region", "Terrain for the track")).toContainText("walk.gpx needs terrain");
    await tool.give(given("dem.tif", bytesAt(await raster("dem.tif", DEM))), () =>
      tool.press("Choose an elevation file"),
    );
    await expect(tool.page.locator("[part=profile]")).toContainText("1.4 km");
    await tool.tab("Inspect");
    await tool.press("Height", "radio");

    await tool.tab("Keep");
    await tool.control("button", "Play").click();
    await expect(tool.control("slider", "Moment")).not.toHaveValue("0");
    await tool.control("button", "Pause").click();
    await tool.control("textbox", "Seconds").fill("0.1");
    await tool.page.keyboard.press("Enter");
    await tool.select("Video size", "Draft");
    const film = await tool.download("Record");
    expect([film.name.slice(-4), film.buffer.toString("latin1", 4, 8)]).toEqual([".mp4", "ftyp"]);
    const site = (await tool.download("Publish")).buffer;
    expect(sceneIn(site).tours).toEqual({ tour: { along: "walk", seconds: 0.1 } });
    expect(Buffer.from(unzipSync(site)["index.html"] ?? []).toString()).toMatch(/show="[^"]*profile play/);
  });

  test("a kept tour follows its viewpoints, and a wrong track does not hold up the right one", async ({ openTool }) => {
    const viewpoints = ["A", "B", "C"].map((name, at) => ({ name, position: [9 * at, 60, 0], target: [32, 0, 32] }));
    const tool = await openTool(
      sceneUrl(ramp({ viewpoints, tours: { tour: { through: ["C", "A", "B"] } } } as object)),
    );
    await tool.give(given("walk.gpx", gpx([WALK])));
    await expect(tool.control("region", "Terrain for the track")).toBeVisible();
    await tool.give([given("path.geojson", JSON.stringify(feature("Point", [8, 8]))), given("path.qml", "<qgis/>")]);
    await expect(tool.control("region", "Terrain for the track")).toBeHidden();
    await tool.tab("Land");
    await tool.page.locator("summary", { hasText: "Viewpoints" }).click();
    await tool.control("textbox", "Name of viewpoint 1").fill("Top");
    await tool.press("Remove B");
    expect(sceneIn((await tool.download("Save scene")).buffer)).toMatchObject({
      features: { path: {} },
      tours: { tour: { through: ["C", "Top"] } },
    });
  });

  test("a tile set is cropped to the track, and its address is remembered", async ({ openTool, allow }) => {
    allow(/404/);
    const server = await TileServer.start({ height: () => 100, samples: 2048, zoom: 10 });
    const track = given(
      "far.gpx",
      gpx([
        [
          [0.6, 0],
          [0.7, 0.01],
        ],
      ]),
    );
    const tool = await openTool(sceneUrl(ramp()));
    tool.page.on("dialog", (dialog) => dialog.accept());
    await tool.give(track);
    const address = tool.control("textbox", "Address of a tile set");
    await expect(address).toHaveValue("");
    await address.fill(server.terrain.src);
    await tool.press("Open the tile set");
    await expect(tool.page.locator("[part=profile]")).toContainText("11.2 km");

    await tool.give(given("walk.gpx", gpx([WALK])));
    await expect(address).toHaveValue(server.terrain.src);
    await tool.page.close();
    server.close();
  });
});
