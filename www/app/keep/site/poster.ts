// A picture of the published view, for the time before the first frame and for visitors without WebGL.
import type { Viewer } from "fellscape";
import { annotationsOnScreen, type Legend } from "../annotations.ts";

const MAX_POSTER_PIXELS = 1600;
const POSTER_QUALITY = 0.85;

export interface Poster {
  jpeg: Blob;
  /** Width over height. */
  aspect: number;
  /** These stay text, so that they can be read on a phone. */
  credit: string;
  legends: Legend[];
}

export async function posterOf(viewer: Viewer, signal: AbortSignal): Promise<Poster> {
  const { credit = "", legends = [] } = annotationsOnScreen() ?? {};
  const picture = await createImageBitmap(await viewer.screenshot({ signal }));
  const aspect = picture.width / picture.height;
  const scale = Math.min(MAX_POSTER_PIXELS / Math.max(picture.width, picture.height), 1);
  const canvas = new OffscreenCanvas(Math.ceil(picture.width * scale), Math.ceil(picture.height * scale));
  const context = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  // A transparent sky shows the page, which is white.
  Object.assign(context, { fillStyle: "#fff", imageSmoothingQuality: "high" });
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(picture, 0, 0, canvas.width, canvas.height);
  picture.close();
  return { jpeg: await canvas.convertToBlob({ type: "image/jpeg", quality: POSTER_QUALITY }), aspect, credit, legends };
}
