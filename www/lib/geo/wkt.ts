// Well-known text: version 1 as GDAL and ESRI write it, and version 2. proj4's own reader is not used, because it
// passes over what it does not know, and knows few datums.
import { type Datum, type Definition, gisAxes, keyOf, refuse, WGS84, withUnit } from "./definition.ts";
import { datumOfCode, datumOfSystem, datumsNamed, recognise, supportedDefinition } from "./epsg.ts";
import { isAngle, isLength, projectionOfMethod } from "./methods.ts";
import { definitionOfProjString } from "./proj-string.ts";

interface Node {
  keyword: string;
  /** The texts, words and numbers between the brackets. The first is usually a name. */
  values: string[];
  children: Node[];
}

const PROJECTED = /^PROJ(CS|CRS|ECTEDCRS)$/;
const GEOGRAPHIC = /^(BASE)?GEO(GCS|GCRS|DCRS|GRAPHICCRS|DETICCRS)$/;
const UNIT = /^(LENGTH|ANGLE|SCALE)?UNIT$/;
const DEGREES_PER_RADIAN = 180 / Math.PI;

/** The root's children are the systems: ESRI writes a vertical one after the horizontal one. */
function parse(text: string): Node {
  const root: Node = { keyword: "", values: [], children: [] };
  const open = [root];
  for (const [token, quoted, keyword] of text.matchAll(/"((?:[^"]|"")*)"|(\w+)\s*[[(]|[\])]|[^\s,"[\]()]+/g)) {
    const parent = open.at(-1) ?? root;
    if (keyword) {
      const node = { keyword: keyword.toUpperCase(), values: [], children: [] };
      parent.children.push(node);
      open.push(node);
    } else if (token === "]" || token === ")") open.pop();
    else parent.values.push(quoted ?? token);
  }
  return open.length > 1 ? refuse("its WKT is cut short") : root;
}

const all = (node: Node | undefined, keyword: RegExp): Node[] =>
  node?.children.filter((child) => keyword.test(child.keyword)) ?? [];
const one = (node: Node | undefined, keyword: RegExp): Node | undefined => all(node, keyword)[0];
const nameOf = (node: Node | undefined): string => node?.values[0] ?? "";

function numberOf(node: Node, index = 1): number {
  const value = Number(node.values[index]);
  return Number.isFinite(value) ? value : refuse(`the ${node.keyword} "${nameOf(node)}" lacks a number`);
}

function codeOf(node: Node | undefined): number | undefined {
  const id = all(node, /^(AUTHORITY|ID)$/).find((child) => /^(EPSG|ESRI)$/i.test(nameOf(child)));
  return Number(id?.values[1]) || undefined;
}

/** In metres or radians. */
function unitOf(node: Node | undefined): number | undefined {
  const unit = one(node, UNIT) ?? one(one(node, /^AXIS$/), UNIT);
  return unit && numberOf(unit);
}

/** The radians in a degree are often written with few digits. */
function degreesOf(node: Node | undefined): number | undefined {
  const radians = unitOf(node);
  return radians && Number((radians * DEGREES_PER_RADIAN).toPrecision(6));
}

const angularUnitOf = (node: Node | undefined): number | undefined =>
  unitOf(node) === 1 ? DEGREES_PER_RADIAN : degreesOf(node);

function axesOf(node: Node, fallback = "en"): string {
  const directions = all(node, /^AXIS$/).map((axis) => axis.values[1]?.[0]?.toLowerCase());
  const axes = directions.slice(0, 2).join("");
  // GDAL has written OTHER and UNKNOWN for polar axes.
  return /^[ensw]{2}$/.test(axes) ? gisAxes(axes) : fallback;
}

function meridianOf(system: Node): number {
  const node = one(system, /^PRIME(M|MERIDIAN)$/);
  if (!node) return 0;
  const value = numberOf(node);
  // Version 1 should use the system's unit, but GDAL and ESRI use degrees. Paris is the only one met in grads.
  if (system.keyword === "GEOGCS") return Math.abs(value - 2.5969213) < 1e-6 ? value * 0.9 : value;
  return value * (angularUnitOf(node) ?? angularUnitOf(system) ?? 1);
}

function datumOf(system: Node): Datum {
  const node = one(system, /^(DATUM|GEODETICDATUM|TRF|ENSEMBLE)$/);
  const ellipsoid = one(node, /^(SPHEROID|ELLIPSOID)$/) ?? refuse(`"${nameOf(system)}" has no ellipsoid`);
  const stated: Datum = {
    name: nameOf(node),
    semiMajorM: numberOf(ellipsoid) * (unitOf(ellipsoid) ?? 1),
    inverseFlattening: numberOf(ellipsoid, 2),
    meridian: meridianOf(system),
    toWgs84: one(node, /^TOWGS84$/)?.values.map(Number),
  };
  const byCode = [datumOfCode(codeOf(node) ?? 0), datumOfSystem(codeOf(system) ?? 0)];
  return recognise(stated, [...byCode, ...datumsNamed(stated.name), ...datumsNamed(nameOf(system))]);
}

/** Web Mercator was long written as plain Mercator on WGS 84, with only its name to tell the two apart. */
export const isNamedWebMercator = (name: string): boolean =>
  /pseudomercator|webmercator|googlemaps|popularvisuali[sz]ation|sphericalmercator/.test(keyOf(name));

