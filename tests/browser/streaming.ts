// What the streaming specs share: a host, a landscape for it, COGs from GDAL, and PMTiles archives.
import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { zxyToTileId } from "pmtiles";
import type { Camera, Scene, Terrain } from "../../www/lib/generated/scene.ts";
import type { Vec3 } from "../../www/lib/types.ts";
import { test as base } from "./support/fixtures.ts";
import { file, inputFolder } from "./support/inputs.ts";
import type { Stage } from "./support/stage.ts";
import { TileServer, type TileSetOptions } from "./support/tile-server.ts";

/** Hills, with ripples that only the finest zoom holds. */
export const land = (x: number, z: number): number =>
  500 + 150 * Math.sin(x / 700) * Math.cos(z / 500) + 12 * Math.sin(x / 45 + z / 70) + 0.5 * Math.sin(x) * Math.sin(z);

/** Half of Terrarium's step, and a little for arithmetic. */
export const STEP_M = 0.0021;
export const GROUND: Vec3 = [200, 100, 50];

/** One colour against blue, which is cheap to draw and shows any hole. */
export const flat = (terrain: Terrain, camera?: Camera): Scene => ({
  terrain,
  camera,
  layers: [{ color: "#c86432" }],
  background: "#0000ff",
  view: "albedo",
  macroVariation: 0,
});

export function over(x: number, z: number, height: number): Camera {
  return { position: [x, land(x, z) + height, z], target: [x, land(x, z), z], fov: 50 };
}

export interface Fixtures {
  serve(options?: Partial<TileSetOptions>): Promise<TileServer>;
  /** The code and message of each `error` event of the shared viewer so far. */
  errors(): Promise<string[]>;
}

export async function serveTo(stage: Stage, use: (serve: Fixtures["serve"]) => Promise<void>): Promise<void> {
  const servers: TileServer[] = [];
  await use(async (options) => {
    servers.unshift(await TileServer.start({ height: land, ...options }));
    return servers[0] as TileServer;
  });
  // The shared viewer must let go of a server before that closes.
  await stage.call("load", flat({ src: file("level.raw", new Uint8Array(8)), raw: { columns: 2, rows: 2 } }));
  for (const server of servers) server.close();
}

export const test = base.extend<Fixtures>({
  serve: ({ stage }, use) => serveTo(stage, use),
  errors: async ({ stage }, use) => {
    const heard = await stage.viewer.evaluateHandle((viewer) => {
      const [messages, listening] = [[] as string[], new AbortController()];
      viewer.addEventListener("error", ({ detail }) => messages.push(`${detail.code}: ${detail.message}`), listening);
      return { messages, listening };
    });
    await use(() => heard.evaluate(({ messages }) => messages));
    await heard.evaluate(({ listening }) => listening.abort());
  },
});

export const gdal = (program: string, words: string, input = ""): string =>
  execFileSync(program, words.split(" "), { cwd: inputFolder, input, encoding: "utf8" });

export const COG = { columns: 2300, rows: 1900, cell: 2 };
/** In UTM zone 32 north. */
const COG_CORNERS = `400000 5100000 ${400000 + COG.columns * COG.cell} ${5100000 - COG.rows * COG.cell}`;

/** Writes a COG of over 16 MB from samples, band after band, unless it is there. Returns its path on the host. */
export function cog(
  name: string,
  samples: () => Float32Array | Uint8Array,
  options = "",
  corners = COG_CORNERS,
): string {
  if (!existsSync(join(inputFolder, name))) {
    const data = samples();
    const [bands, type] = [data.length / (COG.columns * COG.rows), data instanceof Uint8Array ? 1 : 4];
    const header = `ENVI\nsamples = ${COG.columns}\nlines = ${COG.rows}\nbands = ${bands}\ndata type = ${type}\n`;
    writeFileSync(join(inputFolder, "source.hdr"), `${header}byte order = 0\n`);
    writeFileSync(join(inputFolder, "source.bin"), data);
    const place = `-a_srs EPSG:32632 -a_ullr ${corners}`;
    gdal("gdal_translate", `-q -of COG -co COMPRESS=NONE -co RESAMPLING=AVERAGE ${place}${options} source.bin ${name}`);
  }
  return `/inputs/${name}`;
}

/** It has a round hole of 100 m radius at x = z = 1000. */
export function heightsCog(): string {
  const sample = (_: number, at: number): number => {
    const [x, z] = [(at % COG.columns) * COG.cell, Math.floor(at / COG.columns) * COG.cell];
    return (x - 1000) ** 2 + (z - 1000) ** 2 < 100 ** 2 ? -9999 : land(x, z);
  };
  return cog("heights.tif", () => new Float32Array(COG.columns * COG.rows).map(sample), " -a_nodata -9999");
}

function varint(value: number): number[] {
  return value < 128 ? [value] : [128 + (value % 128), ...varint(Math.floor(value / 128))];
}

/** Each entry is a tile's id, a run's length, a length and an offset (PMTiles version 3, section 4). */
function directory(entries: [number, number, number, number][]): Buffer {
  const steps = entries.map(([id], index) => id - (entries[index - 1]?.[0] ?? 0));
  const columns = [
    entries.map((entry) => entry[1]),
    entries.map((entry) => entry[2]),
    entries.map((entry) => entry[3] + 1),
  ];
  return gzipSync(Uint8Array.from([entries.length, ...steps, ...columns.flat()].flatMap(varint)));
}

/** An archive of PNG tiles, whose root points to one leaf directory. */
export function pmtiles(tiles: [Vec3, Buffer][], bounds: number[], attribution: string): string {
  const sorted = tiles.map(([tile, png]) => [zxyToTileId(...tile), png] as const).sort((a, b) => a[0] - b[0]);
  const data = sorted.map(([, png]) => png);
  const offsetOf = (parts: Buffer[], index: number): number => Buffer.concat(parts.slice(0, index)).length;
  const leaf = directory(sorted.map(([id, png], index) => [id, 1, png.length, offsetOf(data, index)]));
  const root = directory([[sorted[0]?.[0] ?? 0, 0, leaf.length, 0]]);
  const header = Buffer.alloc(127);
  const parts = [header, root, gzipSync(JSON.stringify({ attribution })), leaf, Buffer.concat(data)];
  header.write("PMTiles\x03");
  for (const section of [1, 2, 3, 4]) {
    header.writeBigUInt64LE(BigInt(offsetOf(parts, section)), 16 * section - 8);
    header.writeBigUInt64LE(BigInt(parts[section]?.length ?? 0), 16 * section);
  }
  const zooms = tiles.map(([[zoom]]) => zoom);
  // Clustered, gzip for directories, none for tiles, PNG.
  header.set([1, 2, 1, 2, Math.min(...zooms), Math.max(...zooms)], 96);
  for (const [side, degrees] of bounds.entries()) header.writeInt32LE(Math.round(degrees * 1e7), 102 + 4 * side);
  return file("set.pmtiles", Buffer.concat(parts));
}
