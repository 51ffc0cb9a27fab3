import { zipSync } from "fflate";
import { expect } from "./support/fixtures.ts";
import { png, solid, terrain } from "./support/inputs.ts";
import { BLUE, bytesAt, folderOf, GREEN, RED, ramp, sceneUrl, test } from "./support/tool.ts";

const upload = (name: string, buffer: Buffer) => ({ name, buffer, mimeType: "" });

test("it starts on the sample, full window, and goes to its viewpoints @once", async ({ openTool }) => {
  const tool = await openTool(undefined, { viewport: { width: 1280, height: 480 }, deviceScaleFactor: 0.25 });
  await tool.expectTitle("Sample valley");
  expect(await tool.page.locator("canvas").boundingBox()).toEqual({ x: 0, y: 0, width: 1280, height: 480 });
  await expect(tool.control("button", "Valley")).toHaveAttribute("aria-current", "true");
  await tool.press("Summit");
  await expect(tool.control("button", "Summit")).toHaveAttribute("aria-current", "true");
  await expect(tool.control("button", "Valley")).toHaveAttribute("aria-current", "false");
  await tool.press("Overview");
  const panel = await tool.page.locator("#panel").boundingBox();
  expect((await tool.page.locator("canvas").boundingBox())?.x, "the panel covers none of it").toBe(panel?.width);
});

test("a dropped folder opens, and each guess about it can be corrected @once", async ({ openTool }, info) => {
  const tool = await openTool(sceneUrl(ramp()));
  const { page } = tool;
  const heights = Buffer.alloc(2 * 65 * 65);
  for (let index = 0; index < 65 * 65; index++) heights.writeUInt16BE(1000 * (index % 65) + 7, 2 * index);
  const folder = folderOf(info.outputPath("my hills"), {
    "height.raw": heights,
    "splat.png": bytesAt(png(8, (column) => (column < 4 ? [255, 0, 0] : [0, 255, 0]))),
    "textures/0_first_albedo.png": bytesAt(solid(RED)),
    "textures/1_second_albedo.png": bytesAt(solid(GREEN)),
    "preview.gif": "GIF89a",
  });
  const browser = await page.context().newCDPSession(page);
  const drag = { x: 600, y: 200, data: { items: [], files: [folder], dragOperationsMask: 1 } };
  await browser.send("Input.dispatchDragEvent", { type: "dragEnter", ...drag });
  await browser.send("Input.dispatchDragEvent", { type: "dragOver", ...drag });
  await expect(page.getByText("Drop to open")).toBeVisible();
  await browser.send("Input.dispatchDragEvent", { type: "drop", ...drag });
  await tool.expectTitle("my hills");
  expect(new URL(page.url()).searchParams.has("src"), "a reload would open the old scene").toBe(false);
  await expect(tool.control("region", "Not used")).toContainText("preview.gif");
  await tool.tab("Inspect");
  await tool.press("Colour", "radio");
  await tool.tab("Open");

  await expect(tool.control("combobox", "Byte order")).toHaveValue("Big-endian (Mac)");
  await tool.type("Size, west to east", 640);
  await expect(tool.control("spinbutton", "Size, north to south")).toHaveValue("640");
  await tool.type("File’s range, height of white", 65.535);
  await expect(tool.control("spinbutton", "Ground, highest")).toHaveValue("64.01");
  await tool.select("Byte order", "Little-endian (Windows)");
  const swapped = Math.max(...Array.from({ length: 65 }, (_, column) => heights.readUInt16LE(2 * column)));
  await expect(tool.control("spinbutton", "Ground, highest")).toHaveValue((swapped / 1000).toFixed(2));
  await tool.press("Undo");

  await tool.select("Red of splat.png", "1_second_albedo.png");
  await tool.give(upload("blue.png", bytesAt(solid(BLUE))), () => tool.select("Green of splat.png", "Choose a file…"));
  await expect(tool.control("combobox", "Green of splat.png")).toHaveValue("blue.png");
  // The camera followed the land as it changed size, so both halves are still in view.
  const picture = await tool.screenshot();
  expect(picture.at(22, 30)).toBeNear(GREEN, 40);
  expect(picture.at(42, 30)).toBeNear(BLUE, 40);
});

test("a load can be cancelled, and a failure says what to do and loses nothing @once", async ({
  openTool,
  allow,
}, info) => {
  allow(/404/);
  const tool = await openTool(sceneUrl(ramp()));
  const { page } = tool;
  const openAddress = async (address: string): Promise<void> => {
    await page.getByRole("textbox", { name: "Address" }).fill(address);
    await page.keyboard.press("Enter");
  };
  await page.route("**/slow.png", () => {});
  await openAddress("slow.png");
  await expect(tool.control("progressbar", "Opening slow.png")).toBeVisible();
  await tool.press("Cancel");
  await expect(page.getByRole("progressbar")).toHaveCount(0);
  await expect(page.getByRole("alert")).toHaveText("");

  await openAddress("missing.png");
  await expect(page.getByRole("alert")).toContainText(/missing\.png.*404.*Check the address/);
  await page.evaluate(() => location.assign("#scene=AAAA"));
  await expect(page.getByRole("alert")).toContainText("Copy the whole of it");
  await tool.press("Dismiss");
  await expect.poll(() => tool.colorAt(32, 32)).toBeNear(RED, 2);

  const oblong = Buffer.from(Array.from({ length: 37 * 11 }, (_, index) => 5 * (index % 37)));
  await tool.give(upload("strip.r8", oblong));
  await page.getByText("Describe it as a headerless file").click();
  await tool.control("spinbutton", "Columns").fill("37");
  await tool.select("Samples", "8-bit");
  await tool.press("Open with this layout");
  await tool.expectTitle("strip");
  await tool.tab("Land");
  await expect(page.getByText("37 × 11 samples")).toBeVisible();

  const scene = ramp({ terrain: { src: "maps/height.png", cellSize: [1, 1], heightRange: [0, 32] } });
  const files = { "scene.json": JSON.stringify(scene), "maps/height.png": bytesAt(terrain(65, (x) => x).src) };
  await tool.tab("Open");
  await tool.give(folderOf(info.outputPath("chosen"), files), () => tool.press("Choose folder"));
  await tool.expectTitle("chosen");
});

test("a file that a zip's guesses left out can be given a role @once", async ({ openTool }) => {
  const tool = await openTool(sceneUrl(ramp()));
  const [large, small] = [bytesAt(terrain(65, (x) => x).src), bytesAt(terrain(17, (x) => x).src)];
  await tool.give(upload("export.zip", Buffer.from(zipSync({ "all/height.png": large, "all/other.png": small }))));
  await tool.expectTitle("export");
  await expect(tool.control("region", "Not used")).toContainText("other.png");
  await tool.select("Role of other.png", "Heightmap");
  await expect(tool.control("combobox", "Role of other.png")).toHaveValue("Heightmap");
  await expect(tool.control("region", "Not used")).toContainText("height.png");
  await tool.tab("Land");
  await expect(tool.page.getByText("17 × 17 samples")).toBeVisible();
});
