import { failure, isFailure, messageOf } from "../errors.ts";

/** What the decoder's memory can hold beside the decoded image. */
export const MAX_FILE_BYTES = 1536 * 2 ** 20;

export function checkFileSize(name: string, bytes: number): void {
  if (bytes <= MAX_FILE_BYTES) return;
  throw failure(
    "too-large",
    `${name}: the file is ${Math.ceil(bytes / 2 ** 20)} MiB, and the limit is 1536 MiB. Export it smaller, or as a COG, which is streamed.`,
  );
}

/** A URL's path or a file's name, which can carry meaning: an SRTM tile's corner, a map tile's numbers. */
export function nameOf(source: string | Blob): string {
  if (typeof source !== "string") return source instanceof File ? source.webkitRelativePath || source.name : "the file";
  const { protocol, pathname } = new URL(source);
  return protocol === "data:" || protocol === "blob:"
    ? "the file"
    : (new URLSearchParams(`=${pathname.replace(/[+&]/g, encodeURIComponent)}`).get("") ?? pathname);
}

export interface Downloaded {
  blob: Blob;
  /** The address that answered, which a redirect may have changed. */
  url: string;
}

export async function download(
  url: string,
  signal: AbortSignal,
  onProgress: (fraction: number) => void,
): Promise<Downloaded> {
  const shown = url.startsWith("data:") ? "the data URL" : url;
  try {
    const response = await fetch(url, { signal });
    if (!response.ok) {
      throw failure(
        "network",
        `${shown}: the server answered ${response.status}. Check the address, and that the file is published.`,
      );
    }
    const expected = Number(response.headers.get("content-length"));
    checkFileSize(shown, expected);
    let received = 0;
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, output): void {
        received += chunk.length;
        onProgress(received / Math.max(expected || received + 2 ** 21, received));
        if (received > MAX_FILE_BYTES) output.terminate();
        else output.enqueue(chunk);
      },
    });
    const blob = await new Response(response.body?.pipeThrough(counter)).blob();
    checkFileSize(shown, received);
    return { blob, url: response.url || url };
  } catch (error) {
    signal.throwIfAborted();
    if (isFailure(error)) throw error;
    const remedy = "Check the address and the connection. A file on another site needs CORS headers.";
    throw failure("network", `${shown}: the download failed (${messageOf(error)}). ${remedy}`, error);
  }
}
