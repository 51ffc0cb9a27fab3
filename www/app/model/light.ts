// The sun's position at each time of day, and the change of sky.
import type { Source } from "fellscape";
import type { Changes } from "./keys.ts";

export interface SunAngles {
  azimuth: number;
  elevation: number;
}

/** From first light to last. */
export const DAY_HOURS = [4.75, 19.25] as const;

const RADIANS = Math.PI / 180;
/** The Alps at the start of May. */
const LATITUDE = 45 * RADIANS;
const DECLINATION = 15 * RADIANS;

export function sunAt(solarHour: number): SunAngles {
  const { sin, cos } = Math;
  const hourAngle = (solarHour - 12) * 15 * RADIANS;
  const up = sin(LATITUDE) * sin(DECLINATION) + cos(LATITUDE) * cos(DECLINATION) * cos(hourAngle);
  const south = sin(LATITUDE) * cos(DECLINATION) * cos(hourAngle) - cos(LATITUDE) * sin(DECLINATION);
  const west = cos(DECLINATION) * sin(hourAngle);
  const degrees = (angle: number): number => Math.round((10 * angle) / RADIANS) / 10;
  return { azimuth: degrees(Math.PI + Math.atan2(west, south)), elevation: degrees(Math.asin(up)) };
}

/** The time, to five minutes, when the sun stands nearest to this azimuth. */
export function hourAt(azimuth: number): number {
  const [dawn, dusk] = DAY_HOURS;
  const hours = Array.from({ length: (dusk - dawn) * 12 + 1 }, (_, step) => dawn + step / 12);
  const error = (hour: number): number => Math.abs(sunAt(hour).azimuth - azimuth);
  return hours.reduce((best, hour) => (error(hour) < error(best) ? hour : best));
}

/** A new HDRI has its own sun, so the scene's angles are removed. */
export function skyChanges(src: Source | undefined): Changes {
  if (!src) return { environment: undefined };
  return { "environment.src": src, "sun.azimuth": undefined, "sun.elevation": undefined, background: undefined };
}
