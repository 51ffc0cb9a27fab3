// A tile set in a PMTiles archive. The library finds the tiles, and reads them through our own requests.
/*! Bundles pmtiles (https://github.com/protomaps/PMTiles), under the BSD 3-Clause licence. */
import { findTile, PMTiles, ResolvedValueCache, TileType, zxyToTileId } from "pmtiles";
import { failure, isAbort, isFailure, messageOf } from "../errors.ts";
import { bytesOf } from "./blob-bytes.ts";
import { plainTextOf } from "./plain-text.ts";
import type { RangeReader } from "./range-reader.ts";
import type { TileSet } from "./tile-sets.ts";

/** The root, and the levels of leaves that the library follows. */
const MAX_DIRECTORY_DEPTH = 4;

export async function tileSetOfPmtiles(file: RangeReader, loadSignal: AbortSignal): Promise<TileSet> {
  const { name } = file;
  const getBytes = async (offset: number, length: number, signal = loadSignal): Promise<{ data: ArrayBuffer }> => ({
    // The library asks for a fixed length of header, which may be more than a small archive has.
    data: await bytesOf(offset === 0 ? file.head : await file.read(offset, length, signal), name),
  });
  // The library's default cache would remember a failed request for ever.
  const archive = new PMTiles({ getKey: () => name, getBytes }, new ResolvedValueCache());
  const damaged = (cause: unknown): never => {
    if (isFailure(cause) || isAbort(cause)) throw cause;
    const remedy = "Write it again as PMTiles version 3, with gzip or no compression.";
    throw failure("format", `${name}: the archive could not be read (${messageOf(cause)}). ${remedy}`, cause);
  };
  const header = await archive.getHeader().catch(damaged);
  const { tileType, minLon, minLat, maxLon, maxLat, minZoom, maxZoom } = header;
  if (![TileType.Unknown, TileType.Png, TileType.Jpeg, TileType.Webp].includes(tileType))
    throw failure("format", `${name}: its tiles are not PNG, JPEG or WebP. Use an archive of raster tiles.`);
  const metadata = (await archive.getMetadata().catch(damaged)) as Record<string, unknown> | null;
  return {
    name,
    bounds: minLat < maxLat ? [minLon, minLat, maxLon, maxLat] : undefined,
    minZoom,
    maxZoom,
    attribution: plainTextOf(metadata?.attribution),
    encoding: typeof metadata?.encoding === "string" ? metadata.encoding : undefined,
    async has(z, x, y, signal) {
      let [offset, length] = [header.rootDirectoryOffset, header.rootDirectoryLength];
      for (let depth = 0; depth < MAX_DIRECTORY_DEPTH; depth++) {
        const entries = await archive.cache.getDirectory(archive.source, offset, length, header, signal).catch(damaged);
        const entry = findTile(entries, zxyToTileId(z, x, y));
        // A run of no tiles points to a leaf directory.
        if (entry?.runLength !== 0) return Boolean(entry);
        [offset, length] = [header.leafDirectoryOffset + entry.offset, entry.length];
      }
      return false;
    },
    async read(z, x, y, signal) {
      const data = (await archive.getZxy(z, x, y, signal).catch(damaged))?.data;
      return data?.byteLength ? [{ name: `${name}, tile ${z}/${x}/${y}`, blob: new Blob([data]) }] : undefined;
    },
  };
}
