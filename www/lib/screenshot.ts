// Pictures of any size, drawn in parts that the device and the caches can hold.
import { nextTask, sleep } from "./async.ts";
import type { Display } from "./display.ts";
import { failure } from "./errors.ts";
import type { Graphics } from "./graphics.ts";
import { type Painter, WHILE_STILL } from "./painter.ts";
import type { Streaming } from "./streaming/index.ts";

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
  graphics: Graphics,
  painter: Painter,
  streaming: Streaming | undefined,
  camera: Float64Array,
  figure: Float64Array,
  wanted?: { width: number; height: number },
): Promise<Blob> {
  const shown = painter.pixels;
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

  const drawPart = async (display: Display, part: Rectangle): Promise<void> => {
    const [{ core }, [left, top, width, height], view] = [graphics, part, Float64Array.of(...size, ...part)];
    core.call((engine) => engine.setFigure(figure));
    for (;;) {
      const isBaked = core.call((engine) => engine.prepare(camera, view, ...WHILE_STILL, false, true));
      if (core.call((engine) => engine.lacksPipelines(isBaked))) await display.compile();
      else if (!isBaked) streaming?.refresh();
      else if (!streaming || (await streaming.hasTiles())) break;
      await display.finished();
      await nextTask();
      display.check();
    }
    let isReady = false;
    core.call((engine) =>
      engine.capture(width, height, painter.rippleSeconds, () => {
        isReady = true;
      }),
    );
    // A second fence would make WebGL2 throw away the copy that it has started.
    await display.finished();
    while (!isReady) {
      await sleep(1);
      display.check();
      core.call((engine) => engine.poll());
    }
    const pixels = new Uint8ClampedArray(core.call((engine) => engine.takeCapture()));
    picture
      .getContext("2d", { willReadFrequently: true })
      ?.putImageData(new ImageData(pixels, width, height), left, top);
  };
  if (streaming) await streaming.ladders.caughtUp();
  await painter.turn(async (display) => {
    for (const part of parts(size, largest)) await drawPart(display, part);
  });
  return picture.convertToBlob({ type: "image/png" });
}
