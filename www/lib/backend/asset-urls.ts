// Where the package's own files are. Each URL is written out, because that is the form that bundlers recognise and copy.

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

export function assetUrls(base: string | URL | undefined): (name: AssetName) => URL {
  const folder = base === undefined ? undefined : new URL(String(base).replace(/([^/])$/, "$1/"), document.baseURI);
  // Webpack's stand-in for URL is relative to the page.
  return (name) => (folder ? new URL(name, folder) : new URL(BESIDE_THIS_FILE[name]().href, document.baseURI));
}
