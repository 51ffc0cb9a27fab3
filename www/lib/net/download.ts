import { notFoundError, request } from "./request.ts";
import { withRetries } from "./retry.ts";

export interface Downloaded {
  blob: Blob;
  /** The address that answered, which a redirect may have changed. */
  url: string;
}

/** Fetches a whole file. */
export async function download(
  url: string,
  signal: AbortSignal,
  onProgress?: (fraction: number) => void,
): Promise<Downloaded> {
  const result = await withRetries(() => request(url, signal, { onProgress }), signal);
  if (!result) throw notFoundError(url);
  return result;
}
