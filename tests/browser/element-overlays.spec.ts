// What the element lays over its picture, and how it takes input through that.
import AxeBuilder from "@axe-core/playwright";
import type { Locator, Page } from "@playwright/test";
import type { Camera, Scene } from "../../www/lib/generated/scene.ts";
import type { Vec3 } from "../../www/lib/types.ts";
import { embed, framesPass, heardOn, type Landscape, ORANGE, painted, sceneFile, set } from "./embedding.ts";
import { expect, test } from "./support/fixtures.ts";
import { file, fromAbove, png, terrain } from "./support/inputs.ts";
import { length, minus, RADIANS, range } from "./support/maths.ts";

const ALL = "viewpoints compass scale coordinates legend";
const FROM_WEST: Camera = { position: [-60, 80, 32], target: [32, 32, 32], fov: 50 };

/** 64 m square, rising 1 in 2 toward the east, and drawn twice as high. Its middle is 32 m up as drawn. */
const slope = (changes: Partial<Scene> = {}): Scene =>
  painted(ORANGE, {
    terrain: { ...terrain(65, (x) => x / 2, 32), exaggeration: 2 },
    camera: fromAbove(64, 32, 0.5),
    ...changes,
  });

const cameraOf = async (element: Locator): Promise<Required<Camera>> => {
  await framesPass(element.page(), 2);
  return (await set(element)).camera as Required<Camera>;
};

const middleOf = (own: Locator): Promise<number[]> =>
  own.evaluate((own) => {
    const { x, y, width, height } = own.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  });

