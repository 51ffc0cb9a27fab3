// The page's `?stats`.
import { sceneFile } from "./embedding.ts";
import { expect } from "./support/fixtures.ts";
import { plain } from "./support/inputs.ts";
import { test } from "./support/tool.ts";

test("?stats shows how the viewer draws, and copies that without the file's address @once", async ({ openTool }) => {
  const permissions = ["clipboard-read", "clipboard-write"];
  const { page } = await openTool(sceneFile(plain()), { permissions, reducedMotion: "no-preference" });
  const card = page.getByRole("region", { name: "Statistics" });
  await expect(card).toBeHidden();
  await page.goto(page.url().replace("?", "?stats&"));
  await expect(card).toContainText(/Back end\s*WebGL2\s*Tier\s*low/);
  await page.waitForSelector("#landscape[aria-busy=false]");
  await page.getByRole("application").focus();
  await page.keyboard.down("ArrowLeft");
  await expect(card).toContainText(/Frame\s*[\d.]+ ms, \d+ a second.*GPU memory\s*[1-9]\d* MiB/s);
  await page.keyboard.up("ArrowLeft");
  await card.getByRole("button", { name: "Copy for a bug report" }).click();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(copied).toMatch(/^Back end: WebGL2\nTier: low\n.*\nBrowser: Mozilla/s);
  expect(copied).not.toContain("scene.json");
});
