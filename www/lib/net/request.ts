// A request for a streamed source. Beyond a plain download, it can ask for a range, it times out, and its errors tell
// the retry policy what went wrong.
import { isFailure } from "../errors.ts";
import { MAX_FILE_BYTES } from "./file-size.ts";
import { contentLengthOf, get, readBody, StatusError, statusMessage, unreachableMessage } from "./http.ts";

/** A request is cancelled if no bytes arrive for this long. */
const TIMEOUT_MS = 10_000;
/** A timer overflows at 25 days, and no server means a wait that long. */
const MAX_RETRY_AFTER_MS = 3_600_000;

/** "refused" is a 4xx status that another try would not change. "range" is a server that ignores Range. */
export type RequestErrorKind =
  "unreachable" | "timeout" | "truncated" | "rate-limited" | "server" | "refused" | "range";

export class RequestError extends Error {
  readonly code = "network";
  readonly kind: RequestErrorKind;
  readonly retryAfterMs: number;

  constructor(kind: RequestErrorKind, message: string, retryAfterMs = 0) {
    super(message);
    this.kind = kind;
    this.retryAfterMs = retryAfterMs;
  }
}

export interface RequestOptions {
  range?: [firstByte: number, length: number];
  /** What to do with the body if the server ignores `range` and sends the whole file. By default that is an error. */
  ifRangeIgnored?: "read" | "skip";
  /** Called only while a whole file is being read. */
  onProgress?(fraction: number): void;
}

export interface RequestResult {
  blob: Blob;
  /** After any redirect. */
  url: string;
  isPartial: boolean;
  /** Of the whole file, unless CORS hides it. */
  size: number | undefined;
}

export const rangeIgnoredMessage = (name: string, outcome: string): string =>
  `${name}: the server ignores Range requests, ${outcome}. Use a host that supports them.`;

export const notFoundError = (url: string): RequestError => new RequestError("refused", statusMessage(url, 404));

export const truncatedError = (name: string): RequestError =>
  new RequestError(
    "truncated",
    `${name}: the download was cut off. Check the connection, and that the file is complete.`,
  );

/** The header holds either seconds or a date. */
function retryAfterMsOf({ headers }: Response): number {
  const text = headers.get("retry-after") ?? "";
  const asked = /^\d+$/.test(text) ? 1000 * Number(text) : Date.parse(text) - Date.now();
  return asked > 0 ? Math.min(asked, MAX_RETRY_AFTER_MS) : 0;
}

function errorForStatus(url: string, response: Response): RequestError {
  const { status } = response;
  const error = (kind: RequestErrorKind, remedy?: string): RequestError =>
    new RequestError(kind, statusMessage(url, status, remedy), retryAfterMsOf(response));
  if (status === 429)
    return error("rate-limited", "It limits how often it is asked: raise its quota, or put a CDN before it.");
  return status >= 500 || status === 408 ? error("server", "Check that it is working.") : error("refused");
}

async function resultOf(
  url: string,
  response: Response,
  { range, ifRangeIgnored, onProgress }: RequestOptions,
  onBytes: () => void,
): Promise<RequestResult> {
  const isPartial = response.status === 206;
  const length = contentLengthOf(response);
  const size = (isPartial ? Number(response.headers.get("content-range")?.split("/")[1]) : length) || undefined;
  const result = { url: response.url || url, isPartial, size };
  if (range && !isPartial) {
    if (ifRangeIgnored === "skip") return { ...result, blob: new Blob() };
    if (!ifRangeIgnored || length > MAX_FILE_BYTES)
      throw new RequestError("range", rangeIgnoredMessage(url, "and the file is too large to read whole"));
  }
  const blob = await readBody(url, response, (fraction) => {
    onBytes();
    if (!isPartial) onProgress?.(fraction);
  });
  return { ...result, blob };
}

/** Undefined if the server says that there is no such file. */
export async function request(
  url: string,
  signal: AbortSignal,
  options: RequestOptions = {},
): Promise<RequestResult | undefined> {
  const { range, ifRangeIgnored, onProgress } = options;
  const own = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const restartTimeout = (): void => {
    const message = `${url}: the server sent nothing for ${TIMEOUT_MS / 1000} seconds. Check it, and the connection.`;
    clearTimeout(timer);
    timer = setTimeout(() => own.abort(new RequestError("timeout", message)), TIMEOUT_MS);
  };
  let response: Response | undefined;
  try {
    restartTimeout();
    const headers = range && { range: `bytes=${range[0]}-${range[0] + range[1] - 1}` };
    response = await get(url, { headers, signal: AbortSignal.any([signal, own.signal]) });
    return response.status === 204 ? undefined : await resultOf(url, response, options, restartTimeout);
  } catch (error) {
    signal.throwIfAborted();
    own.signal.throwIfAborted();
    if (isFailure(error)) throw error;
    if (!(error instanceof StatusError))
      throw response ? truncatedError(url) : new RequestError("unreachable", unreachableMessage(url, error));
    const { status } = error.response;
    if (status === 404 || status === 410) return undefined;
    // Some servers refuse a range that runs past the end of a short file.
    if (status === 416 && ifRangeIgnored) return request(url, signal, { onProgress });
    throw errorForStatus(url, error.response);
  } finally {
    clearTimeout(timer);
    // Cancels a body that was not read.
    own.abort();
  }
}
