// The way in to zips and sets, whose code most pages never fetch.
import type { Assets } from "../backend/assets.ts";
import { loadCode } from "../errors.ts";
import { checkFileSize } from "../net/download.ts";
import { Decoders } from "./decoders.ts";

export function loadBundleCode(): Promise<typeof import("./bundle/index.ts")> {
  return loadCode("zips and sets", import("./bundle/index.ts"));
}

export async function unzip(name: string, zip: Blob, assets: Assets, signal: AbortSignal): Promise<File[]> {
  checkFileSize(name, zip.size);
  signal.throwIfAborted();
  const ended = new AbortController();
  const end = (): void => ended.abort(signal.reason);
  signal.addEventListener("abort", end);
  try {
    return await new Decoders(assets, ended.signal).unzip(name, zip);
  } finally {
    signal.removeEventListener("abort", end);
    end();
  }
}
