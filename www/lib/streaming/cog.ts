// Finds and reads the blocks of a Cloud Optimized GeoTIFF. The tables of block offsets and lengths can be megabytes
// long, so they are read in parts, as needed.
import { hasSignature } from "../load/signatures.ts";
import { bytesOf } from "./blob-bytes.ts";
import type { RangeReader } from "./range-reader.ts";
import type { ReadChunk } from "./stream-source.ts";

const PART_ENTRIES = 2048;
const MAX_CACHED_PARTS = 256;

type Table = [offset: number, bytesPerEntry: number];

export interface CogLevel {
  size: [number, number];
  chunk: [number, number];
  planes: number;
  offsets: Table;
  lengths: Table;
  /** The offsets and lengths of the mask band's blocks. */
  mask: [Table, Table] | null;
}

const blocksAlong = ({ size, chunk }: CogLevel, axis: 0 | 1): number => Math.ceil(size[axis] / chunk[axis]);
const blocksIn = (level: CogLevel): number => blocksAlong(level, 0) * blocksAlong(level, 1) * level.planes;

export class Cog {
  readonly #file: RangeReader;
  readonly #directories: Blob;
  readonly #levels: CogLevel[];
  readonly #isLittleEndian: Promise<boolean>;
  readonly #tableParts = new Map<number, Promise<DataView | undefined>>();

  /** `directories` is what `readTiffHead` makes of the file. */
  constructor(file: RangeReader, directories: Blob, levels: CogLevel[]) {
    this.#file = file;
    this.#directories = directories;
    this.#levels = levels;
    this.#isLittleEndian = hasSignature(file.head, "tiff-little-endian");
  }

  async #tablePart(offset: number, length: number, signal: AbortSignal): Promise<DataView> {
    // Another block's request for this part may fail or be cancelled. Then it is requested again here.
    const shared = this.#tableParts.has(offset) && (await this.#tableParts.get(offset));
    if (shared) return shared;
    const part = this.#file
      .read(offset, length, signal)
      .then(async (blob) => new DataView(await bytesOf(blob, this.#file.name)));
    this.#tableParts.set(
      offset,
      part.catch(() => undefined),
    );
    const [oldest = 0] = this.#tableParts.keys();
    if (this.#tableParts.size > MAX_CACHED_PARTS) this.#tableParts.delete(oldest);
    return part;
  }

  /** A block's offset and length. */
  async #locate(level: CogLevel, block: number, signal: AbortSignal): Promise<[number, number]> {
    const first = block - (block % PART_ENTRIES);
    const entry = async ([start, bytes]: Table): Promise<number> => {
      const count = Math.min(PART_ENTRIES, blocksIn(level) - first);
      const part = await this.#tablePart(start + first * bytes, count * bytes, signal);
      const read = bytes === 8 ? "getBigUint64" : bytes === 4 ? "getUint32" : "getUint16";
      return Number(part[read]((block - first) * bytes, await this.#isLittleEndian));
    };
    return [await entry(level.offsets), await entry(level.lengths)];
  }

  /** Where the finest level's last block ends, which is most of the file. Undefined if that block was never written. */
  async size(signal: AbortSignal): Promise<number | undefined> {
    const finest = this.#levels[0] as CogLevel;
    const [offset, length] = await this.#locate(finest, blocksIn(finest) - 1, signal);
    return length > 0 ? offset + length : undefined;
  }

  readonly read: ReadChunk = async (number, x, y, signal) => {
    const { name } = this.#file;
    const level = this.#levels[number] as CogLevel;
    // The decoder reads the directories, and then takes one block for each plane, and one of any mask.
    const files = [{ name, blob: this.#directories }];
    for (let plane = 0; plane < level.planes; plane++) {
      const block = (plane * blocksAlong(level, 1) + y) * blocksAlong(level, 0) + x;
      files.push({ name, blob: await this.#file.read(...(await this.#locate(level, block, signal)), signal) });
    }
    if (level.mask) {
      const mask = { ...level, planes: 1, offsets: level.mask[0], lengths: level.mask[1] };
      const [offset, length] = await this.#locate(mask, y * blocksAlong(level, 0) + x, signal);
      files.push({ name, blob: await this.#file.read(offset, length, signal) });
    }
    return files;
  };
}
