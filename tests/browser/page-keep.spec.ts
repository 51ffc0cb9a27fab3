import type { Dialog } from "@playwright/test";
import { unzipSync } from "fflate";
import { serve } from "../../www/scripts/server.ts";
import { set } from "./embedding.ts";
import { expect } from "./support/fixtures.ts";
import { file, png, solid, terrain } from "./support/inputs.ts";
import { deviation, noise } from "./support/maths.ts";
import { Picture } from "./support/picture.ts";
import { TileServer } from "./support/tile-server.ts";
import { bytesAt, folderOf, RED, ramp, sceneIn, sceneUrl, type Tool, test } from "./support/tool.ts";

const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };
const HOSTILE = "<img src=x onerror=alert(1)>";
const hills = (): ReturnType<typeof terrain> => terrain(65, (x, z) => 16 + 8 * Math.sin(x / 7) * Math.cos(z / 5), 32);

const clipboard = ({ page }: Tool): Promise<string> => page.evaluate(() => navigator.clipboard.readText());

/** Changes the view and the settings, so that a copy which lost either would look different. */
async function rearrange(tool: Tool): Promise<void> {
  await tool.tab("Inspect");
  await tool.press("Contour lines", "switch");
  await tool.type("Interval", 60);
  await tool.control("application", "3D landscape").press("Shift+ArrowLeft");
  await expect(tool.control("button", /^Facing [1-9]/)).toBeVisible();
}

function expectSame(actual: Picture, expected: Picture): void {
  expect(deviation(expected.map(([red]) => red)), "the picture has something in it").toBeGreaterThan(10);
  expect(actual.differenceFrom(expected)).toBe(0);
}

test("a link restores the view and the settings @once", async ({ openTool }) => {
  const scene = ramp({ terrain: { ...hills(), cellSize: [20, 20], heightRange: [0, 600] }, camera: undefined });
  const tool = await openTool(sceneUrl(scene), CLIPBOARD);
  await rearrange(tool);
  const before = await tool.screenshot();
  await tool.control("textbox", "Title").fill("Ben & Glen #2");
  await tool.press("Copy link");
  await expect(tool.page.getByRole("status")).toHaveText("Copied the link");
  const link = await clipboard(tool);
  const options = new URL(tool.page.url()).search;
  await tool.page.goto("about:blank");
  await tool.page.goto(link.replace("#", `${options}#`));
  await tool.expectTitle("Ben & Glen #2");
  expectSame(await tool.screenshot(), before);
});

test("a saved scene holds its files, and only the addresses of what is streamed @once", async ({ openTool }) => {
  const server = await TileServer.start({ height: () => 10, samples: 512 });
  const { src, bounds } = server.terrain;
  const tileJson = file("tiles.json", JSON.stringify({ tiles: [src], bounds, maxzoom: 17 }));
  const colorMap = [solid(RED), solid([1, 2, 3])];
  const tool = await openTool(sceneUrl(ramp({ terrain: { src: tileJson, colorMap }, attribution: "https://a.test" })));
  const saved = sceneIn((await tool.download("Save scene")).buffer);
  await tool.page.close();
  server.close();
  expect(saved.terrain.src).toBe(new URL(tileJson, tool.page.url()).href);
  expect(saved.terrain.colorMap).toEqual(colorMap.map((url) => url.replace("/inputs", "files")));
  expect(saved.attribution).toBe("https://a.test");
});

test("a screenshot can be 8K wide, and no wider @once", async ({ openTool }) => {
  const tool = await openTool(sceneUrl(ramp()));
  const strip = await tool.screenshot(8192, 16);
  expect([strip.width, strip.height, strip.centre]).toEqual([8192, 16, RED]);
  await tool.type("Pixels, width", 8193);
  await expect(tool.control("button", "Save screenshot")).toBeDisabled();
  await tool.select("Format", "8K");
  await expect(tool.control("spinbutton", "Pixels, height")).toHaveValue("4320");
});

