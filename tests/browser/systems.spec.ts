// Coordinate systems, against GDAL. These tests need no browser.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { readSystem } from "../../www/lib/geo/index.ts";

type Point = [number, number];

const gdal = (tool: string, args: string[], input = ""): string =>
  execFileSync(tool, args, { input, encoding: "utf8", stdio: "pipe" }).trim();

function transformed(args: string[], point: Point): Point {
  const [x = Number.NaN, y = Number.NaN] = gdal("gdaltransform", args, point.join(" ")).split(" ").map(Number);
  return [x, y];
}

const onMap = (system: string, place: Point): Point => transformed(["-s_srs", "EPSG:4326", "-t_srs", system], place);

/** The keys of a little-endian GeoTIFF, as JSON. */
function keysOf(file: string): string {
  const bytes = readFileSync(file);
  const directory = bytes.readUInt32LE(4);
  const entries = Array.from({ length: bytes.readUInt16LE(directory) }, (_, i) => directory + 2 + 12 * i);
  const starts = new Map(entries.map((at) => [bytes.readUInt16LE(at), bytes.readUInt32LE(at + 8)]));
  const short = (i: number): number => bytes.readUInt16LE((starts.get(34735) ?? 0) + 2 * i);
  const keys = Array.from({ length: short(3) }, (_, n) => {
    const [key, tag = 0, count = 0, value = 0] = [4, 5, 6, 7].map((i) => short(4 * n + i));
    const start = starts.get(tag) ?? 0;
    if (tag === 0) return [key, value];
    if (tag === 34737) return [key, bytes.toString("latin1", start + value, start + value + count - 1)];
    const doubles = Array.from({ length: count }, (_, i) => bytes.readDoubleLE(start + 8 * (value + i)));
    return [key, count === 1 ? doubles[0] : doubles];
  });
  return JSON.stringify(Object.fromEntries(keys));
}

function asKeys(system: string, ...options: string[]): string {
  const file = test.info().outputPath("system.tif");
  gdal("gdal_create", ["-outsize", "1", "1", "-a_srs", system, ...options, file]);
  return keysOf(file);
}

/** Checks both directions, and the same again for the system read from its own name. */
function expectPlace(definition: string, point: Point, [longitude, latitude]: Point, toleranceM = 10): void {
  const first = readSystem(definition, ...point);
  for (const system of [first, readSystem(first.name, ...point)]) {
    const [east, north] = system.toLonLat(...point);
    const errorM = 111_200 * Math.hypot((east - longitude) * Math.cos((latitude * Math.PI) / 180), north - latitude);
    expect(errorM, definition).toBeLessThan(toleranceM);
    const [x, y] = system.fromLonLat(east, north);
    expect(Math.hypot(x - point[0], y - point[1]) * (system.unitM || 111_200), definition).toBeLessThan(0.1);
    expect([system.name, system.datum]).toEqual([first.name, first.datum]);
  }
}

test("a code places a point where GDAL does, as text, as WKT and as GeoTIFF keys @once", () => {
  const cases: [number, Point, string][] = [
    [27700, [-3.2, 54.5], "wkt_esri"],
    [2056, [8, 46.5], "wkt_esri"],
    [28992, [5.9, 52], "wkt1"],
    [2263, [-73.9, 40.7], "wkt_esri"],
    [27572, [2.9, 45.5], "wkt_esri"],
    [4807, [2.9, 45.5], "wkt1"],
    [5514, [15.7, 50.7], "wkt_esri"],
    [2053, [28.9, -29], "wkt1"],
    [3031, [160, -78], "wkt2"],
    [31467, [9.2, 48.5], "wkt2"],
    // One datum, with a different shift in each place.
    [23030, [-3.7, 40.4], "wkt_esri"],
    [23036, [33, 35], "wkt1"],
  ];
  for (const [code, place, format] of cases) {
    const name = `EPSG:${code}`;
    const point = onMap(name, place);
    for (const definition of [name, `\uFEFF${gdal("gdalsrsinfo", ["-o", format, name])}\r\n`]) {
      expectPlace(definition, point, place);
      expect(readSystem(definition, ...point).name).toBe(name);
    }
    expectPlace(JSON.stringify({ [code === 4807 ? 2048 : 3072]: code }), point, place);
  }
});

