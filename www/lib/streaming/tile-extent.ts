// Finds the area that a tile set covers, by descending its quadtree: only a tile that exists can have children.
import { mapLimited } from "./map-limited.ts";
import type { Bounds } from "./stream-source.ts";
import { MAX_ZOOM, TileSearch } from "./tile-search.ts";
import type { TileSet } from "./tile-sets.ts";

type Tile = [x: number, y: number];

export const WHOLE_EARTH: Bounds = [-180, -90, 180, 90];
/** More tiles than this outline the area well enough. A set of the whole world has more at zoom 2. */
const FEW_TILES = 6;
const MAX_ASKED = 100;
/** A set need not begin at zoom 0. Every tile of a zoom is asked for up to this one, which has 64. */
const MAX_FIRST_ZOOM = 3;
/** Degrees are rounded to about a centimetre, which is less than a pixel of any zoom. */
const DECIMALS = 7;

/** Web Mercator's square ends at 85.05°, which tools round in many ways. */
export const isWholeEarth = ([west, south, east, north]: Bounds): boolean =>
  east - west > 359.9 && south <= -85 && north >= 85;

const childrenOf = (tiles: Tile[]): Tile[] =>
  tiles.flatMap(([x, y]) => [0, 1, 2, 3].map((child): Tile => [2 * x + (child & 1), 2 * y + (child >> 1)]));

const allTilesAt = (zoom: number): Tile[] => (zoom === 0 ? [[0, 0]] : childrenOf(allTilesAt(zoom - 1)));

function boundsOf(tiles: Tile[], zoom: number): Bounds {
  const across = 2 ** zoom;
  const columns = [...new Set(tiles.map(([x]) => x))].sort((a, b) => a - b);
  const rows = tiles.map(([, y]) => y);
  // The area is all but the widest gap between columns, so it may cross the antimeridian.
  const gaps = columns.map((x, index) => x - (columns[index - 1] ?? Number(columns.at(-1)) - across));
  const first = gaps.indexOf(Math.max(...gaps));
  const longitude = (x: number): number => (360 * x) / across - 180;
  const latitude = (y: number): number => (Math.atan(Math.sinh(Math.PI * (1 - (2 * y) / across))) * 180) / Math.PI;
  return [
    longitude(Number(columns[first])),
    latitude(Math.max(...rows) + 1),
    longitude(Number(columns.at(first - 1)) + 1),
    latitude(Math.min(...rows)),
  ].map((degrees) => Number(degrees.toFixed(DECIMALS))) as Bounds;
}

/** Undefined if the set's lowest zoom has too many tiles to search. Rejects if the search finds none. */
export async function findBounds(tileSet: TileSet, signal: AbortSignal): Promise<Bounds | undefined> {
  const { minZoom = 0, maxZoom = MAX_ZOOM } = tileSet;
  if (minZoom > MAX_FIRST_ZOOM) return undefined;
  const search = new TileSearch(tileSet, signal);
  let found: { tiles: Tile[]; zoom: number } | undefined;
  let asked = 0;
  for (let zoom = minZoom; zoom <= maxZoom && (found?.tiles.length ?? 0) <= FEW_TILES; zoom++) {
    if (!found && zoom > MAX_FIRST_ZOOM) break;
    const candidates = found ? childrenOf(found.tiles) : allTilesAt(zoom);
    asked += candidates.length;
    if (asked > MAX_ASKED) break;
    const exists = await mapLimited(candidates, (tile) => search.has(zoom, ...tile));
    const tiles = candidates.filter((_, index) => exists[index]);
    if (tiles.length > 0) found = { tiles, zoom };
    else if (found) break;
  }
  if (!found) throw search.nothingFoundError();
  return boundsOf(found.tiles, found.zoom);
}
