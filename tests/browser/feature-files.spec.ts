// Files of features as programs and devices write them, and what a track measures.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { zipSync } from "fflate";
import geodesic from "geographiclib-geodesic";
import type { Scene } from "../../www/lib/generated/scene.ts";
import { attempt, loadSet, test } from "./opening.ts";
import { expect } from "./support/fixtures.ts";
import { DEM, northUp, type Pair, raster, run, transformed } from "./support/gdal.ts";
import { file, inputFolder, terrain } from "./support/inputs.ts";
import { range } from "./support/maths.ts";
import { collection, feature, gpx, WALK } from "./support/objects.ts";
import type { Stage } from "./support/stage.ts";
import { TileServer } from "./support/tile-server.ts";

const trueLength = (points: Pair[]): number =>
  points
    .slice(1)
    .reduce(
      (sum, [x, y], at) =>
        sum + Number(geodesic.Geodesic.WGS84.Inverse(Number(points[at]?.[1]), Number(points[at]?.[0]), y, x).s12),
      0,
    );

const over = async (src: unknown, heights = DEM): Promise<Scene> =>
  ({ terrain: { src: await raster("dem.tif", heights) }, view: "height", features: { walk: { src } } }) as Scene;

const measured = (reader: Stage) =>
  reader.viewer.evaluate(async (viewer) => {
    const track = viewer.track("walk");
    if (!track) throw new Error("There is no track.");
    const [profile, { length, climb, descent }] = [await track.profile(5), track];
    return { length, climb, descent, profile, start: track.pointAt(0), end: track.pointAt(length) };
  });

async function converted(name: string, format: string, ...options: string[]): Promise<string> {
  const source = basename(
    file("walk.geojson", JSON.stringify(collection(feature("LineString", WALK, { name: "Čierna" })))),
  );
  await run("ogr2ogr", ["-f", format, ...options, name, source]);
  return `/inputs/${name}`;
}

