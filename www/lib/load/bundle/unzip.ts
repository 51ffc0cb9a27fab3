// Unpacks a zip, in the worker.
import { Inflate } from "fflate";
import { failure, isFailure, messageOf } from "../../errors.ts";
import { isClutter } from "./paths.ts";
import { type Entry, packedData, readDirectory } from "./zip-directory.ts";

const [STORED, DEFLATE] = [0, 8];
/** Deflate expands 1032 times at most, so an entry that understates its size is caught within 64 MiB. */
const STEP_BYTES = 2 ** 16;
const READ_BYTES = 2 ** 22;

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

function crc32(bytes: Uint8Array, before: number): number {
  let crc = ~before;
  for (let at = 0; at < bytes.length; at++)
    crc = (CRC_TABLE[(crc ^ (bytes[at] as number)) & 255] as number) ^ (crc >>> 8);
  return ~crc >>> 0;
}

async function unpack(zip: Blob, entry: Entry): Promise<File> {
  const packed = await packedData(zip, entry);
  const parts: BlobPart[] = [];
  let [size, crc] = [0, 0];
  const take = (bytes: Uint8Array): void => {
    size += bytes.length;
    if (size > entry.size) throw new Error(`${entry.path} is longer than its stated size`);
    crc = crc32(bytes, crc);
    parts.push(bytes as Uint8Array<ArrayBuffer>);
  };
  const inflate = new Inflate(take);
  for (let start = 0; start < packed.size; start += READ_BYTES) {
    const bytes = new Uint8Array(await packed.slice(start, start + READ_BYTES).arrayBuffer());
    if (entry.method === STORED) take(bytes);
    else
      for (let at = 0; at < bytes.length; at += STEP_BYTES)
        inflate.push(bytes.subarray(at, at + STEP_BYTES), start + at + STEP_BYTES >= packed.size);
  }
  // Nothing else would notice damage to a headerless heightmap.
  if (size !== entry.size || crc !== entry.crc) throw new Error(`${entry.path} fails its checksum`);
  return new File(parts, entry.path);
}

/** Each file's name is its path in the zip. */
export async function unzip(name: string, zip: Blob): Promise<File[]> {
  const refusal = (message: string): Error => failure("format", `${name}: ${message}`);
  try {
    const entries = (await readDirectory(name, zip)).filter(({ path }) => !path.endsWith("/") && !isClutter(path));
    if (entries.length === 0) throw refusal("the zip is empty. Zip the heightmap, and any maps that go with it.");
    for (const { path, isEncrypted, method } of entries) {
      if (isEncrypted) throw refusal(`${path} is encrypted. Zip the files again without a password.`);
      if (method !== STORED && method !== DEFLATE)
        throw refusal(`${path} uses compression method ${method}. Unzip it first, or zip it again with Deflate.`);
    }
    const files: File[] = [];
    for (const entry of entries) files.push(await unpack(zip, entry));
    return files;
  } catch (error) {
    if (isFailure(error)) throw error;
    throw refusal(`the zip is damaged (${messageOf(error)}). Download it again, or zip the files again.`);
  }
}