/** Of the controls, the legends and the credit: those that show, and those that leave the element or meet another. */
function layoutOf(element: Locator): Promise<{ shown: string[]; clashes: string[] }> {
  return element.evaluate((host) => {
    const names = ["viewpoints", "compass", "scale", "coordinates", "legend", "attribution"];
    const parts = [...(host.shadowRoot?.querySelectorAll(names.map((name) => `[part=${name}]`).join()) ?? [])];
    const boxes = parts.flatMap((part) => {
      let { left, top, right, bottom } = part.getBoundingClientRect();
      for (let parent = part.parentElement; parent; parent = parent.parentElement) {
        if (getComputedStyle(parent).overflow === "visible" || getComputedStyle(parent).display === "contents")
          continue;
        const clip = parent.getBoundingClientRect();
        [left, top] = [Math.max(left, clip.left), Math.max(top, clip.top)];
        [right, bottom] = [Math.min(right, clip.right), Math.min(bottom, clip.bottom)];
      }
      return right > left && bottom > top ? [{ name: part.part.value, left, top, right, bottom }] : [];
    });
    const outer = host.getBoundingClientRect();
    const clashes = boxes.flatMap((a, index) => [
      ...(a.left < outer.left || a.top < outer.top || a.right > outer.right + 0.1 || a.bottom > outer.bottom + 0.1
        ? [`${a.name} is outside`]
        : []),
      ...boxes
        .slice(0, index)
        .filter((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)
        .map((b) => `${a.name} meets ${b.name}`),
    ]);
    return { shown: boxes.map(({ name }) => name), clashes };
  });
}

async function withControl(page: Page, act: () => Promise<void>): Promise<void> {
  await page.keyboard.down("Control");
  await act();
  await page.keyboard.up("Control");
}

test("the map controls come when asked for, tell the truth, and keep clear of each other @once", async ({
  openPage,
}) => {
  const page = await openPage({
    viewport: { width: 640, height: 480 },
    deviceScaleFactor: 0.25,
    reducedMotion: "reduce",
  });
  const fetched: string[] = [];
  page.on("request", (request) => request.url().includes("map-controls") && fetched.push(request.url()));
  const depth = { src: png(65, (x) => 1000 * x, 16), ramp: "blues" as const, legend: "Depth" };
  const viewpoints = [{ name: "<b>West</b>", ...FROM_WEST }];
  const scene = slope({ viewpoints, drapes: { depth }, attribution: "A survey", view: "height" });
  const element = await embed(
    page,
    `<style>::part(compass) { color: rgb(1, 2, 3) } ::part(viewpoint current) { background: rgb(4, 5, 6) }</style>
     <main><h1 style="position: fixed; right: 0">A</h1>
     <landscape-viewer src="${sceneFile(scene)}" backend="webgl2" quality="low" style="width: 480px; height: 400px"></landscape-viewer></main>`,
  );
  const part = (name: string): Locator => element.locator(`[part=${name}]`);
  await set(element);
  expect([fetched, (await layoutOf(element)).shown]).toEqual([[], ["legend", "attribution"]]);
  await set(element, { show: ALL });

  await test.step("they read the scene", async () => {
    // The picture's 400 pixels span 64 m.
    await expect(part("scale")).toHaveText("10 m");
    expect((await part("scale-bar").boundingBox())?.width ?? 0).toBeNear(62.5, 0.1);
    await expect(part("coordinates")).toHaveText("32.0 m east, 32.0 m south Height 16.0 m");
    await page.mouse.move(240 + 100, 200 - 50);
    await expect(part("coordinates")).toHaveText("48.0 m east, 24.0 m south Height 24.0 m");
    await expect(page.getByRole("figure", { name: "Height: from 0.0 m to 32.0 m" })).toContainText("16.0 m");
    await set(element, { view: "slope" });
    await expect(page.getByRole("figure", { name: "Slope: from 0° to 60°+" })).toBeVisible();
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    expect(violations).toEqual([]);
  });

  await test.step("the buttons move the camera", async () => {
    const west = page.getByRole("button", { name: "<b>West</b>" });
    await west.click();
    expect(await cameraOf(element)).toEqual(FROM_WEST);
    // The line of sight falls 48 m in 92, and meets the water, which is drawn at 44 m, after 69.
    await set(element, { "water-height": "22" });
    await expect(part("coordinates"), "this view has no water").toContainText("32.0 m east");
    await set(element, { view: "shaded" });
    await expect(part("coordinates")).toHaveText("9.0 m east, 32.0 m south Height 22.0 m");
    await set(element, { "water-height": null, view: "slope" });
    await expect(west).toHaveAttribute("aria-current", "true");
    await expect(west).toHaveCSS("background-color", "rgb(4, 5, 6)");
    await expect(page.getByRole("application")).toBeFocused();
    const compass = page.getByRole("button", { name: "Facing 90°. Face north" });
    await expect(compass).toHaveCSS("color", "rgb(1, 2, 3)");
    await compass.press("Enter");
    expect((await cameraOf(element)).position).toBeNear([32, 80, 124], 1e-6);
    await set(element, { controls: "fly" });
    await west.click();
    await compass.click();
    const { position, target } = await cameraOf(element);
    expect([...position, target[0]], "a flyer turns on the spot").toBeNear([...FROM_WEST.position, -60], 1e-3);
    await set(element, { controls: null });
    await page.getByRole("button", { name: "Opening view" }).click();
    expect(await cameraOf(element)).toEqual(scene.camera);
  });

  await test.step("at any size", async () => {
    await element.evaluate(({ viewer }: Landscape, patch) => viewer?.update(patch), {
      viewpoints: range(12).map((index) => ({ name: `A place with a long name ${index}`, ...FROM_WEST })),
      attribution: "Heights and imagery from a survey with a long name, and from its many partners. ".repeat(2),
    });
    const everything = ["viewpoints", "compass", "legend", "legend", "scale", "coordinates", "attribution"];
    for (const [width, height] of [
      [640, 480],
      [320, 480],
      [568, 320],
      [375, 211],
      [320, 180],
      [200, 400],
      [128, 128],
      [600, 60],
    ] as const) {
      await element.evaluate(
        (own: Landscape, style) => own.setAttribute("style", style),
        `width: ${width}px; height: ${height}px`,
      );
      const { shown, clashes } = await layoutOf(element);
      expect(clashes, `${width} x ${height}`).toEqual([]);
      if (width >= 320 && height >= 211) expect(shown, `${width} x ${height}`).toEqual(everything);
      else expect(shown).toContain("attribution");
    }
  });

  await test.step("a wrong name spoils no other, and the credit outlasts the controls", async () => {
    await set(element, { style: "width: 480px; height: 400px", show: "scale compas" });
    await expect(page.getByRole("alert")).toContainText('"compas" is not known');
    expect((await layoutOf(element)).shown).toEqual(["legend", "scale", "attribution"]);
    await set(element, { show: null });
    await expect(page.getByRole("alert")).toBeHidden();
    expect((await layoutOf(element)).shown).toEqual(["legend", "attribution"]);
    expect(await heardOn(page)).toEqual(["load", "error scene"]);
  });

  await test.step("a guessed scale says so, and a place on Earth has its latitude", async () => {
    await set(element, { show: ALL, src: sceneFile({ ...slope(), terrain: { src: depth.src } }) });
    await expect(part("scale")).toContainText("(a guess)");
    const ground = {
      src: file("grid.asc", "ncols 2\nnrows 2\nxllcorner -70.01\nyllcorner -33.01\ncellsize 0.01\n5 5\n5 5"),
      crs: "EPSG:4326",
    };
    await page.mouse.move(600, 450);
    await set(element, { src: sceneFile({ terrain: ground, view: "albedo", layers: [{ color: "#888" }] }) });
    await element.evaluate(({ viewer }: Landscape) => {
      const [x, z] = viewer?.toWorld(-70.002, -33.003) ?? [0, 0];
      viewer?.setCamera({ position: [x, 500, z], target: [x, 0, z] });
    });
    await expect(part("coordinates")).toHaveText("33.00300° S, 70.00200° W Height 5.0 m");
  });
});

test("the element keeps its place and its input right on an awkward page @once", async ({ openPage, allow }) => {
  const page = await openPage({ viewport: { width: 400, height: 300 }, reducedMotion: "reduce" });
  const scene = slope({ water: { height: 8 } });
  const element = await embed(
    page,
    `<style>p, h3 { margin: 19px } button { position: relative }</style>
     <landscape-viewer src="${sceneFile(scene)}" backend="webgl2" quality="low" style="transform-origin: 0 0">
       <p slot="hotspot" data-position="16 16">p</p><h3 slot="hotspot" data-position="48 16">h</h3>
       <button slot="hotspot" data-position="48 48">b</button>
     </landscape-viewer><div style="height: 3000px"></div>`,
  );
  const look = (camera: Camera): Promise<unknown> =>
    element.evaluate(({ viewer }: Landscape, camera) => viewer?.setCamera(camera), camera).then(() => set(element));
  const project = (point: Vec3): Promise<number[] | null> =>
    element.evaluate(({ viewer }: Landscape, point) => viewer?.project(point) ?? null, point);
  const button = element.locator("button");
  await set(element);

  await test.step("any tag is centred on its point, and Ctrl with the wheel zooms over it", async () => {
    const middles = await Promise.all(["p", "h3", "button"].map((tag) => middleOf(element.locator(tag))));
    expect(middles.flat()).toBeNear([32, 32, 96, 32, 96, 96], 0.6);
    await page.mouse.move(96, 96);
    await withControl(page, () => page.mouse.wheel(0, -100));
    await expect
      .poll(async () => (await cameraOf(element)).position[1])
      .toBeLessThan(0.9 * Number(scene.camera?.position[1]));
    expect(await middleOf(button)).toBeNear([96, 96], 0.6);
  });

  await test.step("true heights follow the exaggeration", async () => {
    // Level with the point's true height, from 100 m to the south, so that 64 pixels span 50 m.
    await look({ position: [48, 30, 148], target: [48, 30, 48], fov: (2 * Math.atan(0.5)) / RADIANS });
    await button.evaluate((own) => own.setAttribute("data-height", "30"));
    expect(await middleOf(button)).toBeNear([64, 64 - (30 * 64) / 50], 0.6);
    const level = (): Promise<unknown> => element.evaluate(({ viewer }: Landscape) => viewer?.terrain?.waterLevel);
    expect(await level()).toBe(16);
    await set(element, { exaggeration: "1" });
    expect([...(await middleOf(button)), Number(await level())]).toBeNear([64, 64, 8], 0.6);
    await set(element, { exaggeration: null, "water-height": "3" });
    expect(await level()).toBe(6);
  });

  await test.step("a bad position is reported once, until it is put right", async () => {
    allow(/"99 0" is hidden: there is no ground there/);
    await button.evaluate((own) => own.setAttribute("data-position", "48;48"));
    await expect(page.getByRole("alert")).toContainText('data-position="48;48" cannot be placed');
    await look(fromAbove(64, 32, 0.5));
    await button.evaluate((own) => Object.assign((own as HTMLElement).dataset, { position: "48 48", height: "high" }));
    await expect(page.getByRole("alert")).toContainText('data-height="high"');
    await button.evaluate((own) => {
      own.removeAttribute("data-height");
      own.setAttribute("data-position", "99 0");
    });
    await expect(page.getByRole("alert")).toBeHidden();
    expect(await heardOn(page)).toEqual(["load", "error scene", "error scene", "error scene"]);
    await element.evaluate((own) => own.replaceChildren());
  });

  await test.step("when scaled, the ground stays under the pointer", async () => {
    await element.evaluate((own) => own.style.setProperty("transform", "scale(2)"));
    await page.mouse.move(192, 64);
    const before = await cameraOf(element);
    await withControl(page, () => page.mouse.wheel(0, -300));
    await expect
      .poll(async () => length(minus((await cameraOf(element)).position, before.position)))
      .toBeGreaterThan(1);
    expect(await project([48, 48, 16])).toBeNear([96, 32], 0.3);
    await page.mouse.down({ button: "right" });
    await page.mouse.move(152, 64);
    await page.mouse.up({ button: "right" });
    await cameraOf(element);
    expect(await project([48, 48, 16])).toBeNear([76, 32], 0.3);
    await element.evaluate((own) => own.style.removeProperty("transform"));
  });

  await test.step("Page Down scrolls the article after a drag, and zooms after Tab", async () => {
    for (const controls of ["fly", "orbit"]) {
      await set(element, { controls });
      await page.mouse.click(64, 64);
      await page.keyboard.press("PageDown");
      // Chromium scrolls by seven eighths of the window.
      await expect.poll(() => page.evaluate(() => scrollY), controls).toBeGreaterThan(260);
      await page.evaluate(() => scrollTo(0, 0));
    }
    await look(FROM_WEST);
    await page.keyboard.press("Shift+Tab");
    await page.keyboard.press("Tab");
    await page.keyboard.press("PageDown");
    expect((await cameraOf(element)).position[0]).toBeLessThan(-70);
    expect(await page.evaluate(() => scrollY)).toBe(0);
  });

  await test.step("fit-aspect keeps the width of a wider picture in view", async () => {
    await look(fromAbove(64, 32, 0.5));
    await set(element, { "fit-aspect": "2/1" });
    expect(await project([96, 32, 0])).toBeNear([128, 32], 0.01);
    await set(element, { "fit-aspect": "1/2" });
    expect(await project([64, 32, 0])).toBeNear([128, 0], 0.01);
    await set(element, { "fit-aspect": "wide" });
    await expect(page.getByRole("alert")).toContainText("fit-aspect");
  });

  await test.step('auto-rotate="false" is off', async () => {
    await page.emulateMedia({ reducedMotion: "no-preference" });
    await look(FROM_WEST);
    await set(element, { "auto-rotate": "false", "fit-aspect": null, show: "compass" });
    await framesPass(page, 5);
    expect([await cameraOf(element), await element.evaluate((own: Landscape) => own.autoRotate)]).toEqual([
      FROM_WEST,
      false,
    ]);
  });

  await test.step("in a frame's document it keeps its styles and its viewer", async () => {
    const found = await element.evaluate(async (own: Landscape) => {
      const { viewer } = own;
      const frame = document.body.insertBefore(document.createElement("iframe"), own);
      Object.assign(frame, { width: "336", height: "240" });
      frame.contentDocument?.body.append(own);
      await viewer?.settled();
      const compass = own.shadowRoot?.querySelector<HTMLElement>("[part=compass]");
      return [own.offsetWidth, own.offsetHeight, compass?.offsetWidth, (await own.ready()) === viewer];
    });
    expect(found).toEqual([320, 180, 40, true]);
  });
});
