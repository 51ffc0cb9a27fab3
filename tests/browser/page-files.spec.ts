// The page's list of files, and files that are dropped on an open landscape.
import AxeBuilder from "@axe-core/playwright";
import { zipSync } from "fflate";
import { expect } from "./support/fixtures.ts";
import { panorama, png, solid, terrain } from "./support/inputs.ts";
import { BLUE, bytesAt, folderOf, GREEN, RED, ramp, sceneIn, sceneUrl, type Tool, test } from "./support/tool.ts";

const upload = (name: string, buffer: Uint8Array) => ({ name, buffer: Buffer.from(buffer), mimeType: "" });
const halves = (west: number | number[], east: number | number[]): Buffer =>
  bytesAt(png(8, (column) => (column < 4 ? west : east)));
const flat = (color: number[]): Buffer => bytesAt(solid(color));

/** Red in the west and green in the east, by a splat. */
const FOLDER = {
  "scene.json": JSON.stringify(
    ramp({
      terrain: { src: "height.png", cellSize: [1, 1], heightRange: [0, 32] },
      splats: ["splat.png"],
      layers: [{ albedo: "textures/red.png" }, { albedo: "textures/green.png" }],
      macroVariation: 0,
    }),
  ),
  "height.png": bytesAt(ramp().terrain.src),
  "splat.png": halves([255, 0, 0], [0, 255, 0]),
  "textures/red.png": flat(RED),
  "textures/green.png": flat(GREEN),
};

async function expectHalves(tool: Tool, west: number[], east: number[]): Promise<void> {
  await expect.poll(() => tool.colorAt(10, 56)).toBeNear(west, 3);
  await expect.poll(() => tool.colorAt(54, 56)).toBeNear(east, 3);
}

test("every file is listed with its picture and role, which change in one step @once", async ({ openTool }, info) => {
  const tool = await openTool(sceneUrl(ramp()));
  const { page } = tool;
  const spare = {
    "blue.png": flat(BLUE),
    "packed.png": halves([255, 0, 0], [0, 255, 0]),
    "notes.txt": "Hello",
    ...Object.fromEntries(Array.from({ length: 300 }, (_, at) => [`sheets/sheet-${at}.png`, flat(RED)])),
  };
  await tool.give(folderOf(info.outputPath("hills"), { ...FOLDER, ...spare }), () => tool.press("Choose folder"));
  await tool.expectTitle("hills");
  const [used, unused] = [tool.control("region", "Files"), tool.control("region", "Not used")];
  await expect(used.locator(".file .name")).toHaveText(["height.png", "splat.png", "red.png", "green.png"]);
  await expect(unused.getByRole("group", { name: "notes.txt" })).toContainText("scene.json does not name it");
  await expect(unused.locator(".file")).toHaveCount(20);
  await tool.press("Show more (283 left)");
  await expect(unused.locator(".file")).toHaveCount(40);
  await tool.press("1 other file was read");
  await expect(tool.control("group", "scene.json")).toBeVisible();
  const green = used.locator(".file", { has: tool.control("group", "green.png") }).locator("canvas");
  await green.scrollIntoViewIfNeeded();
  const corner = (canvas: HTMLCanvasElement) => [
    ...(canvas.getContext("2d", { willReadFrequently: true })?.getImageData(0, 0, 1, 1).data ?? []),
  ];
  await expect.poll(() => green.evaluate(corner)).toEqual([...GREEN, 255]);
  expect((await new AxeBuilder({ page }).include("#panel").setLegacyMode().analyze()).violations).toEqual([]);

  await tool.select("Red of splat.png", "green.png");
  await expect(tool.control("combobox", "Green of splat.png")).toHaveValue("red.png");
  await expectHalves(tool, GREEN, RED);
  await tool.select("Green of splat.png", "blue.png");
  await expect(unused.getByRole("group", { name: "red.png" })).toBeVisible();
  await expectHalves(tool, GREEN, BLUE);

  // Neither moving a layer nor removing one changes what the others cover.
  await tool.tab("Layers");
  await tool.press(/^blue\.png/);
  await tool.press("Up");
  await expect(page.locator(".layer small")).toHaveText(["Splat 1, green", "Splat 1, red"]);
  await expectHalves(tool, GREEN, BLUE);
  await tool.press("Remove");
  await expect(page.locator(".layer small")).toHaveText(["Base"]);
  for (let step = 0; step < 4; step++) await tool.press("Undo");
  await expect(tool.control("button", "Undo")).toBeDisabled();

  await tool.tab("Open");
  await tool.select("Role of packed.png", "New layer’s mask");
  await expect(tool.control("combobox", "Role of packed.png")).toBeFocused();
  await tool.select("Material of packed.png", "blue.png");
  await tool.select("Channel of packed.png", "Green");
  await expectHalves(tool, RED, BLUE);
  await tool.select("Channel of packed.png", "Green, inverted");
  await expectHalves(tool, BLUE, GREEN);
  await tool.select("Role of packed.png", "Not used");
  await tool.select("Role of red.png", "Also layer 1 roughness");
  await tool.select("Channel of red.png, use 2", "Blue");
  await expectHalves(tool, RED, GREEN);
  expect(sceneIn((await tool.download("Save scene")).buffer).layers?.[0]).toEqual({
    albedo: "files/red.png",
    roughnessMap: { src: "files/red.png", channel: "b" },
  });
});

