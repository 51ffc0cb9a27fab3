// The package's own files. Each URL is written out, because that is the form that bundlers recognise and copy.
import { failure, messageOf } from "../errors.ts";

const BESIDE_THIS_FILE = {
  "webgpu.wasm": (): URL => new URL("./webgpu.wasm", import.meta.url),
  "webgl2.wasm": (): URL => new URL("./webgl2.wasm", import.meta.url),
  "decoder.wasm": (): URL => new URL("./decoder.wasm", import.meta.url),
  "decoder-rare.wasm": (): URL => new URL("./decoder-rare.wasm", import.meta.url),
  "worker.js": (): URL => new URL("./worker.js", import.meta.url),
  "zip-worker.js": (): URL => new URL("./zip-worker.js", import.meta.url),
  "grass.jpg": (): URL => new URL("./grass.jpg", import.meta.url),
  "rock.jpg": (): URL => new URL("./rock.jpg", import.meta.url),
  "scree.jpg": (): URL => new URL("./scree.jpg", import.meta.url),
  "dirt.jpg": (): URL => new URL("./dirt.jpg", import.meta.url),
  "sand.jpg": (): URL => new URL("./sand.jpg", import.meta.url),
  "snow.jpg": (): URL => new URL("./snow.jpg", import.meta.url),
};

export type AssetName = keyof typeof BESIDE_THIS_FILE;

const compiled = new Map<string, Promise<WebAssembly.Module>>();

async function get(url: string | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return response;
}

export class Assets {
  readonly #base: URL | undefined;

  constructor(base: string | URL | undefined) {
    this.#base = base === undefined ? undefined : new URL(String(base).replace(/([^/])$/, "$1/"), document.baseURI);
  }

  url(name: AssetName): URL {
    // Webpack's stand-in for URL is relative to the page.
    return this.#base ? new URL(name, this.#base) : new URL(BESIDE_THIS_FILE[name]().href, document.baseURI);
  }

  missing(name: AssetName, cause: unknown): Error {
    const remedy = "Serve the package's dist folder, and set assetBase to its address.";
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
