// Reads a response's body, with progress and a limit on its size.
import { checkFileSize, MAX_FILE_BYTES } from "./file-size.ts";

/** If a body's length is not stated, its progress is reckoned as if this much were always still to come. */
const ASSUMED_REMAINING_BYTES = 2 ** 21;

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
