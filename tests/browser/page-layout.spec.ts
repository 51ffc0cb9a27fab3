import type { Page } from "@playwright/test";
import type { Scene } from "../../www/lib/generated/scene.ts";
import { expect } from "./support/fixtures.ts";
import { fromAbove, png } from "./support/inputs.ts";
import { range } from "./support/maths.ts";
import { Picture } from "./support/picture.ts";
import { ramp, sceneUrl, test } from "./support/tool.ts";

const NAMES = ["Valley", "Lake shore", "Forest edge", "High pasture", "The pass", "Summit"];

/** With everything that can lie over the landscape. */
function busy(): Scene {
  const drape = (legend: string) => ({ src: png(8, (column) => 30 * column), ramp: "viridis" as const, legend });
  return ramp({
    view: "slope",
    drapes: { rain: drape("Rain"), depth: drape("Depth") },
    attribution: "Heights by the survey",
    viewpoints: NAMES.map((name, index) => ({ name, ...fromAbove(64, 16 + index, 0.5) })),
  });
}

const CARDS = "#panel, .top > .card, .views > nav, figure, [role=figure], .readout, .measurement, [part=attribution]";

/** Which cards cover each other or leave the window, and which of the buttons are too small for a finger. */
function faultsOf(page: Page): Promise<string[]> {
  return page.evaluate((selector) => {
    const shown = (wanted: string) =>
      [...document.querySelectorAll(wanted)]
        .filter((element) => element.checkVisibility({ visibilityProperty: true }))
        .map((element) => ({ name: element.ariaLabel ?? element.textContent, box: element.getBoundingClientRect() }));
    const cards = shown(selector);
    const faults = shown("#hud button, #strip button, #panel > * > button")
      .filter(({ box }) => Math.min(box.width, box.height) < 44)
      .map(({ name }) => `${name} is small`);
    for (const [index, { name, box }] of cards.entries()) {
      if (box.left < 0 || box.top < 0 || box.right > innerWidth + 0.5 || box.bottom > innerHeight + 0.5)
        faults.push(`${name} leaves the window`);
      for (const { name: otherName, box: other } of cards.slice(0, index)) {
        const across = Math.min(box.right, other.right) - Math.max(box.left, other.left);
        const down = Math.min(box.bottom, other.bottom) - Math.max(box.top, other.top);
        if (Math.min(across, down) > 0.5) faults.push(`${name} covers ${otherName}`);
      }
    }
    return faults;
  }, CARDS);
}

test("on a touch screen of any size, nothing covers another or moves from its place @once", async ({ openTool }) => {
  const viewport = { width: 375, height: 640 };
  const tool = await openTool(sceneUrl(busy()), { viewport, hasTouch: true, deviceScaleFactor: 0.25 });
  const { page } = tool;
  const tap = async (x: number, z: number): Promise<void> => page.touchscreen.tap(...(await tool.placeOf(x, z)));
  const readout = tool.control("group", "Ground under the cursor");
  const card = tool.control("region", "Measurement");
  const atEverySize = async (check: (label: string) => Promise<void>): Promise<void> => {
    for (const size of [{ width: 568, height: 320 }, { width: 1024, height: 600 }, viewport]) {
      await page.setViewportSize(size);
      for (const fold of ["first", "second"]) {
        await tool.press(/^(Hide|Show) the settings$/);
        const label = `${size.width} x ${size.height}, after the ${fold} press`;
        await expect.poll(() => faultsOf(page), label).toEqual([]);
        await expect(tool.control("button", "Overview"), label).toBeInViewport({ ratio: 1 });
        const isCut = (label: Element): boolean => label.scrollWidth > label.clientWidth;
        for (const words of await tool.control("button", "Choose folder").locator("span").all())
          expect(await words.evaluate(isCut), label).toBe(false);
        await check(label);
      }
    }
  };

  await tap(24, 40);
  await expect(page.getByRole("figure")).toHaveCount(3);
  await atEverySize(async (label) => {
    const { East = 0, South = 0 } = await tool.figures(readout);
    expect([East, South], label).toBeNear([24, 40], 0.3);
  });
  await tap(24, 60);
  const { y = 0, height = 0 } = (await readout.boundingBox()) ?? {};
  expect(y + height, "the readout is clear of the point").toBeLessThan((await tool.placeOf(24, 60))[1]);
  expect(await faultsOf(page)).toEqual([]);
  await tool.press("Viewpoints");
  await tool.press("Summit");
  await expect(page.getByRole("application")).toBeFocused();
  await tool.press("Viewpoints");
  await expect(tool.control("button", "Summit")).toHaveAttribute("aria-current", "true");
  await tool.press("Valley");

  await tool.tab("Inspect");
  await tool.press("Measure", "switch");
  await expect(tool.control("button", "Show the settings"), "the sheet makes room").toBeVisible();
  await tap(20, 30);
  await tap(44, 62);
  await atEverySize(async (label) => {
    await expect(card.getByRole("img"), label).toBeInViewport({ ratio: 1 });
    expect((await card.getByRole("img").boundingBox())?.height, label).toBeGreaterThan(30);
    expect((await tool.figures(card)).Distance ?? null, label).toBeNear(40, 0.3);
  });

  // A pinch in which the first finger stays still.
  const touch = await page.context().newCDPSession(page);
  const fingers = (x: number) => [
    { id: 0, x: 120, y: 250 },
    { id: 1, x, y: 250 },
  ];
  const pin = page.locator(".measured g").first();
  const before = await pin.getAttribute("transform");
  await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(220) });
  await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(260) });
  await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await expect(pin).not.toHaveAttribute("transform", String(before));
  expect((await tool.figures(card)).Distance ?? null).toBeNear(40, 0.3);
});

test("folding the sheet keeps the overview's sides in the picture @once", async ({ openTool }) => {
  const scene = ramp({ camera: undefined, background: "#0000ff" });
  const tool = await openTool(sceneUrl(scene), { viewport: { width: 375, height: 740 }, deviceScaleFactor: 0.25 });
  await tool.press("Hide the settings");
  const landscape = tool.page.locator("#landscape");
  const picture = new Picture(await landscape.screenshot());
  const isLand = ([red, , blue]: number[]): boolean => Number(red) > Number(blue) + 100;
  const landIn = (x: number): number => range(picture.height).filter((y) => isLand(picture.at(x, y))).length;
  expect([landIn(0), landIn(picture.width - 2)]).toEqual([0, 0]);
  expect(landIn(picture.width >> 1)).toBeGreaterThan(10);
});
