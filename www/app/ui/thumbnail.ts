// Small pictures of files. Each is decoded only when it comes into sight.
import type { Source } from "fellscape";
import { html, nothing, type TemplateResult } from "lit-html";
import { guard } from "lit-html/directives/guard.js";
import { File as FileIcon } from "lucide";
import type { Preview } from "../../lib/load/bundle/inspection.ts";
import { surveyOf, usesAlpha } from "../model/files/surveys.ts";
import { mainFile } from "../model/files/uses.ts";
import { CHANNELS, type Channel } from "../model/grey.ts";
import type { Sources } from "../model/names.ts";
import { icon } from "./controls.ts";

const drawers = new WeakMap<Element, () => void>();
const sight = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (isIntersecting || !target.isConnected) sight.unobserve(target);
    if (isIntersecting) drawers.get(target)?.();
  }
});

/** Alpha is data in most of these files, so it never hides the colours. */
function imageOf({ columns, rows, rgba }: Preview, channel: Channel | undefined): ImageData {
  const offset = channel && CHANNELS.indexOf(channel);
  const pixels = rgba.map((value, at) =>
    at % 4 === 3 ? 255 : Number(offset === undefined ? value : rgba[at - (at % 4) + offset]),
  );
  return new ImageData(pixels, columns, rows);
}

function canvasOf(file: File, channel: Channel | undefined, sidecars: () => File[]): HTMLCanvasElement {
  const canvas = Object.assign(document.createElement("canvas"), { width: 1, height: 1 });
  drawers.set(canvas, async () => {
    const survey = await surveyOf(file, sidecars());
    if (!survey || (channel === "a" && !usesAlpha(survey))) return;
    const image = imageOf(survey.preview, channel);
    Object.assign(canvas, { width: image.width, height: image.height });
    canvas.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
  });
  sight.observe(canvas);
  return canvas;
}

/** What is at an address is left to the browser, which has it in its cache. */
function pictureAt(url: string): unknown {
  if (!/^data:image|^[^{]*\.(png|jpe?g|webp)($|\?)/i.test(url)) return nothing;
  const image = Object.assign(new Image(), { alt: "", src: url });
  image.addEventListener("error", () => image.remove());
  return image;
}

interface Options {
  /** Shown alone, in grey. */
  channel?: Channel;
  /** Some grids cannot be read without their headers. */
  sidecars?(file: File): File[];
}

export function picture(src: Sources, { channel, sidecars }: Options = {}): unknown {
  const file: Source = mainFile(src);
  return guard([file, channel], () => {
    if (file instanceof File) return canvasOf(file, channel, () => sidecars?.(file) ?? []);
    return channel ? nothing : pictureAt(String(file));
  });
}

export const thumbnail = (src: Sources, options?: Options): TemplateResult =>
  html`<span class="thumbnail" aria-hidden="true">${icon(FileIcon)}${picture(src, options)}</span>`;
