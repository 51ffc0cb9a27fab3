// The viewer takes no more of a page than it is given.
import type { Locator, Page } from "@playwright/test";
import type { Camera } from "../../www/lib/generated/scene.ts";
import type { Vec3 } from "../../www/lib/types.ts";
import {
  BLUE,
  embed,
  framesPass,
  heardOn,
  type Landscape,
  ORANGE,
  onScreen,
  painted,
  sceneFile,
  set,
  watchResources,
} from "./embedding.ts";
import { expect, test } from "./support/fixtures.ts";
import { terrain } from "./support/inputs.ts";
import { length, minus, range } from "./support/maths.ts";
import { setTabHidden } from "./support/visibility.ts";

const START: Camera = { position: [32, 30, 72], target: [32, 0, 32], fov: 50 };
const NORTH: Camera = { position: [32, 10, -8], target: [32, 0, 32], fov: 40 };

async function onLongPage(page: Page, attributes = ""): Promise<Locator> {
  const src = sceneFile(painted(ORANGE, { camera: START }));
  const element = await embed(
    page,
    `<landscape-viewer src="${src}" ${attributes}></landscape-viewer><p style="height: 3000px">`,
  );
  await set(element);
  return element;
}

async function restedCamera(element: Locator): Promise<Camera> {
  await framesPass(element.page(), 2);
  return (await set(element)).camera as Camera;
}

const reach = ({ position, target }: Camera): number => length(minus(position, target));
const scrolled = (page: Page): Promise<number> => page.evaluate(() => scrollY);

async function framesDrawnOver(element: Locator, frames: number): Promise<number> {
  const count = (): Promise<number> => element.evaluate(({ viewer }: Landscape) => viewer?.stats.framesDrawn ?? 0);
  const before = await count();
  await framesPass(element.page(), frames);
  return (await count()) - before;
}

