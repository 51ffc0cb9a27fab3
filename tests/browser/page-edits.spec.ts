// Edits mean what the panel says: nothing hidden applies, nothing tuned is lost, and messages speak of the controls.
import type { Locator } from "@playwright/test";
import { flat, land, over } from "./streaming.ts";
import { expect } from "./support/fixtures.ts";
import { DEM, raster } from "./support/gdal.ts";
import { file, panorama, png, solid } from "./support/inputs.ts";
import { TileServer } from "./support/tile-server.ts";
import { bytesAt, ramp, sceneIn, sceneUrl, type Tool, test } from "./support/tool.ts";

const upload = (name: string, buffer: Buffer) => ({ name, buffer, mimeType: "" });

/** 48 x 20 samples of 16 bits, which rise toward the east. */
const OBLONG = upload(
  "terrain.raw",
  Buffer.from(Uint16Array.from({ length: 48 * 20 }, (_, at) => 300 * (at % 48) + 37 * Math.floor(at / 48)).buffer),
);

const SCENE_WORDS =
  /\b(terrain|fog|sun|layers|splats|drapes)(\.(?!raw: )\w|\[)|[{}]|[a-z][A-Z]\w|\b[uif](8|16|32)\b|\b1 files/;

async function expectValues(tool: Tool, values: Record<string, number>): Promise<void> {
  for (const [name, value] of Object.entries(values))
    await expect(tool.control("spinbutton", name), name).toHaveValue(String(value));
}

const unfold = (tool: Tool, title: string): Promise<void> => tool.control("heading", title).click();

async function expectPlain(message: Locator, words: string | RegExp): Promise<void> {
  await expect(message).toContainText(words);
  expect(await message.innerText()).not.toMatch(SCENE_WORDS);
}

test("each heightmap has its own scale and layout, and each override can be reset @once", async ({ openTool }) => {
  const tool = await openTool(sceneUrl(ramp({ water: { level: 8 } })));
  const { page } = tool;
  const alert = page.getByRole("alert");
  const choose = (own: typeof OBLONG): Promise<void> => tool.give(own, () => tool.select("File", "Choose a file…"));
  await tool.tab("Land");
  await unfold(tool, "Heightmap");
  await choose(OBLONG);
  await expectPlain(alert, /terrain\.raw: 1920 bytes.*choose its layout/);
  await tool.press("48 × 20, 16-bit");
  await expect(alert).toHaveText("");
  for (const type of ["16-bit signed", "16-bit"]) {
    await tool.select("Samples", type);
    await expect(page.getByText("48 × 20 samples,")).toBeVisible();
  }
  await tool.type("Columns", 47);
  await expect(alert.getByRole("spinbutton", { name: "Columns" })).toHaveValue("47");
  await tool.press("Dismiss");

  await tool.type("Size, west to east", 4700);
  await tool.type("File’s range, height of white", 900_000);
  await tool.type("Exaggeration", 2);
  await choose(upload("dem.tif", bytesAt(await raster("dem.tif", { ...DEM, pixel: (column) => 1000 + column }))));
  // The cells are 10 m on the map, and UTM's scale at its meridian is 0.9996.
  const width = tool.control("spinbutton", "Size, west to east");
  expect(Number(await width.inputValue())).toBeNear(1190 / 0.9996, 0.6);
  await expect(page.getByText("1,000.0 m to 1,119.0 m, from the file")).toBeVisible();
  await expect(tool.control("spinbutton", "Columns")).toHaveCount(0);
  // The water is still a quarter of the way up.
  await expectValues(tool, { Exaggeration: 1, Level: 1029.75 });
  const trueWidth = await width.inputValue();
  await tool.type("Size, west to east", 50);
  await tool.press("Reset Size");
  await expect(width).toHaveValue(trueWidth);
  await expect(page.locator(".row:focus")).toContainText("Size");
  await tool.tab("Open");
  await expect(tool.control("region", "Check these guesses")).toHaveCount(0);

  await tool.tab("Land");
  await unfold(tool, "Heightmap");
  await tool.select("File", "terrain.raw");
  await expectValues(tool, { "Size, west to east": 4700, "File’s range, height of white": 900_000, Exaggeration: 2 });
  await tool.tab("Light");
  await tool.type("Elevation", 10);
  await tool.type("Visibility", 3);
  for (const tab of ["Light", "Land"]) {
    await tool.tab(tab);
    for (const reset = tool.control("button", /^Reset /); await reset.count(); await tool.idle())
      await reset.first().click();
  }
  const { terrain, sun, fog } = sceneIn((await tool.download("Save scene")).buffer);
  expect([Object.keys(terrain).sort(), { ...sun, ...fog }]).toEqual([["raw", "src"], {}]);
  await tool.tab("Open");
  await expectPlain(tool.control("region", "Check these guesses"), "gives natural slopes");
});

test("what is switched off and on comes back as it was tuned @once", async ({ openTool }) => {
  const tuned = {
    layers: [{ color: "#c82828" }, { color: "#28c828", where: {} }],
    water: { height: 5, animate: true },
    contours: { interval: 7, color: "#102030" },
    fog: { color: "#203040", near: 10, far: 9000 },
    sun: { azimuth: 100, elevation: 20 },
    background: "#304050",
    vegetation: [{ kind: "moss", density: 0.3, layer: 1 } as const, { kind: "stones" } as const],
  };
  const tool = await openTool(sceneUrl(ramp({ ...tuned, terrain: { ...ramp().terrain, nodata: 7 } })));
  const twice = async (name: string | RegExp): Promise<void> => {
    await tool.press(name, "switch");
    await tool.press(name, "switch");
  };
  await tool.tab("Inspect");
  await twice("Contour lines");
  await tool.tab("Light");
  await twice("Fog");
  await tool.press("Haze", "radio");
  await tool.type("Visibility", 3);
  await tool.press("Flat colour", "radio");
  await twice("Plain background");
  await twice(/^Transparent background/);
  await tool.give(upload("sky.hdr", bytesAt(panorama(() => [1, 1, 1], 16))), () => tool.press("HDRI…"));
  await tool.type("Rotation", 40);
  await tool.press("Use the HDRI’s sun", "switch");
  await tool.type("Direction", 77);
  await twice("Use the HDRI’s sun");
  await tool.press("Built-in sky");
  await tool.press("sky.hdr");
  await expectValues(tool, { Rotation: 40, Direction: 77 });
  await tool.press("Built-in sky");

  // What is off follows the changes that are made meanwhile.
  await tool.tab("Land");
  await unfold(tool, "Heightmap");
  await twice("Keep every value");
  await tool.press("Water", "switch");
  await tool.type("File’s range, height of white", 64);
  await tool.press("Water", "switch");
  await tool.tab("Layers");
  await tool.press("Moss", "switch");
  await tool.press(/Everywhere/);
  await tool.press("Up");
  await tool.press("Moss", "switch");
  const { layers: _, ...kept } = tuned;
  const saved = sceneIn((await tool.download("Save scene")).buffer);
  expect(saved).toMatchObject({
    ...kept,
    terrain: { nodata: 7 },
    water: { height: 10, animate: true },
    vegetation: [{ kind: "moss", density: 0.3, layer: 0 }, { kind: "stones" }],
  });
  expect(saved.environment).toBeUndefined();
  await tool.tab("Light");
  await tool.press("Haze", "radio");
  await expectValues(tool, { Visibility: 3 });

  await tool.tab("Layers");
  await tool.control("button", "Automatic").press("Enter");
  await expect(tool.control("button", "Edit as layers")).toBeFocused();
});

test("typing, Undo and Save do not race, and the sun's rows agree @once", async ({ openTool }) => {
  const terrain = { ...ramp().terrain, exaggeration: 2 };
  const tool = await openTool(sceneUrl(ramp({ terrain, water: { level: 8 } })));
  const { page } = tool;
  const typeOver = async (box: Locator, text: string): Promise<void> => {
    await box.selectText();
    await page.keyboard.type(text);
  };
  await tool.tab("Land");
  await expectValues(tool, { Level: 4 });
  await tool.type("Exaggeration", 3);
  const level = tool.control("spinbutton", "Level");
  await typeOver(level, "12");
  await page.keyboard.press("Control+z");
  await expectValues(tool, { Level: 4, Exaggeration: 3 });
  await page.keyboard.press("Control+z");
  await expectValues(tool, { Level: 4, Exaggeration: 2 });

  await typeOver(level, "9");
  const [download] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("Control+s")]);
  const chunks = await (await download.createReadStream()).toArray();
  expect(sceneIn(Buffer.concat(chunks)).water).toEqual({ height: 9 });
  await expect(level).toBeFocused();
  await page.keyboard.press("Tab");
  await expect(page.getByText("edited")).toHaveCount(0);
  await tool.press("Undo");
  await expect(tool.control("button", "Undo")).toBeDisabled();

  // At 45° north, the noon sun stands from 21.6° to 68.4° high, by the season.
  await tool.tab("Light");
  const time = tool.control("slider", "Time of day");
  await tool.type("Direction", 180);
  await tool.type("Elevation", 45);
  await expect(time).toHaveAttribute("aria-valuetext", "12:00");
  // That is an equinox, when it sets due west at six.
  await time.fill(String(18 * 60));
  await expectValues(tool, { Direction: 270, Elevation: 0 });
  await tool.type("Elevation", 80);
  await expect(time).toHaveAttribute("aria-valuetext", "Custom");
  await tool.type("Elevation", -30);
  await expect(page.getByText("Light and fog show only in the Shaded view")).toBeVisible();
  await tool.control("button", "Go to that view").click();
  await expect(page.getByText("The sun is below the horizon")).toBeVisible();
  await tool.tab("Open");
  await tool.control("button", "Raise the sun").click();
  await expect(page.getByText("The sun is below the horizon")).toHaveCount(0);
});

