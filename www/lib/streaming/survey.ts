// Finds one tile of a set, to learn its size and encoding from, and the zooms that the set does not state.
import { failure } from "../errors.ts";
import type { InputFiles } from "../load/types.ts";
import { RequestError } from "../net/request.ts";
import { withRetries } from "../net/retry.ts";
import type { Bounds } from "./stream-source.ts";
import type { TileSet } from "./tile-sets.ts";

export const WORLD: Bounds = [-180, -90, 180, 90];
const HIGHEST_ZOOM = 22;
/** Above the zoom at which the bounds fill one tile. An overview from any higher would take too many tiles. */
const MAX_OVERVIEW_ZOOMS = 4;
/** Likewise: tiles of 512 pixels then stay within the limit of 2^27 samples a side. */
const MAX_DETAIL_ZOOMS = 17;
/** The middle first. There are others because a set may leave out the sea. */
const PLACES = [
  [0.5, 0.5],
  [0.25, 0.25],
  [0.75, 0.25],
  [0.25, 0.75],
  [0.75, 0.75],
] as const;

export interface Survey {
  tile: InputFiles;
  /** The lowest that is needed. */
  minZoom: number;
  maxZoom: number;
}

/** From 0 at the north of Web Mercator's square to 1 at its south. */
const southward = (latitude: number): number =>
  Math.min(Math.max(0.5 - Math.asinh(Math.tan((latitude * Math.PI) / 180)) / (2 * Math.PI), 0), 1);

export async function survey(set: TileSet, [west, south, east, north]: Bounds, signal: AbortSignal): Promise<Survey> {
  const [left, top] = [west / 360 + 0.5, southward(north)];
  const [width, height] = [(east - west) / 360 + Number(east < west), southward(south) - top];
  const fillingZoom = Math.max(Math.floor(-Math.log2(Math.max(width, height, 2 ** -30))), 0);
  const tilesAt = (zoom: number): [number, number][] => {
    const index = (fraction: number): number => Math.floor(((fraction + 1) % 1) * 2 ** zoom);
    const tiles = PLACES.map(([x, y]): [number, number] => [index(left + x * width), index(top + y * height)]);
    return [...new Map(tiles.map((tile) => [String(tile), tile])).values()];
  };

  // Some hosts refuse a missing tile, or leave the CORS headers off their 404.
  let excuse: RequestError | undefined;
  const firstAt = async <T>(zoom: number, ask: (x: number, y: number) => Promise<T>): Promise<T | undefined> => {
    const tolerantly = ([x, y]: [number, number]): Promise<T | undefined> =>
      ask(x, y).catch((error: unknown) => {
        if (!(error instanceof RequestError) || !["refused", "unreachable"].includes(error.kind)) throw error;
        excuse ??= error;
        return undefined;
      });
    const [middle, ...others] = tilesAt(zoom).map((tile) => () => withRetries(() => tolerantly(tile), signal));
    return (await middle?.()) || (await Promise.all(others.map((other) => other()))).find(Boolean);
  };

  const { minZoom = 0, maxZoom = Math.min(HIGHEST_ZOOM, fillingZoom + MAX_DETAIL_ZOOMS) } = set;
  const usual = Math.max(Math.min(fillingZoom, maxZoom), minZoom);
  const higher = Array.from({ length: MAX_OVERVIEW_ZOOMS + 1 }, (_, step) => usual + step);
  const lower = Array.from({ length: usual - minZoom }, (_, step) => usual - 1 - step);
  for (const zoom of [...higher.filter((zoom) => zoom <= maxZoom), ...lower]) {
    const tile = await firstAt(zoom, (x, y) => set.read(zoom, x, y, signal));
    if (!tile) continue;
    let [present, absent] = [set.maxZoom ?? zoom, maxZoom + 1];
    while (absent - present > 1) {
      const between = (present + absent) >> 1;
      if (await firstAt(between, async (x, y) => set.has?.(between, x, y, signal))) present = between;
      else absent = between;
    }
    return { tile, minZoom: zoom, maxZoom: present };
  }
  const remedy = "Check the address, and give the area that it covers as terrain.bounds.";
  throw excuse ?? failure("network", `${set.name}: no tile was found within the bounds. ${remedy}`);
}