test.describe("features", { tag: "@once" }, () => {
  test("every format and coordinate system gives the same track", async ({ reader }) => {
    await converted("shapes", "ESRI Shapefile", "-t_srs", "EPSG:2056", "-lco", "ENCODING=UTF-8");
    const parts = readdirSync(join(inputFolder, "shapes")).map((name) => [
      name,
      readFileSync(join(inputFolder, "shapes", name)),
    ]);
    const kml = await converted("walk.kml", "KML");
    const sources = {
      gpx: await converted("walk.gpx", "GPX", "-nlt", "MULTILINESTRING"),
      route: await converted("route.gpx", "GPX"),
      kml,
      kmz: file(
        "walk.kmz",
        zipSync({ "doc.kml": readFileSync(join(inputFolder, "walk.kml")), "files/a.png": new Uint8Array(4) }),
      ),
      object: feature("LineString", WALK),
      lambert: await converted("lambert.geojson", "GeoJSON", "-t_srs", "EPSG:2154"),
      shapefile: file("walk.zip", zipSync(Object.fromEntries(parts))),
      unstated: feature("LineString", await transformed("OGC:CRS84", "EPSG:32632", WALK)),
    };
    const [[east = 0, north = 0] = []] = await transformed("OGC:CRS84", "EPSG:32632", WALK);
    for (const [name, src] of Object.entries(sources)) {
      const info = await reader.call("load", await over(src));
      const { length, start } = await measured(reader);
      expect(length / trueLength(WALK), name).toBeNear(1, 0.002);
      expect([start[0], start[2]], name).toBeNear([east - 500005, 5200795 - north], 1.5);
      expect([info.warnings, info.assumptions.some(({ key }) => key === "features.walk.crs")], name).toEqual([
        [],
        name === "unstated",
      ]);
      if (name !== "shapefile") continue;
      await reader.call("setCamera", { position: [start[0], start[1] + 300, start[2]], target: start });
      const middle = await reader.call("project", start);
      expect((await reader.call("featureAt", ...(middle ?? [0, 0])))?.properties).toEqual({ name: "Čierna" });
    }
  });

  test("lengths are true on wide terrain, and for 100,000 points", async ({ reader }) => {
    const wide = { ...DEM, crs: "EPSG:4326", transform: northUp([0, 70], 0.25) };
    const long = range(40).map((at): Pair => [2 + 0.6 * at, 52 + 0.4 * at + Math.sin(at)]);
    const dense = range(100_000).map(
      (at): Pair => [9.008 + 0.005 * Math.cos(at / 9000), 46.957 + 0.002 * Math.sin(at / 5000)],
    );
    for (const [points, heights] of [
      [long, wide],
      [dense, DEM],
    ] as const) {
      await reader.call("load", await over(file("long.gpx", gpx([points])), heights));
      expect((await measured(reader)).length / trueLength(points)).toBeNear(1, 0.002);
    }
  });

  test("climb and profile come from the terrain, and gaps are not counted", async ({ reader }) => {
    const src = feature("MultiLineString", [
      [
        [0, 10, 999],
        [0, 10],
        [20, 10],
      ],
      [
        [50, 10],
        [40, 10],
        [40, -10],
      ],
    ]);
    await reader.call("load", {
      terrain: { ...terrain(65, (x) => x), exaggeration: 2 },
      view: "height",
      features: { walk: { src } },
    });
    const { length, climb, descent, profile, end } = await measured(reader);
    expect([length, climb, descent]).toBeNear([50, 20, 10], 0.01);
    expect(profile).toEqual([...[0, 12.5, 45, 40].map((height) => expect.closeTo(height, 1)), null]);
    expect([end[0], end[2]]).toEqual([40, -10]);
    const along = await reader.viewer.evaluate((viewer) => [
      viewer.track("walk")?.nearest(46, 14),
      ...(viewer.track("walk")?.pointAt(5) ?? []),
    ]);
    expect(along as number[]).toBeNear([24, 5, 10, 10], 0.01);
  });

  test("a track is kept while only the sun moves, and measured again when the ground changes", async ({ reader }) => {
    const src = feature("LineString", [
      [0, 10],
      [20, 10],
    ]);
    await reader.call("load", { terrain: terrain(65, (x) => x), view: "height", features: { walk: { src } } });
    const [isKept, ...climbs] = await reader.viewer.evaluate(async (viewer) => {
      const first = viewer.track("walk");
      const before = first?.climb;
      await viewer.update({ sun: { elevation: 20 } });
      const isSame = viewer.track("walk") === first;
      await viewer.edit("terrain.src", [20, 10], { data: Uint16Array.of(0.3 * 65535), columns: 1, rows: 1 });
      return [isSame, before, viewer.track("walk")?.climb];
    });
    expect(isKept).toBe(true);
    expect(climbs as number[]).toBeNear([20, 30], 0.01);
  });

  test("a device's GPX gives the same as a clean one", async ({ reader }) => {
    const messy =
      `\ufeff\r\n${gpx([[], WALK.slice(0, 1), WALK.flatMap((point) => [point, point])], [["A &amp; B", [0, 0]]])}`
        .replace("<trk>", '<rte><rtept lat="46.955" lon="9.002"/><rtept lat="46.959" lon="9.014"/></rte><trk>')
        .replace(
          "</trkseg></trk>",
          '<trkpt lat="" lon=""><extensions><gpxtpx:hr>90</gpxtpx:hr></extensions></trkpt></trkseg></trk>',
        );
    await reader.call("load", await over(file("messy.gpx", messy)));
    expect((await measured(reader)).length / trueLength(WALK)).toBeNear(1, 0.002);
  });

  test("typed spaces, lost fixes and other encodings give the same track and name", async ({ reader }) => {
    const named = (text: string): string => text.replace(">Walk<", ">Säntis<");
    const clean = named(gpx([WALK]));
    const positions = WALK.map((point) => `${point.join(", ")} , 0`).join("\n  ");
    const source = basename(file("name.geojson", JSON.stringify(feature("LineString", WALK, { name: "Säntis" }))));
    await run("ogr2ogr", ["western.shp.zip", source]);
    const sources = [
      file(
        "typed.kml",
        named(
          `<kml><Placemark><name>Walk</name><LineString><coordinates>${positions}</coordinates></LineString></Placemark></kml>`,
        ),
      ),
      file("lost.gpx", named(gpx([WALK.toSpliced(2, 0, [0, 0])]))),
      file("latin.gpx", Buffer.from(clean.replace("UTF-8", "ISO-8859-1"), "latin1")),
      file("wide.gpx", Buffer.from(`\ufeff${clean.replace("UTF-8", "UTF-16")}`, "utf16le")),
      file("wrong.gpx", clean.replace("UTF-8", "utf-16")),
      "/inputs/western.shp.zip",
    ];
    await reader.container.evaluate((own) => Object.assign(own.style, { width: "64px", height: "64px" }));
    for (const src of sources) {
      await reader.call("load", await over(src));
      const { length, start } = await measured(reader);
      expect(length / trueLength(WALK), src).toBeNear(1, 0.002);
      const found = await reader.call("featureAt", ...((await reader.call("project", start)) ?? [0, 0]));
      expect(found?.properties.name, src).toBe("Säntis");
    }
    await reader.container.evaluate((own) => Object.assign(own.style, { width: "0", height: "0" }));
  });

  test("a bad file is refused by its name, and the scene stays", async ({ reader }) => {
    const good = await over(feature("LineString", WALK));
    await reader.call("load", good);
    const tooMany = JSON.stringify(
      feature(
        "MultiPoint",
        range(100_001).map((at) => [at, 0]),
      ),
    );
    const cases: [name: string, text: string, code: string, message: RegExp][] = [
      ["cut.gpx", gpx([WALK]).slice(0, -40), "format", /cut\.gpx: .*damaged or cut short/],
      ["page.gpx", "<html><body>Sign in</body></html>", "format|network", /page\.gpx/],
      ["empty.gpx", gpx([]), "format", /no points, lines or polygons/],
      ["binary.fit", "\x0e\x10.FIT", "format", /not a file of features/],
      [
        "typed.geojson",
        JSON.stringify(collection(feature("Point", [9, 47]), feature("linestring", WALK))),
        "format",
        /"linestring" is no GeoJSON geometry/,
      ],
      ["many.geojson", tooMany, "too-large", /the limit is/],
      [
        "odd.geojson",
        JSON.stringify({ ...feature("Point", [1, 2]), crs: { properties: { name: "EPSG:1" } } }),
        "format",
        /coordinate system/,
      ],
    ];
    for (const [name, text, code, message] of cases) {
      const refusal = await attempt(reader, { ...good, features: { walk: { src: file(name, text) } } });
      expect(refusal, name).toMatchObject({
        code: expect.stringMatching(code),
        message: expect.stringMatching(message),
      });
    }
    expect((await measured(reader)).length).toBeGreaterThan(1000);
  });

  test("features with no place on the terrain are named in a warning", async ({ reader }) => {
    const walk = file("walk.gpx", gpx([WALK]));
    const nowhere = await reader.call("load", {
      terrain: terrain(9, () => 0),
      view: "height",
      features: { walk: { src: walk, label: "title" } },
    });
    expect(nowhere.warnings.map(({ message }) => message)).toEqual([
      expect.stringMatching(/no longitude/),
      expect.stringMatching(/"title"/),
    ]);
    const elsewhere = await reader.call("load", await over(feature("Point", [10, 47])));
    expect(elsewhere.warnings).toMatchObject([
      { key: "features.walk.src", message: expect.stringMatching(/none of it/) },
    ]);
  });

  test("a track opens with a heightmap beside it, and asks for one if it is alone", async ({ reader }) => {
    const walk = file("walk.gpx", gpx([WALK]));
    expect(await loadSet(reader, { "walk.gpx": walk })).toMatchObject({
      message: expect.stringMatching(/together with a heightmap/),
    });
    expect(await loadSet(reader, { "walk.gpx": walk, "dem.tif": await raster("dem.tif", DEM) })).toMatchObject({
      columns: 120,
      warnings: [],
    });
    expect((await measured(reader)).length / trueLength(WALK)).toBeNear(1, 0.002);
  });

  test("a tile set with no bounds is cropped to its features", async ({ reader, allow }) => {
    allow(/404/);
    const server = await TileServer.start({ height: () => 100, samples: 4096, zoom: 12 });
    const { bounds: _, ...tiles } = server.terrain;
    const src = feature("LineString", [
      [0.6, 0],
      [0.7, 0.01],
    ]);
    const info = await reader.call("load", { terrain: tiles, view: "height", features: { walk: { src } } });
    expect(info.assumptions.find(({ key }) => key === "terrain.bounds")?.value as number[]).toBeNear(
      [0.53, -0.07, 0.77, 0.08],
      1e-4,
    );
    expect((await measured(reader)).profile as number[]).toBeNear([100, 100, 100, 100, 100], 0.01);
    await reader.call("load", { terrain: terrain(9, () => 0), view: "height" });
    server.close();
  });

  test("a scene with none of them fetches none of their code", async ({ openStage }) => {
    const stage = await openStage({ size: [0, 0] });
    const scripts: string[] = [];
    stage.page.on("request", (request) => scripts.push(request.url()));
    await stage.call("load", { terrain: terrain(9, () => 0), view: "height" });
    expect(scripts.filter((url) => /feature|model|objects|draco|tours|video/.test(url))).toEqual([]);
    await stage.call("update", { features: { a: { src: feature("Point", [1, 1]) } } });
    expect(scripts.filter((url) => /feature-worker|model|draco/.test(url))).toHaveLength(1);
  });
});
