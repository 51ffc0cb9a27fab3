// Past their last zoom, some hosts of imagery, such as Esri, answer with one "no data" picture and status 200.
import type { InputFiles } from "../load/types.ts";
import type { Bounds, ReadChunk } from "./stream-source.ts";
import { fillingZoomOf, sampleTiles } from "./tile-discovery.ts";
import { MAX_ZOOM, TileSearch } from "./tile-search.ts";
import type { TileSet } from "./tile-sets.ts";

async function isSameTile(a: InputFiles | undefined, b: InputFiles | undefined): Promise<boolean> {
  const [first, second] = [a?.[0]?.blob, b?.[0]?.blob];
  if (!first || first.size !== second?.size) return false;
  const [ours, theirs] = [new Uint8Array(await first.arrayBuffer()), new Uint8Array(await second.arrayBuffer())];
  return ours.every((byte, index) => byte === theirs[index]);
}

async function findPlaceholder(tileSet: TileSet, bounds: Bounds, signal: AbortSignal): Promise<InputFiles | undefined> {
  const search = new TileSearch(tileSet, signal);
  const middleAt = (zoom: number): Promise<InputFiles | undefined> =>
    search.read(zoom, ...(sampleTiles(bounds, zoom)[0] as [number, number]));
  // Pixels at these zooms are under 4 cm wide. If there were real tiles, no two would be the same.
  const candidate = await middleAt(MAX_ZOOM);
  if (!candidate || !(await isSameTile(candidate, await middleAt(MAX_ZOOM + 1)))) return undefined;
  // A map of one colour is the same at every zoom. Over a small terrain, even the overview may be the placeholder.
  for (const zoom of [fillingZoomOf(bounds), tileSet.minZoom ?? 0]) {
    const tile = await middleAt(zoom);
    if (tile && !(await isSameTile(candidate, tile))) return candidate;
  }
  return undefined;
}

/** The same set, in which any placeholder counts as a missing tile. One that states its zooms is trusted. */
export async function withoutPlaceholder(tileSet: TileSet, bounds: Bounds, signal: AbortSignal): Promise<TileSet> {
  const placeholder = tileSet.maxZoom === undefined && (await findPlaceholder(tileSet, bounds, signal));
  if (!placeholder) return tileSet;
  const read: ReadChunk = async (...address) => {
    const tile = await tileSet.read(...address);
    return (await isSameTile(tile, placeholder)) ? undefined : tile;
  };
  return { ...tileSet, read, has: async (...address) => (await read(...address)) !== undefined };
}
