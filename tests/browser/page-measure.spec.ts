import { readFileSync } from "node:fs";
import type { Locator } from "@playwright/test";
import type { Vec3 } from "../../www/lib/types.ts";
import { expect } from "./support/fixtures.ts";
import { inputFolder, png, terrain } from "./support/inputs.ts";
import { folderOf, ramp, sceneIn, sceneUrl, type Tool, test } from "./support/tool.ts";

/** A place in the window, in halves of the picture's height to the right of its middle, and above it. */
async function offMiddle(tool: Tool, right: number, up: number): Promise<[number, number]> {
  const { x = 0, y = 0, width = 0, height = 0 } = (await tool.page.locator("#landscape").boundingBox()) ?? {};
  return [x + width / 2 + (right * height) / 2, y + height / 2 - (up * height) / 2];
}

async function startMeasuring(tool: Tool): Promise<Locator> {
  await tool.tab("Inspect");
  await tool.press("Measure", "switch");
  return tool.control("region", "Measurement");
}

test("a lake is measured at its surface, and only a new click or Escape ends the line @once", async ({ openTool }) => {
  // The water is 50 m deep. Its east bank rises 1 in 1, and is 18 m above it at x = 1124.
  const basin = terrain(65, (x) => Math.min(Math.max(x - 1056, 0), 100), 100, 32);
  const camera = { position: [1024, 55, 1900] as Vec3, target: [1024, 50, 1800] as Vec3, fov: 110 };
  const tool = await openTool(sceneUrl(ramp({ terrain: basin, water: { level: 50 }, view: "shaded", camera })));
  const { mouse, keyboard } = tool.page;
  const card = await startMeasuring(tool);
  // This ray leaves by the terrain's north side before it reaches the bed.
  const pitch = Math.atan(5 / 100);
  const pixelOf = (east: number, up: number, north: number): Promise<[number, number]> => {
    const scale = (north * Math.cos(pitch) - up * Math.sin(pitch)) * Math.tan((55 * Math.PI) / 180);
    return offMiddle(tool, east / scale, (up * Math.cos(pitch) + north * Math.sin(pitch)) / scale);
  };
  const readout = tool.control("group", "Ground under the cursor");
  await mouse.move(...(await pixelOf(0, -5, 400)));
  await expect.poll(() => tool.figures(readout)).toEqual({ East: 1024, South: 1500, Height: 50, Depth: 50 });

  await mouse.dblclick(...(await pixelOf(0, -5, 100)));
  await expect(card).toHaveText("Choose the second point");
  await mouse.dblclick(...(await pixelOf(100, 13, 100)));
  await expect.poll(async () => Object.values(await tool.figures(card))).toBeNear([100, 18, 18, 0], 0.2);
  await expect(card).not.toContainText("guess");

  await tool.tab("Land");
  await tool.control("spinbutton", "Size, west to east").focus();
  await keyboard.press("Escape");
  await expect(card).toContainText("Distance");
  await tool.press("Stop measuring");
  await expect(card).toBeHidden();
  await expect(tool.page.getByRole("application")).toBeFocused();
});

test("Up counts every ridge, and a figure that rests on a guess says so @once", async ({ openTool }) => {
  // The diagonals of the cells are ridges 0.25 m high. A line from the north-west crosses eight for each metre east.
  const src = png(513, (column, row) => 255 * ((column + row) % 2));
  const tool = await openTool(sceneUrl(ramp({ terrain: { src, size: [64, 64], heightRange: [0, 0.25] } })));
  const { mouse } = tool.page;
  const card = await startMeasuring(tool);
  await mouse.click(...(await tool.placeOf(14, 14)));
  await mouse.click(...(await tool.placeOf(62, 62)));
  await expect.poll(async () => (await tool.figures(card)).Up ?? null).toBeNear(48 * 8 * 0.25, 0.6);

  await tool.page.evaluate((address) => history.replaceState(null, "", address), `?src=${ramp().terrain.src}`);
  await tool.page.evaluate(() => dispatchEvent(new Event("hashchange")));
  await expect(card).toBeHidden();
  await tool.idle();
  await startMeasuring(tool);
  await mouse.click(...(await offMiddle(tool, -0.2, 0)));
  await mouse.click(...(await offMiddle(tool, 0.2, 0)));
  const readout = tool.control("group", "Ground under the cursor");
  for (const figures of [card, readout]) {
    await expect(figures).toContainText("* The scale is a guess");
    await expect(figures.getByRole("definition")).toHaveText([/\*$/, /\*$/, /\*$/, /\*$/]);
  }
  await tool.tab("Land");
  await tool.type("Size, west to east", 500);
  await expect(card).toContainText("* The heights are a guess");
  await expect(card.getByRole("definition")).toHaveText([/m$/, /\*$/, /\*$/, /\*$/]);
});

test("the middle row of a real tile rises by the sum of its samples' rises @once", async ({ openTool }) => {
  const data = process.env.FELLSCAPE_TEST_DATA;
  test.skip(!data, "FELLSCAPE_TEST_DATA is not set");
  folderOf(inputFolder, { "N42E001.hgt": readFileSync(`${data}/elevation/N42E001.hgt`) });
  const [x, z] = [600 * 68.4992, 600 * 92.5692];
  const halfHeight = 60_000;
  const above = 1000 + halfHeight / Math.tan((0.5 * Math.PI) / 180);
  const camera = { position: [x, above, z] as Vec3, target: [x, 0, z] as Vec3, fov: 1 };
  const tool = await openTool(sceneUrl(ramp({ terrain: { src: "/inputs/N42E001.hgt" }, camera })));
  const card = await startMeasuring(tool);
  for (const side of [-1, 1])
    await tool.page.mouse.click(...(await offMiddle(tool, (side * (x - 10)) / halfHeight, 0)));
  await expect.poll(async () => (await tool.figures(card)).Up ?? null).toBeNear(10_938, 15);
});

test("in Fly the compass turns on the spot, and a click leaves the keys to the landscape @once", async ({
  openTool,
}) => {
  const camera = { position: [-30, 80, 32] as Vec3, target: [32, 16, 32] as Vec3 };
  const tool = await openTool(sceneUrl(ramp({ camera, controls: "fly" })));
  const landscape = tool.page.getByRole("application");
  await tool.press("Facing 90°. Face north");
  await expect(tool.control("button", "Facing 0°. Face north")).toBeVisible();
  await expect(landscape).toBeFocused();
  const saved = sceneIn((await tool.download("Save scene")).buffer).camera;
  expect([...(saved?.position ?? []), ...(saved?.target ?? [])]).toBeNear([-30, 80, 32, -30, 16, -30], 1e-3);
  await tool.press("Overview");
  await expect(landscape).toBeFocused();
});
