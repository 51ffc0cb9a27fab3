// Reads a zip's directory (PKWARE's APPNOTE, section 4.3). fflate's own reader needs the whole archive in memory
// before it gives a size, and tells of neither checksums nor encryption.
import { failure } from "../../errors.ts";

const MAX_ENTRIES = 4096;
const MAX_UNPACKED_MIB = 1536;
const END_BYTES = 22;
const LOCATOR_BYTES = 20;
const MAX_COMMENT_BYTES = 0xffff;
/** Stands for a number that is in the Zip64 field. */
const ESCAPE = 0xffffffff;

export interface Entry {
  path: string;
  isEncrypted: boolean;
  method: number;
  crc: number;
  size: number;
  packedSize: number;
  headerOffset: number;
}

/** Little-endian numbers. Reading past the end throws. */
class Fields extends DataView<ArrayBuffer> {
  static async of(zip: Blob, start: number, length: number): Promise<Fields> {
    return new Fields(await zip.slice(start, start + length).arrayBuffer());
  }

  u16 = (at: number): number => this.getUint16(at, true);
  u32 = (at: number): number => this.getUint32(at, true);
  u64 = (at: number): number => Number(this.getBigUint64(at, true));
}

async function locate(zip: Blob): Promise<{ count: number; length: number; start: number }> {
  const most = LOCATOR_BYTES + END_BYTES + MAX_COMMENT_BYTES;
  const tail = await Fields.of(zip, Math.max(0, zip.size - most), most);
  let end = tail.byteLength - END_BYTES;
  while (end >= 0 && tail.u32(end) !== 0x06054b50) end--;
  if (end < 0) throw new Error("its end is missing");
  if (end < LOCATOR_BYTES || tail.u32(end - LOCATOR_BYTES) !== 0x07064b50)
    return { count: tail.u16(end + 10), length: tail.u32(end + 12), start: tail.u32(end + 16) };
  const wide = await Fields.of(zip, tail.u64(end - LOCATOR_BYTES + 8), 56);
  return { count: wide.u64(32), length: wide.u64(40), start: wide.u64(48) };
}

function readEntry(fields: Fields, at: number): [entry: Entry, next: number] {
  if (fields.u32(at) !== 0x02014b50) throw new Error("its directory is garbled");
  const extras = at + 46 + fields.u16(at + 28);
  const extrasEnd = extras + fields.u16(at + 30);
  let wide = extras;
  while (wide + 4 <= extrasEnd && fields.u16(wide) !== 1) wide += 4 + fields.u16(wide + 2);
  let escaped = 0;
  const widened = (value: number): number => (value === ESCAPE ? fields.u64(wide + 4 + 8 * escaped++) : value);
  const entry: Entry = {
    // macOS writes UTF-8 without setting the flag that says so.
    path: new TextDecoder().decode(fields.buffer.slice(at + 46, extras)).replaceAll("\\", "/"),
    isEncrypted: (fields.u16(at + 8) & 1) === 1,
    method: fields.u16(at + 10),
    crc: fields.u32(at + 16),
    size: widened(fields.u32(at + 24)),
    packedSize: widened(fields.u32(at + 20)),
    headerOffset: widened(fields.u32(at + 42)),
  };
  return [entry, extrasEnd + fields.u16(at + 32)];
}

export async function readDirectory(name: string, zip: Blob): Promise<Entry[]> {
  const tooLarge = (cause: string): Error => failure("too-large", `${name}: ${cause}. Zip only what the scene uses.`);
  const { count, length, start } = await locate(zip);
  if (count > MAX_ENTRIES) throw tooLarge(`the zip has ${count} entries, and the limit is ${MAX_ENTRIES}`);
  const fields = await Fields.of(zip, start, length);
  const entries: Entry[] = [];
  for (let at = 0; entries.length < count; ) {
    const [entry, next] = readEntry(fields, at);
    entries.push(entry);
    at = next;
  }
  const mib = Math.ceil(entries.reduce((sum, { size }) => sum + size, 0) / 2 ** 20);
  if (mib > MAX_UNPACKED_MIB) throw tooLarge(`the zip unpacks to ${mib} MiB, and the limit is ${MAX_UNPACKED_MIB} MiB`);
  return entries;
}

export async function packedData(zip: Blob, { headerOffset, packedSize }: Entry): Promise<Blob> {
  const header = await Fields.of(zip, headerOffset, 30);
  const start = headerOffset + 30 + header.u16(26) + header.u16(28);
  return zip.slice(start, start + packedSize);
}
