// A measurement: its line on the land, and its card with the elevation profile.
import type { Viewer } from "fellscape";
import { html, svg, type TemplateResult } from "lit-html";
import { X } from "lucide";
import type { Pair } from "../model/keys.ts";
import type { Measurement, Profile } from "../model/measurement.ts";
import { button, facts, type Part } from "./controls.ts";
import { distance, metres } from "./format.ts";

/** The unbroken stretches of a line that has gaps. */
function stretches(points: (Pair | null)[]): Pair[][] {
  const all: Pair[][] = [[]];
  for (const point of points) {
    if (point) all.at(-1)?.push(point);
    else all.push([]);
  }
  return all.filter((stretch) => stretch.length > 0);
}

const pathThrough = (points: Pair[]): string =>
  `M${points.map(([x, y]) => `${x.toFixed(1)},${y.toFixed(1)}`).join("L")}`;

export function measuredLine({ points, profile }: Measurement, viewer: Viewer, exaggeration: number): TemplateResult {
  const along = ({ ends: [from, to], heights }: Profile): (Pair | null)[] =>
    heights.map((height, index) => {
      const mix = (axis: 0 | 1): number => from[axis] + ((to[axis] - from[axis]) * index) / (heights.length - 1);
      return height === null ? null : viewer.project([mix(0), height * exaggeration, mix(1)]);
    });
  const path = profile.value ? stretches(along(profile.value)).map(pathThrough).join("") : "";
  const pins = points.map(([x, z], index) => {
    const at = viewer.project([x, viewer.heightAt(x, z) ?? 0, z]);
    return at && svg`<g transform="translate(${at.join()})"><circle r="9"/><text>${"AB"[index]}</text></g>`;
  });
  return html`<svg class="measured" aria-hidden="true"><path class="casing" d=${path}/><path d=${path}/>${pins}</svg>`;
}

function chart({ heights, distance: length }: Profile): TemplateResult {
  const ground = heights.filter((height) => height !== null);
  const [low, high] = ground.length > 0 ? [Math.min(...ground), Math.max(...ground)] : [0, 0];
  const place = (height: number | null, index: number): Pair | null =>
    height === null
      ? null
      : [(1000 * index) / (heights.length - 1), high > low ? (100 * (high - height)) / (high - low) : 50];
  const lines = stretches(heights.map(place));
  const areas = lines.map((line) => `${pathThrough(line)}V110H${line[0]?.[0]}Z`);
  const [bottom, top] = [low, high].map((height) => metres(height, Math.max(high - low, high)));
  return html`<div class="chart">
    <div class="heights"><span>${top}</span><span>${bottom}</span></div>
    <svg viewBox="0 -10 1000 120" preserveAspectRatio="none" role="img" aria-label="Elevation profile, between ${bottom} and ${top}">
      <path class="grid" d="M0,0H1000M0,50H1000M0,100H1000"/>
      <path class="area" d=${areas.join("")}/><path class="line" d=${lines.map(pathThrough).join("")}/>
    </svg>
    <div class="along"><span>A</span><span>${distance(length / 2)}</span><span>B</span></div>
  </div>`;
}

export function measurementCard(measurement: Measurement): Part {
  if (!measurement.isOn.value) return undefined;
  const profile = measurement.profile.value;
  const close = button("Stop measuring", () => measurement.turn(false), { icon: X, look: "icon" });
  const figures = ({ distance: length, climb, ascent, descent }: Profile): TemplateResult => {
    const span = Math.max(ascent, descent, length);
    const [Climb = "", Up = "", Down = ""] = [climb, ascent, descent].map((value) => metres(value, span));
    return facts({ Distance: distance(length), Climb, Up, Down });
  };
  const prompt = html`<p>Choose the ${measurement.points.length > 0 ? "second" : "first"} point</p>`;
  return html`<section class="card measurement ${profile ? "plotted" : ""}" aria-label="Measurement">
    <div aria-live="polite">${profile ? figures(profile) : prompt}</div>${close}${profile && chart(profile)}</section>`;
}
