import type { Scene } from "../../www/lib/generated/scene.ts";
import type { Vec3 } from "../../www/lib/types.ts";
import { expect, test } from "./support/fixtures.ts";
import { plain, png } from "./support/inputs.ts";

/** Orange in the north-west quarter, and blue elsewhere. */
const quartered = (): Scene =>
  plain({
    layers: [{ color: "#c86432" }, { color: "#3264c8" }],
    splats: [png(64, (x, y) => (x < 32 && y < 32 ? [255, 0, 0] : [0, 255, 0]))],
    background: "#102030",
  });

test("the canvas on screen shows the picture", async ({ stage }) => {
  const picture = await stage.show(quartered());
  const screen = await stage.onScreen();
  expect([...screen.at(32, 32), ...screen.at(32, 96)]).toBeNear([200, 100, 50, 50, 100, 200], 1);
  expect(screen.differenceFrom(picture)).toBeLessThan(0.5);
});

test("nothing is drawn while the view is still", async ({ stage }) => {
  await stage.show(quartered());
  const { framesDrawn } = await stage.stats();
  await stage.frames(20);
  expect((await stage.stats()).framesDrawn).toBe(framesDrawn);
  await stage.call("renderFrame");
  expect((await stage.stats()).framesDrawn).toBe(framesDrawn + 1);
});

test("the canvas follows its container's size and the device's pixel ratio", async ({ openPage, openStage }) => {
  const stage = await openStage({ pixelRatio: undefined, size: [64, 64] }, await openPage({ deviceScaleFactor: 2 }));
  const pixels = (): Promise<number[]> =>
    stage.page.locator("canvas").evaluate(({ width, height }: HTMLCanvasElement) => [width, height]);
  await stage.show(quartered());
  expect(await pixels()).toEqual([128, 128]);
  await stage.container.evaluate(({ style }) => style.setProperty("width", "100px"));
  await expect.poll(pixels).toEqual([200, 128]);
  // The field of view is vertical, so the terrain stays 128 pixels wide, in the middle.
  const screen = await stage.onScreen();
  expect([...screen.at(30, 32), ...screen.at(42, 32)]).toBeNear([16, 32, 48, 200, 100, 50], 1);
});

test("antialiasing gives edge pixels a share of both sides", async ({ stage, openStage }) => {
  const scene = plain({ layers: [{ color: "#ffffff" }], background: "#000000" });
  scene.camera = { position: [0, 90, -20], target: [32, 0, 32] };
  const isMixed = ([grey]: Vec3): boolean => grey > 20 && grey < 235;
  expect((await stage.show(scene)).count(isMixed)).toBe(0);
  expect((await (await openStage({ antialias: true })).show(scene)).count(isMixed)).toBeGreaterThan(80);
});

test("a viewer with no size still settles, and dispose empties the container", async ({ openStage }) => {
  const stage = await openStage({ size: [0, 0] });
  await stage.call("load", quartered());
  await stage.call("settled");
  expect((await stage.stats()).framesDrawn).toBe(0);
  await stage.container.evaluate(({ style }) => Object.assign(style, { width: "64px", height: "64px" }) && undefined);
  await expect(stage.page.locator("canvas")).toHaveCount(1);
  const codes = await stage.viewer.evaluate(async (viewer) => {
    const scene = viewer.toScene();
    const pending = viewer.load(scene);
    viewer.dispose();
    viewer.dispose();
    const calls = [pending, viewer.load(scene), viewer.update({}), viewer.settled(), viewer.screenshot()];
    return (await Promise.allSettled(calls)).map((call) => call.status === "rejected" && call.reason.code);
  });
  expect(codes).toEqual(Array(5).fill("disposed"));
  expect(await stage.container.evaluate(({ childElementCount }) => childElementCount)).toBe(0);
  expect(await stage.call("heightAt", 1, 1)).toBeNull();
});
