// Reads a file by byte ranges, from a server or from the device.

import { failure, messageOf } from "../errors.ts";
import { notFoundError, request, truncatedError } from "../net/request.ts";
import { withRetries } from "../net/retry.ts";
import { nameOf } from "../net/urls.ts";

/** Enough for the directories of a COG, and for the header and root of a PMTiles archive. */
const HEAD_BYTES = 2 ** 16;

export interface RangeReader {
  name: string;
  /** The first bytes. */
  head: Blob;
  size: number | undefined;
  /** All of the file, if it is on the device or the server sent it whole. */
  whole: Blob | undefined;
  /** The URL after any redirect, which relative URLs in the file resolve against. */
  url: string;
  read(offset: number, length: number, signal: AbortSignal): Promise<Blob>;
}

export function blobReader(whole: Blob, name: string, url: string): RangeReader {
  const read = async (offset: number, length: number): Promise<Blob> => {
    if (offset + length <= whole.size) return whole.slice(offset, offset + length);
    throw failure("format", `${name}: the file is cut short. Export or download it again.`);
  };
  return { name, head: whole.slice(0, HEAD_BYTES), size: whole.size, whole, url, read };
}

export async function openRangeReader(
  source: string | Blob,
  signal: AbortSignal,
  onProgress: (fraction: number) => void,
): Promise<RangeReader> {
  const name = nameOf(source);
  if (source instanceof Blob) return blobReader(source, name, document.baseURI);
  const first = await withRetries(
    () => request(source, signal, { range: [0, HEAD_BYTES], ifRangeIgnored: "read", onProgress }),
    signal,
  );
  if (!first) throw notFoundError(source);
  const { blob: head, url, size, isPartial } = first;
  if (!isPartial || head.size === size || (!size && head.size < HEAD_BYTES)) return blobReader(head, name, url);

  const read = async (offset: number, length: number, signal: AbortSignal): Promise<Blob> => {
    if (offset + length <= head.size || length === 0) return head.slice(offset, offset + length);
    const result = await request(source, signal, { range: [offset, length] });
    if (!result) throw notFoundError(source);
    if (result.blob.size !== length) throw truncatedError(source);
    return result.blob;
  };
  return { name, head, size, whole: undefined, url, read };
}

/** A file on the device may have been moved or changed since it was chosen. */
export function bytesOf(blob: Blob, name: string): Promise<ArrayBuffer> {
  return blob.arrayBuffer().catch((cause: unknown) => {
    throw failure("format", `${name}: the file could not be read (${messageOf(cause)}). Open it again.`, cause);
  });
}
