// The package's only call of `fetch`, and its only reader of response bodies.
import { messageOf } from "../errors.ts";
import { checkFileSize, MAX_FILE_BYTES } from "./file-size.ts";

/** If a body's length is not stated, its progress is reckoned as if this much were always still to come. */
const ASSUMED_REMAINING_BYTES = 2 ** 21;

/** The server answered, with a status other than 2xx. */
export class StatusError extends Error {
  readonly response: Response;

  constructor(response: Response) {
    super(`HTTP ${response.status}`);
    this.response = response;
  }
}

export async function get(url: string | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  if (!response.ok) throw new StatusError(response);
  return response;
}

/** Zero if it is not stated. */
export const contentLengthOf = (response: Response): number => Number(response.headers.get("content-length"));

/** Calls `onProgress` whenever bytes arrive. Stops as soon as the file is known to be too large. */
export async function readBody(
  name: string,
  response: Response,
  onProgress: (fraction: number) => void,
): Promise<Blob> {
  const expected = contentLengthOf(response);
  checkFileSize(name, expected);
  let received = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(bytes, output): void {
      received += bytes.length;
      // A compressed body comes out longer than its stated length.
      onProgress(received / Math.max(expected || received + ASSUMED_REMAINING_BYTES, received));
      if (received > MAX_FILE_BYTES) output.terminate();
      else output.enqueue(bytes);
    },
  });
  const blob = await new Response(response.body?.pipeThrough(counter)).blob();
  checkFileSize(name, received);
  return blob;
}

export function statusMessage(
  name: string,
  status: number,
  remedy = "Check the address, and that the file is published.",
): string {
  return `${name}: the server answered ${status}. ${remedy}`;
}

export function unreachableMessage(name: string, cause: unknown): string {
  const remedy = "Check the address and the connection. A file on another site needs CORS headers.";
  return `${name}: the download failed (${messageOf(cause)}). ${remedy}`;
}
