// Draws legends and the credit onto a picture. The page imports this file too, so it must hold no state.

import type { Legend } from "../overlays/view-legend.ts";
import type { Pair } from "../vector.ts";

type Pen = CanvasRenderingContext2D;

export const INK = "#ffffff";
const CARD = "#1c2026e6";
/** In CSS pixels, as are the other lengths here. */
export const [MARGIN, PADDING] = [8, 10];
const LEGEND_WIDTH = 200;

export function write(pen: Pen, font: string, align: CanvasTextAlign, color = INK): void {
  Object.assign(pen, {
    font: `${font} system-ui, sans-serif`,
    textAlign: align,
    textBaseline: "middle",
    fillStyle: color,
  });
}

export function card(pen: Pen, left: number, top: number, width: number, height: number): void {
  pen.fillStyle = CARD;
  pen.beginPath();
  pen.roundRect(left, top, width, height, 6);
  pen.fill();
}

function wrapped(pen: Pen, text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(/\s+/)) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && pen.measureText(longer).width <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

/** In the bottom right corner. Gives its top. */
function drawCredit(pen: Pen, credit: string, [width, height]: Pair): number {
  if (!credit) return height;
  write(pen, "11px", "right");
  const [room, step] = [width - 12, 16];
  const lines = wrapped(pen, credit, room);
  const top = height - step * lines.length;
  const across = Math.max(...lines.map((text) => pen.measureText(text).width)) + 12;
  pen.fillStyle = "#000000a6";
  pen.fillRect(width - across, top, across, height - top);
  pen.fillStyle = INK;
  for (const [at, text] of lines.entries()) pen.fillText(text, width - 6, top + step * (at + 0.5), room);
  return top;
}

/** Against the left edge. Gives its top. */
function drawLegend(pen: Pen, { title, colors, labels }: Legend, bottom: number): number {
  const [left, width, height] = [MARGIN + PADDING, LEGEND_WIDTH - 2 * PADDING, 64];
  const top = bottom - height;
  card(pen, MARGIN, top, LEGEND_WIDTH, height);
  write(pen, "600 13px", "left");
  pen.fillText(title, left, top + 15, width);
  const ramp = pen.createLinearGradient(left, 0, left + width, 0);
  for (const [at, color] of colors.entries()) ramp.addColorStop(at / Math.max(colors.length - 1, 1), color);
  pen.fillStyle = ramp;
  pen.fillRect(left, top + 28, width, 10);
  for (const [at, label] of labels.entries()) {
    const along = at / Math.max(labels.length - 1, 1);
    write(pen, "12px", along === 0 ? "left" : along === 1 ? "right" : "center");
    pen.fillText(label, left + along * width, top + 50, width / labels.length);
  }
  return top;
}

/** Leaves the pen scaled as the cards are: by `scale`, or by less in a picture too narrow for that. */
export function drawCards(
  pen: Pen,
  { credit, legends }: { credit: string; legends: Legend[] },
  [width, height]: Pair,
  scale: number,
): void {
  const cardScale = Math.min(scale, width / (LEGEND_WIDTH + 2 * MARGIN));
  pen.scale(cardScale, cardScale);
  let bottom = drawCredit(pen, credit, [width / cardScale, height / cardScale]);
  for (const legend of legends.toReversed()) bottom = drawLegend(pen, legend, bottom - MARGIN);
}
