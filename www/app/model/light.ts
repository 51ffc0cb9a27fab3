// The sun's position at each time of day, and the change of sky.
import type { Scene, Source } from "fellscape";
import { type Changes, changed, pick } from "./keys.ts";
import { memoryOf, withMemory } from "./memory.ts";

export interface SunAngles {
  azimuth: number;
  elevation: number;
}

const { sin, cos } = Math;
const RADIANS = Math.PI / 180;
const DEGREES_PER_HOUR = 15;
/** The Alps. */
const LATITUDE = 45 * RADIANS;
/** The sun's declination at the solstices, and at the start of May, in whole degrees. */
const MAX_DECLINATION = 23;
const USUAL_DECLINATION = 15;
/** The sun's elevation at first light and at last. */
const TWILIGHT = -2 * RADIANS;

export function sunAt(solarHour: number, declination: number): SunAngles {
  const [hourAngle, tilt] = [(solarHour - 12) * DEGREES_PER_HOUR * RADIANS, declination * RADIANS];
  const up = sin(LATITUDE) * sin(tilt) + cos(LATITUDE) * cos(tilt) * cos(hourAngle);
  const south = sin(LATITUDE) * cos(tilt) * cos(hourAngle) - cos(LATITUDE) * sin(tilt);
  const west = cos(tilt) * sin(hourAngle);
  const degrees = (angle: number): number => Math.round((10 * angle) / RADIANS) / 10;
  return { azimuth: degrees(Math.PI + Math.atan2(west, south)), elevation: degrees(Math.asin(up)) };
}

/**
 * The time, and the season, at which the sun stands here. There is no hour if it never does. The declination is whole,
 * so that it stays the same while the time is changed.
 */
export function timeOf({ azimuth, elevation }: SunAngles): { hour?: number; declination: number } {
  const [up, level] = [sin(elevation * RADIANS), cos(elevation * RADIANS)];
  const [south, west] = [-level * cos(azimuth * RADIANS), -level * sin(azimuth * RADIANS)];
  const declination = Math.round(Math.asin(sin(LATITUDE) * up - cos(LATITUDE) * south) / RADIANS);
  if (!(Math.abs(declination) <= MAX_DECLINATION)) return { declination: USUAL_DECLINATION };
  const hourAngle = Math.atan2(west, cos(LATITUDE) * up + sin(LATITUDE) * south);
  return { hour: 12 + hourAngle / RADIANS / DEGREES_PER_HOUR, declination };
}

/** The hours from noon to last light. */
export function halfDayHours(declination: number): number {
  const tilt = declination * RADIANS;
  const hourAngle = Math.acos((sin(TWILIGHT) - sin(LATITUDE) * sin(tilt)) / (cos(LATITUDE) * cos(tilt)));
  return hourAngle / RADIANS / DEGREES_PER_HOUR;
}

/** With no angles, the sun goes back to its default. */
export const sunChanges = (angles?: Partial<SunAngles>): Changes => ({
  "sun.azimuth": angles?.azimuth,
  "sun.elevation": angles?.elevation,
});

/** With no `src`, the built-in sky. The sky that was last left comes back as it was, and a new HDRI has its own sun. */
export function withSky(scene: Scene, src: Source | undefined): Scene {
  const present = scene.environment?.src;
  if (src === present) return scene;
  const { otherSky } = memoryOf(scene);
  const known = otherSky?.environment?.src === src ? otherSky : undefined;
  const next = changed(scene, {
    environment: known?.environment ?? (src && { src }),
    ...((src || known) && sunChanges(known?.sun)),
    background: src ? known?.background : (scene.background ?? known?.background),
  });
  const left = pick(scene, ["environment", "sun", "background"]);
  // A sun that was set under one HDRI is of no use under another.
  return withMemory(next, { ...(src && !known && { sun: undefined }), ...(!(src && present) && { otherSky: left }) });
}
