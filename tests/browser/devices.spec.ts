// What keeps a viewer smooth and cool on real devices.
import { painted } from "./embedding.ts";
import { Clock } from "./support/clock.ts";
import { expect, test } from "./support/fixtures.ts";
import { fromAbove, lit, terrain } from "./support/inputs.ts";

declare global {
  var made: { pipelines: number; textures: number; bakeJobs: number };
}

/** Runs in the page. */
function countMade(): void {
  globalThis.made = { pipelines: 0, textures: 0, bakeJobs: 0 };
  const count = (owner: object, name: string, what: keyof typeof made, counts = (_: object) => true): void => {
    const original = Reflect.get(owner, name);
    Reflect.set(owner, name, function (this: unknown, ...given: [object]): unknown {
      made[what] += Number(counts(given[0]));
      return original.apply(this, given);
    });
  };
  count(GPUDevice.prototype, "createRenderPipeline", "pipelines");
  count(WebGL2RenderingContext.prototype, "linkProgram", "pipelines");
  count(GPUDevice.prototype, "createTexture", "textures");
  count(WebGL2RenderingContext.prototype, "createTexture", "textures");
  count(WebGL2RenderingContext.prototype, "createRenderbuffer", "textures");
  count(Worker.prototype, "postMessage", "bakeJobs", (message) => Boolean(Reflect.get(message, "task")?.bake));
}

test("switching water, fog, contours and shadows compiles nothing", async ({ openPage, openStage }) => {
  const page = await openPage();
  await page.evaluate(countMade);
  const stage = await openStage({}, page);
  const hill = terrain(65, (x, z) => 30 * Math.exp(-((x - 32) ** 2 + (z - 32) ** 2) / 90));
  let last = await stage.show(lit(hill, { sun: { elevation: 15, shadows: false }, camera: fromAbove(64) }));
  const { pipelines } = await page.evaluate(() => made);
  for (const patch of [
    { sun: { shadows: true } },
    { water: { level: 3, animate: false } },
    { contours: { interval: 5 } },
    { fog: { visibility: 900 } },
    { fog: { near: 0, far: 900, color: "#ff0000" } },
    { water: null, contours: null, fog: false },
  ] as const) {
    const picture = await stage.change(patch);
    expect(picture.differenceFrom(last), JSON.stringify(patch)).toBeGreaterThan(0.1);
    last = picture;
  }
  expect(await page.evaluate(() => made.pipelines)).toBe(pipelines);
});

test("workers bake, and a moving sun's shadows change on all tiles at once @once", async ({ openPage, openStage }) => {
  const page = await openPage();
  await page.evaluate(countMade);
  const stage = await openStage({ size: [768, 16] }, page);
  // Twelve tiles in a row each have the same wall, from west to east, and so the same shadow.
  const walls = terrain([3073, 65], (_, z) => (Math.abs(z - 32) < 3 ? 12 : 0));
  const camera = { position: [1536, 600, 32.001], target: [1536, 0, 32], fov: 6.1 } as const;
  const scene = lit({ ...walls }, { sun: { azimuth: 0, elevation: 20 }, layers: [{ color: "#ffffff" }] });
  await stage.show({ ...scene, camera: structuredClone(camera) as never });
  await stage.container.evaluate(({ style }) => Object.assign(style, { width: "2304px", height: "48px" }));
  await stage.call("settled");
  expect(await page.evaluate(() => made.bakeJobs)).toBeGreaterThan(8);

  const frames = await stage.viewer.evaluate(async (viewer) => {
    const context = new OffscreenCanvas(12, 4).getContext("2d", { willReadFrequently: true });
    const rows: number[][] = [];
    viewer.addEventListener("frame", () => {
      context?.drawImage(document.querySelector("canvas") as HTMLCanvasElement, 96, 0, 2112, 48, 0, 0, 12, 4);
      rows.push([...(context?.getImageData(0, 3, 12, 1).data ?? [])].filter((_, at) => at % 4 === 1));
    });
    // The first shades the south, and the second does not.
    for (let step = 0; step < 24; step++) {
      void viewer.update({ sun: { azimuth: step % 12 < 6 ? 180 + step / 10 : step / 10 } });
      await new Promise((resolve) => viewer.addEventListener("frame", resolve, { once: true }));
    }
    await viewer.update({ sun: { azimuth: 180 } });
    await viewer.settled();
    return rows;
  });
  const middles = frames.map((row) => Number(row[6]));
  const contrast = Math.max(...middles) - Math.min(...middles);
  expect(contrast, "between sun and shade").toBeGreaterThan(40);
  for (const row of frames) expect(Math.max(...row) - Math.min(...row), String(row)).toBeLessThan(contrast / 3);
});

