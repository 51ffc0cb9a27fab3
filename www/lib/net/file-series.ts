// Requests for the files of a tile set or a grid, of which any may be missing.
//
// S3 answers 403 for a missing file, and a host for single-page apps answers with its page. An expired token and a
// sign-in page look the same. So such an answer means "missing" only while a file that came before still comes.
import { unlessAborted } from "../async.ts";
import { RequestError, type RequestOptions, request } from "./request.ts";
import { isWebPage, typeOf, webPageError } from "./web-page.ts";

/** One check of access stands for this long. */
const CHECK_LIFETIME_MS = 3000;

/** Whether an error may be the host's way of saying that a file is missing. */
export const mayMeanMissing = (error: unknown): error is RequestError =>
  error instanceof RequestError && error.kind === "refused" && (error.status === 403 || error.status === undefined);

const isImage = (response: Response): boolean => typeOf(response).startsWith("image/");
/** An image's headers are enough to show that it exists. */
const EXISTENCE: RequestOptions = {
  wantsBody: (response) => !isImage(response) || response.headers.get("content-length") === "0",
};

async function fetchFile(url: string, signal: AbortSignal, options: RequestOptions): Promise<Blob | undefined> {
  const result = await request(url, signal, options);
  if (!result || options.wantsBody?.(result.response) === false) return result?.blob;
  if (await isWebPage(result.blob)) throw webPageError(url);
  return result.blob.size > 0 ? result.blob : undefined;
}

export class FileSeries {
  /** A file that has come. */
  #known: string | undefined;
  #check: { hasAccess: Promise<boolean>; expiresAt: number } | undefined;

  /** Undefined if the file is missing. Until one file has come, a 403 or a web page is an error. */
  read(url: string, signal: AbortSignal): Promise<Blob | undefined> {
    return this.#fetch(url, signal, {});
  }

  async has(url: string, signal: AbortSignal): Promise<boolean> {
    return (await this.#fetch(url, signal, EXISTENCE)) !== undefined;
  }

  async #fetch(url: string, signal: AbortSignal, options: RequestOptions): Promise<Blob | undefined> {
    try {
      const blob = await fetchFile(url, signal, options);
      if (blob) this.#known ??= url;
      return blob;
    } catch (error) {
      if (!mayMeanMissing(error) || !this.#known) throw error;
      if (await unlessAborted(this.#hasAccess(this.#known), signal)) return undefined;
      throw new RequestError("denied", error.message);
    }
  }

  #hasAccess(known: string): Promise<boolean> {
    if (this.#check && performance.now() < this.#check.expiresAt) return this.#check.hasAccess;
    // Several requests share the check, so none of them may cancel it. Its own timeout ends it.
    const answer = fetchFile(known, new AbortController().signal, { ...EXISTENCE, cache: "no-store" });
    const hasAccess = answer.then(
      (blob) => {
        check.expiresAt = performance.now() + CHECK_LIFETIME_MS;
        return blob !== undefined;
      },
      (error: unknown) => {
        // A failure is not kept, so that the stream goes on as soon as the user has signed in.
        this.#check = undefined;
        if (error instanceof RequestError && error.kind === "refused") return false;
        throw error;
      },
    );
    const check = { hasAccess, expiresAt: Number.POSITIVE_INFINITY };
    this.#check = check;
    return hasAccess;
  }
}
