import { failure } from "../errors.ts";

const MIB = 2 ** 20;
/** What the decoder's memory can hold beside the decoded image. */
export const MAX_FILE_MIB = 1536;
export const MAX_FILE_BYTES = MAX_FILE_MIB * MIB;

export const mibOf = (bytes: number): number => Math.ceil(bytes / MIB);

export function checkFileSize(name: string, bytes: number): void {
  if (bytes <= MAX_FILE_BYTES) return;
  const remedy = "Export it smaller, or as a COG, which is streamed.";
  throw failure(
    "too-large",
    `${name}: the file is ${mibOf(bytes)} MiB, and the limit is ${MAX_FILE_MIB} MiB. ${remedy}`,
  );
}
