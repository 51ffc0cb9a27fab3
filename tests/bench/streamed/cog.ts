// A 32,768² float COG, written by GDAL and kept: the sample landscape 32 times as wide, with the same one as its detail.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root, say } from "../../../www/scripts/shell.ts";
import { range } from "../../browser/support/maths.ts";
import { heights } from "../scene/heights.ts";

export const COG_SIDE = 32_768;
export const cogFolder = join(root, "out/bench/cog");
const [RELIEF_M, DETAIL_M] = [3000, 40];
const SAMPLE_SIDE = 1025;
/** The sample and its mirror images, which repeat without a seam. */
const DETAIL_SIDE = 2048;

export function writeRaster(name: string, side: number, sample: (column: number, row: number) => number): void {
  const samples = new Float32Array(side * side).map((_, at) => sample(at % side, Math.floor(at / side)));
  writeFileSync(join(cogFolder, `${name}.bin`), samples);
  const header = `ENVI\nsamples = ${side}\nlines = ${side}\nbands = 1\ndata type = 4\nbyte order = 0\n`;
  writeFileSync(join(cogFolder, `${name}.hdr`), header);
}

const source = (file: string, side: number, [left, top, size]: number[], resampling = "nearest"): string =>
  `<SimpleSource resampling="${resampling}"><SourceFilename relativeToVRT="1">${file}</SourceFilename>
  <SrcRect xOff="0" yOff="0" xSize="${side}" ySize="${side}"/>
  <DstRect xOff="${left}" yOff="${top}" xSize="${size}" ySize="${size}"/></SimpleSource>`;

function writeVirtual(name: string, sources: string[], isSum = false): void {
  const band = isSum ? 'subClass="VRTDerivedRasterBand"><PixelFunctionType>sum</PixelFunctionType>' : ">";
  const text = `<VRTDataset rasterXSize="${COG_SIDE}" rasterYSize="${COG_SIDE}">
    <SRS>EPSG:32632</SRS><GeoTransform>400000, 1, 0, 5100000, 0, -1</GeoTransform>
    <VRTRasterBand dataType="Float32" band="1" ${band}${sources.join("")}</VRTRasterBand></VRTDataset>`;
  writeFileSync(join(cogFolder, name), text);
}

export function translate(words: string): void {
  execFileSync("nice", ["gdal_translate", "-q", ...words.split(" ")], { cwd: cogFolder });
}

/** Writes large.tif, and the same ground at 1025² as small.tif. */
export function generateCog(): void {
  if (existsSync(join(cogFolder, "small.tif"))) return;
  say("  Writing the COG, once. It takes a few minutes, and 3 GB.");
  mkdirSync(cogFolder, { recursive: true });
  const { samples } = heights(SAMPLE_SIDE);
  const at = (column: number, row: number): number => (samples[row * SAMPLE_SIDE + column] ?? 0) / 65535;
  const mirrored = (index: number): number => Math.min(index, DETAIL_SIDE - index);
  writeRaster("relief", SAMPLE_SIDE, (column, row) => RELIEF_M * at(column, row));
  writeRaster("detail", DETAIL_SIDE, (column, row) => DETAIL_M * at(mirrored(column), mirrored(row)));
  const corners = range(COG_SIDE / DETAIL_SIDE).map((index) => index * DETAIL_SIDE);
  writeVirtual(
    "detail.vrt",
    corners.flatMap((top) => corners.map((left) => source("detail.bin", DETAIL_SIDE, [left, top, DETAIL_SIDE]))),
  );
  const whole = [0, 0, COG_SIDE];
  const parts = [source("relief.bin", SAMPLE_SIDE, whole, "cubic"), source("detail.vrt", COG_SIDE, whole)];
  writeVirtual("sum.vrt", parts, true);

  const options = "COMPRESS=ZSTD LEVEL=1 PREDICTOR=YES RESAMPLING=AVERAGE BIGTIFF=YES".replace(/\S+/g, "-co $&");
  translate(`-of COG ${options} sum.vrt large.tif`);
  translate("-of GTiff -outsize 1025 1025 -r bilinear large.tif small.part");
  renameSync(join(cogFolder, "small.part"), join(cogFolder, "small.tif"));
}
