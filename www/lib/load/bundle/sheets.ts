// Sorts georeferenced rasters into data sets, such as the sheets of one survey, by where they lie and what they hold.
import type { Extent, Inspection } from "./inspection.ts";
import type { Candidate } from "./roles/candidates.ts";

export interface Sheet extends Candidate {
  inspection: Inspection & { extent: Extent };
}

/** Neighbouring sheets often share a margin. Two that overlap by more may show different things. */
const MAX_MARGIN = 0.25;
/** Of the relief that an overlap of its size would be expected to hold, the least that both must have in common. */
const MIN_COMMON_RELIEF = 0.25;
/** Two systems that are written differently are taken for one if their rasters are within this many widths. */
const MAX_WIDTHS_APART = 20;

export const isSheet = (item: Candidate): item is Sheet => Boolean(item.inspection?.extent);

const areaOf = ([left, bottom, right, top]: Extent): number => Math.max(right - left, 0) * Math.max(top - bottom, 0);
const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

export const cellOf = ({ inspection: { extent, size } }: Sheet): number =>
  Math.sqrt(areaOf(extent) / (size[0] * size[1]));

function overlapOf({ inspection: { extent: a } }: Sheet, { inspection: { extent: b } }: Sheet): number {
  return areaOf([Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])]);
}

export function isInSameSystem({ inspection: a }: Sheet, { inspection: b }: Sheet): boolean {
  if (a.crs === b.crs) return true;
  if (a.crs?.startsWith("EPSG:") && b.crs?.startsWith("EPSG:")) return false;
  const apart = Math.hypot(a.extent[0] - b.extent[0], a.extent[1] - b.extent[1]);
  return apart <= MAX_WIDTHS_APART * Math.sqrt(Math.max(areaOf(a.extent), areaOf(b.extent)));
}

/** The area that a sheet shares with a set, as fractions of its own and of the set's. */
function sharesOf(sheet: Sheet, set: Sheet[]): [number, number] {
  const overlap = sum(set.map((other) => overlapOf(sheet, other)));
  const whole = sum(set.map((other) => areaOf(other.inspection.extent)));
  return [Math.min(overlap / areaOf(sheet.inspection.extent), 1), overlap / whole];
}

/** Whether it lies beside the set, and not on it. */
export const liesBeside = (sheet: Sheet, set: Sheet[]): boolean =>
  isInSameSystem(sheet, set[0] as Sheet) && Math.max(...sharesOf(sheet, set)) <= MAX_MARGIN;

export const hasSameExtent = (a: Sheet, b: Sheet): boolean => Math.min(...sharesOf(a, [b])) > 0.99;

/** Whether it could hold the same quantity as the set: where they overlap, both would have the same values. */
export function hasLikeValues(sheet: Sheet, set: Sheet[]): boolean {
  const own = sheet.inspection.range;
  const ranges = set.flatMap(({ inspection }) => inspection.range ?? []);
  if (!own || ranges.length === 0) return true;
  const [low, high] = [Math.min(...ranges), Math.max(...ranges)];
  const common = Math.min(high, own[1]) - Math.max(low, own[0]);
  const [ofOwn, ofSet] = isInSameSystem(sheet, set[0] as Sheet) ? sharesOf(sheet, set) : [1, 1];
  // Relief grows about as the width of the ground does.
  return common >= MIN_COMMON_RELIEF * Math.max((own[1] - own[0]) * Math.sqrt(ofOwn), (high - low) * Math.sqrt(ofSet));
}

/** Each sheet joins the first set that it lies beside, and that `isAlike` allows. */
export function inSets(sheets: Sheet[], isAlike: (a: Sheet, b: Sheet) => boolean): Sheet[][] {
  const sets: Sheet[][] = [];
  for (const sheet of sheets) {
    const set = sets.find((set) => isAlike(sheet, set[0] as Sheet) && liesBeside(sheet, set));
    if (set) set.push(sheet);
    else sets.push([sheet]);
  }
  return sets;
}
