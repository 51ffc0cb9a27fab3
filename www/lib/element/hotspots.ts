// Pins the author's children to the ground.
import type { Vec3, Viewer } from "../types.ts";
import { add, distance, subtract } from "../vector.ts";
import { wordsOf } from "./attributes.ts";
import type { Fault } from "./faults.ts";

export const HOTSPOT_ATTRIBUTES = ["data-position", "data-lon-lat", "data-height"];

/** About two pixels. A ray to the ground itself would graze it, and the hotspot would flicker. */
const LIFT_PER_METRE = 0.003;

const numbersIn = (text: string): number[] => wordsOf(text).map((word) => (word ? Number(word) : Number.NaN));

function anchorOf(
  { dataset: { position, lonLat, height } }: HTMLElement,
  viewer: Viewer,
  exaggeration: number,
): Vec3 | Fault {
  const isLonLat = lonLat !== undefined;
  const text = lonLat ?? position;
  if (text === undefined) return { message: "A hotspot has no position. Give it data-position or data-lon-lat." };
  const subject = `The hotspot at ${isLonLat ? "data-lon-lat" : "data-position"}="${text}"`;
  const given = numbersIn(text);
  if (!given.every(Number.isFinite) || given.length < 2 || given.length > 3) {
    const forms = isLonLat ? "longitude and latitude in degrees, and perhaps y" : "x z, or x y z, in metres";
    return { message: `${subject} cannot be placed. Give ${forms}.` };
  }
  const [first, second, third] = given as [number, number, number?];
  const trueHeight = height === undefined ? undefined : Number(height.trim() || Number.NaN);
  if (trueHeight !== undefined && !Number.isFinite(trueHeight))
    return { message: `${subject} has data-height="${height}". Give one number, in metres.` };
  if (trueHeight !== undefined && third !== undefined)
    return { message: `${subject} has both a y and a data-height. Give one of them.` };

  const place = isLonLat ? viewer.toWorld(first, second) : ([first, third ?? second] as const);
  if (!place)
    return { message: `${subject} is hidden: this terrain has no such longitude and latitude.`, isMild: true };
  const [x, z] = place;
  if (third !== undefined) return [x, isLonLat ? third : second, z];
  const ground = viewer.heightAt(x, z);
  // A surveyed height can be a little under the heightmap's ground, where it would never be seen.
  if (trueHeight !== undefined) return [x, Math.max(trueHeight * exaggeration, ground ?? Number.NEGATIVE_INFINITY), z];
  return ground === null
    ? { message: `${subject} is hidden: there is no ground there.`, isMild: true }
    : [x, ground, z];
}

function isInSight(anchor: Vec3, viewer: Viewer): boolean {
  const eye = viewer.getCamera().position;
  const lifted = add(anchor, [0, LIFT_PER_METRE * distance(eye, anchor), 0]);
  const hit = viewer.raycast(eye, subtract(lifted, eye));
  return !hit || distance(eye, hit) >= distance(eye, lifted);
}

/** With no viewer, all are hidden. Gives the faults of those that cannot be placed. */
export function placeHotspots(slot: HTMLSlotElement, viewer: Viewer | null, exaggeration: number): Fault[] {
  const faults: Fault[] = [];
  // Every read comes before the first write, so that the page is laid out once.
  const places = (slot.assignedElements({ flatten: true }) as HTMLElement[]).map((hotspot) => {
    const found = viewer && anchorOf(hotspot, viewer, exaggeration);
    const anchor = Array.isArray(found) ? found : null;
    if (found && !Array.isArray(found)) faults.push(found);
    const [x, y] = (anchor && viewer?.project(anchor)) ?? [-1, -1];
    const isInside = x >= 0 && y >= 0 && x <= slot.clientWidth && y <= slot.clientHeight;
    return { hotspot, x, y, isInside, isVisible: isInside && anchor !== null && isInSight(anchor, viewer as Viewer) };
  });
  for (const { hotspot, x, y, isInside, isVisible } of places) {
    if (isInside) Object.assign(hotspot.style, { left: `${x}px`, top: `${y}px` });
    hotspot.toggleAttribute("data-visible", isVisible);
  }
  return faults;
}
