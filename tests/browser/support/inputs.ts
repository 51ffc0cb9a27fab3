// Input files, made from functions of the pixel. Each maker returns the URL that its file is served at.
import { createHash } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PNG } from "pngjs";
import type { Scene, Terrain } from "../../../www/lib/generated/scene.ts";
import type { Vec3 } from "../../../www/lib/types.ts";

export const inputFolder = mkdtempSync(join(tmpdir(), "fellscape-inputs-"));
process.once("exit", () => rmSync(inputFolder, { recursive: true, force: true }));

export type Size = number | [columns: number, rows: number];
type Field<Value> = (column: number, row: number) => Value;

const sides = (size: Size): [number, number] => (typeof size === "number" ? [size, size] : size);

export function file(name: string, bytes: Uint8Array | string): string {
  const unique = `${createHash("sha1").update(bytes).digest("hex").slice(0, 12)}-${name}`;
  writeFileSync(join(inputFolder, unique), bytes);
  return `/inputs/${unique}`;
}

/** Grey, RGB or RGBA, by how many samples `pixel` returns. */
export function png(size: Size, pixel: Field<number | number[]>, bitDepth: 8 | 16 = 8): string {
  const [width, height] = sides(size);
  const channels = [pixel(0, 0)].flat().length;
  const samples = new (bitDepth === 8 ? Uint8Array : Uint16Array)(width * height * channels);
  for (let index = 0; index < width * height; index++) {
    const value = pixel(index % width, Math.floor(index / width));
    if (typeof value === "number") samples[index] = Math.round(value);
    else samples.set(value.map(Math.round), index * channels);
  }
  const colorType = { 1: 0, 3: 2, 4: 6 }[channels];
  const format = { bitDepth, colorType, inputColorType: colorType, inputHasAlpha: channels === 4 };
  const image = { width, height, data: Buffer.from(samples.buffer) };
  return file("image.png", PNG.sync.write(image, { ...format, filterType: 0, deflateLevel: 1 }));
}

export const solid = (color: number | number[]): string => png(8, () => color);

/** Uncompressed and 24-bit, with the format's usual origin at the bottom left. */
export function tga(size: Size, pixel: Field<Vec3>): string {
  const [width, height] = sides(size);
  const bytes = Buffer.alloc(18 + 3 * width * height);
  bytes.writeUInt8(2, 2);
  bytes.writeUInt16LE(width, 12);
  bytes.writeUInt16LE(height, 14);
  bytes.writeUInt8(24, 16);
  for (let index = 0; index < width * height; index++) {
    bytes.set(pixel(index % width, height - 1 - Math.floor(index / width)).toReversed(), 18 + 3 * index);
  }
  return file("image.tga", bytes);
}

/** A Radiance panorama, from the linear radiance at each azimuth and elevation. Its centre column is north. */
export function panorama(radiance: (azimuth: number, elevation: number) => Vec3, width = 128): string {
  const height = width / 2;
  const pixels = Buffer.alloc(4 * width * height);
  for (let index = 0; index < width * height; index++) {
    const [column, row] = [(index % width) + 0.5, Math.floor(index / width) + 0.5];
    const color = radiance((column / width) * 360 - 180, 90 - (row / height) * 180);
    const exponent = Math.floor(Math.log2(Math.max(...color, 1e-30))) + 1;
    pixels.set([...color.map((value) => Math.floor(value * 2 ** (8 - exponent))), exponent + 128], 4 * index);
  }
  const header = `#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y ${height} +X ${width}\n`;
  return file("sky.hdr", Buffer.concat([Buffer.from(header), pixels]));
}

/** A 16-bit terrain, from its height in metres at each x and z. */
export function terrain(size: Size, height: Field<number>, top = 100, cell = 1): Terrain {
  const src = png(size, (column, row) => (height(column * cell, row * cell) / top) * 65535, 16);
  return { src, cellSize: [cell, cell], heightRange: [0, top] };
}

/** Looks straight down on the square from 0 to `side`, which then fills a square picture, with north at the top. */
export function fromAbove(side: number, ground = 0, fov = 20): NonNullable<Scene["camera"]> {
  const height = side / 2 / Math.tan((fov * Math.PI) / 360);
  return { position: [side / 2, ground + height, side / 2], target: [side / 2, ground, side / 2], fov };
}

/** A level plain of 64 m, seen from above in the albedo view, with no noise. */
export function plain(changes: Partial<Omit<Scene, "terrain">> = {}, maps: Partial<Terrain> = {}): Scene {
  const ground = { ...terrain(65, () => 0), ...maps };
  return { terrain: ground, view: "albedo", macroVariation: 0, camera: fromAbove(64), ...changes };
}

/** A real file's URL. Undefined unless FELLSCAPE_TEST_DATA names their folder. */
export const realFile = (path: string): string | undefined =>
  process.env.FELLSCAPE_TEST_DATA ? `/data/${path}` : undefined;
