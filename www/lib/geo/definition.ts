// What a code, WKT, a PROJ string and GeoTIFF keys are each read into.

export interface Ellipsoid {
  semiMajorM: number;
  /** 0 for a sphere. */
  inverseFlattening: number;
}

export interface Datum extends Ellipsoid {
  /** "" if it has none. */
  name: string;
  /** EPSG's code, if the table has this datum. */
  code?: number;
  /** The prime meridian, in degrees east of Greenwich. */
  meridian: number;
  /** A Helmert shift that the definition itself gives, as in PROJ's `+towgs84`. */
  toWgs84?: number[];
  /** Whether the definition says to take its longitudes and latitudes for those of WGS 84, whatever the ellipsoid. */
  isWgs84?: boolean;
}

/** Parameters by PROJ's names, in degrees and metres. A flag has the value 1. */
export type Parameters = Partial<Record<string, number>>;

export interface Projection {
  /** PROJ's name, such as "tmerc". */
  method: string;
  parameters: Parameters;
}

export interface Definition {
  /** The code that the system was given by, or that it claims to have. */
  code?: number;
  datum: Datum;
  /** Absent in a geographic system. */
  projection?: Projection;
  /** Metres in one map unit, or degrees in a geographic system. */
  unit: number;
  /** The compass directions of x and y: "en" for nearly all, "ws" in South Africa. */
  axes: string;
}

/** A name without its case, spaces and punctuation, in which programs differ. */
export const keyOf = (name: string): string => name.toLowerCase().replace(/[^a-z0-9]/g, "");

/** The sign is kept, because CH1903+ is not CH1903. */
export const datumKey = (name: string): string =>
  keyOf(name.replace(/^(D|GCS)_| ensemble$/gi, "").replace("+", "plus"));

export function refuse(cause: string): never {
  throw new Error(cause);
}

/** Runs `read`, and adds the linear unit to its error, since a grid can have a size without having a position. */
export function withUnit<T>(unitM: number | undefined, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw unitM && unitM > 0 && error instanceof Error ? Object.assign(error, { unitM }) : error;
  }
}

/** GIS order: northing and easting are swapped, and so are polar axes, which both run north or both south. */
export const gisAxes = (axes: string): string => (["ne", "nn", "ss"].includes(axes) ? "en" : axes);

export const ellipsoidOfAxes = (semiMajorM: number, semiMinorM: number): Ellipsoid => ({
  semiMajorM,
  inverseFlattening: semiMajorM === semiMinorM ? 0 : semiMajorM / (semiMajorM - semiMinorM),
});

export const flatteningOf = ({ inverseFlattening }: Ellipsoid): number =>
  inverseFlattening ? 1 / inverseFlattening : 0;

/** Whether both axes agree to 2 m, which allows for rounding and for the variants of one ellipsoid. */
export const isSameEllipsoid = (a: Ellipsoid, b: Ellipsoid): boolean =>
  Math.abs(a.semiMajorM - b.semiMajorM) < 2 && Math.abs(flatteningOf(a) - flatteningOf(b)) * a.semiMajorM < 2;

export const WGS84: Datum = {
  name: "World Geodetic System 1984",
  code: 6326,
  semiMajorM: 6378137,
  inverseFlattening: 298.257223563,
  meridian: 0,
};
