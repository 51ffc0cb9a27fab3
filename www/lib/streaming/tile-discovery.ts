// Finds one tile of a tile set, which shows the tile size and the encoding, and finds any zooms that are not stated.
import type { InputFiles } from "../load/types.ts";
import type { Bounds } from "./stream-source.ts";
import { MAX_ZOOM, TileSearch } from "./tile-search.ts";
import type { TileSet } from "./tile-sets.ts";

/** How far above the zoom at which the bounds fill one tile the overview may be. Any higher takes too many tiles. */
const MAX_OVERVIEW_ZOOMS = 4;
/** How far above that zoom the finest may be, so that tiles of 512 pixels stay within 2^27 samples a side. */
const MAX_DETAIL_ZOOMS = 17;
/** Where to look for a tile, as fractions of the bounds. The middle is not enough: a tile set may leave out the sea. */
const SAMPLE_POINTS = [
  [0.5, 0.5],
  [0.25, 0.25],
  [0.75, 0.25],
  [0.25, 0.75],
  [0.75, 0.75],
] as const;

export interface DiscoveredTiles {
  tile: InputFiles;
  /** The zoom of the overview. */
  minZoom: number;
  maxZoom: number;
}

/** From 0 at the north of Web Mercator's square to 1 at its south. */
const mercatorY = (latitude: number): number =>
  Math.min(Math.max(0.5 - Math.asinh(Math.tan((latitude * Math.PI) / 180)) / (2 * Math.PI), 0), 1);

/** The bounds as fractions of Web Mercator's square. */
function rectangleOf([west, south, east, north]: Bounds): Record<"left" | "top" | "width" | "height", number> {
  const [left, top] = [west / 360 + 0.5, mercatorY(north)];
  return { left, top, width: (east - west) / 360 + Number(east < west), height: mercatorY(south) - top };
}

/** The tiles to try at a zoom, with the middle one first. */
export function sampleTiles(bounds: Bounds, zoom: number): [x: number, y: number][] {
  const { left, top, width, height } = rectangleOf(bounds);
  const index = (fraction: number): number => Math.floor(((fraction + 1) % 1) * 2 ** zoom);
  const tiles = SAMPLE_POINTS.map(([x, y]): [number, number] => [index(left + x * width), index(top + y * height)]);
  return [...new Map(tiles.map((tile) => [String(tile), tile])).values()];
}

/** The highest zoom at which the bounds are no larger than one tile. */
export function fillingZoomOf(bounds: Bounds): number {
  const { width, height } = rectangleOf(bounds);
  return Math.max(Math.floor(-Math.log2(Math.max(width, height, 2 ** -30))), 0);
}

export async function discoverTiles(tileSet: TileSet, bounds: Bounds, signal: AbortSignal): Promise<DiscoveredTiles> {
  const fillingZoom = fillingZoomOf(bounds);
  const search = new TileSearch(tileSet, signal);
  const findAt = async <T>(zoom: number, ask: (x: number, y: number) => Promise<T>): Promise<T | undefined> => {
    const [middle, ...others] = sampleTiles(bounds, zoom).map((tile) => () => ask(...tile));
    return (await middle?.()) || (await Promise.all(others.map((other) => other()))).find(Boolean);
  };

  const { minZoom = 0, maxZoom = Math.min(MAX_ZOOM, fillingZoom + MAX_DETAIL_ZOOMS) } = tileSet;
  const likeliest = Math.max(Math.min(fillingZoom, maxZoom), minZoom);
  const higher = Array.from({ length: MAX_OVERVIEW_ZOOMS + 1 }, (_, step) => likeliest + step);
  const lower = Array.from({ length: likeliest - minZoom }, (_, step) => likeliest - 1 - step);
  for (const zoom of [...higher.filter((zoom) => zoom <= maxZoom), ...lower]) {
    const tile = await findAt(zoom, (x, y) => search.read(zoom, x, y));
    if (!tile) continue;
    // A binary search for the highest zoom that has tiles.
    let [present, absent] = [tileSet.maxZoom ?? zoom, maxZoom + 1];
    while (absent - present > 1) {
      const between = (present + absent) >> 1;
      if (await findAt(between, (x, y) => search.has(between, x, y))) present = between;
      else absent = between;
    }
    return { tile, minZoom: zoom, maxZoom: present };
  }
  throw search.nothingFoundError();
}
