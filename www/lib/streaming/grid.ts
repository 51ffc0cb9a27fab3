// The files of a grid, from a template with {x} and {y}. Its size is found by following the first row and column.

import { failure } from "../errors.ts";
import { hasSignature } from "../load/signatures.ts";
import type { InputFiles } from "../load/types.ts";
import { checkFileSize } from "../net/file-size.ts";
import { notFoundError, request } from "../net/request.ts";
import { MAX_REQUESTS, withRetries } from "../net/retry.ts";
import { nameOf } from "../net/urls.ts";

/** Stops the search of a server that answers every address. */
const MAX_ACROSS = 64;

export async function downloadGrid(template: string, signal: AbortSignal): Promise<InputFiles> {
  const urlOf = (x: number, y: number): string => template.replaceAll("{x}", `${x}`).replaceAll("{y}", `${y}`);
  const files: InputFiles = [];
  let bytes = 0;
  const fetchFile = async (x: number, y: number): Promise<boolean> => {
    const blob = (await withRetries(() => request(urlOf(x, y), signal), signal))?.blob;
    // A host for single-page apps answers a missing file with its page.
    if (!blob?.size || (await hasSignature(blob, "html"))) return false;
    bytes += blob.size;
    checkFileSize(template, bytes);
    // The decoder places each file by its name.
    const name = nameOf(urlOf(x, y));
    files.push({ name: /x\{x\}[_-]?y\{y\}/i.test(template) ? name : `x${x}_y${y} ${name}`, blob });
    return true;
  };
  const first = (await fetchFile(0, 0)) ? 0 : 1;
  if (first === 1 && !(await fetchFile(1, 1))) throw notFoundError(urlOf(0, 0));
  const findExtent = async (exists: (index: number) => Promise<boolean>): Promise<number[]> => {
    const found: number[] = [];
    for (let index = first + 1; await exists(index); index++) {
      if (found.push(index) < MAX_ACROSS) continue;
      throw failure("too-large", `${template}: a grid can be ${MAX_ACROSS} files across at most. Make a COG of it.`);
    }
    return found;
  };
  const [columns, rows] = await Promise.all([
    findExtent((x) => fetchFile(x, first)),
    findExtent((y) => fetchFile(first, y)),
  ]);
  const remaining = rows.flatMap((y) => columns.map((x) => [x, y] as const)).values();
  // The loops share one iterator, so each file is fetched once.
  const fetchRemaining = async (): Promise<void> => {
    for (const [x, y] of remaining) await fetchFile(x, y);
  };
  await Promise.all(Array.from({ length: MAX_REQUESTS }, fetchRemaining));
  return files;
}
