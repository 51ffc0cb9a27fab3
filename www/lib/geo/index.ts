// Coordinate systems other than the built-in ones. With its table this module is large, so it is imported on demand.
//
// Each way of writing a system is read into one `Definition`, which holds only what is understood. A point then goes
// through the axes and unit, the projection, the prime meridian and the datum's shift, in that order.
import { frameOf } from "./datum.ts";
import { type Definition, flatteningOf, refuse, WGS84, withUnit } from "./definition.ts";
import { definitionOfCode, nameOfCode } from "./epsg.ts";
import { definitionOfKeys } from "./geokeys.ts";
import { codeOfDefinition } from "./identify.ts";
import { definitionOfProjString, projStringOf } from "./proj-string.ts";
import { type Point, repeats, transformOf } from "./projection.ts";
import type { CoordinateSystem } from "./system.ts";
import { definitionOfWkt } from "./wkt.ts";

/** "EPSG:2263+6360", "epsg 27700", "4326", and OGC's URNs and addresses, which may have a version before the code. */
const CODE = /^(?:(?:urn:\S*?|https?:\S*?)?(?:EPSG|ESRI)(?:[:/][\d.]*[:/]|\.xml#|[\s:_-]*))?(\d+)(?:\s*[+,].*)?$/i;
const OGC_CODES: Partial<Record<string, number>> = { 84: 4326, 83: 4269, 27: 4267 };

function parseKeys(text: string): Record<number, unknown> {
  try {
    const keys = JSON.parse(text);
    if (Object.keys(keys).every((key) => /^\d+$/.test(key))) return keys;
  } catch {
    // Refused below.
  }
  return refuse("a system in JSON is not supported");
}

function definitionOf(text: string): Definition {
  const code = CODE.exec(text)?.[1] ?? OGC_CODES[/^(?:\S*[:/])?(?:CRS:?|WGS ?)(\d\d)h?$/i.exec(text)?.[1] ?? ""];
  if (code) return definitionOfCode(Number(code));
  if (text.startsWith("{")) return definitionOfKeys(parseKeys(text));
  if (/^\w+\s*[[(]/.test(text)) return definitionOfWkt(text);
  if (/(^|[\s+])(proj|init)\s*=/.test(text)) return definitionOfProjString(text);
  const arcInfo = /^Projection\s+(\S+)/i.exec(text)?.[1];
  if (arcInfo) {
    const unitM = /^Units\s+METERS/im.test(text) ? 1 : undefined;
    withUnit(unitM, () => refuse(`the projection "${arcInfo}" is in ArcInfo's old format, which is not supported`));
  }
  return refuse(`"${text.length > 40 ? `${text.slice(0, 40)}…` : text}" is not an EPSG code, a PROJ string or WKT`);
}

/** Web Mercator is also written as Mercator on a sphere of WGS 84's equatorial radius. */
function withUsualWebMercator(definition: Definition): Definition {
  const { datum, projection } = definition;
  if (!projection || datum.semiMajorM !== WGS84.semiMajorM || datum.inverseFlattening) return definition;
  const { lat_ts = 0, k_0 = 1, ...parameters } = projection.parameters;
  const isWeb = projection.method.match(/^(web)?merc$/) && lat_ts === 0 && k_0 === 1;
  if (!isWeb || datum.meridian || datum.toWgs84?.some(Boolean)) return definition;
  return { ...definition, datum: WGS84, projection: { method: "webmerc", parameters } };
}

/** The equal longitude within 180° of `middle`. One that is just on the limit stays on its side. */
const wrap = (longitude: number, middle: number): number =>
  Math.abs(longitude - middle) > 180 + 1e-9 ? longitude - 360 * Math.round((longitude - middle) / 360) : longitude;

const isOnGlobe = ([longitude, latitude]: Point): boolean =>
  Number.isFinite(longitude) && Math.abs(latitude) <= 90 + 1e-9;
const onGlobe = ([longitude, latitude]: Point): Point => [longitude, Math.max(-90, Math.min(90, latitude))];

function systemOf(definition: Definition, middle: Point): CoordinateSystem {
  const { datum, projection, unit, axes } = definition;
  if (!(unit > 0)) refuse("the system's unit has no size");
  if (!(datum.semiMajorM > 0) || !(datum.inverseFlattening === 0 || datum.inverseFlattening > 1)) {
    refuse("the ellipsoid is not valid");
  }
  if (!/^([ew][ns]|[ns][ew])$/.test(axes)) refuse(`the axis directions "${axes}" are not supported`);
  const eastUnit = axes.includes("w") ? -unit : unit;
  const northUnit = axes.includes("s") ? -unit : unit;
  const inOrder = ([x, y]: Point): Point => (/^[ns]/.test(axes) ? [y, x] : [x, y]);
  const transform = projection && transformOf(projection, datum);

  /** Degrees on the datum, from Greenwich, and not wrapped. */
  function unproject(point: Point): Point {
    const [x, y] = inOrder(point);
    const scaled: Point = [x * eastUnit, y * northUnit];
    const [longitude, latitude] = transform?.inverse(scaled) ?? scaled;
    return [longitude + datum.meridian, latitude];
  }

  const place = unproject(middle);
  const isPlaced = isOnGlobe(place);
  const frame = frameOf(datum, isPlaced ? place : [Number.NaN, Number.NaN]);
  const centralMeridian = projection?.parameters.lon_0 ?? projection?.parameters.lonc ?? 0;
  const middleLongitude =
    isPlaced && (!projection || repeats(projection)) ? place[0] - datum.meridian : centralMeridian;
  const code = codeOfDefinition(definition);
  return {
    name: code ? nameOfCode(code) : projStringOf(definition),
    unitM: projection ? unit : 0,
    semiMajorM: frame.ellipsoid.semiMajorM,
    flattening: flatteningOf(frame.ellipsoid),
    datum: frame.id,
    ...(frame.problem && { problem: frame.problem }),
    toLonLat(x, y) {
      const own = unproject([x, y]);
      if (!isOnGlobe(own)) return [Number.NaN, Number.NaN];
      return frame.forward(onGlobe([wrap(own[0], 0), own[1]]));
    },
    fromLonLat(longitude, latitude) {
      if (!isOnGlobe([longitude, latitude])) return [Number.NaN, Number.NaN];
      const shifted = frame.inverse(onGlobe([wrap(longitude, 0), latitude]));
      const own: Point = [wrap(shifted[0] - datum.meridian, middleLongitude), shifted[1]];
      const [east, north] = transform?.forward(own) ?? own;
      return inOrder([east / eastUnit, north / northUnit]);
    },
  };
}

/**
 * `definition` is a code, a PROJ string, WKT, or a GeoTIFF's keys as a JSON object by key number.
 *
 * (x, y) is the middle of the raster in map units, and chooses the datum shift by its area of use, as PROJ does. If it
 * is NaN, the shift with the widest area is taken.
 *
 * If the system cannot be read, this throws an Error whose message is a clause that names the cause. The error has a
 * `unitM` property if the linear unit is known nevertheless.
 */
export function readSystem(definition: string, x: number, y: number): CoordinateSystem {
  // A .prj may begin with a byte order mark, which `trim` removes, and end with NULs.
  const read = withUsualWebMercator(definitionOf(definition.replaceAll("\0", "").trim()));
  return withUnit(read.projection && read.unit, () => systemOf(read, [x, y]));
}
