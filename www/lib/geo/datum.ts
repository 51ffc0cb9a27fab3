// Decides what a datum's longitudes and latitudes mean, and how they become those of WGS 84.
import proj4 from "proj4";
import { type Datum, datumKey, type Ellipsoid, isSameEllipsoid, refuse, WGS84 } from "./definition.ts";
import { type AreaShift, shiftsOfDatum } from "./epsg.ts";
import type { Point, Transform } from "./projection.ts";

export interface Frame extends Transform {
  /** As `CoordinateSystem` has them. */
  id: string;
  problem?: string;
  ellipsoid: Ellipsoid;
}

/** Radii in metres. Maps use spheres of local radius as well, so these are matched to 1%. */
const BODIES = { Earth: 6_371_000, Moon: 1_737_400, Mars: 3_389_500, Mercury: 2_439_700, Venus: 6_051_800 };

const UNCHANGED: Transform = { forward: (point) => point, inverse: (point) => point };

const widthOf = ([, west, , east]: AreaShift): number => east - west + (east < west ? 360 : 0);

/** Roughly, in degrees. It is 0 inside the area. */
function distanceTo(area: AreaShift, [longitude, latitude]: Point): number {
  const [south, west, north] = area;
  const eastOfWest = (((longitude - west) % 360) + 360) % 360;
  const across = Math.max(0, Math.min(eastOfWest - widthOf(area), 360 - eastOfWest));
  return Math.hypot(across * Math.cos((latitude * Math.PI) / 180), Math.max(0, south - latitude, latitude - north));
}

/** The best shift whose area holds the place. Outside them all PROJ may not shift at all, but the nearest is closer. */
function shiftAt(shifts: AreaShift[], place: Point): number[] | undefined {
  const cost = (area: AreaShift): number =>
    Number.isNaN(place[0]) ? -widthOf(area) * (area[2] - area[0]) : distanceTo(area, place);
  const least = Math.min(...shifts.map(cost));
  return shifts.find((area) => cost(area) === least)?.slice(4);
}

function helmert({ semiMajorM, inverseFlattening }: Ellipsoid, shift: number[]): Transform {
  if (![3, 7].includes(shift.length) || !shift.every(Number.isFinite)) {
    refuse("the shift to WGS 84 does not have three or seven numbers");
  }
  const shape = inverseFlattening ? `+rf=${inverseFlattening}` : `+b=${semiMajorM}`;
  return proj4(`+proj=longlat +a=${semiMajorM} ${shape} +towgs84=${shift}`, "WGS84");
}

/** `place` is in degrees from Greenwich, or NaN. */
export function frameOf(datum: Datum, place: Point): Frame {
  const { name, semiMajorM, inverseFlattening } = datum;
  const own = { ...UNCHANGED, ellipsoid: datum };
  const wgs84 = { ...UNCHANGED, id: "", ellipsoid: WGS84 };
  const body = Object.entries(BODIES).find(([, radiusM]) => Math.abs(semiMajorM / radiusM - 1) < 0.01)?.[0];
  if (body !== "Earth") return { ...own, id: body ?? `a body of radius ${Number(semiMajorM.toPrecision(3))} m` };
  if (datum.isWgs84) return wgs84;
  const shift = datum.toWgs84 ?? shiftAt(shiftsOfDatum(datum.code ?? 0), place);
  const needsNoShift = !inverseFlattening || isSameEllipsoid(datum, WGS84);
  if (needsNoShift && !shift?.some((value) => value !== 0)) return wgs84;
  if (shift) {
    const { forward, inverse } = helmert(datum, shift);
    return { ...wgs84, forward, inverse };
  }
  const ellipsoid = `${Math.round(semiMajorM)} m and 1/${inverseFlattening.toFixed(2)}`;
  const isNamed = name !== "" && !/^(unknown|unnamed|userdefined|notspecified)/.test(datumKey(name));
  return {
    ...own,
    id: isNamed ? `${datumKey(name)}, ${ellipsoid}` : ellipsoid,
    problem: isNamed
      ? `The datum "${name}" has no known shift to WGS 84 that works without a grid file.`
      : `The datum is not named, and its ellipsoid (${ellipsoid}) is not enough to shift it to WGS 84.`,
  };
}
