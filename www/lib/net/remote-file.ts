// One file on a server, read by byte ranges. All the ranges that it gives are of the same version of the file.
import { headOf } from "../load/signatures.ts";
import { contentLengthOf } from "./body.ts";
import { type Downloaded, download } from "./download.ts";
import { MAX_FILE_BYTES } from "./file-size.ts";
import { type FileVersion, isSameVersion, versionOf } from "./file-version.ts";
import {
  notFoundError,
  RequestError,
  type RequestOptions,
  type RequestResult,
  request,
  truncatedError,
} from "./request.ts";
import { withRetries } from "./retry.ts";
import { isWebPage, typeOf, webPageError } from "./web-page.ts";

const RANGE_NOT_SATISFIABLE = 416;
/** A longer body is not read to see whether it is a web page. */
const MAX_PAGE_BYTES = 2 ** 20;
/** Hosts that cap a range do so at a multiple of this. */
const CAP_STEP_BYTES = 1024;

/** The browser's cache may hold old parts of these, so they are read past it. */
const changedUrls = new Set<string>();

export interface FileStart extends Downloaded {
  isWhole: boolean;
  /** Set if the server could not send a range. */
  whyWhole?: "range-ignored" | "compressed";
}

export const rangeIgnoredMessage = (name: string, outcome: string): string =>
  `${name}: the server ignores Range requests, ${outcome}. Use a host that supports them.`;

const rangeIgnoredError = (url: string): RequestError =>
  new RequestError("range", rangeIgnoredMessage(url, "and the file is too large to read whole"));

const isHtml = (response: Response): boolean => typeOf(response).startsWith("text/html");

const hasStatus = (error: unknown, status: number): boolean => error instanceof RequestError && error.status === status;

/** How a browser fails when it cannot decompress a range, and also how a connection fails. */
const isBroken = (error: unknown): boolean =>
  error instanceof RequestError && (error.kind === "unreachable" || error.kind === "truncated");

/** Whether the range is of the gzipped bytes. Content-Encoding is hidden across origins, but its effects are not. */
async function isCompressed({ blob, response }: RequestResult, asked: number): Promise<boolean> {
  const isDecoded = blob.size > asked || blob.size !== (contentLengthOf(response) || blob.size);
  const encoding = response.headers.get("content-encoding") ?? "identity";
  return isDecoded || encoding !== "identity" || (await headOf(blob)).startsWith("\x1f‹\x08");
}

export class RemoteFile {
  readonly #url: string;
  #version: FileVersion | undefined;
  #changed: RequestError | undefined;

  constructor(url: string) {
    this.#url = url;
  }

  /** Undefined if CORS hides it. */
  get size(): number | undefined {
    return this.#version?.size;
  }

