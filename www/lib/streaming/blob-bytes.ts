import { failure, messageOf } from "../errors.ts";

/** A file on the device may have been moved or changed since it was chosen. */
export function bytesOf(blob: Blob, name: string): Promise<ArrayBuffer> {
  return blob.arrayBuffer().catch((cause: unknown) => {
    throw failure("format", `${name}: the file could not be read (${messageOf(cause)}). Open it again.`, cause);
  });
}
