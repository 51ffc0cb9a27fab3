// Look-ups in the table that www/scripts/epsg-table.ts writes.
/*! Contains data from the EPSG Dataset (https://epsg.org/terms-of-use.html), owned by IOGP, and from Esri (Apache 2.0), by way of PROJ (https://proj.org, MIT licence). It is abridged, and is not the EPSG Dataset itself. */
import {
  type Datum,
  type Definition,
  datumKey,
  type Ellipsoid,
  gisAxes,
  isSameEllipsoid,
  type Projection,
  refuse,
  withUnit,
} from "./definition.ts";
import json from "./epsg.json" with { type: "json" };
import { isAngle, projectionOfMethod } from "./methods.ts";

/** South, west, north and east in degrees, then the three or seven parameters of a Helmert shift to WGS 84. */
export type AreaShift = [south: number, west: number, north: number, east: number, ...parameters: number[]];
/** The name is followed by the keys of its aliases, after bars. The best shifts come first. */
type DatumRow = [code: number, names: string, ellipsoid: number, meridian: number, ...shifts: AreaShift[]];
/** Each number is the difference from the one before it in its column. */
type Columns = number[][];

/** Angles are in arc-seconds, and lengths in metres. */
interface Table {
  linearUnits: Record<number, number>;
  /** In degrees. */
  angularUnits: Record<number, number>;
  ellipsoids: Record<number, [semiMajorM: number, inverseFlattening: number]>;
  meridians: Record<number, number>;
  datums: DatumRow[];
  /** Code, datum, index in `axes`, and 1 if deprecated or 3D. */
  geographic: Columns;
  /** Code, geographic system, conversion, index in `axes`, and 1 if deprecated. */
  projected: Columns;
  /** Code and horizontal system. */
  compound: Columns;
  conversionCodes: Columns;
  conversions: [method: number, ...values: number[]][];
  /** A method's name and those of its parameters, between bars. */
  methods: string[];
  /** The directions of two axes and the code of their unit, as in "ne 9001". */
  axes: string[];
}

const table = json as unknown as Table;

/** Rows by their first column. */
function rowsOf([codes = [], ...columns]: Columns): Map<number, number[]> {
  const rows = new Map<number, number[]>();
  let code = 0;
  let row: number[] = [];
  for (const [i, step] of codes.entries()) {
    code += step;
    row = columns.map((column, n) => (row[n] ?? 0) + (column[i] ?? 0));
    rows.set(code, row);
  }
  return rows;
}

const geographic = rowsOf(table.geographic);
const projected = rowsOf(table.projected);
const compound = rowsOf(table.compound);
const conversions = new Map([...rowsOf(table.conversionCodes).keys()].map((code, i) => [code, table.conversions[i]]));
const datums = new Map(table.datums.map((row) => [row[0], row]));

/** Web Mercator's codes from before it had this one. */
const WEB_MERCATOR = 3857;
const OLD_WEB_MERCATORS = [3785, 102100, 102113, 900913];

/** EPSG's codes for systems end here, where GeoTIFF's private range begins. The table's higher ones are ESRI's. */
const LAST_EPSG_CODE = 32766;
export const nameOfCode = (code: number): string => `${code > LAST_EPSG_CODE ? "ESRI" : "EPSG"}:${code}`;

export const linearUnit = (code: number): number =>
  table.linearUnits[code] ?? refuse(`the linear unit ${code} is not known`);

/** Units from 9107 to 9121 that have no size are ways to write degrees. */
export const angularUnit = (code: number): number =>
  table.angularUnits[code] ?? (code >= 9107 && code <= 9121 ? 1 : refuse(`the angular unit ${code} is not known`));

export const meridianOfCode = (code: number): number =>
  (table.meridians[code] ?? refuse(`the prime meridian ${code} is not known`)) / 3600;

export function ellipsoidOfCode(code: number): Ellipsoid | undefined {
  const row = table.ellipsoids[code];
  return row && { semiMajorM: row[0], inverseFlattening: row[1] };
}

