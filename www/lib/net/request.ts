// One HTTP request for a part of a streamed source, and the ways in which it can fail.

import { isFailure, messageOf } from "../errors.ts";
import { checkFileSize, MAX_FILE_BYTES } from "./download.ts";

/** A request that brings nothing for this long has stalled. */
const STALL_MS = 10_000;
/** A timer overflows at 25 days, and no wait that long is meant. */
const LONGEST_RETRY_AFTER_MS = 3_600_000;

/** A refusal is the server's considered answer, which another try at once would not change. */
export type FaultKind = "unreachable" | "stall" | "cut" | "busy" | "server" | "refusal" | "range";

export class Fault extends Error {
  readonly code = "network";
  readonly kind: FaultKind;
  readonly retryAfterMs: number;

  constructor(kind: FaultKind, message: string, retryAfterMs = 0) {
    super(message);
    this.kind = kind;
    this.retryAfterMs = retryAfterMs;
  }
}

export interface Asking {
  /** The first byte, and how many. */
  range?: [number, number];
  /** What to do with all of the file, from a server that ignores `range`. It is a fault unless this is given. */
  whole?: "read" | "skip";
  onProgress?(fraction: number): void;
}

export interface Answer {
  blob: Blob;
  /** After any redirect. */
  url: string;
  isPartial: boolean;
  /** Of the whole file, unless CORS hides it. */
  size: number | undefined;
}

function statusFault(url: string, { status, headers }: Response): Fault {
  const text = headers.get("retry-after") ?? "";
  const asked = /^\d+$/.test(text) ? 1000 * Number(text) : Date.parse(text) - Date.now();
  const retryAfterMs = asked > 0 ? Math.min(asked, LONGEST_RETRY_AFTER_MS) : 0;
  const [kind, remedy]: [FaultKind, string] =
    status === 429
      ? ["busy", "It limits how often it is asked: raise its quota, or put a CDN before it."]
      : status >= 500 || status === 408
        ? ["server", "Check that it is working."]
        : ["refusal", "Check the address, and that the file is published."];
  return new Fault(kind, `${url}: the server answered ${status}. ${remedy}`, retryAfterMs);
}

export const rangeIgnored = (name: string, outcome: string): string =>
  `${name}: the server ignores Range requests, ${outcome}. Use a host that supports them.`;

export const notFound = (url: string): Fault => statusFault(url, new Response(null, { status: 404 }));

/** Undefined if the server says that there is no such file. */
export async function request(url: string, signal: AbortSignal, asking: Asking = {}): Promise<Answer | undefined> {
  const { range, whole, onProgress } = asking;
  const own = new AbortController();
  let [timer, hasAnswered] = [undefined as ReturnType<typeof setTimeout> | undefined, false];
  const expectMore = (): void => {
    const message = `${url}: the server sent nothing for ${STALL_MS / 1000} seconds. Check it, and the connection.`;
    clearTimeout(timer);
    timer = setTimeout(() => own.abort(new Fault("stall", message)), STALL_MS);
  };
  try {
    expectMore();
    const headers = range && { range: `bytes=${range[0]}-${range[0] + range[1] - 1}` };
    const response = await fetch(url, { headers, signal: AbortSignal.any([signal, own.signal]) });
    hasAnswered = true;
    if ([204, 404, 410].includes(response.status)) return undefined;
    // Some servers refuse a range that runs past the end of a short file.
    if (response.status === 416 && whole) return await request(url, signal, { onProgress });
    if (!response.ok) throw statusFault(url, response);

    const isPartial = response.status === 206;
    const length = Number(response.headers.get("content-length"));
    const size = (isPartial ? Number(response.headers.get("content-range")?.split("/")[1]) : length) || undefined;
    const answer = { url: response.url || url, isPartial, size };
    if (range && !isPartial) {
      if (whole === "skip") return { ...answer, blob: new Blob() };
      if (!whole || length > MAX_FILE_BYTES)
        throw new Fault("range", rangeIgnored(url, "and the file is too large to read whole"));
    }
    let received = 0;
    const watcher = new TransformStream<Uint8Array, Uint8Array>({
      transform(bytes, output): void {
        expectMore();
        received += bytes.length;
        if (!isPartial) onProgress?.(received / Math.max(length || received + 2 ** 21, received));
        if (received > MAX_FILE_BYTES) output.terminate();
        else output.enqueue(bytes);
      },
    });
    const blob = await new Response(response.body?.pipeThrough(watcher)).blob();
    checkFileSize(url, received);
    return { ...answer, blob };
  } catch (error) {
    signal.throwIfAborted();
    own.signal.throwIfAborted();
    if (isFailure(error)) throw error;
    if (hasAnswered) throw cutOff(url);
    const remedy = "Check the address and the connection. A file on another site needs CORS headers.";
    throw new Fault("unreachable", `${url}: the download failed (${messageOf(error)}). ${remedy}`);
  } finally {
    clearTimeout(timer);
    // Lets go of a body that was not read.
    own.abort();
  }
}

export const cutOff = (name: string): Fault =>
  new Fault("cut", `${name}: the download was cut off. Check the connection, and that the file is complete.`);
