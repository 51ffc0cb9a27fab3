// A GeoTIFF's keys, read as libgeotiff and GDAL read them: a code gives the whole system, and other keys replace parts.
import {
  type Datum,
  type Definition,
  ellipsoidOfAxes,
  isSameEllipsoid,
  type Projection,
  refuse,
  WGS84,
  withUnit,
} from "./definition.ts";
import {
  angularUnit,
  axesOfConversion,
  datumOfCode,
  datumOfSystem,
  datumsNamed,
  definitionOfCode,
  ellipsoidOfCode,
  isKnownCode,
  linearUnit,
  meridianOfCode,
  projectionOfCode,
  recognise,
  shiftsOfDatum,
} from "./epsg.ts";
import { codeOfDefinition } from "./identify.ts";
import { isAngle, isLength, projectionOfMethod } from "./methods.ts";
import { definitionOfWkt, isNamedWebMercator } from "./wkt.ts";

type Keys = Partial<Record<number, unknown>>;

const KEY = {
  model: 1024,
  citation: 1026,
  geographic: 2048,
  geographicCitation: 2049,
  datum: 2050,
  meridian: 2051,
  angularUnit: 2054,
  angularUnitSize: 2055,
  ellipsoid: 2056,
  semiMajor: 2057,
  semiMinor: 2058,
  inverseFlattening: 2059,
  meridianLongitude: 2061,
  toWgs84: 2062,
  projected: 3072,
  projectedCitation: 3073,
  conversion: 3074,
  method: 3075,
  linearUnit: 3076,
  linearUnitSize: 3077,
  poleLongitude: 3095,
};
const MODEL = { projected: 1, geographic: 2, geocentric: 3 };
const USER_DEFINED = 32767;
const PARIS = 8903;

/** By the value of the method's key. Those that methods.ts lacks are here to be refused by name. */
const METHODS: Partial<Record<number, string>> = {
  1: "Transverse_Mercator",
  2: "Transverse_Mercator_Modified_Alaska",
  3: "Hotine_Oblique_Mercator",
  4: "Laborde_Oblique_Mercator",
  5: "Oblique_Mercator_Rosenmund",
  6: "Oblique_Mercator_Spherical",
  7: "Mercator",
  8: "Lambert_Conformal_Conic_2SP",
  9: "Lambert_Conformal_Conic_1SP",
  10: "Lambert_Azimuthal_Equal_Area",
  11: "Albers",
  12: "Azimuthal_Equidistant",
  13: "Equidistant_Conic",
  14: "Stereographic",
  15: "Polar_Stereographic",
  16: "Oblique_Stereographic",
  17: "Equirectangular",
  18: "Cassini",
  19: "Gnomonic",
  20: "Miller_Cylindrical",
  21: "Orthographic",
  22: "Polyconic",
  23: "Robinson",
  24: "Sinusoidal",
  25: "Van_der_Grinten",
  26: "New_Zealand_Map_Grid",
  27: "Transverse_Mercator_South_Orientated",
  28: "Cylindrical_Equal_Area",
  9815: "Hotine_Oblique_Mercator_Azimuth_Center",
};

/** Writers differ in whether an origin is natural, false or a centre, so the first key that is present counts. */
const PARAMETERS = {
  latitude_of_origin: [3081, 3085, 3089],
  central_meridian: [3080, 3084, 3088],
  standard_parallel_1: [3078],
  standard_parallel_2: [3079],
  false_easting: [3082, 3090, 3086],
  false_northing: [3083, 3091, 3087],
  scale_factor: [3092, 3093],
  azimuth: [3094],
  rectified_grid_angle: [3096],
};

function number(keys: Keys, key: number): number | undefined {
  const [value] = [keys[key]].flat();
  return typeof value === "number" ? value : undefined;
}

function code(keys: Keys, key: number): number | undefined {
  const value = number(keys, key);
  return value && value !== USER_DEFINED ? value : undefined;
}

const text = (keys: Keys, key: number): string => (typeof keys[key] === "string" ? keys[key] : "");
const citations = (keys: Keys): string =>
  [KEY.projectedCitation, KEY.citation, KEY.geographicCitation].map((key) => text(keys, key)).join("|");

function unitMOf(keys: Keys): number | undefined {
  const unit = code(keys, KEY.linearUnit);
  return unit ? linearUnit(unit) : number(keys, KEY.linearUnitSize);
}

function degreesPerUnit(keys: Keys): number | undefined {
  const unit = code(keys, KEY.angularUnit);
  const radians = number(keys, KEY.angularUnitSize);
  return unit ? angularUnit(unit) : radians && Number(((radians * 180) / Math.PI).toPrecision(9));
}

function datumOf(keys: Keys, inherited: Datum | undefined): Datum {
  const system = code(keys, KEY.geographic);
  const coded = datumOfCode(code(keys, KEY.datum) ?? 0) ?? datumOfSystem(system ?? 0) ?? inherited;
  const citation = text(keys, KEY.geographicCitation);
  const names = [/Datum = ([^|]*)/, /GCS Name = ([^|]*)/, /^([^|=]*)\|?$/].flatMap(
    (at) => at.exec(citation)?.[1] ?? [],
  );
  const candidates = [coded, ...names.flatMap(datumsNamed)];
  const base = ellipsoidOfCode(code(keys, KEY.ellipsoid) ?? 0) ?? coded ?? candidates[1];
  const unknown = system ? `EPSG:${system} is not a known code` : "the file names no datum or ellipsoid";
  const semiMajorM = number(keys, KEY.semiMajor) ?? base?.semiMajorM ?? refuse(unknown);
  const semiMinorM = number(keys, KEY.semiMinor);
  const inverseFlattening =
    number(keys, KEY.inverseFlattening) ??
    (semiMinorM && ellipsoidOfAxes(semiMajorM, semiMinorM).inverseFlattening) ??
    base?.inverseFlattening ??
    0;
  const stated = { name: names[0] ?? "", semiMajorM, inverseFlattening, meridian: meridianOf(keys, coded) };
  const datum = recognise(stated, candidates);
  // GDAL once wrote a shift beside every code. It now prefers those of the datum, which vary with the place.
  const shift = keys[KEY.toWgs84];
  const isOwnShift =
    Array.isArray(shift) && !(coded && isSameEllipsoid(coded, datum) && shiftsOfDatum(coded.code ?? 0).length > 0);
  return isOwnShift ? { ...datum, toWgs84: shift.map(Number) } : datum;
}

