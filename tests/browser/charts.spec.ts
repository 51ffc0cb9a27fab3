import type { Scene } from "../../www/lib/generated/scene.ts";
import { expect, test } from "./support/fixtures.ts";
import { file, fromAbove, plain, terrain } from "./support/inputs.ts";
import { RADIANS, range } from "./support/maths.ts";
import { Picture } from "./support/picture.ts";
import { pictureOf, SIDE } from "./support/stage.ts";
import { test as pageTest, ramp, sceneUrl, type Tool } from "./support/tool.ts";

/** The legend's colour at a fraction of its length, as the browser paints it. */
async function legendColors(tool: Tool, name: string): Promise<(part: number) => number[]> {
  const picture = new Picture(await tool.control("figure", name).locator(".ramp").screenshot());
  return (part) => picture.at(part * picture.width, picture.height / 2);
}

pageTest("the legends give the colours of the ground that they label", async ({ openTool }) => {
  // A parabola, whose height and slope both run through the whole legend: x² / 64, and atan(x / 32).
  const ground = terrain(65, (x) => (x * x) / 64, 64);
  const scene = ramp({
    terrain: { ...ground, heightRange: [100, 164], exaggeration: 2 },
    camera: fromAbove(64, 264, 0.1),
  });
  const tool = await openTool(sceneUrl(scene), { deviceScaleFactor: 1 });
  await tool.tab("Inspect");
  const places = [6, 14, 24, 34, 44, 52];

  await tool.press("Height", "radio");
  await expect(tool.control("figure", "Height legend").getByRole("listitem")).toHaveText([
    "100.0 m",
    "132.0 m",
    "164.0 m",
  ]);
  const heightColor = await legendColors(tool, "Height legend");
  await tool.press("Slope", "radio");
  await expect(tool.control("figure", "Slope legend").getByRole("listitem")).toHaveText([
    "0°",
    "15°",
    "30°",
    "45°",
    "60°+",
  ]);
  const slopeColor = await legendColors(tool, "Slope legend");

  const slopes = await tool.screenshot(256);
  for (const x of places)
    expect(slopes.at(4 * x, 128), `slope at ${x} m`).toBeNear(slopeColor(Math.atan(x / 32) / RADIANS / 60), 5);
  await tool.press("Undo");
  const heights = await tool.screenshot(256);
  for (const x of [...places, 62])
    expect(heights.at(4 * x, 128), `height at ${x} m`).toBeNear(heightColor((x / 64) ** 2), 5);
});

/** The centre and the width, in pixels, of each dark line that crosses the middle row of a white picture. */
function linesIn(picture: Picture): { centre: number; width: number }[] {
  const lines: { moment: number; width: number }[] = [];
  const ink = range(picture.width).map((x) => 1 - picture.at(x, picture.height / 2)[1] / 255);
  for (const [x, amount] of ink.entries()) {
    if (amount < 0.02) continue;
    const line = (Number(ink[x - 1]) >= 0.02 && lines.pop()) || { moment: 0, width: 0 };
    lines.push({ moment: line.moment + amount * (x + 0.5), width: line.width + amount });
  }
  return lines.map(({ moment, width }) => ({ centre: moment / width, width }));
}

const contoured = (exaggeration: number): Scene =>
  plain(
    {
      layers: [{ color: "#ffffff" }],
      fog: false,
      contours: { interval: 5, color: "#000000" },
      camera: fromAbove(64, 4 * exaggeration, 0.1),
    },
    { ...terrain(65, (x) => x / 2, 32), heightRange: [-12, 20], exaggeration },
  );

test("contours lie at each multiple of the interval, whatever the exaggeration, and every fifth is bolder", async ({
  stage,
}) => {
  for (const exaggeration of [1, 3]) {
    // The last line, at 20 m, is on the terrain's edge.
    const lines = linesIn(await stage.show(contoured(exaggeration))).filter(({ centre }) => centre < SIDE - 2);
    const levels = [-10, -5, 0, 5, 10, 15];
    expect(lines.map(({ centre }) => centre)).toBeNear(
      levels.map((level) => (2 * (level + 12) * SIDE) / 64),
      0.3,
    );
    const widths = lines.map(({ width }) => width);
    expect(widths[2]).toBeGreaterThan(1.5 * Math.max(...widths.toSpliced(2, 1)));
  }
  const inkOf = (picture: Picture): number => linesIn(picture)[2]?.width ?? 0;
  const enlarged = await pictureOf(await stage.viewer.evaluateHandle((viewer) => viewer.screenshot({ width: 384 })));
  expect(inkOf(enlarged) / inkOf(await stage.picture()), "in a picture three times as large").toBeNear(3, 0.2);
  expect(linesIn(await stage.change({ contours: null }))).toEqual([]);
});

test("the height view of level ground is one colour, and terrain of millimetres is whole @once", async ({ stage }) => {
  const level = { ...terrain(65, () => 0), heightRange: [1234.5, 1300] as [number, number] };
  const camera: Scene["camera"] = { position: [30, 1290, 45], target: [32, 1234.5, 32], fov: 20 };
  const picture = await stage.show({ terrain: level, layers: [{}], view: "height", camera });
  expect(new Set(picture.map((color) => color.join()))).toEqual(new Set(["47,107,79"]));

  // The eye is beyond the south edge, and its middle row meets the ground 1 mm inside that.
  const tiny = { ...terrain(65, (x) => x, 100), cellSize: [0.001, 0.001], heightRange: [0, 0.001] } as Scene["terrain"];
  const near: Scene["camera"] = { position: [0.032, 0.03, 0.09], target: [0.032, 0.0003, 0.063] };
  expect((await stage.show(plain({ layers: [{ color: "#c82828" }], camera: near }, tiny))).at(64, 60)).toBeNear(
    [200, 40, 40],
    2,
  );
});

test("a profile samples the ground evenly from end to end, with null where there is none", async ({ stage }) => {
  const height = (x: number, z: number): number => 10 + 0.5 * x + 0.25 * z;
  const rows = range(9).map((row) =>
    range(9).map((column) => (column === 4 && row === 4 ? -9999 : height(8 * column, 8 * row))),
  );
  const header = "ncols 9\nnrows 9\nxllcorner 500000\nyllcorner 4000000\ncellsize 8\nNODATA_value -9999\n";
  const src = file("plane.asc", header + rows.map((row) => row.join(" ")).join("\n"));
  await stage.call(
    "load",
    plain({ layers: [{ color: "#ffffff" }], terrain: { src, exaggeration: 2 } } as Partial<Scene>),
  );

  const usual = await stage.call("profile", [1, 2], [61, 20]);
  expect(usual.map(Number)).toBeNear(
    range(256).map((index) => 2 * height(1 + (60 * index) / 255, 2 + (18 * index) / 255)),
    1e-3,
  );
  // From beyond the west edge, and across the hole that spans 24 to 40 m.
  const expected = [null, 2 * height(4, 32), 2 * height(20, 32), null, 2 * height(52, 32)];
  expect(await stage.call("profile", [-12, 32], [52, 32], 5)).toEqual(expected.map((y) => y && expect.closeTo(y, 3)));
  await expect(stage.call("profile", [0, 0], [1, 1], 1)).rejects.toThrow(/at least 2/);
});
