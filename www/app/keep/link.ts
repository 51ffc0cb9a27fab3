// Links, and the page's own address. A link holds the whole scene after the #, which browsers never send to a server.
import type { Scene } from "fellscape";
import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";
import { sourcesOf, withSources } from "../model/keys.ts";
import { zipAddressOf } from "./downloads.ts";
import { hasSecret, isRemote, outgoing } from "./secrets.ts";

const MAX_SCENE_BYTES = 2 ** 20;
/** They suit this device, so the page's address keeps them and a link does not. */
const OPTIONS = ["backend", "quality", "stats"];

export interface Link {
  title: string;
  scene: Scene;
  /** The address of the zip that holds those of the scene's sources that are not addresses. */
  zip?: string;
}

const pageAddress = (): string => location.href.replace(/[?#].*/s, "");

export function addressWith(src?: string): string {
  const query = new URLSearchParams([...new URLSearchParams(location.search)].filter(([key]) => OPTIONS.includes(key)));
  if (src) query.set("src", src);
  return `${pageAddress()}${String(query) && "?"}${query}`;
}

/** Undefined if any of the files is on the device. */
export function linkOf(scene: Scene, title: string): Link | undefined {
  const files = sourcesOf(scene).filter((source) => !isRemote(source));
  const zips = new Set(files.map((file) => (file instanceof Blob ? zipAddressOf(file) : undefined)));
  const [zip] = zips;
  if (zips.size > 1 || zips.has(undefined)) return undefined;
  return { title, zip, scene: withSources(scene, (source) => (source instanceof File ? source.name : source)) };
}

export const addressesIn = ({ scene, zip }: Link): string[] => [zip, ...sourcesOf(scene)].filter(isRemote);

export const outgoingLink = ({ title, scene, zip }: Link): Link => ({
  title,
  scene: withSources(scene, (source) => (isRemote(source) ? outgoing(source) : source)),
  zip: zip && outgoing(zip),
});

export function hashOf({ title, scene, zip }: Link): string {
  const base64 = btoa(strFromU8(deflateSync(strToU8(JSON.stringify(scene))), true));
  const packed = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `#${new URLSearchParams({ title, ...(zip && { zip }), scene: packed })}`;
}

export const textOf = (link: Link): string => pageAddress() + hashOf(link);

/** Undefined if the address is no link. Its scene is unpacked on demand, since that may fail. */
export function linkIn({ hash }: URL): (Omit<Link, "scene"> & { unpack(): Scene }) | undefined {
  const fields = new URLSearchParams(hash.slice(1));
  const packed = fields.get("scene");
  if (!packed) return undefined;
  const unpack = (): Scene => {
    try {
      const bytes = strToU8(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), true);
      return JSON.parse(strFromU8(inflateSync(bytes, { out: new Uint8Array(MAX_SCENE_BYTES) })));
    } catch (cause) {
      throw new Error("The link is cut short or damaged. Copy the whole of it, or ask for it again.", { cause });
    }
  };
  return { title: fields.get("title")?.trim() || "Landscape", zip: fields.get("zip") ?? undefined, unpack };
}

function holdsSecret(address: URL): boolean {
  const link = linkIn(address);
  try {
    const named = link ? addressesIn({ ...link, scene: link.unpack() }) : [];
    return [address.searchParams.get("src") ?? "", ...named].some(hasSecret);
  } catch {
    // Opening the link says what is wrong with it.
    return false;
  }
}

/** Sets what a reload opens. One that holds a secret goes into the tab's history entry, and not into the address bar. */
export function setAddress(address: string): void {
  if (holdsSecret(new URL(address))) history.replaceState({ address }, "", addressWith());
  else history.replaceState(null, "", address);
}

export const presentAddress = (): URL => new URL(history.state?.address ?? location.href);
