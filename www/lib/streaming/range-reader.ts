// Reads a file by byte ranges, from a server or from the device.

import { failure } from "../errors.ts";
import { RemoteFile } from "../net/remote-file.ts";
import { nameOf } from "../net/urls.ts";

/** Enough for the directories of most COGs, and for the header and root of a PMTiles archive. */
const HEAD_BYTES = 2 ** 16;

export interface RangeReader {
  name: string;
  /** The first bytes. */
  head: Blob;
  size: number | undefined;
  /** All of the file, if it is on the device or the server sent it whole. */
  whole: Blob | undefined;
  /** Why the server sent it whole. */
  whyWhole?: "range-ignored" | "compressed";
  /** The URL after any redirect, which relative URLs in the file resolve against. */
  url: string;
  read(offset: number, length: number, signal: AbortSignal): Promise<Blob>;
  /** Makes one request at most, so may give fewer bytes. It gives none past the file's end. */
  readSome(offset: number, length: number, signal: AbortSignal): Promise<Blob>;
}

export function blobReader(whole: Blob, name: string, url: string): RangeReader {
  const read = async (offset: number, length: number): Promise<Blob> => {
    if (offset + length <= whole.size) return whole.slice(offset, offset + length);
    throw failure("format", `${name}: the file is cut short. Export or download it again.`);
  };
  const readSome = async (offset: number, length: number): Promise<Blob> => whole.slice(offset, offset + length);
  return { name, head: whole.slice(0, HEAD_BYTES), size: whole.size, whole, url, read, readSome };
}

export async function openRangeReader(
  source: string | Blob,
  signal: AbortSignal,
  onProgress: (fraction: number) => void,
): Promise<RangeReader> {
  const name = nameOf(source);
  if (source instanceof Blob) return blobReader(source, name, document.baseURI);
  const file = new RemoteFile(source);
  const { blob: head, url, isWhole, whyWhole } = await file.open(HEAD_BYTES, signal, onProgress);
  if (isWhole) return { ...blobReader(head, name, url), whyWhole };
  const read = async (offset: number, length: number, signal: AbortSignal): Promise<Blob> =>
    offset + length <= head.size ? head.slice(offset, offset + length) : file.read(offset, length, signal);
  return { name, head, size: file.size, whole: undefined, url, read, readSome: file.readSome };
}
