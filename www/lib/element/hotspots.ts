// Pins the author's children to the ground.
import type { Vec3, Viewer } from "../types.ts";
import { add, distance, subtract } from "../vector.ts";
import { wordsOf } from "./attributes.ts";

/** About two pixels. A ray to the ground itself would graze it, and the hotspot would flicker. */
const LIFT_PER_METRE = 0.003;

/** From longitude, latitude and perhaps Y, to the numbers of `data-position`. */
function positionAt([longitude = Number.NaN, latitude = Number.NaN, ...y]: number[], viewer: Viewer): number[] {
  const place = viewer.toWorld(longitude, latitude);
  return place ? [place[0], ...y, place[1]] : [];
}

function anchorOf({ dataset }: HTMLElement, viewer: Viewer): Vec3 | null {
  const given = wordsOf(dataset.lonLat ?? dataset.position ?? "").map(Number);
  if (!given.every(Number.isFinite)) return null;
  const numbers = dataset.lonLat === undefined ? given : positionAt(given, viewer);
  if (numbers.length === 3) return numbers as Vec3;
  if (numbers.length !== 2) return null;
  const [x, z] = numbers as [number, number];
  const y = viewer.heightAt(x, z);
  return y === null ? null : [x, y, z];
}

function isInSight(anchor: Vec3, viewer: Viewer): boolean {
  const eye = viewer.getCamera().position;
  const lifted = add(anchor, [0, LIFT_PER_METRE * distance(eye, anchor), 0]);
  const hit = viewer.raycast(eye, subtract(lifted, eye));
  return !hit || distance(eye, hit) >= distance(eye, lifted);
}

/** With no viewer, all are hidden. */
export function placeHotspots(slot: HTMLSlotElement, viewer: Viewer | null): void {
  // Every read comes before the first write, so that the page is laid out once.
  const places = (slot.assignedElements({ flatten: true }) as HTMLElement[]).map((hotspot) => {
    const anchor = viewer && anchorOf(hotspot, viewer);
    const [x, y] = (anchor && viewer.project(anchor)) ?? [-1, -1];
    const isInside = x >= 0 && y >= 0 && x <= slot.clientWidth && y <= slot.clientHeight;
    return { hotspot, x, y, isInside, isVisible: isInside && anchor !== null && isInSight(anchor, viewer as Viewer) };
  });
  for (const { hotspot, x, y, isInside, isVisible } of places) {
    if (isInside) Object.assign(hotspot.style, { left: `${x}px`, top: `${y}px` });
    hotspot.toggleAttribute("data-visible", isVisible);
  }
}
