// Walking and flying in real time: what stops the figure, the devices, and the camera's API in each mode.
import type { Page } from "@playwright/test";
import type { Camera, Scene } from "../../www/lib/generated/scene.ts";
import { expect, test } from "./support/fixtures.ts";
import { terrain } from "./support/inputs.ts";
import { length, minus, range } from "./support/maths.ts";
import type { Stage } from "./support/stage.ts";
import { EYES_M, feetOf, field, record, rested } from "./support/walking.ts";

const reach = ({ position, target }: Camera): number => length(minus(position, target));
const numbers = ({ position, target }: Camera): number[] => [...position, ...target];
const east = async (stage: Stage): Promise<number> => (await stage.call("getCamera")).target[0];
const landscape = (page: Page) => page.getByRole("application");

/** Stands the figure at x, facing east. */
async function stand(stage: Stage, scene: Scene, x = 10): Promise<void> {
  await stage.call("load", { ...scene, controls: "walk", camera: { position: [x, 50, 32], target: [x + 50, 0, 32] } });
  await landscape(stage.page).focus();
}

/** Runs ahead until nothing more is drawn, with the keys still down. */
async function runUntilStopped(stage: Stage): Promise<Camera> {
  const { keyboard } = stage.page;
  for (const key of ["Shift", "KeyW"]) await keyboard.down(key);
  const camera = await rested(stage);
  for (const key of ["KeyW", "Shift"]) await keyboard.up(key);
  await rested(stage);
  return camera;
}

async function expectNoFrames(stage: Stage): Promise<void> {
  await rested(stage);
  const { framesDrawn } = await stage.stats();
  await stage.frames(10);
  expect((await stage.stats()).framesDrawn).toBe(framesDrawn);
}

