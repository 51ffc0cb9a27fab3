// The private part of an address: a password, a query or a fragment. Nothing tells a token from a harmless parameter,
// so all of it is withheld unless the user chooses otherwise.
import { signal } from "@preact/signals-core";

export const isRemote = (source: unknown): source is `http${string}` =>
  typeof source === "string" && /^https?:/i.test(source);

/** A template keeps the parameters that hold a tile's numbers. */
export function withoutSecret(url: string): string {
  if (/^(data|blob):/i.test(url)) return url;
  const [, start = "", query = ""] = /^([^?#]*)\??([^#]*)/.exec(url) ?? [];
  const kept = query.split("&").filter((parameter) => /\{(z|x|-?y)\}/.test(parameter));
  return start.replace(/^((?:\w+:)?\/\/)[^/]*@/, "$1") + (kept.length > 0 ? `?${kept.join("&")}` : "");
}

export const hasSecret = (url: string): boolean => withoutSecret(url) !== url;

/** The addresses that the user has chosen to give out whole, for the landscape that is open. */
export const revealed = signal<string[]>([]);

export const isWithheld = (url: string): boolean => hasSecret(url) && !revealed.value.includes(url);

/** As it may be written into a zip or a link. */
export const outgoing = (url: string): string => (isWithheld(url) ? withoutSecret(url) : url);
