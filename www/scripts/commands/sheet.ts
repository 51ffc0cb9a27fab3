// Renders a contact sheet: each scene from far, middle and 2 m, in the morning, at noon and at dusk.
import { mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";
import type { Camera, Scene, Vec3, ViewerOptions } from "../../lib/index.ts";
import { ensureChromium, WEBGPU_FLAGS } from "../browsers.ts";
import { buildPackage, dist } from "../bundle.ts";
import { chosenProfile } from "../profile.ts";
import { serve } from "../server.ts";
import { fail, say } from "../shell.ts";

const USAGE = `npm run sheet -- [options] scene.json heightmap.png ...
  --views far,middle,near   also "50m", "scene", or a viewpoint's name
  --suns morning,noon,dusk  also "scene"
  --backend webgpu  --quality medium  --size 640x360  --out out/sheet.png`;
const SUNS: Record<string, Scene["sun"]> = {
  morning: { azimuth: 95, elevation: 16 },
  noon: { azimuth: 200, elevation: 58 },
  dusk: { azimuth: 280, elevation: 4 },
};

const { values, positionals } = parseArgs({
  args: process.argv.slice(3),
  allowPositionals: true,
  options: {
    views: { type: "string", default: "far,middle,near" },
    suns: { type: "string", default: "morning,noon,dusk" },
    backend: { type: "string", default: "webgpu" },
    quality: { type: "string", default: "medium" },
    size: { type: "string", default: "640x360" },
    out: { type: "string", default: "out/sheet.png" },
  },
});
if (positionals.length === 0) fail(USAGE);

interface Order {
  urls: string[];
  views: string[];
  suns: (Scene["sun"] | null)[];
  size: { width: number; height: number };
  options: ViewerOptions;
}

/** Runs in the page, and returns the sheet as a data URL. */
async function renderSheet({ urls, views, suns, size, options }: Order): Promise<string> {
  const { createViewer }: typeof import("../../lib/index.ts") = await import(`${location.origin}/dist/index.js`);
  const container = document.body.appendChild(document.createElement("div"));
  // Out of sight, the viewer draws nothing but the screenshots.
  container.style.cssText = `position:absolute;left:-9999px;width:${size.width}px;height:${size.height}px`;
  const viewer = await createViewer(container, options);
  const sheet = Object.assign(document.createElement("canvas"), {
    width: size.width * views.length,
    height: size.height * urls.length * suns.length,
  });
  for (const [number, url] of urls.entries()) {
    const { columns, rows, cellSize } = await viewer.load(url);
    const [own, width, depth] = [viewer.toScene(), (columns - 1) * cellSize[0], (rows - 1) * cellSize[1]];
    await viewer.update({ camera: null });
    const ground = (x: number, z: number): Vec3 => [x, viewer.heightAt(x, z) ?? Number.NaN, z];
    const inland = Array.from({ length: 1600 }, (_, at) =>
      ground(width * (0.2 + 0.015 * (at % 40)), depth * (0.2 + 0.015 * Math.floor(at / 40))),
    );
    const dry = inland
      .filter(([, y]) => y > (own.water?.level ?? Number.NEGATIVE_INFINITY))
      .sort((a, b) => a[1] - b[1]);
    const peak = dry.at(-1) ?? ground(0, 0);
    // A gentle spot, not too high, about a fifth of the map from the peak.
    const fault = ([x, y, z]: Vec3): number =>
      Math.abs(Math.hypot(x - peak[0], z - peak[2]) / width - 0.2) * 3 +
      y / peak[1] -
      3 * (viewer.normalAt(x, z)?.[1] ?? 0);
    const [x, y, z] = dry.toSorted((a, b) => fault(a) - fault(b))[0] ?? peak;
    const range = Math.hypot(x - peak[0], z - peak[2]);
    const above = (height: number, rise: number): Camera => ({
      position: [x, y + height, z],
      target: [peak[0], y + height + rise, peak[2]],
      fov: 50,
    });
    const cameras: Record<string, Camera | undefined> = {
      ...Object.fromEntries(own.viewpoints?.map((viewpoint) => [viewpoint.name, viewpoint]) ?? []),
      scene: own.camera,
      far: viewer.getCamera(),
      middle: above(peak[1] - y + 0.03 * range, -0.25 * range),
      "50m": above(50, 0),
      near: above(2, -0.08 * range),
    };
    for (const [row, sun] of suns.entries()) {
      await viewer.update({ sun: sun ?? own.sun ?? null });
      for (const [column, view] of views.entries()) {
        viewer.setCamera(cameras[view] ?? viewer.getCamera());
        const picture = await createImageBitmap(await viewer.screenshot(size));
        sheet.getContext("2d")?.drawImage(picture, column * size.width, (number * suns.length + row) * size.height);
      }
    }
  }
  return sheet.toDataURL();
}

await buildPackage(chosenProfile("release"));
const paths = positionals.map((path) => resolve(process.env.INIT_CWD ?? ".", path));
const folders = Object.fromEntries(paths.map((path, number) => [`/${number}`, dirname(path)]));
const server = await serve({ "/dist": dist, ...folders });
const browser = await chromium.launch({ executablePath: await ensureChromium(), args: WEBGPU_FLAGS });
try {
  const page = await browser.newPage();
  page.on("console", (message) => console.error(message.text()));
  await page.goto(server.origin);
  // The TypeScript loader names functions through a helper that the page lacks.
  await page.evaluate("globalThis.__name = (named) => named");
  say("Rendering");
  const [width = 640, height = 360] = values.size.split("x").map(Number);
  const sheet = await page.evaluate(renderSheet, {
    urls: paths.map((path, number) => `/${number}/${encodeURIComponent(basename(path))}`),
    views: values.views.split(","),
    suns: values.suns.split(",").map((name) => SUNS[name] ?? null),
    size: { width, height },
    options: { backend: values.backend, quality: values.quality, pixelRatio: 1 } as ViewerOptions,
  });
  mkdirSync(dirname(values.out), { recursive: true });
  writeFileSync(values.out, Buffer.from(sheet.slice(sheet.indexOf(",")), "base64"));
  say(`Wrote ${values.out}`);
} finally {
  await browser.close();
  server.close();
}
