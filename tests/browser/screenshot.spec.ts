import type { Scene } from "../../www/lib/generated/scene.ts";
import { BLUE, ORANGE, painted } from "./embedding.ts";
import { flat, GROUND, over, test } from "./streaming.ts";
import { expect } from "./support/fixtures.ts";
import { fromAbove, plain, solid, terrain } from "./support/inputs.ts";
import { gap } from "./support/picture.ts";
import { pictureOf } from "./support/stage.ts";

declare global {
  var draws: number;
}

/** Orange in every pixel, whatever the picture's shape. */
const orange = (): Scene => painted(ORANGE, { camera: { ...fromAbove(64), fov: 2 } });

test("a screenshot shows the scene and camera of its call, while both change on screen", async ({ stage }) => {
  await stage.show(orange());
  const png = await stage.viewer.evaluateHandle(
    async (viewer, next) => {
      let isDone = false;
      const png = viewer.screenshot({ width: 2100, height: 1030 }).finally(() => (isDone = true));
      viewer.setCamera({ position: [0, 500, 0], target: [0, 0, -500] });
      await viewer.update({ layers: [{ color: "#00ff00" }] });
      if (isDone) throw new Error("The update waited for the whole screenshot.");
      await viewer.load(next as Scene);
      return png;
    },
    painted(BLUE, { terrain: terrain(9, () => 0, 100, 8) }) as unknown,
  );
  const picture = await pictureOf(png);
  expect([picture.width, picture.height]).toEqual([2100, 1030]);
  for (let y = 3; y < 1030; y += 64) expect(picture.count((color) => gap(color, ORANGE) > 1, [0, y, 2100, 1])).toBe(0);
  expect((await stage.picture()).centre).toBeNear(BLUE, 1);
});

test("its regions join into the same picture @once", async ({ stage }) => {
  const whole = await stage.show(
    plain({ view: "height", terrain: terrain(65, (x, z) => x + z / 2), camera: fromAbove(64, 48, 1) }),
  );
  const large = await pictureOf(await stage.viewer.evaluateHandle((viewer) => viewer.screenshot({ width: 1152 })));
  expect([large.width, large.height], "the canvas's shape").toEqual([1152, 1152]);
  expect(whole.count((color, x, y) => gap(color, large.at(9 * x + 4, 9 * y + 4)) > 2, [2, 2, 124, 124])).toBe(0);
});

test("a screenshot of streamed terrain gets its tiles after another scene is loaded @once", async ({
  stage,
  serve,
  allow,
}) => {
  allow(/status of 404/);
  const server = await serve();
  const scene = { ...flat(server.terrain, over(2000, 2000, 40000)), view: "normal" as const };
  await stage.show(scene);
  const near = over(900, 3100, 300);
  const png = await stage.viewer.evaluateHandle(
    async (viewer, { near, next }) => {
      viewer.setCamera(near);
      return (await Promise.all([viewer.screenshot(), viewer.load(next as Scene)]))[0];
    },
    { near, next: painted(GROUND) as unknown },
  );
  expect((await pictureOf(png)).differenceFrom(await stage.show({ ...scene, camera: near }))).toBeLessThan(0.1);
});

test("a stalled screenshot lets updates through, and cancelling it ends its requests @once", async ({
  stage,
  serve,
  allow,
}) => {
  allow(/status of 404/);
  const server = await serve();
  const far = over(2000, 2000, 40000);
  await stage.show(flat(server.terrain, far));
  server.fault = () => new Promise(() => {});
  const open = (): number => server.asked.filter(({ state }) => state === "open").length;
  const capture = await stage.viewer.evaluateHandle(
    (viewer, { near, far }) => {
      const cancel = new AbortController();
      viewer.setCamera(near);
      const outcome = viewer.screenshot({ signal: cancel.signal }).catch(({ name }) => name);
      viewer.setCamera(far);
      return { cancel, outcome };
    },
    { near: over(900, 3100, 300), far },
  );
  await expect.poll(open).toBeGreaterThan(0);
  await stage.call("update", { layers: [{ color: "#00ff00" }] });
  expect(
    server.asked.filter(({ state }) => state === "cancelled"),
    "the live view leaves them running",
  ).toEqual([]);
  await capture.evaluate(({ cancel }) => cancel.abort());
  expect(await capture.evaluate(({ outcome }) => outcome)).toBe("AbortError");
  await expect.poll(open, { timeout: 3000 }).toBe(0);
});

