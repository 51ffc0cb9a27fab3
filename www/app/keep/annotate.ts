// Draws annotations on a screenshot, as large against the landscape as they are on screen. Fetched on first use.
import { encodePng } from "../../lib/export/png.ts";
import type { Pair } from "../model/keys.ts";
import type { Annotations, Legend } from "./annotations.ts";

type Pen = CanvasRenderingContext2D;

/** Phones cap a canvas at 16.7 million pixels, so the picture is drawn in strips. */
const STRIP_ROWS = 512;
const [INK, CASING, CARD] = ["#ffffff", "#10201bb0", "#1c2026e6"];
/** In CSS pixels, as are the other lengths here. */
const [MARGIN, PADDING, LINE_HEIGHT, LEGEND_WIDTH] = [8, 10, 18, 200];

function write(pen: Pen, font: string, align: CanvasTextAlign, color = INK): void {
  Object.assign(pen, {
    font: `${font} system-ui, sans-serif`,
    textAlign: align,
    textBaseline: "middle",
    fillStyle: color,
  });
}

function card(pen: Pen, left: number, top: number, width: number, height: number): void {
  pen.fillStyle = CARD;
  pen.beginPath();
  pen.roundRect(left, top, width, height, 6);
  pen.fill();
}

function stroke(pen: Pen, path: Path2D, strokeStyle: string, lineWidth: number): void {
  Object.assign(pen, { strokeStyle, lineWidth, lineJoin: "round" }).stroke(path);
}

function drawLine(pen: Pen, { line, pins }: Annotations): void {
  stroke(pen, new Path2D(line), CASING, 4.5);
  stroke(pen, new Path2D(line), INK, 2);
  for (const { name, at } of pins) {
    const disc = new Path2D();
    disc.arc(...at, 9, 0, 2 * Math.PI);
    pen.fillStyle = INK;
    pen.fill(disc);
    stroke(pen, disc, CASING, 1.5);
    write(pen, "700 11px", "center", "#10201b");
    pen.fillText(name, ...at);
  }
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

/** In the top left corner. */
function drawFigures(pen: Pen, figures: string[]): void {
  if (figures.length === 0) return;
  write(pen, "13px", "left");
  const width = Math.max(...figures.map((text) => pen.measureText(text).width));
  card(pen, MARGIN, MARGIN, width + 2 * PADDING, figures.length * LINE_HEIGHT + PADDING);
  pen.fillStyle = INK;
  for (const [at, text] of figures.entries())
    pen.fillText(text, MARGIN + PADDING, MARGIN + PADDING / 2 + LINE_HEIGHT * (at + 0.5));
}

function draw(pen: Pen, annotations: Annotations, [width, height]: Pair): void {
  // A screenshot has the view's middle and its vertical angle.
  const scale = height / annotations.size[1];
  pen.save();
  pen.transform(scale, 0, 0, scale, (width - scale * annotations.size[0]) / 2, 0);
  drawLine(pen, annotations);
  pen.restore();
  // The cards must fit a narrow picture too.
  const cardScale = Math.min(scale, width / (LEGEND_WIDTH + 2 * MARGIN));
  pen.scale(cardScale, cardScale);
  let bottom = drawCredit(pen, annotations.credit, [width / cardScale, height / cardScale]);
  for (const legend of annotations.legends.toReversed()) bottom = drawLegend(pen, legend, bottom - MARGIN);
  drawFigures(pen, annotations.figures);
}

export async function annotated(png: Blob, annotations: Annotations, signal: AbortSignal): Promise<Blob> {
  const picture = await createImageBitmap(png);
  const { width, height } = picture;
  const canvas = Object.assign(document.createElement("canvas"), { width, height: STRIP_ROWS });
  const pen = canvas.getContext("2d", { willReadFrequently: true }) as Pen;
  async function* strips(): AsyncGenerator<Uint8Array> {
    for (let top = 0; top < height; top += STRIP_ROWS) {
      pen.resetTransform();
      pen.clearRect(0, 0, width, STRIP_ROWS);
      pen.translate(0, -top);
      pen.drawImage(picture, 0, 0);
      draw(pen, annotations, [width, height]);
      yield new Uint8Array(pen.getImageData(0, 0, width, Math.min(STRIP_ROWS, height - top)).data.buffer);
    }
  }
  try {
    return await encodePng([width, height], strips(), signal);
  } finally {
    picture.close();
  }
}
