// From the sets of features to what `shaders/objects/strokes.wgsl` draws, and back from a pixel to a feature.

import type { Vec3 } from "../../types.ts";
import type { Pair } from "../../vector.ts";
import { distanceToSegment, type Geometry } from "./geometry.ts";
import { Cutter, type Piece, type Surroundings } from "./pieces.ts";
import { type Style, withOpacity } from "./style.ts";
import { lengthOf, placeAlong } from "./track.ts";

/** In CSS pixels. */
const CASING_WIDTH = 1.25;
const HOVER_GROWTH = 1.5;
const PICK_MARGIN = 4;
const HIDDEN_OPACITY = 0.3;
/** Past this many in a set, its lines are cut more coarsely. */
const MAX_PIECES = 40_000;
const MAX_COARSENESS = 64;
export const STROKE_LENGTH = 8;
/** `shaders/objects/strokes.wgsl` has the same number. */
const RADIUS_STEPS_PER_PX = 32;
const WHOLE_CAP = 255;

export interface FeatureSet {
  id: string;
  geometry: Geometry;
  style: Style;
  /** The metres along its track at which a marker stands. */
  markM?: number;
  /** The feature under the pointer. */
  hovered?: number;
}

const isMarker = ({ start, end }: Piece): boolean => start === end;

/** Lines first, and then markers. */
export function piecesOf(around: Surroundings, { geometry, style, markM }: FeatureSet): Piece[] {
  const { engine } = around;
  const drawnM = style.progress < 1 ? style.progress * lengthOf(engine, geometry) : undefined;
  for (let coarseness = 1; ; coarseness *= 2) {
    const cutter = new Cutter(around, geometry, style, coarseness);
    const isWhole = geometry.parts.every((part) => {
      cutter.add(part, drawnM);
      return cutter.pieces.length < MAX_PIECES || coarseness >= MAX_COARSENESS;
    });
    if (!isWhole) continue;
    const marked = markM === undefined ? undefined : placeAlong(engine, geometry, markM);
    if (marked) cutter.addMarker(marked.place, marked.height, marked.feature);
    return [...cutter.pieces.filter((piece) => !isMarker(piece)), ...cutter.pieces.filter(isMarker)];
  }
}

/** How much of a round end fills the gap that a turn opens between two pieces. A line's own end is drawn whole. */
function capBetween(one: Piece | undefined, other: Piece | undefined): number {
  if (!one || one.end !== other?.start) return WHOLE_CAP;
  const [x, y] = [one.end[0] - one.start[0], one.end[1] - one.start[1]];
  const [nextX, nextY] = [other.end[0] - other.start[0], other.end[1] - other.start[1]];
  const cosine = (x * nextX + y * nextY) / Math.sqrt((x * x + y * y) * (nextX * nextX + nextY * nextY));
  // The sine of half the turn, with a little more so that rounding leaves no crack.
  return Math.min(Math.ceil(WHOLE_CAP * (Math.sqrt(Math.abs(1 - cosine) / 2) + 0.02)) || WHOLE_CAP, WHOLE_CAP);
}

/** `corner` is the top left of the region that is drawn. The strokes that show only where they are hidden come first. */
export function strokesOf(
  around: Surroundings,
  sets: FeatureSet[],
  [left, top]: Pair,
): { numbers: Float32Array; hidden: number } {
  const cut = sets.map((set) => ({ set, pieces: piecesOf(around, set) }));
  const hidden = cut.reduce((sum, { pieces }) => sum + pieces.length, 0);
  const numbers = new Float32Array(3 * STROKE_LENGTH * hidden);
  const words = new Uint32Array(numbers.buffer);
  const steps = around.view.scale * RADIUS_STEPS_PER_PX;
  let at = 0;
  const addEnd = (pixel: Vec3, word: number): void => {
    numbers[at++] = pixel[0] - left;
    numbers[at++] = pixel[1] - top;
    numbers[at++] = pixel[2];
    words[at++] = word;
  };
  /** `caps` has a byte for each end. */
  const add = ({ start, end }: Piece, radius: number, caps: number, color: number): void => {
    addEnd(start, Math.min(Math.round(radius * steps), 0xffff) | (caps << 16));
    addEnd(end, color);
  };
  // Flat ends do not overlap their neighbours, which would show where they are translucent.
  for (const piece of cut.flatMap(({ pieces }) => pieces))
    add(piece, piece.radius, isMarker(piece) ? 0x101 * WHOLE_CAP : 0, withOpacity(piece.color, HIDDEN_OPACITY));
  for (const { set, pieces } of cut) {
    const { casing, width } = set.style;
    const caps = pieces.map(
      (own, index) => capBetween(pieces[index - 1], own) | (capBetween(own, pieces[index + 1]) << 8),
    );
    const radiusOf = ({ radius, feature }: Piece): number => radius + (feature === set.hovered ? HOVER_GROWTH : 0);
    const addCasing = (piece: Piece, index: number): void => {
      // It thins with the outline of a small polygon.
      const growth = CASING_WIDTH * Math.min((2 * piece.radius) / width, 1);
      if (casing !== undefined) add(piece, radiusOf(piece) + growth, caps[index] as number, casing);
    };
    for (const [index, piece] of pieces.entries()) if (!isMarker(piece)) addCasing(piece, index);
    for (const [index, piece] of pieces.entries()) {
      if (isMarker(piece)) addCasing(piece, index);
      add(piece, radiusOf(piece), caps[index] as number, piece.color);
    }
  }
  return { numbers: numbers.subarray(0, at), hidden };
}

/** The feature whose line or marker is at a pixel. Of several, the one on top. */
export function featureNear(pieces: Piece[], [x, y]: Pair): number | undefined {
  let best = { gap: PICK_MARGIN, feature: undefined as number | undefined };
  for (const { start, end, radius, feature } of pieces) {
    const gap = Math.max(
      distanceToSegment(x - start[0], y - start[1], end[0] - start[0], end[1] - start[1]) - radius,
      0,
    );
    if (gap <= best.gap) best = { gap, feature };
  }
  return best.feature;
}
