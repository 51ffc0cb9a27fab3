// Addresses as people type them.

const PRIVATE_HOST =
  /^(localhost|.*\.(localhost|local|internal|lan)|(0|10|127|192\.168|169\.254|172\.(1[6-9]|2\d|3[01]))(\.\d+)+|\[(::1|f[cde].*)\])$/i;
/** A domain, an IP address or localhost, with any port, and then a path. */
const STARTS_WITH_HOST = /^((?:[\p{L}\p{N}-]+\.)+\p{L}{2,}|\d+(?:\.\d+){3}|localhost)(?::\d+)?\//u;

/** Whether only this computer, or its own network, can reach it. */
export const isLocal = (url: string): boolean => PRIVATE_HOST.test(new URL(url).hostname);

/** Adds the scheme to what begins with a host. Anything else is left as a relative address. */
export function withScheme(typed: string): string {
  const host = STARTS_WITH_HOST.exec(typed)?.[1];
  return host ? `${PRIVATE_HOST.test(host) ? "http" : "https"}://${typed}` : typed;
}

/** The folder of a published site, from its own address or that of its page. It ends in a slash. */
export function siteFolderOf(typed: string): string {
  const path = typed.replace(/[?#].*/s, "").replace(/(^|\/)(index\.html?|scene\.json)$/i, "$1");
  const folder = withScheme(path.replace(/\/?$/, "/"));
  // The page that embeds it may be anywhere on the site.
  return /^(\w+:\/|\.{0,2})\//.test(folder) ? folder : `/${folder}`;
}
