// The two streamed landscapes, each with the same ground in files of 1025² samples.
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import type { Scene } from "../../../www/lib/index.ts";
import { noise } from "../../browser/support/maths.ts";
import { TileServer } from "../../browser/support/tile-server.ts";
import { COG_SIDE, cogFolder, generateCog, translate, writeRaster } from "./cog.ts";

export const SMALL = 1025;
export const CROP_MIDDLE = (SMALL - 1) / 2;
const TILED_SIDE = 2 ** 20;
/** Metres: each octave's wavelength and height. */
const OCTAVES = [
  [60_000, 1500],
  [14_000, 1300],
  [3700, 600],
  [900, 150],
  [210, 35],
  [47, 8],
  [11, 1.5],
] as const;

export type Place = [x: number, z: number];

export interface Streamed {
  name: string;
  server: TileServer;
  terrain: Scene["terrain"];
  /** All of the ground, coarsely. */
  small: Scene["terrain"];
  /** The ground around `place`, in full detail. */
  crop: Scene["terrain"];
  /** Metres from the first sample to the last. */
  side: number;
  /** Where the near cameras stand. */
  place: Place;
  metresPerSecond: number;
  /** Of the whole file. */
  bytes?: number;
  /** By other means than the viewer's. */
  heightOf(column: number, row: number): number;
}

function valueNoise(x: number, z: number): number {
  const [column, row] = [Math.floor(x), Math.floor(z)];
  const [east, south] = [(x - column) ** 2 * (3 - 2 * (x - column)), (z - row) ** 2 * (3 - 2 * (z - row))];
  const upper = noise(column, row) * (1 - east) + noise(column + 1, row) * east;
  const lower = noise(column, row + 1) * (1 - east) + noise(column + 1, row + 1) * east;
  return upper * (1 - south) + lower * south;
}

function height(x: number, z: number): number {
  let sum = 0;
  for (const [length, rise] of OCTAVES)
    sum += rise * valueNoise((0.8 * x + 0.6 * z) / length, (0.8 * z - 0.6 * x) / length);
  return sum;
}

/** Georeferenced, as the tiles are, so that the same materials are placed on it. */
function writeTiff(name: string, cell: number, height: (x: number, z: number) => number): void {
  writeRaster(name, SMALL, (column, row) => height(column * cell, row * cell));
  translate(`-a_srs EPSG:32632 -a_ullr 0 ${SMALL * cell} ${SMALL * cell} 0 ${name}.bin ${name}.tif`);
}

export async function serveSources(): Promise<Streamed[]> {
  generateCog();
  const server = await TileServer.start({ height, samples: TILED_SIDE }, cogFolder);
  const side = (TILED_SIDE - 1) * server.cell;
  const [cogPlace, tilesPlace] = [[18_496, 24_800] as Place, [700_000, 700_000] as Place];
  writeTiff("tiles-small", side / (SMALL - 1), height);
  const [west = 0, north = 0] = tilesPlace.map((metres) => metres - CROP_MIDDLE * server.cell);
  writeTiff("tiles-crop", server.cell, (x, z) => height(west + x, north + z));
  translate(`-srcwin ${cogPlace.map((cells) => cells - CROP_MIDDLE).join(" ")} ${SMALL} ${SMALL} large.tif crop.tif`);
  const fileOf = (name: string): string => `${server.origin}/inputs/${name}`;
  const locate = (column: number, row: number): string =>
    execFileSync("gdallocationinfo", ["-valonly", "large.tif", `${column}`, `${row}`], {
      cwd: cogFolder,
      encoding: "utf8",
    });
  return [
    {
      name: "COG, 32,768²",
      server,
      terrain: { src: fileOf("large.tif") },
      small: { src: fileOf("small.tif") },
      side: COG_SIDE - 1,
      crop: { src: fileOf("crop.tif") },
      place: cogPlace,
      metresPerSecond: 50,
      bytes: statSync(join(cogFolder, "large.tif")).size,
      heightOf: (column, row) => Math.fround(Number(locate(column, row))),
    },
    {
      name: "Tiles, 1,048,576²",
      server,
      terrain: server.terrain,
      small: { src: fileOf("tiles-small.tif") },
      side,
      crop: { src: fileOf("tiles-crop.tif") },
      place: tilesPlace,
      metresPerSecond: 250,
      heightOf: (column, row) => Math.round(256 * height(column * server.cell, row * server.cell)) / 256,
    },
  ];
}
