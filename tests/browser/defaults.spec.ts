// The scene's defaults come from Rust alone: through the API, and in the page's controls.
import { expect } from "./support/fixtures.ts";
import { panorama, png, terrain } from "./support/inputs.ts";
import { ramp, sceneIn, sceneUrl, test } from "./support/tool.ts";

test("withDefaults fills in a scene from the loaded data, and leaves its sources as they are", async ({ stage }) => {
  const heights = { src: png(33, (x) => 7 * x), size: [600, 800] as [number, number] };
  await expect(stage.call("withDefaults", { terrain: heights })).rejects.toThrow("There is no scene yet");
  const info = await stage.call("load", { terrain: heights, layers: [{}], fog: { near: 100 } });
  const given = await stage.call("toScene");
  const filled = await stage.call("withDefaults");
  expect(filled).toMatchObject({
    terrain: { ...given.terrain, heightRange: info.assumptions[0]?.value, exaggeration: 1 },
    layers: [{ color: "#808080", roughness: 0.9 }],
    sun: { azimuth: 245, elevation: 32 },
    // Twice the diagonal of 1000 m beyond `near`.
    fog: { color: "#cfd9de", near: 100, far: 2100 },
  });
  expect(await stage.call("toScene")).toEqual(given);

  const before = await stage.picture();
  expect(await stage.call("load", filled)).toMatchObject({ assumptions: [], warnings: [] });
  expect(await stage.picture()).toEqual(before);

  const kept = await stage.viewer.evaluate((viewer) => {
    const [blob, url] = [new Blob(["never read"]), new URL("https://example.test/rock.png")];
    const { terrain, layers } = viewer.withDefaults({
      terrain: { src: blob, colorMap: ["relative.png"] },
      layers: [{ albedo: [blob, url] }],
    });
    const albedo = layers?.[0]?.albedo as unknown[];
    return [terrain.src === blob, terrain.colorMap, albedo[0] === blob, albedo[1] === url];
  });
  expect(kept).toEqual([true, ["relative.png"], true, true]);
  await expect(stage.call("withDefaults", { terrain: heights, exposure: -1 })).rejects.toThrow("exposure: ");
});

test("the page's controls show the viewer's defaults, and do not save them", async ({ openTool }) => {
  const tool = await openTool(sceneUrl(ramp({ layers: [{ material: "scree" }], vegetation: [{ kind: "moss" }] })));
  await tool.tab("Layers");
  await tool.press(/^Scree/);
  await expect(tool.control("spinbutton", "Tile size")).toHaveValue("3");
  await expect(tool.control("spinbutton", "Wind")).toHaveValue("3");
  await tool.select("Texture", "Built-in snow");
  await expect(tool.control("spinbutton", "Tile size")).toHaveValue("4");
  await tool.select("Texture", "Flat colour");
  await expect(tool.page.getByLabel("Colour", { exact: true })).toHaveValue("#808080");

  await tool.tab("Light");
  await expect(tool.control("spinbutton", "Visibility")).toHaveValue("24");
  await tool.tab("Land");
  // A diagonal of 4 km, whose haze is 48 km times the square root of 4.
  await tool.type("Size, west to east", 4000 / Math.SQRT2);
  await tool.tab("Light");
  await expect(tool.control("spinbutton", "Visibility")).toHaveValue("96");

  const { terrain, layers, sun, fog, wind } = sceneIn((await tool.download("Save scene")).buffer);
  expect([terrain.cellSize, layers, sun, fog, wind]).toEqual([undefined, [{}], undefined, undefined, undefined]);
});

test("the sun's sliders start from the HDRI's own sun", async ({ openTool }) => {
  // Due east, and 30° up.
  const src = panorama((azimuth, elevation) =>
    Math.hypot(azimuth - 90, elevation - 30) < 5 ? [5e3, 5e3, 5e3] : [1, 1, 1],
  );
  const tool = await openTool(sceneUrl(ramp({ environment: { src, rotation: 45 } })));
  await tool.tab("Light");
  await tool.press("Use the HDRI’s sun", "switch");
  const angles = ["Direction", "Elevation"].map((name) => tool.control("spinbutton", name).inputValue());
  expect((await Promise.all(angles)).map(Number)).toBeNear([135, 30], 1.5);
});

test("Edit as layers starts the snow at the viewer's snow line", async ({ openTool }) => {
  const tool = await openTool(
    sceneUrl(ramp({ terrain: terrain(65, (x) => (x * 5000) / 64, 5000), layers: undefined })),
  );
  await tool.tab("Layers");
  await tool.press("Edit as layers");
  const { layers } = sceneIn((await tool.download("Save scene")).buffer);
  // On more than 3500 m of relief, it is 58% of the way up.
  expect(layers?.find(({ material }) => material === "snow")?.where?.height?.[0]).toBe(2900);
});

test("a transparent background is kept by Save, Publish and a link", async ({ openTool }) => {
  const tool = await openTool(sceneUrl(ramp()), { permissions: ["clipboard-read", "clipboard-write"] });
  await tool.tab("Light");
  await tool.press("Plain background", "switch");
  await tool.press(/^Transparent background/, "switch");
  await expect(tool.control("switch", "Plain background")).not.toBeChecked();
  for (const button of ["Save scene", "Publish"])
    expect(sceneIn((await tool.download(button)).buffer).background, button).toBe("transparent");
  await tool.press("Copy link");
  await expect(tool.page).toHaveURL(/#title=/);
  await tool.page.reload();
  await tool.idle();
  await tool.tab("Light");
  await expect(tool.control("switch", /^Transparent background/)).toBeChecked();
});
