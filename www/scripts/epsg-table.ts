// Writes www/lib/geo/epsg.json from PROJ's database. It needs `projinfo` and `sqlite3`: see assets/README.md.
// The layout is described by `Table` in www/lib/geo/epsg.ts.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { datumKey } from "../lib/geo/definition.ts";
import { copyWithoutGrids, shiftsToWgs84 } from "./epsg-shifts.ts";
import { fail, root } from "./shell.ts";

const run = (tool: string, ...args: string[]): string =>
  execFileSync(tool, args, { encoding: "utf8", maxBuffer: 2 ** 28 });

const database =
  run("projinfo", "--searchpaths")
    .split(/\r?\n/)
    .map((folder) => join(folder, "proj.db"))
    .find(existsSync) ?? fail("PROJ's database, proj.db, was not found.");

const scratch = mkdtempSync(join(tmpdir(), "epsg-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
const withoutGrids = join(scratch, "proj.db");
copyWithoutGrids(database, withoutGrids);

const select = <Row>(sql: string): Row[] => JSON.parse(run("sqlite3", "-readonly", "-json", database, sql) || "[]");
const round = (value: number, digits: number): number => Number(value.toFixed(digits));
const ARC_SECONDS = (180 * 3600) / Math.PI;
const SEXAGESIMAL = 9110;

const units = new Map(
  select<{ code: number; type: string; factor: number | null }>(
    "select code, type, conv_factor factor from unit_of_measure where auth_name = 'EPSG'",
  ).map((unit) => [unit.code, unit]),
);

/** Angles become arc-seconds, which are mostly whole numbers, and lengths become metres. */
function measure(value: number, unitCode: number): number {
  if (unitCode === SEXAGESIMAL) {
    const [, degrees, minutes, seconds] = /(\d+)\.(\d\d)(\d+)/.exec(value.toFixed(11)) ?? [];
    return Math.sign(value) * round(Number(degrees) * 3600 + Number(minutes) * 60 + Number(seconds) / 1e7, 5);
  }
  const unit = units.get(unitCode);
  const size = value * (unit?.factor ?? fail(`The unit ${unitCode} has no size.`));
  return unit?.type === "angle" ? round(size * ARC_SECONDS, 5) : round(size, unit?.type === "length" ? 6 : 12);
}

/** The position of `item` in `list`, to which it is added if it is new. */
function intern(list: string[], item: string): number {
  if (!list.includes(item)) list.push(item);
  return list.indexOf(item);
}

/** Columns of differences from the row before, which compress to a fraction of the rows' size. */
const columns = (rows: number[][]): number[][] =>
  (rows[0] ?? []).map((_, column) => rows.map((row, i) => (row[column] ?? 0) - (rows[i - 1]?.[column] ?? 0)));

const ellipsoids = select<{ code: number; a: number; unit: number; rf: number | null; b: number }>(
  `select code, semi_major_axis a, uom_code unit, inv_flattening rf, semi_minor_axis b
   from ellipsoid where auth_name = 'EPSG'`,
).map(({ code, a, unit, rf, b }) => [code, [measure(a, unit), round(rf ?? (a === b ? 0 : a / (a - b)), 9)]]);

const meridians: Record<number, number> = Object.fromEntries(
  select<{ code: number; longitude: number; unit: number }>(
    "select code, longitude, uom_code unit from prime_meridian where auth_name = 'EPSG'",
  ).map(({ code, longitude, unit }) => [code, measure(longitude, unit)]),
);

const axes: string[] = [];
/** The directions of the first two axes, and the code of their unit. */
const axesOf = (crs: string): string => `(
  select group_concat(substr(orientation, 1, 1), '') || ' ' || uom_code from (
    select * from axis where coordinate_system_auth_name = ${crs}.coordinate_system_auth_name
    and coordinate_system_code = ${crs}.coordinate_system_code and coordinate_system_order < 3
    order by coordinate_system_order))`;

const geographic = select<{ code: number; name: string; datum: number; axes: string; old: number; type: string }>(
  `select code, name, datum_code datum, ${axesOf("g")} axes, deprecated old, type from geodetic_crs g
   where auth_name = 'EPSG' and type like 'geographic%' order by code`,
);

const aliases = select<{ code: number; name: string }>(
  "select code, alt_name name from alias_name where table_name = 'geodetic_datum' and auth_name = 'EPSG'",
);

/** SAD69's first code was deprecated for a rounding in its ellipsoid, and old files still have it. */
const REPLACED: Record<number, number> = { 4291: 4618 };

const datums = select<{ code: number; name: string; ellipsoid: number; meridian: number; old: number }>(
  `select code, name, ellipsoid_code ellipsoid, prime_meridian_code meridian, deprecated old from geodetic_datum
   where auth_name = 'EPSG' order by deprecated, code`,
).flatMap(({ code, name, ellipsoid, meridian }) => {
  const [crs] = geographic
    .filter(({ datum }) => datum === code)
    .sort((a, b) => a.type.localeCompare(b.type) || a.old - b.old);
  if (!crs) return [];
  const others = [crs.name, ...aliases.filter((alias) => alias.code === code).map((alias) => alias.name)];
  const keys = [...new Set(others.map(datumKey))].filter((key) => key !== datumKey(name));
  const shifts = shiftsToWgs84(REPLACED[crs.code] ?? crs.code, meridians[meridian] ?? 0, withoutGrids);
  return [[code, [name, ...keys].join("|"), ellipsoid, meridian, ...shifts]];
});

const methods: string[] = [];
/** By code. ESRI's conversions, which GeoTIFF cannot name, get codes above EPSG's. */
const conversions = new Map<number, number[]>();
const esriConversions: string[] = [];
const FIRST_ESRI_CONVERSION = 100_000;

function addEsriConversion(conversion: number[]): number {
  const same = [...conversions].find(
    ([, other]) => other.length === conversion.length && `${other}` === `${conversion}`,
  );
  const code = same?.[0] ?? FIRST_ESRI_CONVERSION + intern(esriConversions, `${conversion}`);
  conversions.set(code, conversion);
  return code;
}

const conversionOf = (method: string, parameters: [string, number][]): number[] => [
  intern(methods, [method, ...parameters.map(([name]) => name)].join("|")),
  ...parameters.map(([, value]) => value),
];

const conversionRows = new Map(
  select<Record<string, string | number | null>>("select * from conversion where auth_name in ('EPSG', 'ESRI')").map(
    (row) => [`${row.auth_name}:${row.code}`, row],
  ),
);

function storedConversion(id: string): number[] {
  const row = conversionRows.get(id) ?? fail(`The conversion ${id} is missing.`);
  const used = [1, 2, 3, 4, 5, 6, 7].map((n) => `param${n}`).filter((column) => row[`${column}_value`] !== null);
  return conversionOf(
    `${row.method_name}`,
    used.map((at) => [`${row[`${at}_name`]}`, measure(Number(row[`${at}_value`]), Number(row[`${at}_uom_code`]))]),
  );
}

/** The few ESRI systems whose methods EPSG lacks are stored as WKT. Those kept are in metres and degrees. */
function wktConversion(wkt: string): number[] {
  const parameters = [...wkt.matchAll(/PARAMETER\["(\w+)",([^\]]+)\]/g)].map(
    ([, name = "", value]): [string, number] => [
      name,
      /latitude|longitude|meridian|parallel|azimuth|rotation/i.test(name)
        ? round(Number(value) * 3600, 5)
        : Number(value),
    ],
  );
  return conversionOf(/PROJECTION\["(\w+)"/.exec(wkt)?.[1] ?? "", parameters);
}

/** Krovak's axes run south and west, unless ESRI turns them. */
const wktAxes = (wkt: string): string => (wkt.includes('"X_Scale",1.0') ? "sw 9001" : "en 9001");

// ESRI's orthographic is left out, as it is refused in WKT: it is not EPSG's method of that name.
const projected = select<{
  code: number;
  base: number;
  by: string;
  id: number;
  wkt: string;
  axes: string;
  old: number;
}>(
  `select code, geodetic_crs_code base, conversion_auth_name "by", conversion_code id, text_definition wkt,
   ${axesOf("p")} axes, deprecated old from projected_crs p
   where auth_name in ('EPSG', 'ESRI') and geodetic_crs_auth_name = 'EPSG'
   and (text_definition is null and coordinate_system_auth_name = 'EPSG' or text_definition like '%"Degree"%"Meter",1.0]]')
   and ifnull(text_definition, '') not like '%"Orthographic"%'
   and (auth_name = 'EPSG') = (code < 32767) order by auth_name, code`,
).map(({ code, base, by, id, wkt, axes: directions, old }) => {
  const conversion = wkt ? wktConversion(wkt) : storedConversion(`${by}:${id}`);
  if (by === "EPSG") conversions.set(id, conversion);
  const conversionCode = by === "EPSG" ? id : addEsriConversion(conversion);
  return [code, base, conversionCode, intern(axes, wkt ? wktAxes(wkt) : directions.toLowerCase()), old];
});

const compound = select<{ code: number; horizontal: number }>(
  "select code, horiz_crs_code horizontal from compound_crs where auth_name = 'EPSG' order by code",
);

const sizesOf = (type: string, scale: number): Record<number, number> =>
  Object.fromEntries(
    [...units.values()].flatMap((unit) =>
      unit.type === type && unit.factor ? [[unit.code, Number((unit.factor * scale).toPrecision(13))]] : [],
    ),
  );

const sorted = [...conversions].sort(([a], [b]) => a - b);
const versions = select<{ key: string; value: string }>(
  "select * from metadata where key in ('EPSG.VERSION', 'ESRI.VERSION', 'PROJ.VERSION')",
);
const table = {
  source: versions.map(({ key, value }) => `${key.split(".")[0]} ${value}`).join(", "),
  linearUnits: sizesOf("length", 1),
  angularUnits: sizesOf("angle", 180 / Math.PI),
  ellipsoids: Object.fromEntries(ellipsoids),
  meridians,
  datums,
  geographic: columns(
    geographic.map((crs) => [crs.code, crs.datum, intern(axes, crs.axes), crs.old || Number(crs.type.endsWith("3D"))]),
  ),
  projected: columns(projected),
  compound: columns(compound.map(({ code, horizontal }) => [code, horizontal])),
  conversionCodes: columns(sorted.map(([code]) => [code])),
  conversions: sorted.map(([, conversion]) => conversion),
  methods,
  axes,
};

// One row to a line, so that an update can be read as a diff.
const lines = Object.entries(table).map(([key, value]) => {
  const text = Array.isArray(value)
    ? `[\n${value.map((row) => JSON.stringify(row)).join(",\n")}\n]`
    : JSON.stringify(value);
  return `"${key}": ${text}`;
});
writeFileSync(join(root, "www/lib/geo/epsg.json"), `{\n${lines.join(",\n")}\n}\n`);
