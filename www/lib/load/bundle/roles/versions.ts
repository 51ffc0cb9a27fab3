// Finds the files that are one map at several sizes.
import { type Candidate, groupBy, isGeoreferenced, isImage } from "./candidates.ts";
import { looksAlike } from "./pixels.ts";

const widthOf = ({ size }: Candidate): number => size?.[0] ?? 0;
const aspectOf = ({ size }: Candidate): number => (size ? size[0] / size[1] : Number.NaN);

function isSmallerVersion(item: Candidate, of: Candidate): boolean {
  if (!(Math.abs(Math.log(aspectOf(item) / aspectOf(of))) < 0.05)) return false;
  if (widthOf(item) >= widthOf(of.coarser[0] ?? of)) return false;
  // A smaller file of more bits is no coarser version: it may be the better heightmap.
  if (item.isHighPrecision && !of.isHighPrecision) return false;
  return item.survey && of.survey ? looksAlike(item.survey, of.survey) : item.isNamed;
}

/** Keeps the largest of each, with the others as its `coarser`. */
export function withVersionsFolded(items: Candidate[]): Candidate[] {
  const images = items.filter((item) => isImage(item) && !isGeoreferenced(item) && item.grid.length === 1);
  const keyOf = ({ holds, packing, subject, convention }: Candidate): string =>
    JSON.stringify([holds, packing, subject, convention]);
  const folded = new Set<Candidate>();
  for (const group of groupBy(images, keyOf)) {
    const [largest, ...others] = group.sort((a, b) => widthOf(b) - widthOf(a)) as [Candidate, ...Candidate[]];
    for (const item of others) {
      if (!isSmallerVersion(item, largest)) continue;
      largest.coarser.unshift(item);
      folded.add(item);
    }
  }
  return items.filter((item) => !folded.has(item));
}
