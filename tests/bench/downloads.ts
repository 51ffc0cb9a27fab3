// How many bytes a page's requests would cost over a network.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { brotliCompress } from "node:zlib";
import { outFolder } from "./scene/files.ts";

/** At the best quality, which takes seconds, so each result is kept. */
async function brotliBytes(bytes: Buffer): Promise<number> {
  const folder = join(outFolder, "brotli");
  const path = join(folder, createHash("sha1").update(bytes).digest("hex"));
  mkdirSync(folder, { recursive: true });
  if (!existsSync(path)) writeFileSync(path, String((await promisify(brotliCompress)(bytes)).length));
  return Number(readFileSync(path, "utf8"));
}

/** Each file once: scripts and wasm as brotli, and the rest as it is served. */
export async function downloads(urls: string[]): Promise<Record<"code" | "data", Record<string, number>>> {
  const sizes: Awaited<ReturnType<typeof downloads>> = { code: {}, data: {} };
  for (const url of new Set(urls.filter((url) => url.startsWith("http")))) {
    const [{ pathname }, bytes] = [new URL(url), Buffer.from(await (await fetch(url)).arrayBuffer())];
    if (/\.(js|wasm)$/.test(pathname)) sizes.code[pathname] = await brotliBytes(bytes);
    else sizes.data[pathname] = bytes.length;
  }
  return sizes;
}

export const total = (sizes: Record<string, number>): number => Object.values(sizes).reduce((a, b) => a + b, 0);
