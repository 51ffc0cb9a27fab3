// A published site, as its visitors meet it.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import AxeBuilder from "@axe-core/playwright";
import { unzipSync } from "fflate";
import type { Camera } from "../../www/lib/generated/scene.ts";
import { serve } from "../../www/scripts/server.ts";
import { type Landscape, set } from "./embedding.ts";
import { readDoc } from "./examples.ts";
import { expect } from "./support/fixtures.ts";
import { fromAbove } from "./support/inputs.ts";
import { length, minus, range } from "./support/maths.ts";
import { Picture } from "./support/picture.ts";
import { folderOf, ramp, sceneUrl, test } from "./support/tool.ts";

const POLICY = /`(default-src [^`]+)`/.exec(readDoc("embedding.md"))?.[1] as string;
/** The ramp is 26.57° steep, which is 0.771 of the way from the legend's #f2e26b to its #f0963c. */
const SLOPE_COLOR = [240.5, 167.4, 70.8];
const SOUTH: Camera = { position: [32, 60, 120], target: [32, 16, 32], fov: 50 };

const reach = ({ position, target }: Camera): number => length(minus(position, target));

test("a published page is finished work, under the documented policy @once", async ({
  openTool,
  openPage,
  allow,
}, info) => {
  const scene = ramp({
    view: "slope",
    attribution: "A survey",
    viewpoints: [{ name: "South", ...SOUTH }],
    camera: fromAbove(64, 16, 20),
  });
  const tool = await openTool(sceneUrl(scene));
  const shape = await tool.page.locator("#landscape").evaluate((own) => own.clientWidth / own.clientHeight);
  const folder = folderOf(info.outputPath("site"), unzipSync((await tool.download("Publish")).buffer));
  await tool.page.close();
  const server = await serve({ "/site": folder }, { "content-security-policy": POLICY });
  const address = `${server.origin}/site/`;
  const page = await openPage({
    viewport: { width: 360, height: 640 },
    deviceScaleFactor: 0.25,
    hasTouch: true,
    reducedMotion: "reduce",
  });
  const element = page.locator("landscape-viewer");
  const camera = (): Promise<Camera> => element.evaluate(({ viewer }: Landscape) => viewer?.getCamera() as Camera);
  try {
    await test.step("on a portrait phone it has its controls, and the whole width of the view", async () => {
      await page.goto(address);
      await set(element);
      for (const name of ["viewpoints", "compass", "scale", "coordinates", "legend", "attribution"])
        await expect(element.locator(`[part=${name}]`), name).toBeVisible();
      await expect(page.getByText("A survey")).toHaveCount(1);
      await expect(page.getByText("needs a web server")).toBeHidden();
      expect(await element.boundingBox()).toEqual({ x: 0, y: 0, width: 360, height: 640 });
      // The author's picture was 64 m high.
      const edge = await element.evaluate(
        ({ viewer }: Landscape, x) => viewer?.project([x, 16, 32]) ?? null,
        32 + 32 * shape,
      );
      expect(edge).toBeNear([360, 320], 1);
      expect((await new AxeBuilder({ page }).setLegacyMode().options({ preload: false }).analyze()).violations).toEqual(
        [],
      );
    });

    await test.step("the wheel zooms, and a swipe tilts", async () => {
      await page.getByRole("button", { name: "South" }).tap();
      await expect.poll(camera).toEqual(SOUTH);
      const session = await page.context().newCDPSession(page);
      for (const step of range(4)) {
        const touchPoints = [{ x: 180, y: 250 + 20 * step }];
        await session.send("Input.dispatchTouchEvent", { type: step === 0 ? "touchStart" : "touchMove", touchPoints });
      }
      await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
      await expect.poll(async () => (await camera()).position[1]).toBeGreaterThan(75);
      await page.mouse.move(180, 320);
      await page.mouse.wheel(0, -300);
      await expect.poll(async () => reach(await camera())).toBeLessThan(0.8 * reach(SOUTH));
    });

    await test.step("without WebGL there is a poster with its key and credit, and in a frame the wheel is the article's", async () => {
      await page.addInitScript(() => {
        Reflect.deleteProperty(Navigator.prototype, "gpu");
        HTMLCanvasElement.prototype.getContext = () => null;
      });
      await page.reload();
      await expect(page.getByRole("alert")).toContainText("cannot be drawn here");
      await expect(page.getByText("A survey")).toBeVisible();
      await expect(page.getByRole("figure", { name: "Slope" })).toContainText("0° 15° 30° 45° 60°+");
      await expect.poll(() => element.locator("img").evaluate((own: HTMLImageElement) => own.complete)).toBe(true);
      expect(new Picture(await page.screenshot()).centre).toBeNear(SLOPE_COLOR, 5);

      const body = `<link rel="icon" href="data:,"><iframe src="${address}"></iframe>`;
      await page.route("**/article", (route) => route.fulfill({ contentType: "text/html", body }));
      await page.goto(`${server.origin}/article`);
      await expect(page.frameLocator("iframe").locator("landscape-viewer")).toHaveAttribute("gestures", "cooperative");
    });

    await test.step("it says why it cannot start", async () => {
      allow(/status of 404|blocked by CORS policy|net::ERR_FAILED/);
      await page.route("**/element.js", (route) => route.fulfill({ status: 404 }));
      await page.goto(address);
      await expect(page.getByText("The viewer could not be loaded")).toBeVisible();
      await page.unrouteAll();
      await page.goto(pathToFileURL(join(folder, "index.html")).href);
      await expect(page.getByText("needs a web server")).toBeVisible();
    });
  } finally {
    server.close();
  }
});
