// With `quality: "auto"`, a moving view gives up resolution to keep its frames short.
import { clamp } from "../vector.ts";

const TARGET_FRAME_MS = 28;
const MIN_SCALE = 0.4;

/** The scale for the next frame. It changes in steps, because each new size costs new buffers. */
export function nextResolutionScale(scale: number, frameMs: number): number {
  const step = frameMs > 1.4 * TARGET_FRAME_MS ? -0.15 : frameMs < 0.65 * TARGET_FRAME_MS ? 0.05 : 0;
  return clamp(scale + step, MIN_SCALE, 1);
}
