// Georeferenced inputs, written by GDAL, and positions as PROJ gives them.
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { inputFolder } from "./inputs.ts";

export type Pair = [number, number];
/** GDAL's: x, its steps by column and by row, then the same for y. It starts at the outer corner. */
export type GeoTransform = [number, number, number, number, number, number];

export interface Raster {
  size: Pair;
  /** One number is a float. Several are bytes. */
  pixel(column: number, row: number): number | number[];
  crs?: string;
  transform?: GeoTransform;
  /** For `gdal_translate`. */
  options?: string;
}

export function run(program: string, words: string[], input = ""): Promise<string> {
  return new Promise((resolve, reject) => {
    const settings = { cwd: inputFolder, env: { ...process.env, GDAL_PAM_ENABLED: "NO", PROJ_NETWORK: "OFF" } };
    execFile(program, words, settings, (error, output) => (error ? reject(error) : resolve(output))).stdin?.end(input);
  });
}

export async function transformed(from: string, to: string, points: Pair[]): Promise<Pair[]> {
  const input = points.map((point) => `${point.join(" ")}\n`).join("");
  const output = await run("gdaltransform", ["-s_srs", from, "-t_srs", to, "-output_xy"], input);
  return output
    .trim()
    .split("\n")
    .map((line) => line.split(" ").map(Number) as Pair);
}

export const northUp = ([left, top]: Pair, cell: number): GeoTransform => [left, cell, 0, top, 0, -cell];

/** The map coordinates of the centre of a pixel. */
export const onMap = ([x, a, b, y, c, d]: GeoTransform, [column, row]: Pair): Pair => [
  x + a * (column + 0.5) + b * (row + 0.5),
  y + c * (column + 0.5) + d * (row + 0.5),
];

let count = 0;

/** Returns its URL. The name's extension chooses the format. */
export async function raster(name: string, { size, pixel, crs, transform, options }: Raster): Promise<string> {
  const [columns, rows] = size;
  const stem = `${count++}-`;
  const isFloat = typeof pixel(0, 0) === "number";
  const bands = [pixel(0, 0)].flat().length;
  const samples = new (isFloat ? Float32Array : Uint8Array)(columns * rows * bands);
  for (let at = 0; at < columns * rows; at++) {
    const value = pixel(at % columns, Math.floor(at / columns));
    if (typeof value === "number") samples[at] = value;
    else samples.set(value, at * bands);
  }
  writeFileSync(join(inputFolder, `${stem}source.bin`), samples);
  const band = (index: number): string =>
    `<VRTRasterBand dataType="${isFloat ? "Float32" : "Byte"}" band="${index + 1}" subClass="VRTRawRasterBand">
      <ColorInterp>${isFloat ? "Gray" : ["Red", "Green", "Blue", "Alpha"][index]}</ColorInterp>
      <SourceFilename relativeToVRT="1">${stem}source.bin</SourceFilename><ImageOffset>${index}</ImageOffset>
      <PixelOffset>${isFloat ? 4 : bands}</PixelOffset><LineOffset>${columns * (isFloat ? 4 : bands)}</LineOffset>
    </VRTRasterBand>`;
  writeFileSync(
    join(inputFolder, `${stem}source.vrt`),
    `<VRTDataset rasterXSize="${columns}" rasterYSize="${rows}">
      ${transform ? `<GeoTransform>${transform.join()}</GeoTransform>` : ""}
      ${Array.from({ length: bands }, (_, index) => band(index)).join("")}</VRTDataset>`,
  );
  const words = [...(crs ? ["-a_srs", crs] : []), ...(options?.split(" ") ?? [])];
  await run("gdal_translate", ["-q", ...words, `${stem}source.vrt`, stem + name]);
  return `/inputs/${stem}${name}`;
}

/** Metres east and north from one longitude and latitude to another nearby, on WGS 84. */
export function groundOffset(from: Pair, to: Pair): Pair {
  const latitude = ((from[1] + to[1]) / 2) * (Math.PI / 180);
  const flattened = 1 - 0.00669437999 * Math.sin(latitude) ** 2;
  const perDegree = ((6378137 / Math.sqrt(flattened)) * Math.PI) / 180;
  const east = ((to[0] - from[0] + 540) % 360) - 180;
  return [east * perDegree * Math.cos(latitude), ((to[1] - from[1]) * perDegree * (1 - 0.00669437999)) / flattened];
}

export const metresApart = (from: Pair, to: Pair): number => Math.hypot(...groundOffset(from, to));

/** The terrain that most cases start from: 120 x 80 cells of 10 m in UTM 32N. */
export const dem = (column: number, row: number): number =>
  1000 + 3 * column + row + 20 * Math.sin(column / 7) * Math.cos(row / 5);
export const DEM: Raster = {
  size: [120, 80],
  pixel: dem,
  crs: "EPSG:32632",
  transform: northUp([500000, 5200800], 10),
};
