// Asks the ground's own shader what lies at a point, so that the answer is what is drawn, with its rules and its noise.
import { type RenderLoop, STILL_BUDGET } from "../frame/render-loop.ts";
import { type Capture, drawRegion } from "./screenshot.ts";

/** Three layers to a pixel. */
const COLUMNS = 6;
/** The pixels are cut from the middle of a picture of this side, which spans about one cell. */
const SIDE = 1024;

/** `point` is on the ground, and `cellM` is the narrower side of a cell. */
export async function layerWeights(
  loop: RenderLoop,
  capture: Capture,
  [x, y, z]: [number, number, number],
  cellM: number,
): Promise<number[]> {
  await capture.snapshot.freeze();
  const pixels = await drawRegion(loop, capture, {
    ...STILL_BUDGET,
    camera: Float64Array.of(x, y + cellM, z, x, y, z, 50),
    avatar: new Float64Array(),
    timeSeconds: 0,
    size: [SIDE, SIDE],
    region: [(SIDE - COLUMNS) / 2, SIDE / 2, COLUMNS, 1],
    snapshot: capture.snapshot.id,
    showsWeights: true,
    defersCompiling: true,
  });
  return [...pixels].filter((_, at) => at % 4 < 3).map((byte) => byte / 255);
}