test.describe("a good guest", { tag: "@webgpu" }, () => {
  test("the wheel scrolls the page, unless Ctrl is held or the author opts out", async ({ openPage }) => {
    const page = await openPage();
    const element = await onLongPage(page);
    await page.mouse.move(64, 100);
    await page.mouse.wheel(0, 20);
    await expect.poll(() => scrolled(page)).toBe(20);
    expect(await restedCamera(element)).toEqual(START);
    await page.keyboard.down("Control");
    await page.mouse.wheel(0, -100);
    await page.keyboard.up("Control");
    await expect.poll(async () => reach(await restedCamera(element))).toBeLessThan(48);
    await set(element, { gestures: "greedy" });
    await page.mouse.wheel(0, 400);
    await expect.poll(async () => reach(await restedCamera(element))).toBeGreaterThan(55);
    expect(await scrolled(page)).toBe(20);
  });

  test("one finger scrolls the page up and down and turns the view sideways, and two move the view", async ({
    openPage,
  }) => {
    const page = await openPage({ hasTouch: true });
    const [element, session] = [await onLongPage(page), await page.context().newCDPSession(page)];
    const swipe = async (xs: number[], right: number, down: number): Promise<Camera> => {
      for (const step of range(11)) {
        const touchPoints = xs.map((x, id) => ({ id, x: x + (right * step) / 10, y: 100 + (down * step) / 10 }));
        await session.send("Input.dispatchTouchEvent", { type: step === 0 ? "touchStart" : "touchMove", touchPoints });
      }
      await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
      return restedCamera(element);
    };
    expect((await swipe([30], 50, 0)).position[0]).toBeLessThan(22);
    const panned = await swipe([40, 90], 0, -50);
    expect(length(minus(panned.target, START.target))).toBeGreaterThan(5);
    expect(await scrolled(page)).toBe(0);
    expect(await swipe([64], 0, -60)).toEqual(panned);
    await expect.poll(() => scrolled(page)).toBeGreaterThan(20);
  });

  test("Tab reaches it, a ring shows, and keys move it; with no controls it is an image", async ({ openPage }) => {
    const page = await openPage();
    const element = await onLongPage(page, 'alt="A plain" style="--focus-color: #3264c8"');
    await page.keyboard.press("Tab");
    await expect(page.getByRole("application", { name: "A plain" })).toBeFocused();
    const screen = await onScreen(element);
    expect([screen.at(1, 64), screen.at(64, 126)]).toEqual([BLUE, BLUE]);
    await page.keyboard.press("ArrowDown");
    expect((await restedCamera(element)).target[2]).toBeGreaterThan(34);
    expect(await scrolled(page)).toBe(0);
    await set(element, { controls: "none", alt: "Still" });
    await expect(page.getByRole("img", { name: "Still" })).not.toHaveAttribute("tabindex");
  });

  test("auto-rotate turns only while it can be seen and motion is welcome", async ({ openPage }) => {
    const page = await openPage();
    const element = await onLongPage(page);
    expect(await framesDrawnOver(element, 10)).toBe(0);
    await set(element, { "auto-rotate": "" });
    const hideTab = (hidden: boolean) => (): Promise<unknown> => page.evaluate(setTabHidden, hidden);
    const style = (text: string) => (): Promise<unknown> => set(element, { style: text });
    const pauses: Record<string, (() => Promise<unknown>)[]> = {
      "off screen": [() => page.evaluate("scrollTo(0, 1000)"), () => page.evaluate("scrollTo(0, 0)")],
      "in a hidden tab": [hideTab(true), hideTab(false)],
      "display: none": [style("display: none"), style("")],
      "no size": [style("width: 0"), style("")],
      "reduced motion": (["reduce", "no-preference"] as const).map(
        (reducedMotion) => () => page.emulateMedia({ reducedMotion }),
      ),
      "switched off": [() => set(element, { "auto-rotate": null }), () => set(element, { "auto-rotate": "" })],
    };
    for (const [name, [pause, resume]] of Object.entries(pauses)) {
      await pause?.();
      await restedCamera(element);
      expect(await framesDrawnOver(element, 10), name).toBe(0);
      await resume?.();
      await expect.poll(() => framesDrawnOver(element, 10), `after ${name}`).toBeGreaterThan(1);
    }
    const camera = await restedCamera(element);
    expect([...camera.target, reach(camera), camera.position[1]]).toBeNear([32, 0, 32, 50, 30], 1e-6);
    expect(camera.position[0]).not.toBeNear(32, 0.01);
  });

  test("a viewer that a scrolling box clips away draws nothing", async ({ openPage }) => {
    const src = sceneFile(painted(ORANGE));
    const element = await embed(
      await openPage(),
      `<div style="height: 40px; overflow: auto"><p style="height: 60px"></p><landscape-viewer auto-rotate src="${src}"></landscape-viewer></div>`,
    );
    await restedCamera(element);
    await expect.poll(() => framesDrawnOver(element, 10)).toBe(0);
  });

  test("flyTo stays above the ground and lands exactly; it yields to another move, and to reduced motion", async ({
    openStage,
  }) => {
    const stage = await openStage();
    const hills = terrain(65, (x) => Math.abs(x - 32));
    await stage.show(painted(ORANGE, { terrain: hills, camera: START }));
    const fly = (camera: Camera, seconds: number): Promise<number[]> =>
      stage.viewer.evaluate(
        async (viewer, { camera, seconds }) => {
          const clearances: number[] = [];
          const note = ({ detail: { position } }: CustomEvent<Camera>): unknown =>
            clearances.push(position[1] - (viewer.heightAt(position[0], position[2]) ?? 0));
          viewer.addEventListener("camerachange", note);
          // A slow machine's clock must not skip the way there.
          const [now, start, request] = [performance.now, performance.now(), requestAnimationFrame];
          window.requestAnimationFrame = (callback): number => request(() => callback(performance.now()));
          performance.now = (): number => start + 100 * clearances.length;
          await viewer.flyTo(camera, { seconds });
          performance.now = now;
          window.requestAnimationFrame = request;
          viewer.removeEventListener("camerachange", note);
          return clearances;
        },
        { camera, seconds },
      );
    const clearances = await fly(NORTH, 1);
    expect(clearances.length).toBeNear(11, 1);
    expect(Math.min(...clearances)).toBeGreaterThan(0);
    expect(await stage.call("getCamera")).toEqual(NORTH);
    await stage.viewer.evaluate(
      (viewer, [far, camera]) => Promise.all([viewer.flyTo(far, { seconds: 1e6 }), viewer.setCamera(camera)]),
      [NORTH, START] as const,
    );
    expect(await stage.call("getCamera")).toEqual(START);
    await expect(stage.call("flyTo", { ...START, target: START.position })).rejects.toThrow("camera.target");
    await stage.page.emulateMedia({ reducedMotion: "reduce" });
    expect(await fly(NORTH, 1e6)).toHaveLength(1);
  });
});

