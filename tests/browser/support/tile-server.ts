// A loopback host for streamed sources: procedural tile sets, files by ranges, and any fault that a test asks for.
import { closeSync, createReadStream, existsSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { PNG } from "pngjs";
import type { Terrain } from "../../../www/lib/generated/scene.ts";
import type { Vec3 } from "../../../www/lib/types.ts";
import { inputFolder } from "./inputs.ts";

const TILE_SIDE = 256;
const EQUATOR_M = 2 * Math.PI * 6_378_137;

/**
 * "cut" sends half of the body, "stall" sends half and no more, and "drop" closes the connection unanswered. "gzip"
 * sends a file, and ranges of it, as if it were stored with that Content-Encoding.
 */
export type Fault =
  | { status: number; headers?: Record<string, string> }
  | { body: string | Buffer }
  | FileAnswer
  | "gzip"
  | "cut"
  | "stall"
  | "drop"
  | "no-cors"
  | "no-range";

/** Answers with the file at this path, and with these headers besides the usual. */
export interface FileAnswer {
  file: string;
  headers?: Record<string, string>;
  /** The longest range that is sent. */
  cap?: number;
}

export interface Asked {
  method: string | undefined;
  path: string;
  headers: IncomingMessage["headers"];
  /** Of a tile. */
  zoom: number | undefined;
  /** How many times this path and range were asked for before. */
  repeats: number;
  at: number;
  /** Of the body that was sent. */
  bytes: number;
  state: "open" | "done" | "cancelled";
}

export interface TileSetOptions {
  /** Metres, at each x and z of the viewer's world. */
  height(x: number, z: number): number;
  /** The colours of a second set. */
  color?(x: number, z: number, zoom: number): Vec3;
  /** Along each side. The set straddles the equator, where Web Mercator's scale is true. */
  samples?: number;
  /** The finest of the heights. At 17, cells are 1.19 m wide. */
  zoom?: number;
  /** The finest of the colours. */
  colorZoom?: number;
}

/** `first` is the north-west sample, among the finest zoom's pixels. */
function placeOf({ samples = 4096, zoom = 17 }: TileSetOptions) {
  const across = TILE_SIDE * 2 ** zoom;
  const latitude = (Math.atan(Math.sinh((Math.PI * samples) / across)) * 180) / Math.PI;
  const bounds: [number, number, number, number] = [0, -latitude, (360 * samples) / across, latitude];
  return { samples, zoom, first: [across / 2, (across - samples) / 2] as const, cell: EQUATOR_M / across, bounds };
}

const terrarium = (metres: number): Vec3 => {
  const code = Math.round((metres + 32768) * 256);
  return [code >> 16, (code >> 8) & 255, code & 255];
};

export const terrainRgb = (metres: number): Vec3 => {
  const code = Math.round((metres + 10000) * 10);
  return [code >> 16, (code >> 8) & 255, code & 255];
};

/** One tile as a PNG. */
export function drawTile(options: TileSetOptions, [z, x, y]: Vec3, pixel: (x: number, z: number) => Vec3): Buffer {
  const { zoom, first, cell } = placeOf(options);
  const metres = (tile: number, within: number, axis: 0 | 1): number =>
    ((tile * TILE_SIDE + within + 0.5) * 2 ** (zoom - z) - first[axis] - 0.5) * cell;
  const data = Buffer.alloc(3 * TILE_SIDE ** 2);
  for (let at = 0; at < TILE_SIDE ** 2; at++)
    data.set(pixel(metres(x, at % TILE_SIDE, 0), metres(y, Math.floor(at / TILE_SIDE), 1)), 3 * at);
  const format = { colorType: 2, inputColorType: 2, inputHasAlpha: false, filterType: 1, deflateLevel: 1 };
  return PNG.sync.write({ width: TILE_SIDE, height: TILE_SIDE, data }, format);
}

function slice(path: string, start: number, length: number): Buffer {
  const [file, bytes] = [openSync(path, "r"), Buffer.alloc(length)];
  readSync(file, bytes, 0, length, start);
  closeSync(file);
  return bytes;
}

/** Serves /heights/{z}/{x}/{y}.png in Terrarium, /colors/ likewise, and a folder's files under /inputs/. */
export class TileServer {
  /** Asked of every request. It may take its time, which delays the answer. */
  fault: (asked: Asked) => Fault | undefined | Promise<Fault | undefined> = () => undefined;
  readonly asked: Asked[] = [];
  /** The most requests that were ever open together. */
  mostOpen = 0;
  origin = "";
  readonly #options: TileSetOptions;
  readonly #folder: string;
  readonly #counts = new Map<string, number>();
  readonly #open = new Set<Asked>();
  readonly #server = createServer((request, response) => void this.#answer(request, response));

  private constructor(options: TileSetOptions, folder: string) {
    this.#options = options;
    this.#folder = folder;
  }

  static async start(options: TileSetOptions, folder = inputFolder): Promise<TileServer> {
    const server = new TileServer(options, folder);
    await new Promise<void>((resolve) => server.#server.listen(0, "127.0.0.1", resolve));
    server.origin = `http://127.0.0.1:${(server.#server.address() as AddressInfo).port}`;
    return server;
  }

  /** A scene's `terrain` for the heights. */
  get terrain(): Required<Pick<Terrain, "bounds" | "zoomRange" | "encoding">> & { src: string } {
    const { bounds, zoom } = placeOf(this.#options);
    return { src: `${this.origin}/heights/{z}/{x}/{y}.png`, bounds, zoomRange: [0, zoom], encoding: "terrarium" };
  }

  get colorMap(): string {
    return `${this.origin}/colors/{z}/{x}/{y}.png`;
  }

  /** Metres between samples. */
  get cell(): number {
    return placeOf(this.#options).cell;
  }

  get bytes(): number {
    return this.asked.reduce((sum, { bytes }) => sum + bytes, 0);
  }

  #tile(kind: string | undefined, tile: Vec3): Buffer | undefined {
    const { height, color, zoom = 17, colorZoom = zoom } = this.#options;
    if (kind === "heights" && tile[0] <= zoom) return drawTile(this.#options, tile, (x, z) => terrarium(height(x, z)));
    if (kind === "colors" && color && tile[0] <= colorZoom)
      return drawTile(this.#options, tile, (x, z) => color(x, z, tile[0]));
    return undefined;
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = (request.url ?? "").replace(/\?.*/, "");
    const [, kind, ...numbers] = /^\/(heights|colors)\/(\d+)\/(\d+)\/(\d+)\.png$/.exec(path) ?? [];
    const tile = numbers.map(Number) as Vec3;
    const key = `${path} ${request.headers.range}`;
    const repeats = this.#counts.get(key) ?? 0;
    const { method, headers } = request;
    const asked: Asked = {
      method,
      path,
      headers,
      zoom: tile[0],
      repeats,
      at: performance.now(),
      bytes: 0,
      state: "open",
    };
    this.#counts.set(key, repeats + 1);
    this.asked.push(asked);
    this.mostOpen = Math.max(this.mostOpen, this.#open.add(asked).size);
    response.on("close", () => {
      asked.state = response.writableFinished ? "done" : "cancelled";
      this.#open.delete(asked);
    });

    const fault = await this.fault(asked);
    if (fault === "drop" || response.destroyed) return void response.destroy();
    response.setHeader("cache-control", "no-store");
    // Content-Range stays hidden, as it does on most hosts.
    if (fault !== "no-cors") response.setHeader("access-control-allow-origin", "*");
    response.setHeader("access-control-expose-headers", "retry-after");
    if (typeof fault === "object" && !("file" in fault))
      return void ("body" in fault ? response.end(fault.body) : response.writeHead(fault.status, fault.headers).end());

    const answer: FileAnswer = typeof fault === "object" ? fault : { file: path };
    for (const [name, value] of Object.entries(answer.headers ?? {})) response.setHeader(name, value);
    const file = join(this.#folder, answer.file.replace(/^\/inputs\//, "").replaceAll("/", "-"));
    let body = this.#tile(kind, tile);
    if (body) response.setHeader("content-type", "image/png");
    if (!body && !existsSync(file)) return void response.writeHead(404).end();
    if (!body) {
      const gzipped = fault === "gzip" ? gzipSync(readFileSync(file)) : undefined;
      if (gzipped) response.setHeader("content-encoding", "gzip");
      const size = gzipped?.length ?? statSync(file).size;
      const [, from, to] = (fault !== "no-range" && /^bytes=(\d+)-(\d+)$/.exec(headers.range ?? "")) || [];
      if (method === "HEAD") return void response.setHeader("content-length", size).end();
      if (from === undefined && !gzipped && fault !== "cut" && fault !== "stall") {
        asked.bytes = size;
        return void createReadStream(file).pipe(response.setHeader("content-length", size));
      }
      const start = Number(from ?? 0);
      const end = Math.min(Number(to ?? size) + 1, size, start + (answer.cap ?? size));
      if (start >= size) return void response.writeHead(416).end();
      if (from !== undefined) {
        response.statusCode = 206;
        response.setHeader("content-range", `bytes ${start}-${end - 1}/${size}`);
      }
      body = gzipped?.subarray(start, end) ?? slice(file, start, end - start);
    }
    response.setHeader("content-length", body.length);
    asked.bytes = body.length;
    if (fault !== "cut" && fault !== "stall") return void response.end(body);
    response.write(body.subarray(0, body.length >> 1), () => fault === "cut" && response.destroy());
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }
}
