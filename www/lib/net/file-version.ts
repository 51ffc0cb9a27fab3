// Tells whether two ranges came from the same file. An If-Match header would have the server do that, but it costs a
// CORS preflight for each request, and switches off Chromium's cache.
import { contentLengthOf } from "./body.ts";

/** Across origins, only `modified` is visible unless the host exposes the other headers. */
export interface FileVersion {
  etag: string | undefined;
  modified: string | undefined;
  size: number | undefined;
}

export function versionOf(response: Response): FileVersion {
  const { headers, status } = response;
  const size = status === 206 ? Number(headers.get("content-range")?.split("/")[1]) : contentLengthOf(response);
  return {
    // A proxy may turn a strong tag into a weak one.
    etag: headers.get("etag")?.replace(/^W\/|"/g, ""),
    modified: headers.get("last-modified") ?? undefined,
    size: size || undefined,
  };
}

export function isSameVersion(a: FileVersion, b: FileVersion): boolean {
  const agree = (key: keyof FileVersion): boolean => !a[key] || !b[key] || a[key] === b[key];
  // Mirrors of one file may have different dates, so the date counts only where there is no ETag.
  return agree("size") && agree(a.etag && b.etag ? "etag" : "modified");
}