test("twenty viewers share eight contexts, keep their pictures, and revive when used", async ({
  openPage,
  backend,
}) => {
  const page = await openPage();
  await watchResources(page);
  const colors = range(20).map((index): Vec3 => [10 + 12 * index, 250 - 12 * index, 99]);
  const tags = colors.map(
    (color) =>
      `<landscape-viewer style="float: left; width: 48px; height: 48px" backend="${backend}" quality="low"
         src="${sceneFile(painted(color))}"></landscape-viewer>`,
  );
  await embed(page, `<main style="width: 240px; height: 192px">${tags.join("")}</main>`);
  const [elements, main] = [await page.locator("landscape-viewer").all(), page.locator("main")];
  const shown = async (): Promise<number[]> => {
    const screen = await onScreen(main);
    return range(20).flatMap((index) => screen.at(48 * (index % 5) + 24, 48 * Math.floor(index / 5) + 24));
  };
  await Promise.all(elements.map((element) => set(element)));
  expect(await shown()).toBeNear(colors.flat(), 1);

  const resting = await page
    .locator("landscape-viewer")
    .evaluateAll((all: Landscape[]) => all.flatMap(({ viewer }, index) => (viewer?.stats.gpuBytes ? [] : [index])));
  expect(resting).toHaveLength(12);
  const [dragged, updated] = resting.map((index) => elements[index]) as [Locator, Locator];
  const before = await restedCamera(dragged);
  await dragged.getByRole("application").press("+");
  expect(reach(await restedCamera(dragged))).toBeLessThan(0.9 * reach(before));
  await updated.evaluate(({ viewer }: Landscape) => viewer?.update({ layers: [{ color: "#3264c8" }] }));
  expect(await shown()).toBeNear(colors.with(resting[1] as number, BLUE).flat(), 1);
  expect(await page.evaluate(() => resources.mostLive)).toBe(8);
  expect(await heardOn(page)).toEqual(Array(20).fill("load"));
});

test("turning viewers do not fight over contexts, and one that scrolls back into view turns again", {
  tag: "@webgpu",
}, async ({ openPage }) => {
  const page = await openPage();
  await watchResources(page);
  const tag = `<landscape-viewer style="float: left; width: 16px; height: 16px" quality="low" auto-rotate
    src="${sceneFile(painted(ORANGE, { camera: START }))}"></landscape-viewer>`;
  const first = await embed(page, `${tag}<p style="height: 3000px"></p>${tag.repeat(9)}`);
  await set(first);
  await page.evaluate("scrollTo(0, 4000)");
  await Promise.all((await page.locator("landscape-viewer").all()).map((element) => set(element)));
  const openedOver = async (frames: number): Promise<number> => {
    const before = await page.evaluate(() => resources.opened);
    await framesPass(page, frames);
    return (await page.evaluate(() => resources.opened)) - before;
  };
  await expect.poll(() => openedOver(20)).toBe(0);
  expect(await first.evaluate(({ viewer }: Landscape) => viewer?.stats.gpuBytes)).toBe(0);
  await page.evaluate("scrollTo(0, 0)");
  await expect.poll(() => framesDrawnOver(first, 10)).toBeGreaterThan(1);
});
