// Where the package's own files are. Their names come from their content, so a cache cannot mix two versions.
import { ASSET_FILES } from "../generated/asset-files.ts";
import { BESIDE_SCRIPT } from "../generated/asset-urls.ts";

export type AssetName = keyof typeof ASSET_FILES;

export function assetUrls(base: string | URL | undefined): (name: AssetName) => URL {
  const folder = base === undefined ? undefined : new URL(String(base).replace(/([^/])$/, "$1/"), document.baseURI);
  // Webpack's stand-in for URL is relative to the page.
  return (name) =>
    folder ? new URL(ASSET_FILES[name], folder) : new URL(BESIDE_SCRIPT[name]().href, document.baseURI);
}
