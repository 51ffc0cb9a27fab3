// Unzips in a worker of its own.
import type { Assets } from "../backend/assets.ts";
import { checkFileSize } from "../net/download.ts";
import { DecoderPool } from "./decoders.ts";

export async function unzip(name: string, zip: Blob, assets: Assets, signal: AbortSignal): Promise<File[]> {
  checkFileSize(name, zip.size);
  signal.throwIfAborted();
  const ended = new AbortController();
  const end = (): void => ended.abort(signal.reason);
  signal.addEventListener("abort", end);
  try {
    return await new DecoderPool(assets, ended.signal).unzip(name, zip);
  } finally {
    signal.removeEventListener("abort", end);
    end();
  }
}
