// The built page, driven only through its interface.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { BrowserContextOptions, Locator, Page } from "@playwright/test";
import { unzipSync } from "fflate";
import type { Scene } from "../../../www/lib/generated/scene.ts";
import type { Vec3 } from "../../../www/lib/types.ts";
import { serve } from "../../../www/scripts/server.ts";
import { site } from "../../../www/scripts/site.ts";
import { test as base, expect } from "./fixtures.ts";
import { file, fromAbove, inputFolder, terrain } from "./inputs.ts";
import { Picture } from "./picture.ts";

export const bytesAt = (url: unknown): Buffer => readFileSync(join(inputFolder, String(url).replace("/inputs/", "")));

/** Writes files under `folder`, and gives it back. */
export function folderOf(folder: string, files: Record<string, Uint8Array | string>): string {
  for (const [path, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
  return folder;
}

export const [RED, GREEN, BLUE]: [Vec3, Vec3, Vec3] = [
  [200, 40, 40],
  [40, 200, 40],
  [40, 40, 200],
];

/** 64 m square, rising 1 in 2 toward the east. Red and unlit, and seen from so far above that it looks like a map. */
export const ramp = (changes: Partial<Scene> = {}): Scene => ({
  terrain: terrain(65, (x) => x / 2, 32),
  layers: [{ color: "#c82828" }],
  view: "albedo",
  camera: fromAbove(64, 16, 0.5),
  ...changes,
});

export const sceneUrl = (scene: Scene): string => file("ramp.json", JSON.stringify(scene));

export const sceneIn = (zip: Buffer): Scene => JSON.parse(Buffer.from(unzipSync(zip)["scene.json"] ?? []).toString());

export class Tool {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  /** Until there is a scene or an error, and the viewer has caught up with the panel. */
  async idle(): Promise<void> {
    await expect(this.page.locator("#landscape")).toHaveAttribute("aria-busy", "false", { timeout: 90_000 });
  }

  control(role: Parameters<Page["getByRole"]>[0], name: string | RegExp): Locator {
    return this.page.getByRole(role, { name, exact: true });
  }

  async tab(name: string): Promise<void> {
    const tab = this.control("navigation", "Settings").getByRole("button", { name });
    if ((await tab.getAttribute("aria-expanded")) === "false") await tab.click();
  }

  async press(name: string | RegExp, role: "button" | "switch" | "radio" = "button"): Promise<void> {
    await this.control(role, name).click();
    await this.idle();
  }

  async type(name: string, value: number): Promise<void> {
    await this.control("spinbutton", name).fill(String(value));
    await this.page.keyboard.press("Enter");
    await this.idle();
  }

  async select(name: string, label: string): Promise<void> {
    await this.control("combobox", name).selectOption({ label });
    await this.idle();
  }

  /** Answers the file dialog that `ask` opens. */
  async give(files: Parameters<Locator["setInputFiles"]>[0], ask = () => this.press("Choose files")): Promise<void> {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), ask()]);
    await chooser.setFiles(files);
    await this.idle();
  }

  async expectTitle(title: string): Promise<void> {
    await expect(this.page).toHaveTitle(`${title} · Fellscape`, { timeout: 90_000 });
    await this.idle();
  }

  async download(button: string): Promise<{ name: string; buffer: Buffer; mimeType: string }> {
    await this.tab("Keep");
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(button)]);
    return { name: download.suggestedFilename(), buffer: readFileSync(await download.path()), mimeType: "" };
  }

  /** By "Save screenshot", which leaves the panel on the Keep tab. */
  async screenshot(width = 64, height = width): Promise<Picture> {
    await this.tab("Keep");
    await this.type("Pixels, width", width);
    await this.type("Pixels, height", height);
    return new Picture((await this.download("Save screenshot")).buffer);
  }

  /** Where a point of the ramp is in the window. */
  async placeOf(x: number, z: number): Promise<[number, number]> {
    const { left, top, width, height } = await this.page
      .locator("#landscape")
      .evaluate((element) => element.getBoundingClientRect().toJSON() as DOMRect);
    return [left + width / 2 + (x / 64 - 0.5) * height, top + (z / 64) * height];
  }

  /** The colour on screen at a point of the ramp. */
  async colorAt(x: number, z: number): Promise<Vec3> {
    const [left, top] = await this.placeOf(x, z);
    return new Picture(await this.page.screenshot({ clip: { x: left - 2, y: top - 2, width: 4, height: 4 } })).centre;
  }

  /** The numbers in a list of facts, by name. */
  async figures(within: Locator): Promise<Record<string, number>> {
    const facts = await within.locator("dl > div").allTextContents();
    const matches = facts.map((text) => /^(.*?)(−?[\d,.]+)/.exec(text) ?? []);
    return Object.fromEntries(
      matches.map(([, name, value]) => [name, Number(value?.replace("−", "-").replaceAll(",", ""))]),
    );
  }
}

/** Few pixels and no animation, so that the page is quick to draw. */
export const SMALL_WINDOW: BrowserContextOptions = {
  viewport: { width: 808, height: 480 },
  deviceScaleFactor: 0.5,
  reducedMotion: "reduce",
};

interface Fixtures {
  /** The page in a small window. `src` is its `?src=`. */
  openTool(src?: string, options?: BrowserContextOptions & { quality?: string }): Promise<Tool>;
}

export const test = base.extend<Fixtures, { address: string }>({
  address: [
    async ({ backend }, use) => {
      const server = await serve({ "/some/folder": site, "/inputs": inputFolder });
      await use(`${server.origin}/some/folder/?backend=${backend}`);
      server.close();
    },
    { scope: "worker" },
  ],
  openTool: ({ openPage, address }, use) =>
    use(async (src, { quality = "low", ...options } = {}) => {
      const tool = new Tool(await openPage({ ...SMALL_WINDOW, ...options }));
      await tool.page.goto(`${address}&${new URLSearchParams({ quality, ...(src && { src }) })}`);
      await tool.idle();
      return tool;
    }),
});
