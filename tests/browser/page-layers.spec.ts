// The page's list of layers: the picture is what the list says, and no edit hides or loses a setting.
import { expect } from "./support/fixtures.ts";
import { png, solid, terrain } from "./support/inputs.ts";
import { BLUE, bytesAt, GREEN, RED, ramp, sceneIn, sceneUrl, test } from "./support/tool.ts";

test("layers paint over those before them, and a form stays with its layer @once", async ({ openTool }) => {
  const layers = [{ color: "#28c828" }, { color: "#c82828", where: { slope: [40, 50] as [number, number] } }];
  const tool = await openTool(sceneUrl(ramp({ layers })));
  const { page } = tool;
  const places = page.locator(".layer small");
  const expectAt = (x: number, z: number, color: number[]) => expect.poll(() => tool.colorAt(x, z)).toBeNear(color, 2);
  await tool.tab("Layers");
  await tool.press(/40–50°/);
  await tool.press("Up");
  await expect(places).toHaveText(["Base", "Everywhere"]);
  await expect(tool.control("button", "Up")).toBeFocused();
  await expectAt(32, 32, GREEN);
  await tool.press("Undo");
  await tool.press("Remove");
  await expect(places).toHaveText(["Base"]);
  await expect(page.locator(".layer > button")).toBeFocused();
  await expectAt(32, 32, GREEN);

  const addMasked = async (color: string, name: string, covers: (x: number, y: number) => boolean): Promise<void> => {
    await tool.press("Add a layer");
    await tool.select("Texture", "Flat colour");
    await page.getByLabel("Colour", { exact: true }).fill(color);
    const buffer = bytesAt(png(8, (x, y) => (covers(x, y) ? 255 : 0)));
    await tool.give({ name, buffer, mimeType: "" }, () => tool.select("Mask", "Choose a file…"));
  };
  await addMasked("#c82828", "west.png", (x) => x < 4);
  await addMasked("#2828c8", "north.png", (_, y) => y < 4);
  await expect(places).toHaveText(["Base", "west.png", "north.png"]);
  await expectAt(12, 20, BLUE);
  await expectAt(12, 52, RED);
  await expectAt(52, 52, GREEN);
  await tool.press("Up");
  await expectAt(12, 20, RED);

  await tool.select("Placed by", "Everywhere");
  await expectAt(52, 52, BLUE);
  await tool.select("Placed by", "Its mask, on top");
  await expectAt(52, 52, GREEN);
  await tool.press(/Base/);
  await tool.press("Remove");
  await expect(places).toHaveText(["Base", "west.png"]);
  await expectAt(52, 52, BLUE);
});

test("what is tried and gone back from keeps its values, and leaves nothing hidden @once", async ({ openTool }) => {
  const [albedo, normal] = [solid(RED), solid([128, 128, 255])];
  const tuned = { albedo, normal, tint: "#ff8080", tileSize: 5, where: { slope: [10, 33] as [number, number] } };
  const ground = terrain(65, (x) => (5000 * x) / 64, 5000, 1);
  const tool = await openTool(sceneUrl(ramp({ terrain: ground, layers: [{ material: "grass" }, tuned] })));
  const { page } = tool;
  const saved = async () => {
    const scene = sceneIn((await tool.download("Save scene")).buffer);
    await tool.tab("Layers");
    return scene;
  };
  const before = (await saved()).layers?.[1];
  await tool.press(/image\.png/);
  const texture = tool.control("combobox", "Texture");
  const own = await texture.inputValue();
  await texture.focus();
  for (const key of ["ArrowUp", "ArrowUp", "End", "Escape"]) await page.keyboard.press(key);
  await expect(texture).toHaveValue(own);
  await expect(tool.control("button", "Undo")).toBeDisabled();
  for (const key of ["Home", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(page.locator(".layer .name")).toHaveText(["Grass", "Rock"]);

  await tool.select("Texture", "Flat colour");
  await tool.select("Placed by", "Nowhere");
  expect((await saved()).layers?.[1]).toEqual({});
  await tool.select("Texture", own);
  await tool.select("Placed by", "Height and slope");
  expect((await saved()).layers?.[1]).toEqual(before);

  await tool.press(/^No-tile/, "switch");
  await tool.press(/^Detail normals/, "switch");
  await tool.press("Add a layer");
  await tool.select("Texture", "Built-in sand");
  await expect(tool.control("switch", /^No-tile/)).not.toBeChecked();
  await expect(tool.control("switch", /^Detail normals/)).not.toBeChecked();

  await tool.press("Automatic");
  await expect(tool.control("button", "Edit as layers")).toBeFocused();
  await tool.press("Edit as layers");
  // On more than 3,500 m of relief, snow begins 58% of the way up.
  await expect(page.locator(".layer", { hasText: "Snow" })).toContainText("2,900–");
  await tool.press("Conifers", "switch");
  await tool.select("Placed on", "Layer 4: Snow");
  await expect(tool.control("switch", /^Tree line/)).not.toBeChecked();
  const [low = 0, high = 0] = (await saved()).vegetation?.[0]?.where?.height ?? [];
  expect([low < 0, high > 5000], "heights of their own take the tree line's place").toEqual([true, true]);
  await tool.select("Placed on", "Automatic");
  expect((await saved()).vegetation).toEqual([{ kind: "conifer" }]);
});
