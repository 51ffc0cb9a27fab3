// Tells which sources may be streamed, without fetching the code for streaming.

import { nameOf } from "../net/urls.ts";
import { isSceneFile } from "./scene-text.ts";
import { isPmtiles, isSamples, isTiff } from "./signatures.ts";

/** A COG of up to this size is read whole. */
export const MAX_WHOLE_BYTES = 16e6;
const ALWAYS_WHOLE = /\.(png|jpe?g|webp|tga|exr|hdr|hgt|asc|raw|[rf](8|16|32)|zip)$/i;

export const isTemplate = (url: string): boolean => /^http.*\{x\}/.test(url);

/** False if the source is certain to be read whole. Otherwise its first bytes decide. */
export async function mayStream(source: string | Blob): Promise<boolean> {
  if (typeof source === "string")
    return isTemplate(source) || !(source.startsWith("data:") || ALWAYS_WHOLE.test(nameOf(source)));
  const isLargeTiff = source.size > MAX_WHOLE_BYTES && (await isTiff(source)) && !(await isSamples(source));
  return isLargeTiff || (await isPmtiles(source)) || isSceneFile("", source);
}
