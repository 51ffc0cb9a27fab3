// Finds and reads the blocks of a Cloud Optimized GeoTIFF. The lists of blocks can run to megabytes, so are read by pages.
import { hasSignature } from "../load/signatures.ts";
import { bytesOf, type Slices } from "./slices.ts";
import type { ReadChunk } from "./stream-source.ts";

const PAGE_ENTRIES = 2048;
const KEPT_PAGES = 256;

/** Where a list starts in the file, and the bytes in each entry. */
type List = [number, number];

export interface CogLevel {
  size: [number, number];
  chunk: [number, number];
  planes: number;
  offsets: List;
  lengths: List;
}

const blocksAlong = ({ size, chunk }: CogLevel, axis: 0 | 1): number => Math.ceil(size[axis] / chunk[axis]);
const blocksIn = (level: CogLevel): number => blocksAlong(level, 0) * blocksAlong(level, 1) * level.planes;

export class Cog {
  readonly #file: Slices;
  readonly #levels: CogLevel[];
  readonly #isLittleEndian: Promise<boolean>;
  readonly #pages = new Map<number, Promise<DataView | undefined>>();

  constructor(file: Slices, levels: CogLevel[]) {
    this.#file = file;
    this.#levels = levels;
    this.#isLittleEndian = hasSignature(file.start, "tiff-little-endian");
  }

  async #page(offset: number, length: number, signal: AbortSignal): Promise<DataView> {
    // Another block's request for it may fail, or be cancelled.
    const shared = this.#pages.has(offset) && (await this.#pages.get(offset));
    if (shared) return shared;
    const page = this.#file
      .read(offset, length, signal)
      .then(async (blob) => new DataView(await bytesOf(blob, this.#file.name)));
    this.#pages.set(
      offset,
      page.catch(() => undefined),
    );
    const [oldest = 0] = this.#pages.keys();
    if (this.#pages.size > KEPT_PAGES) this.#pages.delete(oldest);
    return page;
  }

  /** A block's offset and length. */
  async #place(level: CogLevel, block: number, signal: AbortSignal): Promise<[number, number]> {
    const first = block - (block % PAGE_ENTRIES);
    const entry = async ([start, bytes]: List): Promise<number> => {
      const count = Math.min(PAGE_ENTRIES, blocksIn(level) - first);
      const page = await this.#page(start + first * bytes, count * bytes, signal);
      const read = bytes === 8 ? "getBigUint64" : bytes === 4 ? "getUint32" : "getUint16";
      return Number(page[read]((block - first) * bytes, await this.#isLittleEndian));
    };
    return [await entry(level.offsets), await entry(level.lengths)];
  }

  /** Where the finest level's last block ends, and with it the file. Undefined if that block was never written. */
  async size(signal: AbortSignal): Promise<number | undefined> {
    const finest = this.#levels[0] as CogLevel;
    const [offset, length] = await this.#place(finest, blocksIn(finest) - 1, signal);
    return length > 0 ? offset + length : undefined;
  }

  readonly read: ReadChunk = async (number, x, y, signal) => {
    const [{ name, start }, level] = [this.#file, this.#levels[number] as CogLevel];
    const files = [{ name, blob: start }];
    for (let plane = 0; plane < level.planes; plane++) {
      const block = (plane * blocksAlong(level, 1) + y) * blocksAlong(level, 0) + x;
      files.push({ name, blob: await this.#file.read(...(await this.#place(level, block, signal)), signal) });
    }
    return files;
  };
}
