import { failure } from "../errors.ts";

const MIB = 2 ** 20;
/** What the decoder's memory can hold beside the decoded image. */
export const MAX_FILE_MIB = 1536;
export const MAX_FILE_BYTES = MAX_FILE_MIB * MIB;

export const mibOf = (bytes: number): number => Math.ceil(bytes / MIB);

/** `name` may be a URL. */
export function checkFileSize(name: string, bytes: number): void {
  const raw = /\.(?:raw|[rf](8|16|32))($|\?)/i.exec(name);
  // 16,385² samples take 32 MiB for each bit of a sample, and a little more.
  const limit = raw ? 32 * Number(raw[1] ?? 32) + 1 : MAX_FILE_MIB;
  if (mibOf(bytes) <= limit) return;
  const remedy = "Export it smaller, or as a COG, which is streamed.";
  throw failure("too-large", `${name}: the file is ${mibOf(bytes)} MiB, and the limit is ${limit} MiB. ${remedy}`);
}
