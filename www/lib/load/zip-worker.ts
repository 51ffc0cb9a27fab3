// Unpacks zips in a worker. It is a script of its own, so that the zip library is fetched only for a zip.
/*! Bundles zip.js (https://github.com/gildas-lormeau/zip.js), under the BSD 3-Clause licence. */
import {
  type CreateReadableOptions,
  type Entry,
  ERR_BAD_FORMAT,
  ERR_CENTRAL_DIRECTORY_NOT_FOUND,
  ERR_EOCDR_NOT_FOUND,
  ERR_INVALID_CRC32,
  ERR_INVALID_UNCOMPRESSED_SIZE,
  type FileEntry,
  type Reader,
  ZipReader,
} from "@zip.js/zip.js/lib/zip-core-reader.js";
import { failure, isFailure, messageOf } from "../errors.ts";
import { checkFileSize, MAX_FILE_MIB, mibOf } from "../net/file-size.ts";
import { isSystemFile, withForwardSlashes } from "./bundle/paths.ts";
import { reply, replyWithError } from "./worker-reply.ts";

export interface UnzipRequest {
  name: string;
  zip: Blob;
}

const MAX_ENTRIES = 4096;
const METHODS = { stored: 0, deflate: 8 };
/** Deflate expands 1032 times at most, so an entry that understates its size is caught within 64 MiB. */
const INFLATE_STEP_BYTES = 2 ** 16;
const READ_BYTES = 2 ** 22;
const READ_AHEAD_BYTES = 2 ** 18;

/** Plain words for the library's errors. */
const CAUSES = new Map([
  [ERR_BAD_FORMAT, "its end is missing"],
  [ERR_EOCDR_NOT_FOUND, "its end is missing"],
  [ERR_CENTRAL_DIRECTORY_NOT_FOUND, "its directory is garbled"],
]);

/** The library's own `BlobReader` hands the inflater megabytes at a time, which may expand to gigabytes in one step. */
function steppedReader(zip: Blob): Reader<Blob> {
  // Each read of a Blob waits for another process, so small entries share one.
  let last = { offset: 0, bytes: new Uint8Array() };
  const readUint8Array = async (offset: number, length: number): Promise<Uint8Array> => {
    if (offset < last.offset || offset + length > last.offset + last.bytes.length) {
      const end = offset + Math.max(length, READ_AHEAD_BYTES);
      last = { offset, bytes: new Uint8Array(await zip.slice(offset, end).arrayBuffer()) };
    }
    return last.bytes.slice(offset - last.offset, offset - last.offset + length);
  };
  const createReadable = ({ offset = 0, size = zip.size }: CreateReadableOptions = {}): ReadableStream<Uint8Array> => {
    let done = 0;
    return new ReadableStream({
      async pull(output): Promise<void> {
        const bytes = await readUint8Array(offset + done, Math.min(READ_BYTES, size - done));
        done += bytes.length;
        for (let at = 0; at < bytes.length; at += INFLATE_STEP_BYTES)
          output.enqueue(bytes.subarray(at, at + INFLATE_STEP_BYTES));
        if (bytes.length === 0) output.close();
      },
    });
  };
  return { size: zip.size, readUint8Array, createReadable } as Reader<Blob>;
}

/** Checks the limits before anything is unpacked. */
async function readDirectory(name: string, zip: Blob): Promise<Entry[]> {
  const tooLarge = (cause: string): Error => failure("too-large", `${name}: ${cause}. Zip only what the scene uses.`);
  const reader = new ZipReader(steppedReader(zip), {
    useWebWorkers: false,
    // Nothing else would notice damage to a headerless heightmap.
    checkCrc32: true,
    // The library's other checks guard a file system, and nothing is written to one.
    strictness: "tolerant",
    normalizeFilename: withForwardSlashes,
  });
  const entries: Entry[] = [];
  let count = 0;
  const onprogress = (_index: number, total: number): void => {
    count = total;
  };
  for await (const entry of reader.getEntriesGenerator({ onprogress })) {
    if (count > MAX_ENTRIES) throw tooLarge(`the zip has ${count} entries, and the limit is ${MAX_ENTRIES}`);
    entries.push(entry);
  }
  const mib = mibOf(entries.reduce((sum, { uncompressedSize }) => sum + uncompressedSize, 0));
  if (mib > MAX_FILE_MIB) throw tooLarge(`the zip unpacks to ${mib} MiB, and the limit is ${MAX_FILE_MIB} MiB`);
  return entries;
}

async function unpack(entry: FileEntry): Promise<File> {
  const { filename, compressionMethod, compressedSize, uncompressedSize } = entry;
  const parts: BlobPart[] = [];
  try {
    await entry.getData(new WritableStream({ write: (bytes) => void parts.push(bytes) }));
  } catch (error) {
    const isWrongSize = messageOf(error) === ERR_INVALID_UNCOMPRESSED_SIZE;
    const isShort = compressionMethod === METHODS.stored && compressedSize < uncompressedSize;
    if (isWrongSize && !isShort) throw new Error(`${filename} is longer than its stated size`);
    if (isWrongSize || messageOf(error) === ERR_INVALID_CRC32) throw new Error(`${filename} fails its checksum`);
    throw error;
  }
  return new File(parts, filename);
}

async function unzip({ name, zip }: UnzipRequest): Promise<File[]> {
  const refusal = (message: string): Error => failure("format", `${name}: ${message}`);
  try {
    const isWanted = (entry: Entry): entry is FileEntry => !entry.directory && !isSystemFile(entry.filename);
    const entries = (await readDirectory(name, zip)).filter(isWanted);
    if (entries.length === 0) throw refusal("the zip is empty. Zip the heightmap, and any maps that go with it.");
    for (const { filename, encrypted, compressionMethod: method, uncompressedSize } of entries) {
      checkFileSize(`${name}/${filename}`, uncompressedSize);
      if (encrypted) throw refusal(`${filename} is encrypted. Zip the files again without a password.`);
      if (!Object.values(METHODS).includes(method))
        throw refusal(`${filename} uses compression method ${method}. Unzip it first, or zip it again with Deflate.`);
    }
    const files: File[] = [];
    for (const entry of entries) files.push(await unpack(entry));
    return files;
  } catch (error) {
    if (isFailure(error)) throw error;
    const cause = CAUSES.get(messageOf(error)) ?? messageOf(error);
    throw refusal(`the zip is damaged (${cause}). Download it again, or zip the files again.`);
  }
}

addEventListener("message", ({ data }: MessageEvent<UnzipRequest>) => {
  unzip(data).then((done) => reply({ done }), replyWithError);
});