test("messages speak of the page's controls, and go when their cause does @once", async ({ openTool, allow }) => {
  allow(/Failed to load resource/);
  const scene = ramp({
    terrain: { ...ramp().terrain, crs: "EPSG:27700" },
    splats: [solid([255, 0, 0]), png(4, () => [0, 255, 0])],
  });
  const tool = await openTool(file("odd.json", JSON.stringify({ ...scene, sun: { azimut: 3 } })));
  const { page } = tool;
  const alert = page.getByRole("alert");
  const warnings = tool.control("region", "Warnings");
  await expectPlain(warnings, "The coordinate system is ignored, because the file has no coordinates");
  await expectPlain(warnings, "Splat 2 has no layers to weight");
  await expectPlain(warnings, /a setting “azimut” that is not known.*azimuth/);

  await tool.tab("Land");
  await unfold(tool, "Heightmap");
  await tool.select("Encoding", "Terrarium");
  await expectPlain(alert, "encoding needs an 8-bit colour image");
  await expect(tool.control("combobox", "Encoding")).toHaveValue("Grey");
  await tool.type("Exaggeration", 2);
  await expect(alert).toHaveText("");
  await tool.type("Size, west to east", 1e11);
  await expectPlain(alert, "The size makes the terrain more than ten million km wide");
  await tool.press("Undo");
  await expect(alert).toHaveText("");
  const nodata = tool.control("textbox", "No data");
  await nodata.fill("none");
  await nodata.press("Enter");
  await expect(nodata).toHaveJSProperty("validationMessage", "Type a number, such as −9999.");

  await tool.tab("Open");
  const open = async (url: string): Promise<void> => {
    await page.getByRole("textbox", { name: "Address" }).fill(url);
    await page.keyboard.press("Enter");
  };
  await open(sceneUrl(ramp({ fog: { far: 0 } })));
  await expectPlain(alert, "The fog’s far distance must be a number above 0");
  await open(sceneUrl(ramp({ layers: [{}, { tileSize: "big" as never }] })));
  await expectPlain(alert, "Layer 2’s tile size must be a number above 0");

  const server = await TileServer.start({ height: land, samples: 1024 });
  try {
    const at = 301 * server.cell;
    const viewpoints = [{ name: "Near", ...over(at, at, 30) }];
    await open(file("streamed.json", JSON.stringify({ ...flat(server.terrain, over(at, at, 20_000)), viewpoints })));
    await expect(page).toHaveTitle(/streamed/);
    await tool.idle();
    server.fault = () => ({ body: "Not a picture" });
    await tool.press("Near");
    await expect(alert).toContainText("Some detail is missing");
    server.fault = () => undefined;
    await expect(alert).toHaveText("");
  } finally {
    await page.close();
    server.close();
  }
});

