// Gathers a TIFF's directories (IFDs) into a small TIFF with no pixels, wherever in the file they are. `gdaladdo` and
// `gdal_edit` write them at the end, and long metadata pushes them out of the first bytes. See TIFF 6.0, section 2.

/** It may give fewer bytes than were asked for. It gives none past the file's end. */
type Read = (offset: number, length: number) => Promise<Blob>;

const BIG_TIFF_VERSION = 43;
/** StripOffsets, StripByteCounts, TileOffsets and TileByteCounts. They can be megabytes long. */
const BLOCK_TABLES = [273, 279, 324, 325];
/** By field type. Any other takes one byte. */
const TYPE_BYTES: Record<number, number> = {
  3: 2,
  8: 2,
  4: 4,
  9: 4,
  11: 4,
  13: 4,
  5: 8,
  10: 8,
  12: 8,
  16: 8,
  17: 8,
  18: 8,
};
/** One read of this length nearly always takes in a directory and its values. */
const READ_AHEAD_BYTES = 2 ** 16;
/** Limits against a damaged file. The decoder looks at no more directories either. */
const MAX_DIRECTORIES = 64;
const MAX_ENTRIES = 1024;
const MAX_READS = 512;
const MAX_VALUE_BYTES = 2 ** 23;
/** Where a value points that is not in the result. The decoder complains only if it needs that value. */
const NOWHERE = 2 ** 32 - 1;

/** How numbers are written in one file. */
class NumberFormat {
  /** The bytes in an offset, and in a directory's number of entries. */
  readonly word: 4 | 8;
  readonly countBytes: 2 | 8;
  readonly entryBytes: number;
  readonly #isBigEndian: boolean;

  constructor(header: Uint8Array) {
    this.#isBigEndian = header[0] === "M".charCodeAt(0);
    const isBigTiff = this.get(header, 2, 2) === BIG_TIFF_VERSION;
    this.word = isBigTiff ? 8 : 4;
    this.countBytes = isBigTiff ? 8 : 2;
    this.entryBytes = 4 + 2 * this.word;
  }

  get(bytes: Uint8Array, at: number, length: number): number {
    const digits = bytes.slice(at, at + length);
    return (this.#isBigEndian ? digits : digits.reverse()).reduce((value, byte) => 256 * value + byte, 0);
  }

  set(bytes: Uint8Array, at: number, length: number, value: number): void {
    const digits = Uint8Array.from({ length }, (_, place) => Math.floor(value / 256 ** place) % 256);
    bytes.set(this.#isBigEndian ? digits.reverse() : digits, at);
  }
}

/** The parts of the file that have been read. */
class FileParts {
  readonly #read: Read;
  readonly #parts: [offset: number, bytes: Uint8Array<ArrayBuffer>][];

  constructor(read: Read, start: Uint8Array<ArrayBuffer>) {
    this.#read = read;
    this.#parts = [[0, start]];
  }

  /** A copy. Undefined if the bytes run past the file's end. */
  async bytesAt(offset: number, length: number): Promise<Uint8Array<ArrayBuffer> | undefined> {
    if (!Number.isSafeInteger(offset + length + READ_AHEAD_BYTES)) return undefined;
    const result = new Uint8Array(length);
    for (let done = 0; done < length; ) {
      const at = offset + done;
      let part = this.#parts.find(([start, bytes]) => at >= start && at < start + bytes.length);
      if (!part) {
        if (this.#parts.length > MAX_READS) return undefined;
        const blob = await this.#read(at, Math.max(length - done, READ_AHEAD_BYTES));
        part = [at, new Uint8Array(await blob.arrayBuffer())];
        this.#parts.push(part);
      }
      const piece = part[1].subarray(at - part[0], offset + length - part[0]);
      if (piece.length === 0) return undefined;
      result.set(piece, done);
      done += piece.length;
    }
    return result;
  }
}

/** Its count, its entries and its link to the next. Undefined if it is damaged. */
async function directoryAt(
  file: FileParts,
  format: NumberFormat,
  offset: number,
): Promise<Uint8Array<ArrayBuffer> | undefined> {
  const { word, countBytes, entryBytes } = format;
  const first = await file.bytesAt(offset, countBytes);
  const count = first ? format.get(first, 0, countBytes) : 0;
  return count > 0 && count <= MAX_ENTRIES ? file.bytesAt(offset, countBytes + count * entryBytes + word) : undefined;
}

/**
 * The result has every directory, in order, with its values. Only the tables of strips and tiles are left behind: their
 * entries give their offsets in the real file. `start` is the file's first bytes, and is the result if it is damaged.
 */
export async function readTiffHead(read: Read, start: Blob): Promise<Blob> {
  const first = new Uint8Array(await start.slice(0, READ_AHEAD_BYTES).arrayBuffer());
  const [file, format] = [new FileParts(read, first), new NumberFormat(first)];
  const { word, countBytes, entryBytes } = format;
  const header = await file.bytesAt(0, 2 * word);
  if (!header) return start;
  const output = [header];
  let size = header.length;
  /** Returns its offset, which TIFF wants even. */
  const append = (bytes: Uint8Array<ArrayBuffer>): number => {
    const offset = size;
    output.push(bytes, new Uint8Array(bytes.length % 2));
    size += bytes.length + (bytes.length % 2);
    return offset;
  };

  const relocate = async (entry: Uint8Array, entryOffset: number): Promise<void> => {
    const typeBytes = TYPE_BYTES[format.get(entry, 2, 2)] ?? 1;
    const length = format.get(entry, 4, word) * typeBytes;
    const valueAt = 4 + word;
    if (BLOCK_TABLES.includes(format.get(entry, 0, 2))) {
      if (length > word) return;
      // A short table lies in the entry itself. With a count too large for that, the entry can point to the real one.
      format.set(entry, 4, word, Math.floor(word / typeBytes) + 1);
      format.set(entry, valueAt, word, entryOffset + valueAt);
    } else if (length > word) {
      const value = size + length <= MAX_VALUE_BYTES && (await file.bytesAt(format.get(entry, valueAt, word), length));
      format.set(entry, valueAt, word, value ? append(value) : NOWHERE);
    }
  };

  const seen = new Set<number>();
  // The header and each directory end in the offset of the next directory.
  for (let previous = header; ; ) {
    const offset = format.get(previous, previous.length - word, word);
    const isNew = offset > 0 && !seen.has(offset) && seen.size < MAX_DIRECTORIES;
    const directory = isNew && (await directoryAt(file, format, offset));
    format.set(previous, previous.length - word, word, directory ? append(directory) : 0);
    if (!directory) return seen.size > 0 ? new Blob(output) : start;
    seen.add(offset);
    for (let at = countBytes; at < directory.length - word; at += entryBytes)
      await relocate(directory.subarray(at, at + entryBytes), offset + at);
    previous = directory;
  }
}
