// Tells what kind of picture a file is when its name does not. Only the verdict comes through the canvas, never data.
import type { Header } from "./headers.ts";

export type Look = "grey" | "normal" | "splat" | "color";

const SIDE = 32;
/** A larger image costs more to decode twice than the guess is worth. */
const MAX_PIXELS = 4097 ** 2;
/** Levels out of 255, to allow for JPEG and for the noise that privacy modes add. */
const TOLERANCE = 8;

type Test = (red: number, green: number, blue: number, alpha: number) => boolean;

function lookOf(pixels: Uint8ClampedArray): Look {
  const share = (test: Test): number => {
    let count = 0;
    for (let at = 0; at < pixels.length; at += 4)
      count += Number(test(...([...pixels.subarray(at, at + 4)] as Parameters<Test>)));
    return count / SIDE ** 2;
  };
  const isUnit: Test = (...rgba) => Math.abs(Math.hypot(...rgba.slice(0, 3).map((v) => v / 127.5 - 1)) - 1) < 0.15;
  if (share((...rgba) => rgba[2] > 160 && isUnit(...rgba)) > 0.9) return "normal";
  if (share((_r, _g, _b, alpha) => alpha < 255 - TOLERANCE) > 0.5) return "splat";
  if (share((r, g, b) => Math.max(r, g, b) - Math.min(r, g, b) < TOLERANCE) > 0.99) return "grey";
  // Weights leave some channel empty almost everywhere, which the colours of land do not.
  return share((r, g, b) => Math.min(r, g, b) < TOLERANCE) > 0.7 ? "splat" : "color";
}

export async function glance(file: Blob, { format, size, isGrey }: Header): Promise<Look | undefined> {
  if (isGrey) return "grey";
  if (!["png", "jpeg", "webp"].includes(format) || (size && size[0] * size[1] > MAX_PIXELS)) return undefined;
  const options: ImageBitmapOptions = { resizeWidth: SIDE, resizeHeight: SIDE, resizeQuality: "pixelated" };
  // A damaged image is for the decoder to report, if it is used at all.
  const bitmap = await createImageBitmap(file, { ...options, colorSpaceConversion: "none" }).catch(() => undefined);
  const context = new OffscreenCanvas(SIDE, SIDE).getContext("2d", { willReadFrequently: true });
  if (!bitmap || !context) return undefined;
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  return lookOf(context.getImageData(0, 0, SIDE, SIDE).data);
}
