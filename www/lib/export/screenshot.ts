// Pictures of any size, drawn in parts that the device and the caches can hold.
import { nextTask, sleep } from "../async.ts";
import type { CanvasContext } from "../backend/canvas-context.ts";
import type { DeviceManager } from "../backend/device-manager.ts";
import { failure } from "../errors.ts";
import { type RenderLoop, WHILE_STILL } from "../frame/render-loop.ts";
import type { Streaming } from "../streaming/index.ts";

const LARGEST_SIDE = 8192;
const MIN_PART = [1024, 512] as const;

type Rectangle = [left: number, top: number, width: number, height: number];

function parts(size: [number, number], largest: [number, number]): Rectangle[] {
  const [columns, rows] = ([0, 1] as const).map((axis) => {
    const count = Math.ceil(size[axis] / largest[axis]);
    const edge = (index: number): number => Math.round((index * size[axis]) / count);
    return Array.from({ length: count }, (_, index) => [edge(index), edge(index + 1) - edge(index)] as const);
  });
  return (rows ?? []).flatMap(([top, height]) =>
    (columns ?? []).map(([left, width]): Rectangle => [left, top, width, height]),
  );
}

export async function screenshot(
  deviceManager: DeviceManager,
  renderLoop: RenderLoop,
  streaming: Streaming | undefined,
  camera: Float64Array,
  avatar: Float64Array,
  wanted?: { width: number; height: number },
): Promise<Blob> {
  const shown = renderLoop.pixels;
  const size: [number, number] = wanted ? [wanted.width, wanted.height] : shown;
  if (!size.every((side) => Number.isInteger(side) && side > 0)) {
    throw failure("scene", `screenshot: the size is ${size.join(" x ")}. Give a width and height in whole pixels.`);
  }
  if (wanted && Math.max(...size) > LARGEST_SIDE) {
    throw failure(
      "too-large",
      `screenshot: ${size.join(" x ")} is past the limit of ${LARGEST_SIDE} pixels a side. Ask for less.`,
    );
  }
  const largest: [number, number] = shown[0] * shown[1] > 400_000 ? shown : [...MIN_PART];
  const picture = new OffscreenCanvas(...size);

  const drawPart = async (context: CanvasContext, part: Rectangle): Promise<void> => {
    const [{ instance }, [left, top, width, height], view] = [deviceManager, part, Float64Array.of(...size, ...part)];
    instance.call((engine) => engine.setFigure(avatar));
    for (;;) {
      const isBaked = instance.call((engine) => engine.prepare(camera, view, ...WHILE_STILL, false, true));
      if (instance.call((engine) => engine.lacksPipelines(isBaked))) await context.compile();
      else if (!isBaked) streaming?.refresh();
      else if (!streaming || (await streaming.tilesCaughtUp())) break;
      await context.finished();
      await nextTask();
      context.check();
    }
    let isReady = false;
    instance.call((engine) =>
      engine.capture(width, height, renderLoop.rippleSeconds, () => {
        isReady = true;
      }),
    );
    // A second fence would make WebGL2 throw away the copy that it has started.
    await context.finished();
    while (!isReady) {
      await sleep(1);
      context.check();
      instance.call((engine) => engine.poll());
    }
    const pixels = new Uint8ClampedArray(instance.call((engine) => engine.takeCapture()));
    picture
      .getContext("2d", { willReadFrequently: true })
      ?.putImageData(new ImageData(pixels, width, height), left, top);
  };
  if (streaming) await streaming.progressive.caughtUp();
  await renderLoop.turn(async (context) => {
    for (const part of parts(size, largest)) await drawPart(context, part);
  });
  return picture.convertToBlob({ type: "image/png" });
}
