// A measurement: its line on the land, and its card with the elevation profile.
import { html, svg, type TemplateResult } from "lit-html";
import { X } from "lucide";
import { pointAlong } from "../model/cross-section.ts";
import type { Editor } from "../model/editor.ts";
import type { Pair } from "../model/keys.ts";
import type { Measurement, Profile } from "../model/measurement.ts";
import { surfaceAt } from "../model/surface.ts";
import { button, facts, type Part, parts } from "./controls.ts";
import { distance, metres } from "./format.ts";
import { guessMarks } from "./guessed-scale.ts";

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

/** Where each point is in the picture, or null if it is behind the camera. */
export const pinsOf = ({ points }: Measurement, editor: Editor): (Pair | null)[] =>
  points.map(([x, z]) => editor.viewer.project([x, surfaceAt(editor, x, z) ?? 0, z]));

export function measuredLine(measurement: Measurement, editor: Editor): TemplateResult {
  const along = ({ ends, heights }: Profile): (Pair | null)[] =>
    heights.map((height, index) => {
      const [x, z] = pointAlong(ends, index / (heights.length - 1));
      return height === null ? null : editor.viewer.project([x, height * editor.box.exaggeration, z]);
    });
  const profile = measurement.profile.value;
  const path = profile ? stretches(along(profile)).map(pathThrough).join("") : "";
  const pins = pinsOf(measurement, editor).map(
    (at, index) => at && svg`<g transform="translate(${at.join()})"><circle r="9"/><text>${"AB"[index]}</text></g>`,
  );
  return html`<svg class="measured" aria-hidden="true"><path class="casing" d=${path}/><path d=${path}/>${pins}</svg>`;
}

/** The line follows the surface. Water is filled in down to its bed. */
function chart({ outline, water, distance: length }: Profile): TemplateResult {
  const ground = outline.flatMap(([, height]) => height ?? []);
  const [low, high] = ground.length > 0 ? [Math.min(...ground), Math.max(...ground, water)] : [0, 0];
  const linesAbove = (floor: number): Pair[][] =>
    stretches(
      outline.map(([part, height]): Pair | null =>
        height === null
          ? null
          : [1000 * part, high > low ? (100 * (high - Math.max(height, floor))) / (high - low) : 50],
      ),
    );
  const [beds, lines] = [linesAbove(low), linesAbove(water)];
  const areas = beds.map((bed) => `${pathThrough(bed)}V110H${bed[0]?.[0]}Z`);
  const pools =
    water > low ? beds.map((bed, index) => pathThrough([...bed, ...(lines[index] ?? []).toReversed()])) : [];
  const [bottom, top] = [low, high].map((height) => metres(height, Math.max(high - low, high)));
  return html`<div class="chart">
    <div class="heights"><span>${top}</span><span>${bottom}</span></div>
    <svg viewBox="0 -10 1000 120" preserveAspectRatio="none" role="img" aria-label="Elevation profile, between ${bottom} and ${top}">
      <path class="grid" d="M0,0H1000M0,50H1000M0,100H1000"/><path class="water" d=${pools.join("")}/>
      <path class="area" d=${areas.join("")}/><path class="line" d=${lines.map(pathThrough).join("")}/>
    </svg>
    <div class="along"><span>A</span><span>${distance(length / 2)}</span><span>B</span></div>
  </div>`;
}

function figures({ distance: length, climb, ascent, descent, isComplete }: Profile, editor: Editor): TemplateResult {
  const { across, up, footnote } = guessMarks(editor);
  const height = (value: number): string => metres(value, Math.max(ascent, descent, length)) + up;
  const total = (value: number): string => (isComplete ? "" : "≥ ") + height(value);
  const all = { Distance: distance(length) + across, Climb: height(climb), Up: total(ascent), Down: total(descent) };
  return html`${facts(all)}${parts(footnote)}`;
}

const PROMPTS = ["Choose the first point", "Choose the second point", "Fetching the heights…"];

export function measurementCard(measurement: Measurement, editor: Editor): Part {
  if (!measurement.isOn.value) return undefined;
  const profile = measurement.profile.value;
  const close = button("Stop measuring", () => measurement.turn(false), { icon: X, look: "icon" });
  const prompt = html`<p>${PROMPTS[measurement.points.length]}</p>`;
  return html`<section class="measurement ${profile ? "plotted" : ""}" aria-label="Measurement">
    <div aria-live="polite">${profile ? figures(profile, editor) : prompt}</div>${close}${profile && chart(profile)}</section>`;
}
