// Asks the decoder what a file holds and where it lies, since names say little about that, and a canvas alters pixels.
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

/** At most 64 texels a side, with straight alpha. Heights are stretched to their range. */
export interface Preview {
  columns: number;
  rows: number;
  rgba: Uint8ClampedArray<ArrayBuffer>;
}

type Rgba = [number, number, number, number];

/** What an image's pixels are like. White is 1, and a share is a fraction of the pixels. */
export interface Survey {
  size: [columns: number, rows: number];
  isGrey: boolean;
  isHighPrecision: boolean;
  /** Its colours look like encoded heights. */
  isEncoded: boolean;
  /** The range of each channel. */
  low: Rgba;
  high: Rgba;
  /** Unit vectors that point out of the surface. */
  normalShare: number;
  /** Pixels whose channels sum to one. */
  weightShare: number;
  /** Pixels with an empty channel. */
  sparseShare: number;
  /** Pixels at the lowest value. */
  floorShare: number;
  /** How much neighbours differ, from 0 for smooth land to 1 for noise. */
  grain: number;
  /** Whether opposite edges continue each other. Null if they cannot show it. */
  wraps: boolean | null;
  /** For a normal map: toward -1 if green points up the image, and toward 1 if it points down. */
  twist: number;
  preview: Preview;
}

const TIFF_START_BYTES = 2 ** 16;
/** A larger file is judged by its header alone, because reading it twice would cost more than the guess is worth. */
const MAX_READ_BYTES = 2 ** 27;

export const inputOf = ({ path, file, sidecars }: BundleEntry): InputFile => ({
  name: path,
  blob: file,
  sidecars: sidecars?.map(inputOf),
});

const surveys = new WeakMap<Blob, Survey | undefined>();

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
    return this.#ask("inspect", entry, async () =>
      readsHead ? readTiffHead(read, file.slice(0, TIFF_START_BYTES)) : file,
    );
  }

  /** Undefined for a file that cannot be read, or is too large to be worth it. Each file is decoded only once. */
  async survey(entry: BundleEntry): Promise<Survey | undefined> {
    const { file } = entry;
    if (file.size > MAX_READ_BYTES) return undefined;
    if (surveys.has(file)) return surveys.get(file);
    const survey = await this.#ask<Survey>("survey", entry, async () => file);
    if (survey) survey.preview.rgba = Uint8ClampedArray.from(survey.preview.rgba);
    surveys.set(file, survey);
    return survey;
  }

  async preview(entry: BundleEntry): Promise<Preview | undefined> {
    return (await this.survey(entry))?.preview;
  }

  async #ask<T>(task: "inspect" | "survey", entry: BundleEntry, read: () => Promise<Blob>): Promise<T | undefined> {
    try {
      const packet = await this.#decoders.decodePacket(task, [{ ...inputOf(entry), blob: await read() }], true);
      return JSON.parse(new TextDecoder().decode(packet));
    } catch (error) {
      if (isFailure(error) && error.code !== "network") return undefined;
      throw error;
    }
  }
}
