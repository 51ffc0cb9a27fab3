import AxeBuilder from "@axe-core/playwright";
import { expect } from "./support/fixtures.ts";
import { fromAbove, terrain } from "./support/inputs.ts";
import { ramp, sceneUrl, type Tool, test } from "./support/tool.ts";

test("the readout and a measurement give the land's own figures, without exaggeration @once", async ({ openTool }) => {
  // A ridge at x = 40, 20 m high, whose flanks slope 1 in 2.
  const ridge = { ...terrain(65, (x) => 20 - Math.abs(x - 40) / 2, 20), exaggeration: 2 };
  const tool = await openTool(sceneUrl(ramp({ terrain: ridge, camera: fromAbove(64, 20, 0.1) })));
  const { page } = tool;
  await page.mouse.move(...(await tool.placeOf(16, 24)));
  const readout = tool.control("group", "Ground under the cursor");
  await expect.poll(async () => Object.values(await tool.figures(readout))).toBeNear([16, 24, 8, 27], 0.2);

  await tool.tab("Inspect");
  await tool.press("Measure", "switch");
  await page.mouse.click(...(await tool.placeOf(8, 12)));
  await page.mouse.click(...(await tool.placeOf(56, 32)));
  const card = tool.control("region", "Measurement");
  await expect.poll(async () => Object.values(await tool.figures(card))).toBeNear([52, 8, 16, 8], 0.3);
  // The plot peaks two thirds of the way along, and ends half way up.
  const plot = (await card.getByRole("img").locator(".line").getAttribute("d")) ?? "";
  const points = plot
    .slice(1)
    .split("L")
    .map((point) => point.split(",").map(Number));
  expect(points.find(([, y]) => y === 0) ?? null).toBeNear([667, 0], 8);
  expect(points.at(-1) ?? null).toBeNear([1000, 50], 2);

  await tool.tab("Land");
  await tool.type("Size, west to east", 128);
  await expect.poll(async () => (await tool.figures(card)).Distance ?? null).toBeNear(104, 0.6);
  await page.getByRole("application").press("Escape");
  await expect(card).toBeHidden();

  await tool.tab("Inspect");
  await tool.press("Contour lines", "switch");
  await expect(tool.control("spinbutton", "Interval")).toHaveValue("0.5");
  await page.getByText("Device and frame").click();
  const device = page.locator("details[open]");
  await expect(device).toContainText("WebGL2");
  const { Triangles, "Largest texture": largest } = await tool.figures(device);
  expect(Triangles).toBeGreaterThan(0);
  expect(largest).toBeGreaterThanOrEqual(2048);
});

async function tabTo(tool: Tool, ...[role, name]: Parameters<Tool["control"]>): Promise<void> {
  const hasFocus = (): Promise<boolean> => tool.control(role, name).evaluate((own) => own === document.activeElement);
  for (let presses = 0; presses < 40 && !(await hasFocus()); presses++) await tool.page.keyboard.press("Tab");
  await expect(tool.control(role, name)).toBeFocused();
}

test("the keyboard alone can measure and turn to the north @once", async ({ openTool }) => {
  const tool = await openTool(sceneUrl(ramp({ camera: { position: [-30, 80, 32], target: [32, 16, 32] } })));
  const { keyboard } = tool.page;
  await tabTo(tool, "button", "Inspect");
  await keyboard.press("Enter");
  await tabTo(tool, "switch", "Measure");
  await keyboard.press("Space");
  await tabTo(tool, "application", "3D landscape");
  const south = async (): Promise<number> =>
    Number((await tool.figures(tool.control("group", "Ground under the cursor"))).South);
  await expect.poll(south).toBe(32);
  await keyboard.press("Enter");
  await keyboard.press("ArrowRight");
  await expect.poll(south).toBeGreaterThan(33);
  await keyboard.press("Enter");
  const card = tool.control("region", "Measurement");
  await expect.poll(async () => (await tool.figures(card)).Distance ?? null).toBeNear((await south()) - 32, 0.15);

  await tabTo(tool, "button", "Facing 90°. Face north");
  await keyboard.press("Enter");
  await expect(tool.control("button", "Facing 0°. Face north")).toBeFocused();
});

for (const [colorScheme, width] of [
  ["light", 808],
  ["dark", 320],
] as const) {
  test(`every tab fits ${width} pixels and passes axe in ${colorScheme} @once`, async ({ openTool }) => {
    const scene = ramp({ terrain: { src: ramp().terrain.src }, camera: undefined, view: "slope", water: { level: 1 } });
    const tool = await openTool(sceneUrl(scene), { colorScheme, viewport: { width, height: 640 } });
    const { page } = tool;
    await tool.give({ name: "notes.txt", buffer: Buffer.from("Not a heightmap"), mimeType: "" });
    await expect(page.getByRole("alert")).toContainText("notes.txt");
    for (const name of ["Open", "Land", "Light", "Layers", "Inspect", "Keep"]) {
      await tool.tab(name);
      if (name === "Layers") await tool.press(/^Flat colour/);
      if (name === "Inspect") await tool.press("Measure", "switch");
      await page.locator("details").evaluateAll((all) => all.map((details) => details.toggleAttribute("open", true)));
      const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
      expect(
        violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)]),
        name,
      ).toEqual([]);
      const sticksOut = await page.locator("#panel").evaluate((panel) => {
        const isOutside = (part: Element): boolean =>
          part.getBoundingClientRect().right > panel.getBoundingClientRect().right;
        return [...panel.querySelectorAll("*")].filter(isOutside).map((part) => part.outerHTML);
      });
      expect(sticksOut, name).toEqual([]);
      const landscape = await page.locator("#landscape").boundingBox();
      expect(Number(landscape?.width) * Number(landscape?.height), name).toBeGreaterThan(0.45 * width * 640);
    }
  });
}