test("leaving or opening asks first, but only with unsaved changes @once", async ({ openTool }) => {
  const tool = await openTool(sceneUrl(ramp()));
  const { page } = tool;
  const asked: string[] = [];
  page.on("dialog", (dialog: Dialog) => {
    asked.push(dialog.type());
    dialog.dismiss();
  });
  await tool.tab("Light");
  await tool.type("Elevation", 10);
  await tool.tab("Open");
  await page.getByRole("textbox", { name: "Address" }).fill(sceneUrl(ramp()));
  await tool.press("Open the address");
  await page.evaluate(() => location.reload());
  await expect.poll(() => asked).toEqual(["confirm", "beforeunload"]);
  await tool.download("Save scene");
  await page.goto("about:blank");
  expect(asked).toHaveLength(2);
});

test("a saved scene and a published site draw the same picture, and a file's name stays text @once", async ({
  openTool,
  openPage,
  allow,
}, info) => {
  // A published site asks for WebGPU first.
  allow(/No available adapters/);
  // The quality that a published site has.
  const tool = await openTool(sceneUrl(ramp()), { ...CLIPBOARD, quality: "auto" });
  const { page } = tool;
  const dialogs: string[] = [];
  const watch = (dialog: Dialog): void => {
    dialogs.push(dialog.message());
    dialog.dismiss();
  };
  page.on("dialog", watch);
  const colors = png(8, (x, y) => [255 * noise(x, y), 255 * noise(y, x), 90]);
  const heightmap = { name: `${HOSTILE}.png`, buffer: bytesAt(hills().src), mimeType: "" };
  await tool.give(heightmap);
  await tool.expectTitle(HOSTILE);
  await tool.tab("Land");
  await page.getByText("Maps", { exact: true }).click();
  // On most file systems this is the heightmap's name too.
  const colorMap = { name: `${HOSTILE.toUpperCase()}.png`, buffer: bytesAt(colors), mimeType: "" };
  await tool.give(colorMap, () => tool.select("Colour map", "Choose a file…"));
  await expect(tool.control("combobox", "Colour map")).toHaveValue(colorMap.name);
  await rearrange(tool);
  await expect(page.locator("#panel > header")).toContainText(HOSTILE);
  const before = await tool.screenshot(160, 120);
  await expect(tool.control("button", "Copy link")).toBeDisabled();

  const saved = await tool.download("Save scene");
  const published = await tool.download("Publish");
  const server = await serve({ "/any/sub-path": folderOf(info.outputPath("site"), unzipSync(published.buffer)) });
  try {
    await tool.control("textbox", "Will be at").fill("/any/sub-path");
    await tool.press("Copy snippet");
    await expect(page.getByRole("status")).toHaveText("Copied the embed snippet");
    const snippet = await clipboard(tool);

    const visitor = await openPage({ viewport: { width: 160, height: 120 } });
    visitor.on("dialog", watch);
    await visitor.goto(`${server.origin}/any/sub-path/`);
    await expect(visitor).toHaveTitle(HOSTILE);
    const element = visitor.locator("landscape-viewer");
    await expect(element).toHaveAttribute("alt", HOSTILE);
    // The screenshot has no controls, and keeps the vertical angle.
    await set(element, { show: null, "fit-aspect": null });
    const difference = async (): Promise<number> => new Picture(await element.screenshot()).differenceFrom(before);
    await expect.poll(difference, { timeout: 90_000 }).toBeLessThan(1);
    await expect(visitor.locator('img[src="x"]')).toHaveCount(0);

    await visitor.route("**/blog/post", (route) =>
      route.fulfill({
        contentType: "text/html",
        body: `<link rel="icon" href="data:,"><body style="margin: 0">${snippet.replace("480px", "120px")}`,
      }),
    );
    await visitor.goto(`${server.origin}/blog/post`);
    await set(element, { show: null, "fit-aspect": null });
    await expect.poll(difference, { timeout: 90_000 }).toBeLessThan(1);
  } finally {
    server.close();
  }

  await tool.tab("Open");
  await tool.give({ ...heightmap, buffer: heightmap.buffer.subarray(0, 99) });
  await expect(page.getByRole("alert")).toContainText(heightmap.name);
  await expect(page.locator('img[src="x"]')).toHaveCount(0);
  for (const [name, zip] of Object.entries({ saved, published })) {
    await tool.tab("Open");
    await tool.give({ ...zip, name: `${name}.zip` });
    await tool.expectTitle(HOSTILE);
    await expect(tool.control("region", /Not used|Warnings/)).toHaveCount(0);
    expectSame(await tool.screenshot(160, 120), before);
  }
  expect(dialogs).toEqual([]);
});
