// One request for a scene's file. It times out, and its errors tell the retry policy what went wrong.
import { anySignal } from "../async.ts";
import { isFailure, messageOf, redacted } from "../errors.ts";
import { readBody } from "./body.ts";

/** A request is cancelled if no bytes arrive for this long. */
const TIMEOUT_MS = 10_000;
/** A timer overflows at 25 days, and no server means a wait that long. */
const MAX_RETRY_AFTER_MS = 3_600_000;

export type RequestErrorKind =
  | "unreachable"
  | "timeout"
  | "truncated"
  | "rate-limited"
  | "server"
  /** A 4xx status, or a web page, that another try would not change. */
  | "refused"
  /** The server refuses a file that it gave before, as when a token has expired. */
  | "denied"
  /** The server ignores Range. */
  | "range"
  /** The file was replaced while it was being read by ranges. */
  | "changed";

export class RequestError extends Error {
  readonly code = "network";
  readonly kind: RequestErrorKind;
  readonly status: number | undefined;
  readonly retryAfterMs: number;

  constructor(kind: RequestErrorKind, message: string, response?: Response) {
    super(redacted(message));
    this.kind = kind;
    this.status = response?.status;
    // The header holds either seconds or a date.
    const text = response?.headers.get("retry-after") ?? "";
    this.retryAfterMs = Math.min(1000 * Number(text) || Date.parse(text) - Date.now() || 0, MAX_RETRY_AFTER_MS);
  }
}

export interface RequestOptions extends Pick<RequestInit, "method" | "headers" | "cache"> {
  /** Sees the headers first. It may throw, or return false to leave the body unread. */
  wantsBody?(response: Response): boolean;
  onProgress?(fraction: number): void;
}

export interface RequestResult {
  blob: Blob;
  /** After any redirect. */
  url: string;
  response: Response;
}

function errorForStatus(url: string, status: number, response?: Response): RequestError {
  const error = (kind: RequestErrorKind, remedy: string): RequestError =>
    new RequestError(kind, `${url}: the server answered ${status}. ${remedy}`, response);
  if (status === 429) return error("rate-limited", "Raise its quota, or put a CDN before it.");
  return status >= 500 || status === 408
    ? error("server", "Check that it is working.")
    : error("refused", "Check the address, and that the file is published.");
}

export const notFoundError = (url: string): RequestError => errorForStatus(url, 404);

export const truncatedError = (name: string): RequestError =>
  new RequestError(
    "truncated",
    `${name}: the download was cut off. Check the connection, and that the file is complete.`,
  );

/** How often bytes have arrived, for any request. */
let arrivals = 0;

/** Undefined if the server says that there is no such file. */
export async function request(
  url: string,
  signal: AbortSignal,
  { wantsBody, onProgress, ...init }: RequestOptions = {},
): Promise<RequestResult | undefined> {
  const name = url.startsWith("data:") ? "the data URL" : url;
  const own = new AbortController();
  const either = anySignal(signal, own.signal);
  let timer: ReturnType<typeof setTimeout> | undefined;
  let response: Response | undefined;
  const restartTimeout = (): void => {
    const seen = arrivals;
    clearTimeout(timer);
    timer = setTimeout(() => {
      // The browser opens only a few connections to a host, so this request may be waiting behind others.
      if (!response && arrivals > seen) return restartTimeout();
      const message = `${name}: the server sent nothing for ${TIMEOUT_MS / 1000} seconds. Check the connection.`;
      own.abort(new RequestError("timeout", message));
    }, TIMEOUT_MS);
  };
  try {
    restartTimeout();
    response = await fetch(url, { ...init, signal: either });
    if ([204, 404, 410].includes(response.status)) return undefined;
    if (!response.ok) throw errorForStatus(name, response.status, response);
    const onBytes = (fraction: number): void => {
      arrivals++;
      restartTimeout();
      onProgress?.(fraction);
    };
    const blob = wantsBody?.(response) === false ? new Blob() : await readBody(name, response, onBytes);
    return { blob, url: response.url || url, response };
  } catch (error) {
    either.throwIfAborted();
    if (isFailure(error)) throw error;
    if (response) throw truncatedError(name);
    const remedy = "Check the address and the connection. A file on another site needs CORS headers.";
    throw new RequestError("unreachable", `${name}: the download failed (${messageOf(error)}). ${remedy}`);
  } finally {
    clearTimeout(timer);
    // Cancels a body that was not read.
    own.abort();
  }
}
