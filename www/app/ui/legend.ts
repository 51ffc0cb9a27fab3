// The legends of the view and the drapes. The viewer's own are hidden, so that these are laid out with the other cards.
import { html, nothing } from "lit-html";
import { drapeLegends } from "../../lib/overlays/drape-legends.ts";
import { type Legend, viewLegend } from "../../lib/overlays/view-legend.ts";
import type { Editor } from "../model/editor.ts";
import type { Part } from "./controls.ts";

/** What fits under the ramp of the narrowest card. */
const LABEL_CHARACTERS = 15;

const card = ({ title, colors, labels }: Legend, isTitled: boolean): Part =>
  html`<figure class="card legend" aria-label="${title} legend">${isTitled ? html`<p class="name">${title}</p>` : nothing}
    <div class="ramp" style="background: linear-gradient(to right, ${colors.join()})"></div>
    <ol>${labels.map((label) => html`<li>${label}</li>`)}</ol></figure>`;

export function legends({ scene, shownScene, info, box }: Editor): Part {
  const ofView = viewLegend(scene.view, box.heights);
  return [
    ofView && card(ofView, false),
    drapeLegends(shownScene, info, LABEL_CHARACTERS).map((own) => card(own, true)),
  ];
}