function projectedOf(system: Node, unitM: number): Definition {
  const base = one(system, GEOGRAPHIC) ?? refuse(`"${nameOf(system)}" has no geographic system`);
  const conversion = one(system, /^CONVERSION$/) ?? system;
  const method = nameOf(one(conversion, /^(PROJECTION|METHOD)$/));
  const extension = all(system, /^EXTENSION$/).find((node) => nameOf(node) === "PROJ4")?.values[1];
  const code = codeOf(system);
  const datum = datumOf(base);
  if (extension) {
    const extended = definitionOfProjString(extension);
    const isSameDatum = !extension.includes("@null") && recognise(extended.datum, [datum]).code !== undefined;
    return { ...extended, code, datum: isSameDatum ? datum : extended.datum };
  }
  const values = all(conversion, /^PARAMETER$/).map((node): [string, number] => {
    const name = nameOf(node);
    if (isAngle(name)) return [name, numberOf(node) * (angularUnitOf(node) ?? angularUnitOf(base) ?? 1)];
    return [name, numberOf(node) * (unitOf(node) ?? (isLength(name) ? unitM : 1))];
  });
  const stated = (key: string): number | undefined => values.find(([name]) => keyOf(name) === key)?.[1];
  const isWeb =
    /^mercator/i.test(method) && datum.semiMajorM === WGS84.semiMajorM && isNamedWebMercator(nameOf(system));
  const projection = projectionOfMethod(isWeb ? "Mercator_Auxiliary_Sphere" : method, values);
  // ESRI's, which its parameter gives away, ignores the flattening. GDAL's does not.
  if (/^orthographic$/i.test(method) && stated("longitudeofcenter") !== undefined && datum.inverseFlattening) {
    refuse("ESRI's orthographic projection is supported only on a sphere");
  }
  // Version 1 cannot say that a projection is on the authalic sphere, and may leave out its axes. Its code has both.
  const coded = supportedDefinition(code ?? 0);
  const twin = coded?.projection?.method === projection.method ? coded : undefined;
  if (twin?.projection?.parameters.R_A) projection.parameters.R_A = 1;
  let axes = axesOf(system, twin?.axes);
  if (/south.?orientated/i.test(method)) axes = "ws";
  // ESRI has no axes. It turns Krovak's with three parameters.
  if (projection.method === "krovak" && stated("xscale") !== undefined) {
    const turn = [stated("xscale"), stated("yscale"), stated("xyplanerotation")].join();
    axes = { "1,1,0": "sw", "-1,1,90": "en" }[turn] ?? refuse("this variant of the Krovak projection is not supported");
  }
  return { code, datum, projection, unit: unitM, axes };
}

/** The Helmert shift of a BOUNDCRS, if that is what it holds. Version 2 gives the scale as a ratio, near 1. */
function boundShiftOf(bound: Node): number[] | undefined {
  const shift = one(bound, /^ABRIDGEDTRANSFORMATION$/);
  const method = nameOf(one(shift, /^METHOD$/));
  const target = one(one(bound, /^TARGETCRS$/), GEOGRAPHIC);
  if (!target || datumOf(target).code !== WGS84.code) return undefined;
  if (!/^(geocentric translations|position vector|coordinate frame)/i.test(method)) return undefined;
  const turn = /^coordinate frame/i.test(method) ? -1 : 1;
  const values = all(shift, /^PARAMETER$/).map((node) => numberOf(node));
  return values.map((value, i) => (i < 3 ? value : i < 6 ? turn * value : (value - 1) * 1e6));
}

function definitionOf(node: Node): Definition {
  if (PROJECTED.test(node.keyword)) {
    const unitM = unitOf(node);
    return withUnit(unitM, () => projectedOf(node, unitM ?? 1));
  }
  if (GEOGRAPHIC.test(node.keyword)) {
    if (one(node, /^DERIVINGCONVERSION$/)) refuse(`the derived system "${nameOf(node)}" is not supported`);
    if (/cartesian/i.test(nameOf(one(node, /^CS$/)))) refuse(`"${nameOf(node)}" is geocentric, not a map's system`);
    // Latitude comes first in a planet's "north, west" too.
    const axes = axesOf(node).replace("nw", "wn");
    return { code: codeOf(node), datum: datumOf(node), unit: angularUnitOf(node) ?? 1, axes };
  }
  if (/^(|COMPD_CS|COMPOUNDCRS|BOUNDCRS|SOURCECRS|COORDINATEMETADATA)$/.test(node.keyword)) {
    const first = node.children.find(({ keyword }) => !keyword.startsWith("VERT"));
    const definition = definitionOf(first ?? refuse("its WKT holds no horizontal system"));
    if (node.keyword === "BOUNDCRS") definition.datum.toWgs84 = boundShiftOf(node);
    return definition;
  }
  if (/^(LOCAL_CS|ENGCRS|ENGINEERINGCRS)$/.test(node.keyword)) {
    return withUnit(unitOf(node), () => refuse(`"${nameOf(node)}" is a local system, with no place on the globe`));
  }
  return refuse(`the ${node.keyword} "${nameOf(node)}" is not a projected or geographic system`);
}

export const definitionOfWkt = (text: string): Definition => definitionOf(parse(text));
