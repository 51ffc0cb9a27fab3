// What a file is, by its first bytes.
import { Queue } from "../async.ts";
import { SAMPLES_SIGNATURE } from "../scene/samples.ts";

/** Room for the white space that may come before an ASCII grid's header. */
const HEAD_BYTES = 2048;

/** A string matches if the file starts with it. They are written as `headOf` gives them. */
const SIGNATURES = {
  png: ["‰PNG\r\n\x1a\n"],
  jpeg: ["\xff\xd8\xff"],
  webp: [/^RIFF.{4}WEBP/s],
  /** Classic TIFF, then BigTIFF. */
  "tiff-little-endian": ["II*\0", "II+\0"],
  "tiff-big-endian": ["MM\0*", "MM\0+"],
  exr: ["v/1\x01"],
  hdr: ["#?RADIANCE", "#?RGBE"],
  /** The second is an empty zip. */
  zip: ["PK\x03\x04", "PK\x05\x06"],
  pmtiles: ["PMTiles"],
  /** With or without a byte order mark. */
  "ascii-grid": [/^(ï»¿)?\s*(ncols|nrows)\s/i],
  html: [/^<!doctype html>/i],
};

export type Signature = keyof typeof SIGNATURES;

const heads = new WeakMap<Blob, Promise<string>>();
/** `Blob.slice` waits for another process, so thousands of calls in one task would freeze the page for seconds. */
const reads = new Queue();

/** The start of a file, with one character for each byte. Bytes from 0x80 to 0x9f come out as Windows-1252 has them. */
export function headOf(blob: Blob): Promise<string> {
  const read = async (): Promise<string> =>
    new TextDecoder("latin1").decode(await blob.slice(0, HEAD_BYTES).arrayBuffer());
  const head = heads.get(blob) ?? reads.add(read);
  heads.set(blob, head);
  return head;
}

/** Undefined for an unknown format, and for those that have no signature, such as RAW and TGA. */
export async function signatureOf(blob: Blob): Promise<Signature | undefined> {
  const head = await headOf(blob);
  const matches = (pattern: string | RegExp): boolean =>
    typeof pattern === "string" ? head.startsWith(pattern) : pattern.test(head);
  return (Object.keys(SIGNATURES) as Signature[]).find((name) => SIGNATURES[name].some(matches));
}

export async function hasSignature(blob: Blob, ...names: Signature[]): Promise<boolean> {
  return names.includes((await signatureOf(blob)) as Signature);
}

export const isZip = (blob: Blob): Promise<boolean> => hasSignature(blob, "zip");
export const isTiff = (blob: Blob): Promise<boolean> => hasSignature(blob, "tiff-little-endian", "tiff-big-endian");
/** A TIFF that was made of data in memory. */
export const isSamples = async (blob: Blob): Promise<boolean> => (await headOf(blob)).startsWith(SAMPLES_SIGNATURE);
export const isPmtiles = (blob: Blob): Promise<boolean> => hasSignature(blob, "pmtiles");