function meridianOf(keys: Keys, coded: Datum | undefined): number {
  const meridian = code(keys, KEY.meridian);
  if (meridian) return meridianOfCode(meridian);
  const longitude = number(keys, KEY.meridianLongitude);
  if (longitude === undefined || code(keys, KEY.geographic)) return coded?.meridian ?? longitude ?? 0;
  const degrees = degreesPerUnit(keys) ?? 1;
  if (degrees === 1 || longitude === 0) return longitude;
  // Beside grads, GDAL has written Paris in degrees, in grads, and in degrees times the radians in a grad.
  const paris = meridianOfCode(PARIS);
  if ([1, 0.9, 200 / Math.PI].some((scale) => Math.abs(longitude * scale - paris) < 1e-5)) return paris;
  return coded?.meridian || refuse("the prime meridian may be in degrees or in the file's own angular unit");
}

function projectionOf(keys: Keys, method: string, unitM: number, degrees: number): Projection {
  const values = new Map<string, number>();
  for (const [name, sources] of Object.entries(PARAMETERS)) {
    const value = sources.map((key) => number(keys, key)).find((found) => found !== undefined);
    if (value !== undefined) values.set(name, value * (isAngle(name) ? degrees : isLength(name) ? unitM : 1));
  }
  if (method.endsWith("1SP")) for (const n of [1, 2]) values.delete(`standard_parallel_${n}`);
  if (method.endsWith("2SP")) values.delete("scale_factor");
  if (method.startsWith("Polar")) {
    values.delete("standard_parallel_1");
    const poleLongitude = number(keys, KEY.poleLongitude);
    if (poleLongitude !== undefined) values.set("central_meridian", poleLongitude * degrees);
  }
  return projectionOfMethod(method, [...values]);
}

function projectedOf(keys: Keys): Definition {
  const system = code(keys, KEY.projected);
  const methodCode = code(keys, KEY.method);
  const conversion = code(keys, KEY.conversion);
  const coded = system && (isKnownCode(system) || !(methodCode || conversion)) ? definitionOfCode(system) : undefined;
  if (coded && !coded.projection) return coded;
  const unit = unitMOf(keys) ?? coded?.unit ?? 1;
  if (coded?.projection?.method === "webmerc") return { ...coded, unit };
  if (!methodCode) {
    const projection = coded?.projection ?? projectionOfCode(conversion ?? refuse("the file names no projection"));
    const axes = coded?.axes ?? axesOfConversion(conversion ?? 0);
    return { code: coded?.code, datum: datumOf(keys, coded?.datum), projection, unit, axes };
  }
  const datum = datumOf(keys, coded?.datum);
  let method = METHODS[methodCode] ?? refuse(`the GeoTIFF projection ${methodCode} is not supported`);
  if (method === "Mercator" && datum.semiMajorM === WGS84.semiMajorM && isNamedWebMercator(citations(keys))) {
    method = "Mercator_Auxiliary_Sphere";
  }
  const axes = method.endsWith("South_Orientated") ? "ws" : "en";
  const reading = (degrees: number): Definition => ({
    code: coded?.code,
    datum,
    projection: projectionOf(keys, method, unit, degrees),
    unit,
    axes,
  });
  // The standard puts angles in the file's angular unit, but GDAL long wrote degrees whatever that unit was.
  const [inDegrees, inUnit] = [reading(1), reading(degreesPerUnit(keys) ?? 1)];
  if (JSON.stringify(inDegrees) === JSON.stringify(inUnit)) return inDegrees;
  const doubt = "the projection's angles may be in degrees or in the file's own angular unit";
  return [inDegrees, inUnit].find(codeOfDefinition) ?? refuse(doubt);
}

export function definitionOfKeys(keys: Keys): Definition {
  const model = number(keys, KEY.model);
  if (model === MODEL.geocentric) refuse("the file's system is geocentric, not a map's");
  const isProjected = [KEY.projected, KEY.conversion, KEY.method].some((key) => code(keys, key));
  const isGeographic = model === MODEL.geographic || (model === undefined && !isProjected && KEY.geographic in keys);
  const wkt = /ESRI PE String = (\w+\[.*\])/s.exec(citations(keys))?.[1];
  if (wkt && !isKnownCode(code(keys, isGeographic ? KEY.geographic : KEY.projected) ?? 0)) return definitionOfWkt(wkt);
  if (!isGeographic) return withUnit(unitMOf(keys), () => projectedOf(keys));
  const system = code(keys, KEY.geographic) ?? 0;
  const coded = isKnownCode(system) ? definitionOfCode(system) : undefined;
  if (coded?.projection) return coded;
  return {
    code: coded?.code,
    datum: datumOf(keys, coded?.datum),
    unit: coded?.unit ?? degreesPerUnit(keys) ?? 1,
    axes: "en",
  };
}