test.describe("on foot", { tag: "@once" }, () => {
  // The figure keeps 0.3 m from an edge, and reads slopes across the same distance to each side.
  const OBSTACLES: [name: string, scene: () => Scene, from: number, stopsAt: number][] = [
    ["the map's edge", () => field(), 62, 63.7],
    ["a hole", () => field({ ...terrain(65, (x) => (x > 12 ? 0 : 10)), nodata: 0 }), 10, 11.7],
    [
      "water 1 m deep",
      () =>
        field(
          terrain(65, (x) => 32 - x / 2, 32),
          { water: { level: 27 } },
        ),
      10,
      12,
    ],
    // Half of the 0.6 m must be on the cliff for a rise of 2 in 1 to read as 45°.
    ["a cliff", () => field(terrain(65, (x) => Math.min(Math.max(2 * (x - 12), 0), 40))), 10, 12],
  ];
  for (const [name, scene, from, stopsAt] of OBSTACLES) {
    test(`the figure stops at ${name}, and the picture rests`, async ({ stage }) => {
      await stand(stage, scene(), from);
      const [x, y, z] = feetOf(await runUntilStopped(stage));
      expect(x).toBeNear(stopsAt, 0.02);
      expect(z).toBeNear(32, 0.2);
      expect(y).toBeNear(Number(await stage.call("heightAt", x, z)), 1e-6);
    });
  }

  test("a steep slope is slid down, and the camera stays clear of it whichever way it turns", async ({ stage }) => {
    await stand(stage, field(terrain(65, (x) => Math.min(Math.max(1.5 * (15 - x), 0), 6))), 10.5);
    const { keyboard, mouse } = stage.page;
    const stop = await record(stage);
    await keyboard.down("KeyW");
    await expect.poll(() => east(stage), { intervals: [20] }).toBeGreaterThan(11.2);
    await keyboard.up("KeyW");
    expect(feetOf(await rested(stage))[1]).toBeLessThan(0.3);
    await mouse.move(10, 120);
    await mouse.down();
    for (const step of range(16)) {
      await mouse.move(10 + 19 * step, step % 2 ? 120 - 7 * step : 120);
      await stage.frames(2);
    }
    await mouse.up();
    await rested(stage);
    const moments = await stop();
    expect(moments.filter(({ clearance, isBlocked }) => isBlocked || !(clearance > 0.1))).toEqual([]);
    expect(Math.min(...moments.map(({ clearance }) => clearance)), "the ground was in the way").toBeLessThan(0.5);
  });

  test("the figure falls from a cliff, and comes to rest at its foot", async ({ stage }) => {
    await stand(stage, field(terrain(65, (x) => Math.min(Math.max(4 * (13 - x), 0), 8))), 10.7);
    await stage.page.keyboard.down("KeyW");
    await expect.poll(() => east(stage), { intervals: [20] }).toBeGreaterThan(10.9);
    await stage.page.keyboard.up("KeyW");
    expect(feetOf(await rested(stage))[1]).toBeLessThan(0.01);
  });

  test("walkFrom glides there, finds dry land, and refuses what is no point", async ({ stage }) => {
    await stage.call(
      "load",
      field(
        terrain(65, (x) => 32 - x / 2, 32),
        { water: { level: 12 } },
      ),
    );
    await stage.call("setCamera", { position: [32, 200, 200], target: [32, 16, 32] });
    const stop = await record(stage);
    await stage.call("walkFrom", 20, 30);
    expect(feetOf(await stage.call("getCamera"))).toBeNear([20, 22, 30], 1e-3);
    expect((await stage.call("toScene")).controls).toBe("walk");
    const moments = await stop();
    expect(moments.filter(({ position }) => position[1] > 30 && position[1] < 199).length).toBeGreaterThan(0);
    expect(Math.min(...moments.map(({ clearance }) => clearance))).toBeGreaterThan(0.1);

    await stage.call("walkFrom", 45, 30);
    const [x, y] = feetOf(await stage.call("getCamera"));
    expect([x, y], "the shore").toBeNear([39.5, 12.25], 0.5);
    const refusal = await stage.viewer.evaluate((viewer) => viewer.walkFrom(Number.NaN, 0).catch(({ code }) => code));
    expect(refusal).toBe("scene");
  });

  test("flooded terrain opens from above the water, and the figure floats on it", async ({ stage }) => {
    const flooded = { ...terrain(65, (x) => 32 - x / 2, 32), exaggeration: 2 };
    await stage.call("load", field(flooded, { water: { level: 1600 }, camera: undefined }));
    expect((await stage.call("getCamera")).position[1]).toBeGreaterThan(1600);
    for (const x of [0, 64])
      for (const z of [0, 64]) expect(await stage.call("project", [x, 1600, z])).toBeNear([64, 64], 64);

    await stand(stage, field(flooded, { water: { level: 1600 } }));
    const start = await east(stage);
    await stage.page.keyboard.down("KeyW");
    await expect.poll(() => east(stage), { intervals: [20] }).toBeGreaterThan(start + 0.2);
    await stage.page.keyboard.up("KeyW");
    const camera = await rested(stage);
    expect(feetOf(camera)[1]).toBeNear(1599, 1e-3);
    expect(camera.position[1]).toBeGreaterThan(1600);
  });

  test("a saved scene opens on the same view, in either person, and an update leaves it alone", async ({ stage }) => {
    await stand(stage, field(terrain(65, (x, z) => x / 4 + z / 8)));
    const { mouse, keyboard } = stage.page;
    await mouse.move(64, 64);
    await mouse.down();
    await mouse.move(90, 80);
    await mouse.up();
    await mouse.wheel(0, 300);
    await expect.poll(async () => reach(await rested(stage))).toBeGreaterThan(6);
    const third = await rested(stage);
    for (const person of ["third", "first"]) {
      const camera = await rested(stage);
      await stage.call("update", { exposure: 2 });
      expect(await rested(stage), person).toEqual(camera);
      const saved = await stage.call("toScene");
      await stage.call("load", field());
      await stage.call("load", saved);
      expect(numbers(await rested(stage)), person).toBeNear(numbers(camera), 1e-6);
      if (person === "first") expect(camera.position).toBeNear(third.target, 1e-6);
      await keyboard.press("KeyV");
    }
  });

  test("the figure follows a change of the ground, and flyTo takes it along", async ({ stage }) => {
    await stand(stage, field(terrain(65, () => 10, 10)));
    await stage.call("update", { terrain: { exaggeration: 3 } });
    expect(feetOf(await rested(stage))).toBeNear([10, 30, 32], 1e-6);
    await stage.call("flyTo", { position: [40, 32, 50], target: [40, 32, 0] }, { seconds: 0.2 });
    const camera = await stage.call("getCamera");
    expect(feetOf(camera)).toBeNear([40, 30, 50], 1e-6);
    expect(camera.position[2], "facing north").toBeGreaterThan(54);
  });

  test("keys go by their place, only with the focus, and are let go when it leaves", async ({ stage }) => {
    await stand(stage, field());
    const { page } = stage;
    await landscape(page).blur();
    await page.keyboard.press("KeyW", { delay: 50 });
    expect(feetOf(await rested(stage))).toBeNear([10, 0, 32], 1e-9);

    await landscape(page).focus();
    const session = await page.context().newCDPSession(page);
    // On a French keyboard.
    await session.send("Input.dispatchKeyEvent", { type: "keyDown", code: "KeyW", key: "z" });
    await expect.poll(() => east(stage), { intervals: [20] }).toBeGreaterThan(10.2);
    await landscape(page).blur();
    await expectNoFrames(stage);
    expect(await east(stage)).toBeLessThan(30);
    await session.detach();
  });
});

