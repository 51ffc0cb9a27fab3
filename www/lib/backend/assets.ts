// Fetches the package's own files.
import { failure, messageOf } from "../errors.ts";
import type { AssetName } from "./asset-urls.ts";

export type { AssetName };

const compiled = new Map<string, Promise<WebAssembly.Module>>();

async function get(url: string | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return response;
}

export class Assets {
  readonly url: (name: AssetName) => URL;

  constructor(url: Assets["url"]) {
    this.url = url;
  }

  missing(name: AssetName, cause: unknown): Error {
    const remedy =
      "Reload the page, in case its script is of an older version. Or serve the package's dist folder, and set assetBase to its address.";
    return failure("network", `${this.url(name)} could not be loaded (${messageOf(cause)}). ${remedy}`, cause);
  }

  async blob(name: AssetName, signal: AbortSignal): Promise<Blob> {
    try {
      const blob = await (await get(this.url(name), { signal })).blob();
      if (blob.type.startsWith("text/html")) throw new Error("the server sent a web page");
      return blob;
    } catch (cause) {
      throw this.missing(name, cause);
    }
  }

  /** Compiled once for the whole page. */
  wasm(name: AssetName): Promise<WebAssembly.Module> {
    const { href } = this.url(name);
    const module =
      compiled.get(href) ??
      get(href)
        // Streaming compilation insists on this type, which many servers do not send.
        .then(({ body }) =>
          WebAssembly.compileStreaming(new Response(body, { headers: { "content-type": "application/wasm" } })),
        )
        .catch((cause: unknown) => {
          compiled.delete(href);
          throw this.missing(name, cause);
        });
    compiled.set(href, module);
    return module;
  }
}
