// Asks PROJ how it would move a datum to WGS 84 without grid files, and reduces each answer to one Helmert shift.
// PROJ is asked, rather than its database, because it also finds routes through other datums.
import { execFileSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import proj4 from "proj4";

type Step = Record<string, string>;

const ARC_SECOND = Math.PI / (180 * 3600);
/** Steps that change only the form of the coordinates. Prime meridians are in the table already. */
const FORMAL_STEPS = ["pipeline", "noop", "axisswap", "unitconvert", "push", "pop", "cart", "longlat", "set"];
const round = (value: number, digits: number): number => Number(value.toFixed(digits));

/** The seven parameters of a step, in the position vector convention. A pivot is folded into the translation. */
function helmertOf(step: Step): number[] {
  const values = (...names: string[]): number[] => names.map((name) => Number(step[name] ?? 0));
  const [x = 0, y = 0, z = 0, ppm = 0, px = 0, py = 0, pz = 0] = values("x", "y", "z", "s", "px", "py", "pz");
  const turns = values("rx", "ry", "rz").map((angle) => (step.convention === "coordinate_frame" ? -angle : angle));
  const [rx = 0, ry = 0, rz = 0] = turns.map((angle) => angle * ARC_SECOND);
  const scale = ppm * 1e-6;
  const translation = [
    x - (scale * px - rz * py + ry * pz),
    y - (rz * px + scale * py - rx * pz),
    z - (-ry * px + rx * py + scale * pz),
  ];
  return [...translation, ...turns, ppm].map((value) => ("inv" in step ? -value : value));
}

/** The translation that does the same as an offset of longitude and latitude, in the middle of its area. */
function translationOf(step: Step, from: string, to: string, [south = 0, west = 0, north = 0, east = 0]: number[]) {
  const degrees = (name: string): number => (("inv" in step ? -1 : 1) * Number(step[name] ?? 0)) / 3600;
  const geocentric = (ellipsoid: string, longitude: number, latitude: number): number[] =>
    proj4(`+proj=longlat ${ellipsoid}`, `+proj=geocent ${ellipsoid}`, [longitude, latitude, 0]);
  const [longitude, latitude] = [(west + east) / 2, (south + north) / 2];
  const before = geocentric(from, longitude, latitude);
  const after = geocentric(to, longitude + degrees("dlon"), latitude + degrees("dlat"));
  // A change of height here would be a sideways shift at the area's edges.
  const scale = Math.hypot(...before) / Math.hypot(...after);
  return after.map((value, i) => value * scale - (before[i] ?? 0));
}

function shiftOf(pipeline: string, wkt: string, area: number[], meridian: number): number[] | undefined {
  const steps = pipeline
    .split("+step")
    .map((text): Step => Object.fromEntries([...text.matchAll(/\+(\w+)=?(\S*)/g)].map(([, k, v]) => [k, v])));
  let sum = [0, 0, 0, 0, 0, 0, 0];
  for (const [i, step] of steps.entries()) {
    let part: number[] = [];
    if (step.proj === "helmert" || step.proj === "molobadekas") part = helmertOf(step);
    else if (step.proj === "geogoffset") {
      const [, a, rf] = /ELLIPSOID\["[^"]*",([\d.]+),([\d.]+)/.exec(wkt) ?? [];
      const next = steps.slice(i).find(({ proj }) => proj === "cart")?.ellps ?? "WGS84";
      part = translationOf(step, `+a=${a} +rf=${rf}`, `+ellps=${next}`, area);
    } else if (step.proj === "longlat" && Number(step.pm)) {
      // A meridian that has no name is an old survey's own value, which differs a little from the datum's.
      part = [0, 0, 0, 0, 0, Number(step.pm) * 3600 - meridian];
    } else if (!FORMAL_STEPS.includes(step.proj ?? "")) return undefined;
    // The parameters are so small that those of successive steps add.
    sum = sum.map((value, n) => value + (part[n] ?? 0));
  }
  const rounded = sum.map((value, n) => round(value, n < 3 ? 2 : 3));
  return rounded.slice(3).some(Boolean) ? rounded : rounded.slice(0, 3);
}

const widthOf = ([, west = 0, , east = 0]: number[]): number => east - west + (east < west ? 360 : 0);
const sine = (degrees = 0): number => Math.sin((degrees * Math.PI) / 180);
const sizeOf = (area: number[]): number => widthOf(area) * (sine(area[2]) - sine(area[0]));

/** Where a grid gives a direct shift, projinfo looks for no other route, even if the grid is missing. */
export function copyWithoutGrids(database: string, copy: string): void {
  copyFileSync(database, copy);
  const sql = `
    delete from concatenated_operation where (auth_name, code) in (
      select operation_auth_name, operation_code from concatenated_operation_step
      where (step_auth_name, step_code) in (select auth_name, code from grid_transformation));
    delete from grid_transformation`;
  execFileSync("sqlite3", [copy, sql]);
}

/**
 * Rows of south, west, north, east and then three or seven parameters. The first that holds a place is its best.
 * `meridian` is the system's prime meridian, in arc-seconds.
 */
export function shiftsToWgs84(geographicCode: number, meridian: number, database: string): number[][] {
  const query = `-s EPSG:${geographicCode} -t EPSG:4326 --spatial-test intersects --hide-ballpark`;
  const args = [...query.split(" "), "-o", "PROJ,WKT2_2019", "--single-line", "--main-db-path", database];
  const report = execFileSync("projinfo", args, { encoding: "utf8", maxBuffer: 2 ** 28, stdio: "pipe" });
  const operations = report.split(/^Operation No.*/m).flatMap((text) => {
    const pipeline = /^\+proj=.*/m.exec(text)?.[0];
    const area = [...text.matchAll(/BBOX\[([^\]]+)\]/g)].at(-1)?.[1]?.split(",").map(Number) ?? [-90, -180, 90, 180];
    const shift = pipeline && shiftOf(pipeline, text, area, meridian);
    const summary = text.trim().split("\n")[0] ?? "";
    const accuracyM = Number(/, ([\d.]+) m, /.exec(summary)?.[1] ?? 1e6);
    return shift ? [{ area, shift, accuracyM, offshore: Number(summary.includes("- offshore")) }] : [];
  });
  // PROJ's own order. The box round an offshore area also holds land, where its shift does not apply.
  operations.sort((a, b) => a.offshore - b.offshore || a.accuracyM - b.accuracyM || sizeOf(a.area) - sizeOf(b.area));
  const rows = operations
    .filter(({ area }, i) => !operations.slice(0, i).some((better) => `${better.area}` === `${area}`))
    .map(({ area, shift }) => [...area, ...shift]);
  // A datum with one shift needs no area to choose it.
  const [first] = rows;
  const isUniform = first && rows.every((row) => `${row.slice(4)}` === `${first.slice(4)}`);
  return isUniform ? [[-90, -180, 90, 180, ...first.slice(4)]] : rows;
}