test.describe("flying", { tag: "@once" }, () => {
  test("keeps the camera that it is given, stays above the ground, and hands back a view to orbit", async ({
    stage,
  }) => {
    const camera: Camera = { position: [10, 4, 32], target: [11, 3.8, 32], fov: 50 };
    await stage.call("load", field({}, { camera }));
    await stage.call("update", { controls: "fly" });
    expect(await rested(stage)).toEqual(camera);
    await landscape(stage.page).focus();
    await stage.page.keyboard.down("KeyQ");
    const { position } = await rested(stage);
    await stage.page.keyboard.up("KeyQ");
    // A hundredth of this small terrain's diagonal.
    const floor = Math.hypot(65, 65) / 100;
    expect(position).toBeNear([10, floor, 32], 1e-6);
    await stage.call("update", { controls: "orbit" });
    expect(numbers(await rested(stage))).toBeNear([...position, 10 + 5 * floor, 0, 32], 1e-6);
  });

  test("a key interrupts flyTo where it is", async ({ stage }) => {
    await stage.call("load", field({}, { controls: "fly" }));
    const flight = stage.call("flyTo", { position: [60, 20, 32], target: [0, 0, 32] }, { seconds: 1000 });
    await landscape(stage.page).press("KeyE");
    await flight;
    expect((await rested(stage)).position[0]).toBeNear(10, 0.5);
  });
});

test("a gamepad walks, turns and changes the view, and draws nothing at rest @once", async ({
  openPage,
  openStage,
}) => {
  const page = await openPage({ reducedMotion: "reduce" });
  const scripts: string[] = [];
  page.on("request", (request) => request.url().endsWith(".js") && scripts.push(request.url()));
  const stage = await openStage({ size: [32, 32] }, page);
  // Chromium cannot emulate one. Its sticks drift a little, as real ones do.
  const pad = await page.evaluateHandle(() => {
    const buttons = Array.from({ length: 17 }, () => ({ pressed: false }));
    const pad = { mapping: "standard", axes: [0.05, -0.1, 0.1, 0], buttons };
    navigator.getGamepads = () => [null, pad as unknown as Gamepad];
    return pad;
  });
  const push = (...axes: number[]) => pad.evaluate((own, axes) => void own.axes.splice(0, 4, ...axes), axes);
  await stage.call("load", field());
  const forOrbit = scripts.length;
  const stop = await record(stage);
  await stage.call("update", { controls: "walk" });
  expect(scripts.length, "walking is fetched when it is chosen").toBeGreaterThan(forOrbit);
  await rested(stage);
  expect((await stop()).flatMap(feetOf), "no glide under reduced motion").toBeNear([10, 0, 32], 1e-9);

  await landscape(page).focus();
  await expectNoFrames(stage);
  await push(0, -1, 0, 0);
  await expect.poll(() => east(stage), { intervals: [20] }).toBeGreaterThan(10.3);
  await push(0, 0, 1, 0);
  await expect.poll(async () => (await stage.call("getCamera")).position[2], { intervals: [20] }).toBeLessThan(31.5);
  await push(0, 0, 0, 0);
  await pad.evaluate(({ buttons }) => Object.assign(buttons[3] ?? {}, { pressed: true }));
  await expectNoFrames(stage);
  expect((await stage.call("getCamera")).position[1]).toBeNear(EYES_M, 1e-9);

  await landscape(page).blur();
  await push(0, -1, 0, 0);
  await expectNoFrames(stage);
});

test("the stick walks while a second finger looks, and the page still scrolls @once", async ({
  openPage,
  openStage,
}) => {
  const page = await openPage({ hasTouch: true, isMobile: false, reducedMotion: "reduce" });
  await page.evaluate(() => Object.assign(document.body.style, { height: "2000px" }));
  const stage = await openStage({ size: [300, 200], pixelRatio: 0.1, gestures: "cooperative" }, page);
  await stand(stage, field());
  const session = await page.context().newCDPSession(page);
  const touch = (type: "touchStart" | "touchMove" | "touchEnd", ...points: [number, number][]) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ id, x, y })) });
  const box = await page.getByRole("group", { name: "Stick" }).boundingBox();
  const [x, y] = [Number(box?.x) + 52, Number(box?.y) + 52];

  await touch("touchStart", [x, y]);
  await touch("touchMove", [x, y - 30]);
  await expect.poll(() => east(stage), { intervals: [20] }).toBeGreaterThan(10.3);
  expect((await stage.call("getCamera")).position[2]).toBeNear(32, 1e-6);
  await touch("touchStart", [x, y - 30], [150, 50]);
  for (const step of range(3, 1)) await touch("touchMove", [x, y - 30], [150 + 20 * step, 50]);
  await expect.poll(async () => (await stage.call("getCamera")).target[2], { intervals: [20] }).toBeGreaterThan(32.2);
  await touch("touchEnd");
  await expectNoFrames(stage);
  expect(await page.evaluate(() => scrollY)).toBe(0);

  await page.getByRole("button", { name: "View" }).tap();
  const before = await rested(stage);
  expect(before.position[1]).toBeNear(EYES_M, 1e-9);
  await touch("touchStart", [180, 150]);
  for (const step of range(4, 1)) await touch("touchMove", [180, 150 - 20 * step]);
  await touch("touchEnd");
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(0);
  expect(await rested(stage)).toEqual(before);

  await stage.call("update", { controls: "orbit" });
  await expect(page.getByRole("button")).toHaveCount(0);
});
