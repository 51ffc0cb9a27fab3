// What a file is, by its first bytes.

/** One character for each byte. Bytes from 0x80 to 0x9f come out as Windows-1252 has them. */
export async function headOf(blob: Blob, bytes: number): Promise<string> {
  return new TextDecoder("latin1").decode(await blob.slice(0, bytes).arrayBuffer());
}

async function startsWith(blob: Blob, signatures: string[]): Promise<boolean> {
  const head = await headOf(blob, 16);
  return signatures.some((signature) => head.startsWith(signature));
}

/** The second signature is that of an empty zip. */
export const isZip = (blob: Blob): Promise<boolean> => startsWith(blob, ["PK\x03\x04", "PK\x05\x06"]);

export const isTiff = (blob: Blob): Promise<boolean> => startsWith(blob, ["II*\0", "MM\0*", "II+\0", "MM\0+"]);

export const isPmtiles = (blob: Blob): Promise<boolean> => startsWith(blob, ["PMTiles"]);

/** PNG, JPEG and Radiance HDR, which are all that the small decoder reads. */
export const isCommon = (blob: Blob): Promise<boolean> =>
  startsWith(blob, ["‰PNG\r\n\x1a\n", "\xff\xd8\xff", "#?RADIANCE", "#?RGBE"]);
