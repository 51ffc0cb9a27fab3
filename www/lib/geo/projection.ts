// Runs a projection with proj4. Outside its domain proj4 may throw, return nothing, or return a wrong point, so each
// result is checked by transforming it back.
/*! Bundles proj4js (https://github.com/proj4js/proj4js), under the MIT licence. */
import proj4 from "proj4";
import { type Ellipsoid, flatteningOf, type Projection, refuse } from "./definition.ts";

export type Point = [number, number];

export interface Transform {
  forward(point: Point): Point;
  inverse(point: Point): Point;
}

const RADIANS = Math.PI / 180;
const nowhere = (): Point => [Number.NaN, Number.NaN];

/**
 * PROJ uses a sphere of the semi-major axis for these. For "eqc", PROJ 9.1 does and 9.9 does not. The sphere is kept,
 * since that is how most existing files were made.
 */
const SPHERICAL = ["webmerc", "eqc", "mill", "moll", "robin", "eck6"];
/** These repeat every 360°, and a raster may run past the edge of the first copy. */
const CYLINDRICAL = ["webmerc", "merc", "eqc", "cea", "mill"];
/** An inverse is refined until it is this close, since some of proj4's are short series. */
const TOLERANCE_M = 0.01;
const REFINEMENTS = 6;
/** Accepted where refinement fails, as it can at a pole and at the 2 m steps in Robinson's table. */
const LAST_TOLERANCE_M = 5;
/** proj4's spherical Transverse Mercator mistakes the hemisphere, so a sphere is flattened by too little to measure. */
const LEAST_FLATTENING = 1e-12;
/** proj4 gets these wrong in the south, so they are computed in the north and mirrored. */
const NORTHERN: Partial<Record<string, string>> = { bonne: "lat_1", sterea: "lat_0" };
/** Far above the error of any such series, and far below that of a point that has folded over. */
const FOLD_DEGREES = 0.5;

export const repeats = (projection: Projection): boolean => CYLINDRICAL.includes(projection.method);

function authalicRadius(ellipsoid: Ellipsoid): number {
  const f = flatteningOf(ellipsoid);
  const e = Math.sqrt(f * (2 - f));
  return ellipsoid.semiMajorM * (e ? Math.sqrt((1 + ((1 - e * e) * Math.atanh(e)) / e) / 2) : 1);
}

/** proj4's projection, with no false origin. */
function libraryProjection({ method, parameters }: Projection, ellipsoid: Ellipsoid): Transform {
  const { R_A, x_0, y_0, ...rest } = parameters;
  const a = R_A ? authalicRadius(ellipsoid) : ellipsoid.semiMajorM;
  const flattening = R_A || SPHERICAL.includes(method) ? 0 : flatteningOf(ellipsoid);
  const f = method === "tmerc" ? flattening || LEAST_FLATTENING : flattening;
  // Versions of PROJ disagree on it by kilometres.
  if (method === "gnom" && f) refuse("the gnomonic projection is supported only on a sphere");
  // On a sphere, proj4 would let this override the scale factor.
  if (method === "stere" && rest.lat_ts === rest.lat_0) delete rest.lat_ts;
  const hemisphere = NORTHERN[method] ?? "";
  const mirror = (rest[hemisphere] ?? 0) < 0 ? -1 : 1;
  if (mirror < 0) rest[hemisphere] = -(rest[hemisphere] ?? 0);
  const words = Object.entries(rest).flatMap(([name, value]) => {
    if (/^(guam|hyperbolic|no_uoff)$/.test(name)) return value ? `+${name}` : [];
    // proj4 takes a standard parallel of 0 for one that was left out.
    return `+${name}=${/^lat_[12]$/.test(name) ? value || 1e-9 : value}`;
  });
  const shape = f ? `+rf=${1 / f}` : `+b=${a} +rf=Infinity`;
  const over = CYLINDRICAL.includes(method) ? " +over" : "";
  const text = `+proj=${method === "webmerc" ? "merc" : method} ${words.join(" ")} +a=${a} ${shape}${over}`;
  let library: InstanceType<typeof proj4.Proj>;
  try {
    library = new proj4.Proj(text);
  } catch {
    refuse(`the parameters of the projection "${method}" are not valid`);
  }
  const run = (direction: "forward" | "inverse", x: number, y: number, scale: number): Point => {
    try {
      const result = library[direction]({ x, y: y * mirror });
      return Number.isFinite(result.x) && Number.isFinite(result.y)
        ? [result.x * scale, result.y * scale * mirror]
        : nowhere();
    } catch {
      return nowhere();
    }
  };
  return {
    forward: ([longitude, latitude]) => run("forward", longitude * RADIANS, latitude * RADIANS, 1),
    // Some inverses fail at the origin itself.
    inverse: ([x, y]) => run("inverse", x, x === 0 && y === 0 ? 1e-4 : y, 1 / RADIANS),
  };
}

/** Newton's method, from proj4's inverse. */
function refinedInverse({ forward, inverse }: Transform, [x, y]: Point): Point {
  let [longitude, latitude] = inverse([x, y]);
  let best = nowhere();
  let bestErrorM = LAST_TOLERANCE_M;
  for (let i = 0; i < REFINEMENTS && Math.abs(latitude) <= 90 + 1e-9; i++) {
    const [atX, atY] = forward([longitude, latitude]);
    const [dx, dy] = [x - atX, y - atY];
    const errorM = Math.hypot(dx, dy);
    if (errorM < TOLERANCE_M) return [longitude, latitude];
    if (errorM < bestErrorM) [best, bestErrorM] = [[longitude, latitude], errorM];
    // In degrees, and away from the pole.
    const step = latitude > 0 ? -1e-6 : 1e-6;
    const [[eastX, eastY], [northX, northY]] = [
      forward([longitude + step, latitude]),
      forward([longitude, latitude + step]),
    ];
    const [a, b, c, d] = [eastX - atX, northX - atX, eastY - atY, northY - atY];
    longitude += (step * (d * dx - b * dy)) / (a * d - b * c);
    latitude += (step * (a * dy - c * dx)) / (a * d - b * c);
  }
  return best;
}

/** From degrees on the datum, from its own prime meridian, to metres east and north. */
export function transformOf(projection: Projection, ellipsoid: Ellipsoid): Transform {
  const library = libraryProjection(projection, ellipsoid);
  const { method, parameters } = projection;
  // Krovak's false origin is a westing and a southing.
  const sign = method.endsWith("krovak") ? -1 : 1;
  const [x0, y0] = [sign * (parameters.x_0 ?? 0), sign * (parameters.y_0 ?? 0)];
  return {
    forward(point) {
      const [x, y] = library.forward(point);
      const [longitude, latitude] = library.inverse([x, y]);
      const across = Math.sin(((longitude - point[0]) * RADIANS) / 2) * Math.cos(latitude * RADIANS);
      const gap = Math.hypot((2 * across) / RADIANS, latitude - point[1]);
      return gap < FOLD_DEGREES ? [x + x0, y + y0] : nowhere();
    },
    inverse: ([x, y]) => refinedInverse(library, [x - x0, y - y0]),
  };
}
