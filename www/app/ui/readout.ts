// What is under the cursor: its coordinates and height, its slope or the water's depth, and the values of any drapes.
import { signal } from "@preact/signals-core";
import type { Vec3 } from "fellscape";
import { html } from "lit-html";
import type { Editor } from "../model/editor.ts";
import { waterLevelOf } from "../model/surface.ts";
import { facts, type Part, parts } from "./controls.ts";
import { coordinate, metres } from "./format.ts";
import { guessMarks } from "./guessed-scale.ts";

/** What must be fetched on streamed terrain. */
interface Sampled {
  editor: Editor;
  /** The point and the scene's info, as they were when it was asked for. */
  at: string;
  info: unknown;
  y: number | null;
  values: [title: string, value: number | null][];
}

const sampled = signal<Sampled | undefined>();
let isSampling = false;

/** One at a time. The answer draws the readout again, which asks for the latest point. */
async function sample(editor: Editor, [x, , z]: Vec3): Promise<void> {
  const { viewer, info, shownScene } = editor;
  isSampling = true;
  // A stream reports its own failures.
  const y = await viewer.sampleHeight(x, z).catch(() => null);
  const values: Sampled["values"] = [];
  for (const id of Object.keys(info.ramps))
    values.push([shownScene.drapes?.[id]?.legend || id, await viewer.valueAt(id, x, z).catch(() => null)]);
  isSampling = false;
  sampled.value = { editor, at: String([x, z]), info, y, values };
}

/** By central differences, as in the slope view. A single triangle of an 8-bit map is either level or a cliff. */
function slopeAt({ viewer, info, box }: Editor, [x, y, z]: Vec3): number {
  const gradient = (east: number, south: number): number => {
    const [ahead, behind] = [viewer.heightAt(x + east, z + south), viewer.heightAt(x - east, z - south)];
    const cells = Number(ahead !== null) + Number(behind !== null);
    return cells && ((ahead ?? y) - (behind ?? y)) / (cells * (east + south));
  };
  const steepness = Math.hypot(gradient(info.cellSize[0], 0), gradient(0, info.cellSize[1]));
  return (Math.atan2(steepness, box.exaggeration) * 180) / Math.PI;
}

/** In the file's own system where it has one, else in metres from the corner. */
function position({ viewer, box, info }: Editor, x: number, z: number, mark: string): Record<string, string> {
  const [map, lonLat] = [viewer.toCrs(x, z), viewer.toLonLat(x, z)];
  if (!map) return { East: metres(x, box.size[0]) + mark, South: metres(z, box.size[1]) + mark };
  const next = viewer.toCrs(x + 1, z) ?? map;
  const unitsPerMetre = Math.hypot(next[0] - map[0], next[1] - map[1]);
  const isInDegrees = unitsPerMetre < 1e-3 && Math.abs(map[1]) <= 100;
  // To a metre, or to a tenth of one on a fine grid.
  const decimals = isInDegrees ? 5 : Number(info.cellSize[0] < 1);
  return {
    ...(!(isInDegrees && lonLat) && { Easting: coordinate(map[0], decimals), Northing: coordinate(map[1], decimals) }),
    ...(lonLat && { Lon: `${coordinate(lonLat[0], 5)}°`, Lat: `${coordinate(lonLat[1], 5)}°` }),
  };
}

export function readout(editor: Editor, point: Vec3): Part {
  const { heights, exaggeration } = editor.box;
  const { info, viewer } = editor;
  const [x, y, z] = point;
  const needsSample = info.streamed.includes("terrain.src") || Object.keys(info.ramps).length > 0;
  const last = needsSample && sampled.value?.editor === editor ? sampled.value : undefined;
  const isCurrent = last?.at === String([x, z]) && last.info === info;
  if (needsSample && !isCurrent && !isSampling) void sample(editor, point);
  const values = last?.values.map(([title, value]) => [
    title,
    value === null ? "–" : `${Number(value.toPrecision(4))}`,
  ]);
  const { across, up, slope, footnote } = guessMarks(editor);
  const height = (drawn: number): string => metres(drawn / (exaggeration || 1), heights[1] - heights[0]) + up;
  const isOnWater = y === waterLevelOf(editor);
  const ground = (isCurrent ? last.y : null) ?? (isOnWater ? viewer.heightAt(x, z) : null) ?? y;
  return html`<div class="card readout" role="group" aria-label="Ground under the cursor">${facts({
    ...position(editor, x, z, across),
    ...(isOnWater && ground < y
      ? { Height: height(y), Depth: height(y - ground) }
      : { Height: height(ground), Slope: `${slopeAt(editor, point).toFixed(0)}°${slope}` }),
  })}${values?.length ? facts(Object.fromEntries(values)) : undefined}${parts(footnote)}</div>`;
}
