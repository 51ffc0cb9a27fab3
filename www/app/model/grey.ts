// Grey inputs, which may be one channel of a packed file.
import { isData } from "../../lib/scene/scene-data.ts";
import type { Layer } from "./keys.ts";
import type { Sources } from "./names.ts";

export const CHANNELS = ["r", "g", "b", "a"] as const;
export type Channel = (typeof CHANNELS)[number];
export const CHANNEL_NAMES: Record<Channel, string> = { r: "Red", g: "Green", b: "Blue", a: "Alpha" };

export type Grey = NonNullable<Layer["mask"]>;

export interface GreyParts {
  src: Sources;
  channel?: Channel;
  invert?: boolean;
}

export const isGreyKey = (key: string): boolean => /\.(mask|heightMap|roughnessMap|occlusionMap)$/.test(key);

export const greyOf = (value: Grey): GreyParts => (isData(value) ? value : { src: value }) as GreyParts;

/** In its shortest form. */
export const greyFrom = ({ src, channel, invert }: GreyParts): Grey =>
  channel || invert ? { src, ...(channel && { channel }), ...(invert && { invert }) } : src;