export function datumOfCode(code: number): Datum | undefined {
  const row = datums.get(code);
  const ellipsoid = row && ellipsoidOfCode(row[2]);
  const name = row?.[1].replace(/( ensemble)?(\|.*)?$/, "") ?? "";
  return ellipsoid && { name, code, ...ellipsoid, meridian: meridianOfCode(row[3]) };
}

export const datumOfSystem = (code: number): Datum | undefined => datumOfCode(geographic.get(code)?.[0] ?? 0);

/** Those whose own name it is come before those that have it as an alias. */
export function datumsNamed(name: string): Datum[] {
  const key = datumKey(name);
  const own = table.datums.filter(([, names]) => datumKey(names.split("|")[0] ?? "") === key);
  const aliased = table.datums.filter(([, names]) => names.split("|").includes(key, 1));
  return [...own, ...aliased].flatMap(([code]) => datumOfCode(code) ?? []);
}

/** Gives `stated` the identity of the first candidate on its ellipsoid, and if possible on its prime meridian. */
export function recognise(stated: Datum, candidates: (Datum | undefined)[]): Datum {
  const fitting = candidates.filter((datum) => datum && isSameEllipsoid(datum, stated));
  const known = fitting.find((datum) => datum && Math.abs(datum.meridian - stated.meridian) < 1e-6) ?? fitting[0];
  return known ? { ...stated, name: known.name, code: known.code } : stated;
}

export function shiftsOfDatum(code: number): AreaShift[] {
  return (datums.get(code)?.slice(4) ?? []) as AreaShift[];
}

export function projectionOfCode(code: number): Projection {
  const [method, ...values] = conversions.get(code) ?? refuse(`the projection ${code} is not known`);
  const [name = "", ...parameters] = table.methods[method]?.split("|") ?? [];
  return projectionOfMethod(
    name,
    parameters.map((parameter, i) => [parameter, (values[i] ?? 0) / (isAngle(parameter) ? 3600 : 1)]),
  );
}

function axesAt(index = 0): { axes: string; unit: number } {
  const [axes = "", unit] = table.axes[index]?.split(" ") ?? [];
  return { axes: gisAxes(axes), unit: Number(unit) };
}

/** A conversion does not give its axes, so they are those of the first system that uses it. */
export const axesOfConversion = (code: number): string =>
  axesAt([...projected.values()].find(([, conversion]) => conversion === code)?.[2]).axes;

export const isKnownCode = (code: number): boolean =>
  [geographic, projected, compound].some((rows) => rows.has(code)) || OLD_WEB_MERCATORS.includes(code);

export function definitionOfCode(given: number): Definition {
  const code = OLD_WEB_MERCATORS.includes(given) ? WEB_MERCATOR : (compound.get(given)?.[0] ?? given);
  const row = projected.get(code);
  const datum = datumOfSystem(row?.[0] ?? code) ?? refuse(`EPSG:${given} is not a known code`);
  const { axes, unit } = axesAt(row ? row[2] : geographic.get(code)?.[1]);
  if (!row) return { code, datum, unit: angularUnit(unit), axes };
  const unitM = linearUnit(unit);
  return { code, datum, projection: withUnit(unitM, () => projectionOfCode(row[1] ?? 0)), unit: unitM, axes };
}

/** Undefined where `definitionOfCode` would refuse. */
export function supportedDefinition(code: number): Definition | undefined {
  try {
    return definitionOfCode(code);
  } catch {
    return undefined;
  }
}

/** The codes of the projected or the geographic systems on a datum, with the deprecated and 3D ones last. */
export function codesOnDatum(datum: number, areProjected: boolean): number[] {
  const rows = areProjected
    ? [...projected].filter(([, [base = 0]]) => geographic.get(base)?.[0] === datum)
    : [...geographic].filter(([, row]) => row[0] === datum);
  return rows.sort(([, a], [, b]) => (a.at(-1) ?? 0) - (b.at(-1) ?? 0)).map(([code]) => code);
}
