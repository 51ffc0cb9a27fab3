// Hosts answer with a web page, and status 200, for a missing file and for a user who must sign in.
import { headOf } from "../load/signatures.ts";
import { RequestError } from "./request.ts";

export const typeOf = ({ headers }: Response): string => headers.get("content-type") ?? "";

/** By its bytes, because a careless server calls anything HTML. XML counts too: S3 writes its errors in it. */
export async function isWebPage(blob: Blob): Promise<boolean> {
  return /^(ï»¿)?\s*<(!doctype|!--|\?xml|html|head|body|meta|script|title|div|h1)[^\0]*$/i.test(await headOf(blob));
}

export function webPageError(url: string): RequestError {
  const remedy = "It may be an error page or a sign-in page: check the address, and sign in again.";
  return new RequestError("refused", `${url}: the server sent a web page, not the file. ${remedy}`);
}
