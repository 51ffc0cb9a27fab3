// A file that is read a slice at a time, from a server or from the device.

import { failure, messageOf } from "../errors.ts";
import { notFoundError, request, truncatedError } from "../net/request.ts";
import { withRetries } from "../net/retry.ts";
import { nameOf } from "../net/urls.ts";

/** Enough for the directories of a COG, and for the header and root of a PMTiles archive. */
const START_BYTES = 2 ** 16;

export interface Slices {
  name: string;
  /** The first bytes. */
  start: Blob;
  size: number | undefined;
  /** All of it, if it is at hand. */
  whole: Blob | undefined;
  /** What its own references resolve against. */
  base: string;
  read(offset: number, length: number, signal: AbortSignal): Promise<Blob>;
}

export function ofBlob(whole: Blob, name: string, base: string): Slices {
  const read = async (offset: number, length: number): Promise<Blob> => {
    if (offset + length <= whole.size) return whole.slice(offset, offset + length);
    throw failure("format", `${name}: the file is cut short. Export or download it again.`);
  };
  return { name, start: whole.slice(0, START_BYTES), size: whole.size, whole, base, read };
}

export async function openSlices(
  source: string | Blob,
  signal: AbortSignal,
  onProgress: (fraction: number) => void,
): Promise<Slices> {
  const name = nameOf(source);
  if (source instanceof Blob) return ofBlob(source, name, document.baseURI);
  const first = await withRetries(
    () => request(source, signal, { range: [0, START_BYTES], ifRangeIgnored: "read", onProgress }),
    signal,
  );
  if (!first) throw notFoundError(source);
  const { blob: start, url: base, size, isPartial } = first;
  if (!isPartial || start.size === size || (!size && start.size < START_BYTES)) return ofBlob(start, name, base);

  const read = async (offset: number, length: number, signal: AbortSignal): Promise<Blob> => {
    if (offset + length <= start.size || length === 0) return start.slice(offset, offset + length);
    const answer = await request(source, signal, { range: [offset, length] });
    if (!answer) throw notFoundError(source);
    if (answer.blob.size !== length) throw truncatedError(source);
    return answer.blob;
  };
  return { name, start, size, whole: undefined, base, read };
}

/** A file on the device may have been moved or changed since it was chosen. */
export function bytesOf(blob: Blob, name: string): Promise<ArrayBuffer> {
  return blob.arrayBuffer().catch((cause: unknown) => {
    throw failure("format", `${name}: the file could not be read (${messageOf(cause)}). Open it again.`, cause);
  });
}
