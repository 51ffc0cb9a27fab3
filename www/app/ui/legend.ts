// The legends of the height and slope views. The stops are the viewer's, evenly spaced and mixed in sRGB.
import { html } from "lit-html";
import type { Editor } from "../model/editor.ts";
import type { Part } from "./controls.ts";
import { metres } from "./format.ts";

const HEIGHT_STOPS = ["#2f6b4f", "#9bbb6a", "#e9d8a0", "#a8764f", "#ffffff"];
const SLOPE_STOPS = ["#eef3e8", "#f2e26b", "#f0963c", "#c9302c", "#4a1259"];

const gradient = (title: string, stops: string[], labels: string[]): Part =>
  html`<figure class="card legend" aria-label="${title} legend">
    <div class="ramp" style="background: linear-gradient(to right, ${stops.join()})"></div>
    <ol>${labels.map((label) => html`<li>${label}</li>`)}</ol></figure>`;

export function legend({ scene: { view }, box: { heights } }: Editor): Part {
  if (view === "slope") return gradient("Slope", SLOPE_STOPS, ["0°", "15°", "30°", "45°", "60°+"]);
  const [low, high] = heights;
  const label = (part: number): string => metres(low + part * (high - low), high - low);
  return view === "height" && gradient("Height", HEIGHT_STOPS, [0, 0.5, 1].map(label));
}
