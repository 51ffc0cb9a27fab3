// The legends of the height and slope views.
import { html } from "lit-html";
import { viewLegend } from "../../lib/overlays/view-legend.ts";
import type { Editor } from "../model/editor.ts";
import type { Part } from "./controls.ts";

export function legend({ scene: { view }, box: { heights } }: Editor): Part {
  const own = viewLegend(view, heights);
  if (!own) return false;
  return html`<figure class="card legend" aria-label="${own.title} legend">
    <div class="ramp" style="background: linear-gradient(to right, ${own.colors.join()})"></div>
    <ol>${own.labels.map((label) => html`<li>${label}</li>`)}</ol></figure>`;
}
