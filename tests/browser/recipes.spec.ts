// Runs each page of docs/recipes.md as it is written. Its heightmap is a cone, 900 m high in the middle of 2000 m.
import type { Page } from "@playwright/test";
import type { Camera } from "../../www/lib/generated/scene.ts";
import type { Vec3 } from "../../www/lib/types.ts";
import type { Landscape } from "./embedding.ts";
import { examplesIn, readDoc, visit } from "./examples.ts";
import { test as base, expect } from "./support/fixtures.ts";
import { minus, RADIANS } from "./support/maths.ts";
import { Picture } from "./support/picture.ts";

const test = base.extend<{ openRecipe(heading: string, change?: (html: string) => string): Promise<Page> }>({
  openRecipe: ({ openPage, origin }, use) =>
    use(async (heading, change = (html) => html) => {
      const section = readDoc("recipes.md").split(`## ${heading}\n`)[1] ?? "";
      const html = examplesIn("recipes.md", "html").find((example) => section.split("\n## ")[0]?.includes(example));
      if (!html) throw new Error(`There is no recipe under "${heading}".`);
      const page = await openPage({ viewport: { width: 160, height: 160 }, reducedMotion: "reduce" });
      await visit(page, origin, change(html));
      return page;
    }),
});

const cameraOn = (page: Page): Promise<Camera> =>
  page.locator("landscape-viewer:defined").evaluate(async (own: Landscape) => (await own.ready()).getCamera());

// These are about the camera, and compiling the materials would take most of their time.
const unlit = (html: string): string =>
  html.replace("<landscape-viewer", '<landscape-viewer view="height" quality="low"');