  #request(
    offset: number,
    length: number,
    signal: AbortSignal,
    options: RequestOptions,
  ): Promise<RequestResult | undefined> {
    // Chromium on Windows fails parallel ranges of one cached URL, as the pmtiles library has found.
    const cannotCache = /Windows.*Chrom(e|ium)/.test(navigator.userAgent);
    const cache = cannotCache ? "no-store" : changedUrls.has(this.#url) ? "reload" : options.cache;
    const headers = { range: `bytes=${offset}-${offset + length - 1}` };
    return request(this.#url, signal, { ...options, headers, cache });
  }

  /** Call first. Gives the first `length` bytes, or the whole file if it is shorter or cannot be read by ranges. */
  async open(length: number, signal: AbortSignal, onProgress: (fraction: number) => void): Promise<FileStart> {
    const first = await withRetries(() => this.#firstRange(length, signal, onProgress), signal);
    if (first === "short") return { ...(await download(this.#url, signal, onProgress)), isWhole: true };
    if (first !== "compressed" && first.response.status !== 206)
      return { ...first, isWhole: true, whyWhole: "range-ignored" };
    if (first === "compressed" || (await isCompressed(first, length)))
      return { ...(await download(this.#url, signal, onProgress)), isWhole: true, whyWhole: "compressed" };

    this.#version = versionOf(first.response);
    let { blob } = first;
    // With no size to go by, a short range is the file's end unless its length looks like a cap.
    const isWhole = (): boolean => (this.size ? blob.size >= this.size : blob.size % CAP_STEP_BYTES > 0);
    while (blob.size < length && !isWhole()) {
      const more = await withRetries(() => this.readSome(blob.size, length - blob.size, signal), signal);
      if (more.size === 0) return { blob, url: first.url, isWhole: true };
      blob = new Blob([blob, more]);
    }
    return { blob, url: first.url, isWhole: isWhole() };
  }

  async #firstRange(
    length: number,
    signal: AbortSignal,
    onProgress: (fraction: number) => void,
  ): Promise<RequestResult | "short" | "compressed"> {
    let isPartial = false;
    const wantsBody = (response: Response): boolean => {
      isPartial = response.status === 206;
      if (contentLengthOf(response) > MAX_FILE_BYTES) throw rangeIgnoredError(this.#url);
      return true;
    };
    const ask = async (): Promise<RequestResult> => {
      // This range sets the version, so the cache must check with the server that its copy is current.
      const result = await this.#request(0, length, signal, {
        cache: "no-cache",
        wantsBody,
        onProgress: (fraction) => isPartial || onProgress(fraction),
      });
      if (!result) throw notFoundError(this.#url);
      return result;
    };
    try {
      return await ask();
    } catch (error) {
      // Some servers refuse a range that runs past the end of a short file.
      if (hasStatus(error, RANGE_NOT_SATISFIABLE)) return "short";
      if (!isBroken(error)) throw error;
    }
    // The file may be huge, so it is downloaded only if a plain request works and a range then fails again.
    await request(this.#url, signal, { cache: "no-store", wantsBody: () => false });
    return ask().catch((error: unknown) => (isBroken(error) ? "compressed" : Promise.reject(error)));
  }

  /** Undefined if the range is of another version of the file. */
  async #tryRange(offset: number, length: number, signal: AbortSignal): Promise<Blob | undefined> {
    // If the range was ignored, only what may be a web page is read.
    const wantsBody = (response: Response): boolean =>
      response.status === 206 ||
      (contentLengthOf(response) || (isHtml(response) ? 0 : Number.POSITIVE_INFINITY)) <= MAX_PAGE_BYTES;
    const result = await this.#request(offset, length, signal, { wantsBody });
    if (!result) throw notFoundError(this.#url);
    const { blob, response } = result;
    if ((response.status !== 206 || isHtml(response)) && (await isWebPage(blob))) throw webPageError(this.#url);
    if (!isSameVersion(versionOf(response), this.#version as FileVersion)) return undefined;
    if (response.status !== 206) throw rangeIgnoredError(this.#url);
    if (blob.size === 0 || blob.size > length) throw truncatedError(this.#url);
    return blob;
  }

  /** Makes one request, so gives fewer bytes at the file's end or if the host caps ranges. Past the end it gives none. */
  readonly readSome = async (offset: number, length: number, signal: AbortSignal): Promise<Blob> => {
    if (this.#changed) throw this.#changed;
    if (offset >= (this.size ?? Number.POSITIVE_INFINITY)) return new Blob();
    const tryRange = (): Promise<Blob | undefined> =>
      this.#tryRange(offset, length, signal).catch(async (error: unknown) => {
        if (!hasStatus(error, RANGE_NOT_SATISFIABLE)) throw error;
        // This is past the end of this file, or of a shorter one that has replaced it.
        const now = await request(this.#url, signal, { cache: "no-store", wantsBody: () => false });
        if (now && isHtml(now.response)) throw webPageError(this.#url);
        return now && isSameVersion(versionOf(now.response), this.#version as FileVersion) ? new Blob() : undefined;
      });
    const first = await tryRange();
    if (first) return first;
    // The other version may be an old one from the browser's cache.
    changedUrls.add(this.#url);
    const second = await tryRange();
    if (second) return second;
    const message = `${this.#url}: the file has changed on the server since it was opened. Load it again.`;
    this.#changed ??= new RequestError("changed", message);
    throw this.#changed;
  };

  async read(offset: number, length: number, signal: AbortSignal): Promise<Blob> {
    const parts: Blob[] = [];
    for (let done = 0; done < length; ) {
      const part = await this.readSome(offset + done, length - done, signal);
      if (part.size === 0) throw truncatedError(this.#url);
      parts.push(part);
      done += part.size;
    }
    return new Blob(parts);
  }
}
