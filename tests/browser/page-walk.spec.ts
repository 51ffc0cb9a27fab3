import AxeBuilder from "@axe-core/playwright";
import type { Scene } from "../../www/lib/generated/scene.ts";
import { expect } from "./support/fixtures.ts";
import { ramp, sceneIn, sceneUrl, test } from "./support/tool.ts";
import { feetOf } from "./support/walking.ts";

test("Walk here stands the figure on a tapped point, at phone width @once", async ({ openTool }) => {
  const viewport = { width: 320, height: 640 };
  const tool = await openTool(sceneUrl(ramp()), { viewport, hasTouch: true, deviceScaleFactor: 0.25 });
  const { page } = tool;
  await page.touchscreen.tap(...(await tool.placeOf(24, 40)));
  await tool.press("Walk here");
  await expect(tool.control("button", "Walk")).toHaveAttribute("aria-pressed", "true");
  await expect(tool.control("button", "Jump")).toBeVisible();
  await expect(page.getByRole("application")).toBeFocused();
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  expect(violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)])).toEqual([]);
  await expect(tool.control("button", "Undo"), "moving is not an edit").toHaveAttribute("aria-disabled", "true");

  const { controls, camera } = sceneIn((await tool.download("Save scene")).buffer);
  expect(controls).toBe("walk");
  expect(camera ? feetOf(camera) : null).toBeNear([24, 12, 40], 0.3);
  await tool.press("Overview");
  await expect(tool.control("button", "Orbit")).toHaveAttribute("aria-pressed", "true");
  await tool.press("Fly");
  await expect(tool.control("button", "Down")).toBeVisible();
});

test("vegetation keeps to its layer when layers move or go @once", async ({ openTool }) => {
  const layers = [{ color: "#c82828" }, { color: "#28c828" }, { color: "#2828c8" }];
  const tool = await openTool(sceneUrl(ramp({ layers, vegetation: [{ kind: "moss", layer: 0, seed: 7 }] })));
  const { page } = tool;
  const saved = async (): Promise<Scene> => sceneIn((await tool.download("Save scene")).buffer);
  await tool.tab("Layers");
  await tool.press("Stones", "switch");
  const stones = tool.control("group", "Stones");
  await stones.getByRole("combobox").selectOption({ index: 3 });
  await stones.getByRole("slider").first().fill("0.5");
  await tool.type("Wind", 0);
  await page.locator(".layer > button").first().click();
  await tool.press("Down");
  expect(await saved()).toMatchObject({
    vegetation: [{ layer: 1 }, { layer: 2 }],
    wind: { speed: 0 },
  });

  await tool.tab("Layers");
  await tool.press("Remove");
  expect((await saved()).vegetation).toEqual([
    { kind: "moss", seed: 7 },
    { kind: "stones", layer: 1, density: 0.5 },
  ]);
});
