// The drapes' legends. The viewer's own are hidden, because the page lays these out with its other cards.
import { html } from "lit-html";
import type { Editor } from "../model/editor.ts";
import type { Part } from "./controls.ts";

export const drapeLegends = ({ info, shownScene }: Editor): Part =>
  Object.entries(info.ramps).map(([id, { colors, range }]) => {
    const { legend: title, opacity } = shownScene.drapes?.[id] ?? {};
    const [low, high] = range;
    // Enough digits to tell apart a hundred steps of the range.
    const maximumFractionDigits = Math.min(Math.max(2 - Math.floor(Math.log10(Math.abs(high - low))), 0), 20);
    const labels = [low, (low + high) / 2, high].map((value) => value.toLocaleString("en", { maximumFractionDigits }));
    if (!title || opacity === 0) return undefined;
    return html`<figure class="card legend" aria-label="${title} legend"><p class="name">${title}</p>
      <div class="ramp" style="background: linear-gradient(to right, ${colors.join()})"></div>
      <ol>${labels.map((label) => html`<li>${label}</li>`)}</ol></figure>`;
  });
