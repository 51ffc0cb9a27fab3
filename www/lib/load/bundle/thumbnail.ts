// Tells what kind of image a file is from a thumbnail, when its name does not say. A canvas may alter pixels, so they
// are used only for this guess.
import type { Header } from "./headers.ts";

export type ImageKind = "grey" | "normal" | "splat" | "color";

const THUMBNAIL_SIDE = 32;
/** A larger image costs more to decode twice than the guess is worth. */
const MAX_PIXELS = 4097 ** 2;
/** Levels out of 255, to allow for JPEG and for the noise that privacy modes add. */
const TOLERANCE = 8;

type Test = (red: number, green: number, blue: number, alpha: number) => boolean;

function kindOf(pixels: Uint8ClampedArray): ImageKind {
  const share = (test: Test): number => {
    let count = 0;
    for (let at = 0; at < pixels.length; at += 4)
      count += Number(test(...([...pixels.subarray(at, at + 4)] as Parameters<Test>)));
    return count / THUMBNAIL_SIDE ** 2;
  };
  const isUnit: Test = (...rgba) => Math.abs(Math.hypot(...rgba.slice(0, 3).map((v) => v / 127.5 - 1)) - 1) < 0.15;
  // Unit vectors that point up.
  if (share((...rgba) => rgba[2] > 160 && isUnit(...rgba)) > 0.9) return "normal";
  if (share((_r, _g, _b, alpha) => alpha < 255 - TOLERANCE) > 0.5) return "splat";
  if (share((r, g, b) => Math.max(r, g, b) - Math.min(r, g, b) < TOLERANCE) > 0.99) return "grey";
  // Weights leave some channel empty almost everywhere, which the colours of land do not.
  return share((r, g, b) => Math.min(r, g, b) < TOLERANCE) > 0.7 ? "splat" : "color";
}

export async function classifyThumbnail(file: Blob, { format, size, isGrey }: Header): Promise<ImageKind | undefined> {
  if (isGrey) return "grey";
  if (!["png", "jpeg", "webp"].includes(format) || (size && size[0] * size[1] > MAX_PIXELS)) return undefined;
  const options: ImageBitmapOptions = {
    resizeWidth: THUMBNAIL_SIDE,
    resizeHeight: THUMBNAIL_SIDE,
    resizeQuality: "pixelated",
  };
  // A damaged image is for the decoder to report, if it is used at all.
  const bitmap = await createImageBitmap(file, { ...options, colorSpaceConversion: "none" }).catch(() => undefined);
  const context = new OffscreenCanvas(THUMBNAIL_SIDE, THUMBNAIL_SIDE).getContext("2d", { willReadFrequently: true });
  if (!bitmap || !context) return undefined;
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  return kindOf(context.getImageData(0, 0, THUMBNAIL_SIDE, THUMBNAIL_SIDE).data);
}
