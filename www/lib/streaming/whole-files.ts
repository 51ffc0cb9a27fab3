// Says why a large file was downloaded whole, so that its publisher can have it streamed.
import { isSceneFile } from "../load/scene-text.ts";
import { isTiff } from "../load/signatures.ts";
import { MAX_WHOLE_BYTES } from "../load/streamable.ts";
import { contentLengthOf } from "../net/body.ts";
import { rangeIgnoredMessage } from "../net/remote-file.ts";
import { request } from "../net/request.ts";
import type { RangeReader } from "./range-reader.ts";

/** By URL. They outlast a load, because an update does not open its unchanged sources again. */
export const wholeFileWarnings = new Map<string, string>();

/** Zero if the host does not say. */
async function sizeOf(url: string, file: RangeReader, signal: AbortSignal): Promise<number> {
  if (file.size) return file.size;
  // Across origins, Content-Range is usually hidden, and Content-Length never is.
  const result = await request(url, signal, { method: "HEAD", wantsBody: () => false }).catch(() => undefined);
  return result ? contentLengthOf(result.response) : 0;
}

async function warningFor(
  url: string,
  file: RangeReader,
  isStreamed: boolean,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { name, head, whole, whyWhole } = file;
  const outcome = "so all of the file was downloaded";
  if (!isStreamed) {
    if (!(await isTiff(head)) || (await sizeOf(url, file, signal)) <= MAX_WHOLE_BYTES) return undefined;
    const remedy = "To stream it, convert it with gdal_translate -of COG in.tif out.tif.";
    return `${name}: this TIFF does not have both tiles and overviews, ${outcome}. ${remedy}`;
  }
  if (!whole || whole.size === head.size || (await isSceneFile(name, head))) return undefined;
  if (whyWhole !== "compressed") return rangeIgnoredMessage(name, outcome);
  return `${name}: requests for ranges of it fail, ${outcome}. Store it without Content-Encoding: gzip.`;
}

export async function noteWholeFile(
  url: string,
  file: RangeReader,
  { isStreamed }: { isStreamed: boolean },
  signal: AbortSignal,
): Promise<void> {
  const warning = url.startsWith("http") && (await warningFor(url, file, isStreamed, signal));
  if (warning) wholeFileWarnings.set(url, warning);
  else wholeFileWarnings.delete(url);
}
