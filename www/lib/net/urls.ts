/** Such a URL holds or points to bytes on the device, and has no path. */
const hasNoPath = (url: string): boolean => /^(data|blob):/i.test(url);

/** Unlike `decodeURIComponent`, this leaves a stray % as it is and does not throw. */
export function percentDecoded(path: string): string {
  return new URLSearchParams(`=${path.replace(/[+&]/g, encodeURIComponent)}`).get("") ?? path;
}

/** A URL's path or a file's name, which can carry meaning: an SRTM tile's corner, a map tile's numbers. */
export function nameOf(source: string | Blob): string {
  if (source instanceof File) return source.webkitRelativePath || source.name;
  return typeof source !== "string" || hasNoPath(source) ? "the file" : percentDecoded(new URL(source).pathname);
}

/** What the relative URLs in the file at `url` resolve against. */
export const baseOf = (url: string): string => (hasNoPath(url) ? document.baseURI : url);
