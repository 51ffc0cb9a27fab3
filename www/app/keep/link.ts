// The page's own addresses. A link holds the whole scene after the #, which browsers never send to a server.
import type { Scene } from "fellscape";
import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";
import { sourcesOf } from "../model/keys.ts";

const MAX_SCENE_BYTES = 2 ** 20;

/** Keeps the options, such as `quality`. */
export function addressWith(src?: string): string {
  const url = new URL(location.href);
  url.hash = "";
  if (src) url.searchParams.set("src", src);
  else url.searchParams.delete("src");
  return url.href;
}

export const canLink = (scene: Scene): boolean =>
  sourcesOf(scene).every((source) => typeof source === "string" && source.startsWith("http"));

export function linkTo(scene: Scene, title: string): string {
  const json = JSON.stringify(scene);
  const base64 = btoa(strFromU8(deflateSync(strToU8(json)), true));
  const packed = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `${addressWith()}#${new URLSearchParams({ title, scene: packed })}`;
}

export function sceneInLink(packed: string): Scene {
  try {
    const bytes = strToU8(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), true);
    return JSON.parse(strFromU8(inflateSync(bytes, { out: new Uint8Array(MAX_SCENE_BYTES) })));
  } catch (cause) {
    throw new Error("The link is cut short or damaged. Copy the whole of it, or ask for it again.", { cause });
  }
}
