import { failure, isFailure } from "../errors.ts";
import { get, readBody, StatusError, statusMessage, unreachableMessage } from "./http.ts";

export interface Downloaded {
  blob: Blob;
  /** The address that answered, which a redirect may have changed. */
  url: string;
}

/** Fetches a whole file, in one try. There is no time limit, because a server may take long to make the file. */
export async function download(
  url: string,
  signal: AbortSignal,
  onProgress: (fraction: number) => void,
): Promise<Downloaded> {
  const name = url.startsWith("data:") ? "the data URL" : url;
  try {
    const response = await get(url, { signal });
    return { blob: await readBody(name, response, onProgress), url: response.url || url };
  } catch (error) {
    signal.throwIfAborted();
    if (isFailure(error)) throw error;
    if (error instanceof StatusError) throw failure("network", statusMessage(name, error.response.status));
    throw failure("network", unreachableMessage(name, error), error);
  }
}