test("the picture is finished without workers if they stop working @once", async ({ openPage, openStage }) => {
  const stage = await openStage({}, await openPage());
  const scene = lit(terrain(1025, (x, z) => 20 + 20 * Math.sin(x / 9) * Math.cos(z / 7)));
  await stage.show(scene);
  await stage.page.evaluate(() => {
    Worker.prototype.postMessage = function (): void {
      this.dispatchEvent(new ErrorEvent("error", { message: "out of memory", cancelable: true }));
    };
  });
  await stage.call("setCamera", { position: [500, 90, 600], target: [500, 20, 500] });
  await stage.call("settled");
  expect((await stage.onScreen()).differenceFrom(await stage.picture())).toBe(0);
});

test("ripples slow down and rest when the visitor is idle or elsewhere @once", async ({ openPage, openStage }) => {
  const page = await openPage();
  await page.evaluate(() => {
    const [now, request] = [performance.now.bind(performance), requestAnimationFrame];
    Reflect.set(globalThis, "skipped", 0);
    performance.now = () => now() + Reflect.get(globalThis, "skipped");
    window.requestAnimationFrame = (callback) => request(() => callback(performance.now()));
  });
  const stage = await openStage({ size: [16, 16] }, page);
  const sea = terrain(9, () => 0, 100, 8);
  await stage.call("load", lit(sea, { water: { level: 5, animate: true } }));
  const drawnAfter = async (seconds: number): Promise<number> => {
    await page.evaluate(`skipped += ${1000 * seconds}`);
    await stage.frames(6);
    const { framesDrawn } = await stage.stats();
    await stage.frames(30);
    return (await stage.stats()).framesDrawn - framesDrawn;
  };
  const expectMoving = (): Promise<void> => expect.poll(() => drawnAfter(0)).toBeGreaterThan(2);
  await stage.call("settled");
  await expectMoving();
  await drawnAfter(31);
  expect(await drawnAfter(0)).toBe(0);
  await page.mouse.move(200, 200);
  await expectMoving();

  await page.evaluate("document.hasFocus = () => false");
  await drawnAfter(7);
  expect(await drawnAfter(0)).toBe(0);
  await page.evaluate(() => {
    document.hasFocus = () => true;
    dispatchEvent(new Event("focus"));
  });
  await expectMoving();
});

test("auto draws late frames smaller in the same buffers, and the last one sharp", async ({ openPage, openStage }) => {
  const page = await openPage();
  await page.evaluate(countMade);
  const clock = await Clock.install(page);
  const stage = await openStage({ quality: "auto" }, page);
  const [orange, side] = [[200, 100, 50] as const, 64];
  const sharp = await stage.show(painted([...orange], { camera: fromAbove(2 * side) }));
  const { textures } = await page.evaluate(() => made);
  const { position, target, fov } = await stage.call("getCamera");

  await clock.stop();
  // It hardly moves, so that the pictures can be compared.
  const camera = { position: [position[0], position[1] + 0.01, position[2]] as const, target, fov };
  await stage.viewer.evaluate((viewer, camera) => void viewer.flyTo(camera, { seconds: 20 }), camera);
  await clock.run(4000, 8);
  expect(await stage.stats()).toMatchObject({ resolutionScale: 0.4, detail: 0.5, quality: "medium" });
  expect((await stage.stats()).frameMs).toBeNear(125, 1);
  expect(await page.evaluate(() => [made.textures, document.querySelector("canvas")?.width])).toEqual([textures, 128]);
  await clock.start();
  // The ground fills the top left quarter.
  const places = [0, 58, 70, 127];
  const small = await stage.onScreen();
  for (const [x, y] of places.flatMap((x) => places.map((y) => [x, y] as const)))
    expect(small.at(x, y), `${x}, ${y}`).toBeNear(sharp.at(x, y), 1);

  await stage.call("setCamera", { position, target, fov });
  await stage.call("settled");
  expect(await stage.stats()).toMatchObject({ resolutionScale: 1, detail: 1 });
  expect((await stage.onScreen()).differenceFrom(sharp)).toBe(0);
});

test("a script that sets the camera in each frame is a moving view to auto @once", async ({ openPage, openStage }) => {
  const page = await openPage();
  const clock = await Clock.install(page);
  const stage = await openStage({ quality: "auto", size: [16, 16] }, page);
  await stage.show(painted([200, 100, 50]));
  await clock.stop();
  const script = await stage.viewer.evaluateHandle((viewer) => {
    const script = { isOn: true };
    const turn = (time: number): void => {
      requestAnimationFrame(turn);
      if (script.isOn) viewer.setCamera({ position: [32, 90 + time / 1e4, 40], target: [32, 0, 32] });
    };
    requestAnimationFrame(turn);
    return script;
  });
  const scaleAfterFrame = (): Promise<number> =>
    clock.run(125, 8).then(async () => (await stage.stats()).resolutionScale);
  await expect.poll(scaleAfterFrame, { intervals: [0] }).toBeLessThan(1);
  await script.evaluate((script) => Object.assign(script, { isOn: false }));
  await clock.start();
  await expect.poll(async () => (await stage.stats()).resolutionScale).toBe(1);
});