test.describe("the recipes", { tag: "@once" }, () => {
  test("a hero section stays in the picture, and lets the page scroll", async ({ openRecipe }) => {
    const page = await openRecipe("A hero section", (html) => `${unlit(html)}<p style="height: 300vh">`);
    const { target } = await cameraOn(page);
    const { mouse, keyboard } = page;
    for (const button of ["right", "middle", "left"] as const) {
      await mouse.move(20, 20);
      await mouse.down({ button });
      await mouse.move(150, 150, { steps: 2 });
      await mouse.up({ button });
    }
    await keyboard.press("-");
    const place = async (): Promise<number[]> => {
      const camera = await cameraOn(page);
      const [east, up, south] = minus(camera.position, camera.target);
      const metres = Math.hypot(east, up, south);
      return [Math.atan2(east, -south) / RADIANS + 360, Math.asin(up / metres) / RADIANS, metres, ...camera.target];
    };
    await expect.poll(place).toBeNear([230, 45, 2400, ...target], 1e-6);
    await mouse.move(80, 80);
    await mouse.wheel(0, 100);
    await expect.poll(() => page.evaluate(() => scrollY)).toBe(100);
  });

  test("a walk's page shows the route, its profile and the summit's name", async ({ openRecipe }) => {
    const page = await openRecipe("A walk", unlit);
    await page.setViewportSize({ width: 400, height: 400 });
    await cameraOn(page);
    await expect(page.locator("[part=profile]")).toContainText(/1.4 km.*↑ \d+ m/);
    const png = await page.locator("landscape-viewer").evaluate(async (own: Landscape) => {
      const viewer = await own.ready();
      return [...new Uint8Array(await (await viewer.screenshot()).arrayBuffer())];
    });
    const picture = new Picture(Buffer.from(png));
    expect(
      picture.count(([red, green]) => red > 250 && green < 70),
      "the route",
    ).toBeGreaterThan(200);
    expect(
      picture.count((color) => Math.max(...color) < 70 && color[2] < 50),
      "the label's halo",
    ).toBeGreaterThan(30);
    await page.getByRole("button", { name: "Play the tour" }).click();
    await expect(page.getByRole("button", { name: "Pause the tour" })).toBeVisible();
  });

  test("an aerial photograph colours the ground", async ({ openRecipe }) => {
    const page = await openRecipe("An aerial photograph", (html) => unlit(html).replace('"height"', '"albedo"'));
    const png = await page.locator("landscape-viewer:defined").evaluate(async (own: Landscape) => {
      const viewer = await own.ready();
      return [...new Uint8Array(await (await viewer.screenshot()).arrayBuffer())];
    });
    // The colour of every image that `visit` serves.
    expect(new Picture(Buffer.from(png)).centre).toBeNear([128, 128, 255], 2);
  });

  test("a scroll story follows the page", async ({ openRecipe }) => {
    const page = await openRecipe("A scroll story", unlit);
    const position = async (): Promise<Vec3> => (await cameraOn(page)).position;
    await expect.poll(position).toEqual([1000, 1500, 3600]);
    await page.mouse.move(80, 80);
    await page.mouse.wheel(0, 80);
    await expect.poll(position).toEqual([1700, 1300, 2600]);
    await page.mouse.wheel(0, 1000);
    await expect.poll(position).toEqual([1300, 1100, 900]);
  });

  test("a brush raises generated ground", async ({ openRecipe }) => {
    const page = await openRecipe("Generated terrain with a sculpting brush", (html) =>
      html
        .replace("viewer.load({", 'viewer.load({ view: "height",')
        .replace("</script>", "globalThis.viewer = viewer</script>"),
    );
    const [x, y, z] = (await (await page.waitForFunction("globalThis.viewer?.pick(80, 80)")).jsonValue()) as Vec3;
    await page.mouse.move(79, 80);
    await page.mouse.down();
    await page.mouse.move(80, 80);
    // The dab is 6 m high at the nearest sample, which is at most 0.71 cells away.
    await expect.poll(async () => Number(await page.evaluate(`viewer.heightAt(${x}, ${z})`)) - y).toBeNear(5.6, 0.45);
  });

  test("a three.js object stands on its ground point", async ({ openRecipe }) => {
    const page = await openRecipe("A three.js object on the ground", (html) =>
      html.replace("await viewer.load({", 'globalThis.viewer = viewer;\nawait viewer.load({ view: "height",'),
    );
    await page.setViewportSize({ width: 300, height: 200 });
    const viewer = await page.waitForFunction(
      () => Reflect.get(globalThis, "viewer")?.terrain && Reflect.get(globalThis, "viewer"),
    );
    const look = (camera: Camera): Promise<void> => viewer.evaluate((own, camera) => own.setCamera(camera), camera);
    /** The pixels of the cone, from the top down. */
    const cone = async (): Promise<[number, number][]> => {
      await viewer.evaluate((own) => own.settled());
      const isCone = ([red, green, blue]: Vec3): boolean => Math.min(red, blue) > green + 30;
      const pixels = new Picture(await page.screenshot()).map((color, x, y) => ({ color, x, y }));
      return pixels.filter(({ color }) => isCone(color)).map(({ x, y }) => [x + 0.5, y + 0.5]);
    };
    const expectTipAt = async (pixel: number[]): Promise<void> => {
      const pixels = await cone();
      expect(pixels.length).toBeGreaterThan(200);
      expect(pixels.at(-1) ?? null).toBeNear(pixel, 1.5);
    };

    // It starts 8 cells from the summit, and the ground falls 3% of its height in each.
    const foot: Vec3 = [1000, 900 * (1 - 0.03 * 8), 1500];
    await look({ position: [1000, foot[1], 2300], target: [1000, foot[1], 1500] });
    await expectTipAt([150, 100]);
    const camera: Camera = { position: [1500, 1100, 2200], target: [1200, 700, 1400] };
    await look(camera);
    await expectTipAt(await viewer.evaluate((own, point) => own.project(point), foot));
    await page.mouse.click(190, 150);
    await expectTipAt([190, 150]);
    await look({ position: [900, 500, -300], target: [1000, 600, 1000] });
    expect(await cone(), "behind the mountain").toEqual([]);
  });
});