test("a system with no code is placed where GDAL places it @once", () => {
  const cases: [string, Point][] = [
    ["+proj=laea +lat_0=47 +lon_0=9 +x_0=1000 +ellps=intl +towgs84=-87,-98,-121 +units=us-ft", [10, 46]],
    ["+proj=tmerc +lon_0=-3 +k=0.9996 +ellps=intl +pm=rome +towgs84=-104,-49,-10,0.97,-2.9,0.7,-11.7", [9.2, 40]],
    ["+proj=lcc +lat_1=0 +lat_2=20 +lat_0=5 +lon_0=100 +datum=WGS84", [103, 12]],
    ["+proj=stere +lat_0=-90 +lat_ts=-70 +lon_0=30 +datum=WGS84", [60, -75]],
    ["+proj=eqc +lat_ts=30 +datum=WGS84", [10, 60]],
    ["+proj=sinu +R=6371007.181", [100, 40]],
    ["+proj=merc +a=6378137 +b=6378137 +nadgrids=@null +wktext", [8, 46]],
  ];
  for (const [text, place] of cases) {
    const point = onMap(text, place);
    for (const definition of [text, asKeys(text)]) expectPlace(definition, point, place, 0.1);
  }
});

test("codes are read as people write them @once", () => {
  const names = {
    "EPSG:27700": [" epsg: 27700", "27700", "EPSG:7405", "urn:ogc:def:crs:EPSG::27700", "+init=epsg:27700"],
    "EPSG:2263": ["EPSG:2263+6360", "http://www.opengis.net/def/crs/EPSG/0/2263", "urn:ogc:def:crs:EPSG:6.3:2263"],
    "EPSG:4326": ["OGC:CRS84", "urn:ogc:def:crs:OGC:1.3:CRS84", "+proj=longlat +datum=WGS84 +no_defs"],
    "EPSG:3857": ["ESRI:102100", "EPSG:900913"],
  };
  for (const [name, texts] of Object.entries(names)) {
    for (const text of texts) expect(readSystem(text, Number.NaN, Number.NaN).name, text).toBe(name);
  }
});

test("a linear unit in the keys replaces that of the code @once", () => {
  const system = readSystem(JSON.stringify({ 1024: 1, 3072: 32632, 3076: 9002 }), 0, 0);
  expect(system.unitM).toBe(0.3048);
  expect(system.toLonLat(500_000 / 0.3048, 0)[0]).toBeCloseTo(9, 7);
});

test("other bodies keep their own degrees, and an unknown datum is reported @once", () => {
  const moon = readSystem(asKeys("+proj=eqc +lon_0=180 +R=1737400"), 0, 0);
  expect(moon).toMatchObject({ datum: readSystem("+proj=longlat +R=1737400", 0, 0).datum, semiMajorM: 1737400 });
  expect([moon.datum, moon.problem]).toEqual(["Moon", undefined]);
  expect(moon.toLonLat((1737400 * Math.PI) / 2, 0)[0]).toBeCloseTo(-90, 7);
  expect(readSystem("+proj=utm +zone=32 +ellps=intl +nadgrids=local.gsb", 0, 0).problem).toContain("6378388 m");
  const wkt = 'GEOGCS["Ours",DATUM["D_Island",SPHEROID["Bessel",6377397.155,299.1528128]],UNIT["Degree",0.0174533]]';
  expect(readSystem(wkt, 0, 0).problem).toContain("Island");
});

test("a point outside the projection's domain is NaN, and the antimeridian can be crossed @once", () => {
  const globe = readSystem("+proj=ortho +lat_0=45 +datum=WGS84", 0, 0);
  const grid = readSystem("EPSG:27700", 0, 0);
  const outside = [globe.toLonLat(1e7, 0), globe.fromLonLat(180, -45), grid.toLonLat(1e12, 0), grid.fromLonLat(0, 91)];
  expect([...outside, grid.toLonLat(Number.NaN, 0)].flat().every(Number.isNaN)).toBe(true);
  expect(readSystem("EPSG:4269", 180, 52).fromLonLat(-179, 52)[0]).toBeCloseTo(181, 4);
});

test("what cannot be read is refused by name @once", () => {
  const base = 'GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]]]';
  const cases: [string, string, number?][] = [
    ["EPSG:99999", "EPSG:99999 is not a known code"],
    ["EPSG:22700", "Near-Conformal", 1],
    [`PROJCS["Ours",${base},PROJECTION["Foo"],UNIT["Foot",0.3048]]`, 'the projection "Foo" is not supported', 0.3048],
    [`PROJCS["Ours",${base},PROJECTION["Cassini"],PARAMETER["Twist",1],UNIT["Metre",1]]`, "Twist", 1],
    [`PROJCS["Ours",${base}`, "cut short"],
    ['LOCAL_CS["Quarry",UNIT["Metre",1]]', "Quarry", 1],
    ["+proj=tmerc +geoc +datum=WGS84", "+geoc", 1],
    ["Projection UTM\r\nZone 32\r\nDatum WGS84\r\nUnits METERS", "ArcInfo", 1],
    [JSON.stringify({ 1024: 1, 3072: 32767, 3076: 9002 }), "no projection", 0.3048],
  ];
  for (const [definition, cause, unitM] of cases) {
    const error = expect.objectContaining({ message: expect.stringContaining(cause), ...(unitM && { unitM }) });
    expect(() => readSystem(definition, 0, 0), definition).toThrow(error);
  }
});