test("a lone map or one material is offered to the landscape, likeliest use first @once", async ({ openTool }) => {
  const tool = await openTool(
    sceneUrl(ramp({ layers: [{ color: "#c82828" }, { material: "rock" }], macroVariation: 0 })),
  );
  const card = tool.control("region", "Dropped files");
  const expectOffer = async (files: Record<string, Uint8Array>, first: string): Promise<void> => {
    await tool.give(Object.entries(files).map(([name, bytes]) => upload(name, bytes)));
    await expect(card.locator(".choices > *").first()).toHaveText(first);
    await expect(tool.control("button", first)).toBeFocused();
    await expect(tool.control("button", "Open as a new landscape")).toBeVisible();
  };
  const normals = flat([128, 128, 255]);
  await expectOffer({ "evening.hdr": bytesAt(panorama(() => [1, 1, 1])) }, "As the sky");
  expect((await new AxeBuilder({ page: tool.page }).include(".offer").setLegacyMode().analyze()).violations).toEqual(
    [],
  );
  await expectOffer({ "sky.png": bytesAt(png([32, 16], (_, row) => [90 + 5 * row, 140, 220])) }, "As the sky");
  await expectOffer({ "terrain_normal.png": normals }, "As the terrain’s normal map");
  await expectOffer({ "snow_mask.png": halves(0, 255) }, "As a new layer’s mask");
  await tool.page.keyboard.press("Escape");
  await expect(card).toHaveCount(0);
  await expect(tool.control("button", "Undo")).toBeDisabled();

  await expectOffer({ "weights.png": halves([255, 0, 0], [0, 255, 0]) }, "As a new splat");
  await tool.press("As a new splat");
  const rock = { "rock_diff.png": flat(BLUE), "rock_nor_dx.png": normals, "rock_arm.png": flat([255, 90, 0]) };
  await expectOffer({ "rock.zip": zipSync(rock) }, "As the texture of layer 2, Rock");
  await tool.page.keyboard.press("Enter");
  await expectHalves(tool, RED, BLUE);
  expect(sceneIn((await tool.download("Save scene")).buffer).layers?.[1]).toEqual({
    splat: { index: 0, channel: "g" },
    albedo: "files/rock_diff.png",
    normal: "files/rock_nor_dx.png",
    normalConvention: "directx",
    roughnessMap: { src: "files/rock_arm.png", channel: "g" },
  });

  await tool.tab("Open");
  await expectOffer({ "west.png": halves(255, 0) }, "As a new layer’s mask");
  await tool.press("Open as a new landscape");
  await tool.expectTitle("west");
});

