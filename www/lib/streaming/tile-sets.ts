// Web Mercator tile sets, given by a {z}/{x}/{y} template or by TileJSON.
import { failure, redacted } from "../errors.ts";
import { readSceneFile } from "../load/scene-text.ts";
import { FileSeries } from "../net/file-series.ts";
import { baseOf } from "../net/urls.ts";
import { absolute } from "../scene/scene-data.ts";
import { plainTextOf } from "./plain-text.ts";
import type { Bounds, ReadChunk } from "./stream-source.ts";

export interface TileSet {
  name: string;
  read: ReadChunk;
  /** Whether a tile exists. That may cost less to find out than reading it. */
  has(zoom: number, x: number, y: number, signal: AbortSignal): Promise<boolean>;
  bounds?: Bounds;
  minZoom?: number;
  maxZoom?: number;
  attribution?: string;
  /** How its pixels hold heights, in its own word, such as "terrarium" or "mapbox". */
  encoding?: string;
}

export function tileSetOfTemplates(name: string, templates: string[], scheme: "xyz" | "tms" = "xyz"): TileSet {
  if (!templates.every((template) => [/\{z\}/, /\{x\}/, /\{-?y\}/].every((part) => part.test(template))))
    throw failure("format", `${name}: a tile set's address needs {z}, {x} and {y}. Put in those that it lacks.`);
  const urlOf = (z: number, x: number, y: number): string => {
    const fromSouth = 2 ** z - 1 - y;
    const numbers: Record<string, number> = { z, x, y: scheme === "tms" ? fromSouth : y, "-y": fromSouth };
    const template = templates[(x + y) % templates.length] as string;
    return template.replace(/\{(z|x|-?y)\}/g, (_, part: string) => String(numbers[part]));
  };
  const tiles = new FileSeries();
  return {
    name,
    async read(z, x, y, signal) {
      const url = urlOf(z, x, y);
      const blob = await tiles.read(url, signal);
      return blob && [{ name: redacted(url), blob }];
    },
    has: (z, x, y, signal) => tiles.has(urlOf(z, x, y), signal),
  };
}

const isZoom = (value: unknown): value is number => Number.isInteger(value) && Number(value) >= 0;

export async function tileSetOfTileJson(name: string, blob: Blob, base: string): Promise<TileSet> {
  const json: Record<string, unknown> = { ...(await readSceneFile(name, blob)) };
  const { tiles, bounds, minzoom, maxzoom, scheme, attribution, encoding } = json;
  if (!Array.isArray(tiles) || tiles.length === 0 || !tiles.every((url) => typeof url === "string"))
    throw failure("format", `${name}: this is JSON, but not TileJSON, which lists "tiles". Check the address.`);
  const isBounds = Array.isArray(bounds) && bounds.length === 4 && bounds.every(Number.isFinite);
  const templates = tiles.map((url) => absolute(url, baseOf(base), name));
  return {
    ...tileSetOfTemplates(name, templates as string[], scheme === "tms" ? "tms" : "xyz"),
    bounds: isBounds ? (bounds as Bounds) : undefined,
    minZoom: isZoom(minzoom) ? minzoom : undefined,
    maxZoom: isZoom(maxzoom) ? maxzoom : undefined,
    attribution: plainTextOf(attribution),
    encoding: typeof encoding === "string" ? encoding : undefined,
  };
}
