// Asks the decoder what a GIS file holds and where it lies, since names say little about that.
import type { Assets } from "../../backend/assets.ts";
import { isFailure } from "../../errors.ts";
import { DecoderPool } from "../decoders.ts";
import { isTiff } from "../signatures.ts";
import { readTiffHead } from "../tiff-head.ts";
import type { InputFile } from "../types.ts";
import type { BundleEntry } from "./paths.ts";

/** The least x and y, then the greatest, in map units. */
export type Extent = [number, number, number, number];

export interface Inspection {
  size: [columns: number, rows: number];
  /** "encoded" is heights in the colours of a picture. */
  kind: "picture" | "values" | "encoded";
  bits: number;
  crs: string | null;
  /** Null without georeferencing. */
  extent: Extent | null;
  /** Null unless its pixels have been read. */
  range: [number, number] | null;
  /** The fraction of its values that are exactly zero. */
  zeroShare: number | null;
  description: string | null;
}

const TIFF_START_BYTES = 2 ** 16;
/** A larger file is judged by its header alone, because reading it twice would cost more than the guess is worth. */
const MAX_READ_BYTES = 2 ** 27;

export const inputOf = ({ path, file, sidecars }: BundleEntry): InputFile => ({
  name: path,
  blob: file,
  sidecars: sidecars?.map(inputOf),
});

export class Inspector {
  readonly #decoders: DecoderPool;

  /** Its workers end when `signal` is aborted. */
  constructor(assets: Assets, signal: AbortSignal) {
    this.#decoders = new DecoderPool(assets, signal);
  }

  /** Undefined for a file that cannot be read, which the decoder reports if it is used. */
  async inspect(entry: BundleEntry, depth: "header" | "pixels"): Promise<Inspection | undefined> {
    const { file } = entry;
    const isLarge = file.size > MAX_READ_BYTES;
    const readsHead = (depth === "header" || isLarge) && (await isTiff(file));
    const read = async (offset: number, length: number): Promise<Blob> => file.slice(offset, offset + length);
    try {
      const blob = readsHead ? await readTiffHead(read, file.slice(0, TIFF_START_BYTES)) : file;
      const packet = await this.#decoders.decodePacket("inspect", [{ ...inputOf(entry), blob }], true);
      return JSON.parse(new TextDecoder().decode(packet));
    } catch (error) {
      if (isFailure(error) && error.code !== "network") return undefined;
      throw error;
    }
  }
}