test("the canvas gets the tiles that it was waiting for after a screenshot @once", async ({ stage, serve, allow }) => {
  allow(/status of 404/);
  const server = await serve();
  const scene = { ...flat(server.terrain, over(2000, 2000, 40000)), view: "normal" as const };
  const near = over(900, 3100, 300);
  await stage.show(scene);
  server.fault = () => new Promise(() => {});
  await stage.call("setCamera", near);
  await expect.poll(() => server.asked.some(({ state }) => state === "open")).toBe(true);
  await stage.frames(30);
  server.fault = () => undefined;
  await stage.viewer.evaluate((viewer) => viewer.screenshot({ width: 1 }).then(() => viewer.settled()));
  const after = await stage.onScreen();
  expect(after.differenceFrom(await stage.show({ ...scene, camera: near }))).toBeLessThan(0.1);
});

for (const isEdited of [false, true]) {
  test(`a screenshot waits for the finest of a list of sources${isEdited ? ", through an update" : ""} @once`, async ({
    stage,
  }) => {
    const fine = `${solid(ORANGE)}?edited=${isEdited}`;
    let release = (): void => {};
    const released = new Promise<void>((resolve) => (release = resolve));
    await stage.page.route(`**${fine}`, (route) => released.then(() => route.continue()));
    await stage.call("load", plain({}, { colorMap: [solid(BLUE), fine] }));
    const asked = await stage.viewer.evaluateHandle((viewer) => ({ png: viewer.screenshot() }));
    if (isEdited) await stage.call("update", { view: "slope" });
    release();
    expect((await pictureOf(await asked.evaluateHandle(({ png }) => png))).centre).toBeNear(ORANGE, 1);
  });
}

test("cancelling stops the drawing, and leaves the viewer as it was", async ({ openStage }) => {
  const stage = await openStage();
  const before = await stage.show(orange());
  const outcome = await stage.viewer.evaluate(async (viewer) => {
    const cancel = new AbortController();
    globalThis.draws = 0;
    const [owner, name] =
      viewer.backend === "webgpu"
        ? [GPURenderPassEncoder.prototype, "drawIndexed"]
        : [WebGL2RenderingContext.prototype, "drawElementsInstanced"];
    const draw = Reflect.get(owner, name);
    Reflect.set(owner, name, function (this: unknown, ...given: unknown[]): void {
      if (++draws === 2) queueMicrotask(() => cancel.abort());
      draw.apply(this, given);
    });
    const error = await viewer
      .screenshot({ width: 8192, height: 8192, signal: cancel.signal })
      .catch(({ name }) => name);
    const atRejection = draws;
    await new Promise((resolve) => setTimeout(resolve, 1500));
    const early = await viewer.screenshot({ signal: AbortSignal.abort("mine") }).catch((reason) => reason);
    return { error, early, drawnSince: draws - atRejection };
  });
  expect(outcome).toEqual({ error: "AbortError", early: "mine", drawnSince: 0 });
  expect((await stage.picture()).differenceFrom(before)).toBe(0);
  expect((await stage.change({ layers: [{ color: "#3264c8" }] })).centre).toBeNear(BLUE, 1);
});

test("a screenshot uses no 2D canvas, and a bad size is refused @once", async ({ openStage }) => {
  const stage = await openStage();
  await stage.page.evaluate(
    "delete globalThis.OffscreenCanvas; CanvasRenderingContext2D.prototype.putImageData = null",
  );
  expect((await stage.show(orange())).centre).toBeNear(ORANGE, 1);
  const sizes = [{ width: 0, height: 9 }, { height: 1.5 }, { width: 8193 }];
  const codes = await stage.viewer.evaluate(
    (viewer, sizes) => Promise.all(sizes.map((size) => viewer.screenshot(size).catch(({ code }) => code))),
    sizes,
  );
  expect(codes).toEqual(["scene", "scene", "too-large"]);
});