test("a new export of the files updates the landscape, and keeps the tuning and the view @once", async ({
  openTool,
}, info) => {
  const tool = await openTool(sceneUrl(ramp()));
  const { "scene.json": _, ...maps } = FOLDER;
  const giveFolder = async (name: string, files: Record<string, Uint8Array | string>): Promise<void> => {
    await tool.tab("Open");
    await tool.give(folderOf(info.outputPath(name), files), () => tool.press("Choose folder"));
  };
  await giveFolder("hills", FOLDER);
  await tool.tab("Land");
  await tool.press("Water", "switch");
  await tool.type("Level", 1);
  const tuned = sceneIn((await tool.download("Save scene")).buffer);

  // The files on disk are overwritten, as an export does.
  const lower = bytesAt(terrain(65, (x) => 2 + x / 4, 32).src);
  await giveFolder("hills", { ...FOLDER, "height.png": lower, "splat.png": halves([0, 255, 0], [255, 0, 0]) });
  await expect(tool.control("region", "Dropped files")).toContainText("Updated 5 files");
  await expectHalves(tool, GREEN, RED);
  expect(sceneIn((await tool.download("Save scene")).buffer)).toEqual(tuned);
  await tool.tab("Land");
  await expect(tool.control("spinbutton", "Ground, highest")).toHaveValue("18");
  await tool.press("Undo");
  await expect(tool.control("region", "Dropped files")).toHaveCount(0);
  await expect(tool.control("spinbutton", "Ground, highest")).toHaveValue("32");
  await expectHalves(tool, RED, GREEN);

  await tool.tab("Open");
  await tool.give(upload("more.zip", zipSync({ "v2/textures/RED.png": flat(BLUE) })));
  await expectHalves(tool, BLUE, GREEN);
  await tool.give(upload("splat.png", maps["splat.png"].subarray(0, 60)));
  await expect(tool.page.getByRole("alert")).toContainText("splat.png");
  await expect(tool.control("region", "Dropped files")).toContainText("Could not update splat.png");
  await tool.page.keyboard.press("Escape");

  // A scale that was guessed is kept too, although the new heights would suggest another.
  await tool.download("Save scene");
  await giveFolder("other", { "island_height.png": maps["height.png"], "island_color.png": flat(GREEN) });
  await tool.expectTitle("other");
  const size = await tool.control("spinbutton", "Size, west to east").inputValue();
  const { camera } = sceneIn((await tool.download("Save scene")).buffer);
  await tool.tab("Open");
  await tool.give(upload("island_height.png", bytesAt(terrain(129, (x, z) => (x * z) % 7, 32).src)));
  await expect(tool.control("spinbutton", "Size, west to east")).toHaveValue(size);
  expect(sceneIn((await tool.download("Save scene")).buffer).camera).toEqual(camera);
  await tool.tab("Open");
  const sizeGuess = tool.page.locator(".guess", { has: tool.control("spinbutton", "Size, west to east") });
  await expect(sizeGuess).toContainText("guessed for the earlier export");
  await tool.type("Size, west to east", 500);
  await expect(sizeGuess).toContainText("Set by you");
});

test("lists from coarse to fine are edited and saved as one map each @once", async ({ openTool }) => {
  // The coarse heights miss the peak, so they reach only 16 m of the 32.
  const files = {
    "small.png": bytesAt(png(5, (x) => (32767 * x) / 4, 16)),
    "big.png": bytesAt(png(65, (x) => (65535 * x) / 64, 16)),
    "red-small.png": flat(RED),
    "red.png": flat(RED),
    "packed.png": flat(BLUE),
  };
  const layer = { albedo: ["red-small.png", "red.png"], tint: "#ff8080", tileSize: 5 };
  const reading = { channel: "b", invert: true } as const;
  const scene = ramp({
    terrain: { src: ["small.png", "big.png"], size: [64, 64], heightRange: [0, 32] },
    layers: [{ ...layer, heightMap: { src: "packed.png", ...reading } }],
    water: { height: 8 },
  });
  const tool = await openTool(sceneUrl(ramp()));
  await tool.give(
    Object.entries({ ...files, "scene.json": Buffer.from(JSON.stringify(scene)) }).map(([name, bytes]) =>
      upload(name, bytes),
    ),
  );
  await tool.expectTitle("small");
  await expect(tool.control("button", "2 sizes, from coarse to fine")).toHaveCount(2);
  await tool.tab("Land");
  await expect(tool.control("spinbutton", "Ground, highest")).toHaveValue("32");
  await tool.type("Size, west to east", 128);
  await tool.press("Reset Size");
  await expect(tool.control("spinbutton", "Size, west to east")).toHaveValue("64");
  await tool.tab("Open");
  await tool.select("Role of packed.png", "Layer 1 roughness");
  await tool.tab("Layers");
  await tool.press(/^red\.png/);
  await tool.select("Texture", "Flat colour");
  await tool.select("Texture", "red.png");
  const saved = sceneIn((await tool.download("Save scene")).buffer);
  expect(saved.terrain.src).toEqual(["files/small.png", "files/big.png"]);
  expect(saved.water).toEqual({ height: 8 });
  expect(saved.layers).toEqual([
    {
      ...layer,
      albedo: ["files/red-small.png", "files/red.png"],
      roughnessMap: { src: "files/packed.png", ...reading },
    },
  ]);
});
