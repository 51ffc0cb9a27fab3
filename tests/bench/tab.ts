// One side in a browser of its own, so that it starts with cold caches and shares no GPU process.
import { type Browser, chromium, type Page } from "@playwright/test";
import type { Camera } from "../../www/lib/index.ts";
import { ensureChromium, REAL_GPU_FLAGS, WEBGPU_FLAGS } from "../../www/scripts/browsers.ts";
import { fail } from "../../www/scripts/shell.ts";
import { countGpuBytes } from "./instruments/gpu-bytes.ts";
import { watchLongTasks } from "./instruments/long-tasks.ts";
import type { Setup, Size } from "./pages/driver.ts";
import type { Side } from "./sides.ts";

const FLAGS = [
  // A peer's frame can take longer than Chromium would wait.
  "--disable-gpu-watchdog",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

export const launch = async (usesGpu: boolean): Promise<Browser> =>
  chromium.launch({
    executablePath: await ensureChromium(),
    args: [...(usesGpu ? REAL_GPU_FLAGS : WEBGPU_FLAGS), ...FLAGS],
    ignoreDefaultArgs: usesGpu ? ["--enable-unsafe-swiftshader"] : [],
  });

/** What draws WebGL2 and WebGPU in this browser. `origin` must be a secure one, for WebGPU. */
export async function renderersOf(browser: Browser, origin: string): Promise<string[]> {
  const page = await browser.newPage();
  await page.goto(origin);
  return page.evaluate(async () => {
    const gl = new OffscreenCanvas(1, 1).getContext("webgl2");
    const info = (await navigator.gpu?.requestAdapter())?.info;
    const name = gl?.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL;
    return [name ? gl?.getParameter(name) : "none", info ? `${info.vendor} ${info.architecture}` : "none"];
  });
}

/** Adds init scripts to a page that has not loaded yet. */
export type Instrument = (page: Page) => Promise<unknown>;

export class Tab {
  readonly page: Page;
  readonly requests: string[] = [];
  /** Milliseconds from navigation to the first frame, and to the frame that has all its detail. */
  start = { first: 0, complete: 0, longestTaskMs: 0 };

  private constructor(page: Page) {
    this.page = page;
  }

  static async open(browser: Browser, origin: string, side: Side, setup: Setup, instrument?: Instrument): Promise<Tab> {
    const page = await browser.newPage({ viewport: setup.size });
    const tab = new Tab(page);
    // The browser's own start is not the library's doing.
    await page.goto(origin);
    await page.evaluate(
      "new OffscreenCanvas(1, 1).getContext('webgl2'), navigator.gpu.requestAdapter().then(() => {})",
    );

    page.on("pageerror", (error) => fail(`${side.name}: ${error.stack}`));
    page.on("console", (message) => message.type() === "error" && fail(`${side.name}: ${message.text()}`));
    page.on("request", (request) => {
      const url = request.url();
      if (url.startsWith("http") && new URL(url).hostname !== "127.0.0.1")
        fail(`${side.name} asked another host for ${url}`);
      tab.requests.push(url);
    });
    // The TypeScript loader names functions through a helper that the page lacks.
    await page.addInitScript(`globalThis.__name = (named) => named; globalThis.benchSetup = ${JSON.stringify(setup)}`);
    await page.addInitScript(countGpuBytes);
    await page.addInitScript(watchLongTasks);
    await instrument?.(page);
    await page.goto(`${origin}/pages/${side.page}.html`, { timeout: 0 });
    tab.start = await page.evaluate(async () => {
      const first = await firstFrame;
      const complete = benchDriver.rest ? await benchDriver.rest().then(() => performance.now()) : first;
      return { first, complete, longestTaskMs: await takeLongestTaskMs() };
    });
    return tab;
  }

  /** Milliseconds from moving the camera to the GPU's end of that frame. */
  time(camera: Camera): Promise<number> {
    return this.page.evaluate(async (camera) => {
      const started = performance.now();
      await benchDriver.draw(camera);
      const elapsed = performance.now() - started;
      // The frame reaches the screen before the next one, of any side, is timed.
      await benchDriver.rest?.();
      for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
      return elapsed;
    }, camera);
  }

  async picture(camera: Camera, size: Size): Promise<Buffer> {
    const url = await this.page.evaluate(({ camera, size }) => benchDriver.picture(camera, size), { camera, size });
    await this.page.evaluate(() => benchDriver.rest?.());
    return Buffer.from(url.slice(url.indexOf(",")), "base64");
  }

  async close(): Promise<void> {
    await this.page.context().browser()?.close();
  }
}
