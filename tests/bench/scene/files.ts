// Makes the scene's files from the project's own assets, and keeps them until those or this code change.
import { createHash } from "node:crypto";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, join } from "node:path";
import type { Page } from "@playwright/test";
import { PNG } from "pngjs";
import type { Scene } from "../../../www/lib/index.ts";
import { root } from "../../../www/scripts/shell.ts";
import { inputFolder, panorama } from "../../browser/support/inputs.ts";
import { dot, toward, unit, vec3 } from "../../browser/support/maths.ts";
import { CAMERAS } from "./cameras.ts";
import { groundAt, heights } from "./heights.ts";
import { FOG, LAYERS, SAMPLES, SUN, sceneUrl, TO_SUN, TOP_M } from "./layout.ts";

export const outFolder = join(root, "out/bench");
export const sceneFolder = join(outFolder, "scene");

/** Three.js puts a panorama's centre column in the east. */
const SKY_ROTATION = 90;

function writeImage(name: string, pixel: (column: number, row: number) => number[]): void {
  const data = Buffer.alloc(4 * SAMPLES * SAMPLES, 255);
  for (let index = 0; index < SAMPLES * SAMPLES; index++) {
    data.set(pixel(index % SAMPLES, Math.floor(index / SAMPLES)), 4 * index);
  }
  writeFileSync(join(sceneFolder, name), PNG.sync.write({ width: SAMPLES, height: SAMPLES, data }, { filterType: 4 }));
}

function writeMaps(): void {
  const read = (name: string): ((column: number, row: number) => Buffer) => {
    const { data, width } = PNG.sync.read(readFileSync(join(root, "assets/sample", name)));
    return (column, row) => data.subarray(4 * (row * width + column), 4 * (row * width + column + 1));
  };
  const [first, second] = [read("splat0.png"), read("splat1.png")];
  const weights = (column: number, row: number): number[] => {
    const [[grass = 0, ...others], [sand = 0, snow = 0]] = [first(column, row), second(column, row)];
    // The sample has six layers. The seventh takes over from its grass with height.
    const heath = Math.round(grass * Math.min(Math.max((groundAt(column, row) - 55) / 50, 0), 1));
    return [grass - heath, ...others, sand, snow, heath, 0];
  };
  writeImage("splat0.png", (column, row) => weights(column, row).slice(0, 4));
  writeImage("splat1.png", (column, row) => weights(column, row).slice(4));
  // For Babylon, which has three layers: grass, then rock over it, then snow over both.
  writeImage("mix.png", (column, row) => {
    const [, rock = 0, scree = 0, , , snow = 0] = weights(column, row);
    return [255, rock + scree, snow];
  });
  // For three-landscape, whose mesh is flat until its vertex shader has run.
  writeImage("normal.png", (x, z) =>
    unit([groundAt(x - 1, z) - groundAt(x + 1, z), groundAt(x, z + 1) - groundAt(x, z - 1), 2]).map(
      (part) => 128 + 127 * part,
    ),
  );
}

function writeSky(): void {
  const url = panorama((azimuth, elevation) => {
    const [x, y, z] = toward(azimuth + SKY_ROTATION, elevation);
    const haze = (1 - Math.abs(y)) ** 4;
    const [u, v] = [x / (Math.abs(y) + 0.15), z / (Math.abs(y) + 0.15)];
    const cloud = y > 0 ? Math.max(Math.sin(2 * u + Math.sin(3 * v)) * Math.sin(2.6 * v + Math.sin(5 * u)), 0) ** 2 : 0;
    const white = 0.5 * cloud * (1 - haze) + 2 * Math.exp(40 * (dot([x, y, z], TO_SUN) - 1));
    const [zenith, horizon] = [[0.12, 0.26, 0.6] as const, [0.5, 0.64, 0.8] as const];
    return vec3((channel) => zenith[channel] * (1 - haze) + horizon[channel] * haze + white);
  }, 1024);
  copyFileSync(join(inputFolder, basename(url)), join(sceneFolder, "sky.hdr"));
}

/** The built-in materials are strips of panels in one JPEG, which the browser can cut up. */
async function writeLayers(page: Page): Promise<void> {
  for (const { name } of LAYERS) {
    const strip = readFileSync(join(root, "assets/materials", `${name === "heath" ? "grass" : name}.jpg`), "base64");
    for (const [panel, kind] of ["albedo", "normal"].entries()) {
      const filter = name === "heath" && kind === "albedo" ? "hue-rotate(-30deg)" : "none";
      const jpeg = await page.evaluate(
        async ({ strip, panel, filter }) => {
          const image = await createImageBitmap(await (await fetch(`data:image/jpeg;base64,${strip}`)).blob());
          const canvas = Object.assign(document.createElement("canvas"), { width: 512, height: 512 });
          const context = canvas.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
          Object.assign(context, { filter }).drawImage(image, 0, -512 * panel);
          return canvas.toDataURL("image/jpeg", 0.9).replace(/^.*,/, "");
        },
        { strip, panel, filter },
      );
      writeFileSync(join(sceneFolder, `${name}-${kind}.jpg`), jpeg, "base64");
    }
  }
}

/** `page` is any blank page. */
export async function generateScene(page: Page): Promise<void> {
  const hash = createHash("sha1");
  for (const folder of ["assets/sample", "assets/materials", "tests/bench/scene"]) {
    for (const name of readdirSync(join(root, folder))) hash.update(readFileSync(join(root, folder, name)));
  }
  const stamp = join(sceneFolder, hash.digest("hex"));
  if (existsSync(stamp)) return;
  rmSync(sceneFolder, { recursive: true, force: true });
  mkdirSync(sceneFolder, { recursive: true });
  writeMaps();
  writeSky();
  await writeLayers(page);
  writeFileSync(stamp, "");
}

function heightmap(side: number): string {
  const name = `height-${side}.png`;
  const path = join(sceneFolder, name);
  if (!existsSync(path)) {
    const image = { width: side, height: side, data: Buffer.from(heights(side).samples.buffer) };
    const format = { bitDepth: 16, colorType: 0, inputColorType: 0, inputHasAlpha: false };
    writeFileSync(`${path}.part`, PNG.sync.write(image, { ...format, filterType: 2 }));
    renameSync(`${path}.part`, path);
  }
  return sceneUrl(name);
}

/** The scene on 1024, 1025, 2049, 4097 or 8193 samples a side. Call `generateScene` first. */
export function benchScene(side = SAMPLES): Scene {
  const size = Math.min(side - 1, SAMPLES);
  return {
    terrain: { src: heightmap(side), size: [size, size], heightRange: [0, TOP_M] },
    splats: [sceneUrl("splat0.png"), sceneUrl("splat1.png")],
    layers: LAYERS.map(({ name, tileSize }) => ({
      albedo: sceneUrl(`${name}-albedo.jpg`),
      normal: sceneUrl(`${name}-normal.jpg`),
      tileSize,
      noTile: true,
      triplanar: false,
    })),
    environment: { src: sceneUrl("sky.hdr"), rotation: SKY_ROTATION, background: true },
    sun: { ...SUN, shadows: true },
    fog: FOG,
    camera: CAMERAS.overview,
  };
}