test("on a small phone, a slider lets the sheet scroll, and a RAW's form can be reached @once", async ({
  openTool,
}) => {
  const tool = await openTool(sceneUrl(ramp()), {
    viewport: { width: 375, height: 640 },
    hasTouch: true,
    isMobile: true,
  });
  const { page } = tool;
  const browser = await page.context().newCDPSession(page);
  const swipe = async (slider: Locator, right: number, down: number): Promise<void> => {
    await slider.scrollIntoViewIfNeeded();
    const { x, y, width, height } = (await slider.boundingBox()) as DOMRect;
    const at = (part: number) => [{ x: x + 0.15 * width + part * right, y: y + height / 2 + part * down }];
    await browser.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: at(0) });
    for (const part of right || down ? [0.1, 0.3, 0.6, 1] : [])
      await browser.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: at(part) });
    await browser.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  };
  await tool.tab("Light");
  const [direction, box] = [tool.control("slider", "Direction"), tool.control("spinbutton", "Direction")];
  await swipe(direction, 0, 0);
  await expect.poll(async () => Number(await box.inputValue())).toBeLessThan(60);
  await swipe(direction, 60, 3);
  await expect.poll(async () => Number(await box.inputValue())).toBeGreaterThan(120);
  await tool.press("Undo");
  await tool.press("Undo");
  await swipe(direction, 4, -80);
  await expect.poll(() => page.locator("#settings").evaluate(({ scrollTop }) => scrollTop)).toBeGreaterThan(30);
  await expect(direction).toHaveValue("245");
  await expect(tool.control("button", "Undo")).toBeDisabled();

  await tool.tab("Open");
  await tool.give(OBLONG);
  await page.getByText("Describe it as a headerless file").tap();
  const columns = tool.control("spinbutton", "Columns");
  await columns.fill("47");
  await tool.select("Samples", "16-bit signed");
  await tool.press("Open with this layout");
  await expect(columns).toHaveValue("47");
  await expect(tool.control("combobox", "Samples")).toHaveValue("i16");
  await expect(tool.control("button", "Open with this layout")).toBeFocused();
  await columns.fill("48");
  await tool.control("button", "Open with this layout").tap();
  await tool.expectTitle("terrain");
  await expectPlain(tool.control("region", "Check these guesses"), "48 × 20 samples, 16-bit signed");
});
