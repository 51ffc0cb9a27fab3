import { readFileSync } from "node:fs";
import { expect } from "./support/fixtures.ts";
import { png } from "./support/inputs.ts";
import { gap, Picture } from "./support/picture.ts";
import { RED, ramp, sceneUrl, test } from "./support/tool.ts";

test("a screenshot is the view at the click, with its credit, legends and measurement @once", async ({ openTool }) => {
  const depth = { src: png(8, (column) => 30 * column), opacity: 0.001, ramp: ["#0000ff", "#0000ff"], legend: "Depth" };
  const tool = await openTool(sceneUrl(ramp({ attribution: "Survey of nowhere", drapes: { depth } })));
  const { page } = tool;
  await tool.tab("Inspect");
  await tool.press("Measure", "switch");
  for (const x of [20, 44]) await page.mouse.click(...(await tool.placeOf(x, 32)));
  await expect(tool.control("region", "Measurement")).toContainText("Distance");
  const { height } = await page.locator("#landscape").evaluate((element) => element.getBoundingClientRect());

  await test.step("a size that cannot be drawn is refused", async () => {
    await tool.tab("Keep");
    await tool.type("Pixels, width", 10_000);
    await expect(tool.control("region", "Screenshot")).toContainText("from 1 to 8192");
    await expect(tool.control("button", "Save screenshot")).toBeDisabled();
  });

  await test.step("Cancel stops the drawing", async () => {
    await tool.select("Format", "8K");
    await tool.press("Save screenshot");
    await tool.press("Cancel");
    await expect(page.getByRole("progressbar")).toHaveCount(0);
  });

  const side = 960;
  await tool.type("Pixels, width", side);
  await tool.type("Pixels, height", side);
  const saved = page.waitForEvent("download");
  await tool.control("button", "Save screenshot").click();
  await tool.tab("Inspect");
  await tool.press("Slope", "radio");
  const picture = new Picture(readFileSync(await (await saved).path()));
  expect(picture.width).toBe(side);
  for (const y of [0.3, 0.45, 0.7]) expect(picture.at(0.8 * side, y * side)).toBeNear(RED, 2);
  const isWhite = (color: [number, number, number]): boolean => gap(color, [255, 255, 255]) < 70;
  const scale = side / height;
  expect(picture.count(isWhite, [side / 2, side / 2 - 40, 1, 80]), "the line's width").toBeNear(2 * scale, 1.5);
  const blues = picture.count((color) => gap(color, [0, 0, 255]) < 3, [0, side / 2, side / 2, side / 2]);
  expect(blues / scale ** 2, "the legend's ramp").toBeNear(180 * 10, 250);
  expect(picture.count(isWhite, [side - 200, side - 30, 200, 30]), "the credit").toBeGreaterThan(100);
  expect(picture.count(isWhite, [0, 0, 300, 200]), "the figures").toBeGreaterThan(300);

  const slopes = await tool.screenshot(480);
  expect(slopes.count((color) => gap(color, [0xc9, 0x30, 0x2c]) < 12, [0, 240, 240, 240])).toBeGreaterThan(10);
});
