// The scene's viewpoints, and Overview. They are a row of buttons where that fits, and otherwise a menu.
import { signal } from "@preact/signals-core";
import type { Camera } from "fellscape";
import { html, nothing, type TemplateResult } from "lit-html";
import { ref } from "lit-html/directives/ref.js";
import { Map as MapIcon, MapPin } from "lucide";
import type { Editor } from "../model/editor.ts";
import type { Travel } from "../model/travel.ts";
import { icon } from "./controls.ts";

const isCrowded = signal(false);

/** The row stays laid out while it is hidden, so it can always be measured. */
const sizes = new ResizeObserver(([entry]) => {
  const room = entry?.target.closest(".views");
  isCrowded.value = Number(room?.firstElementChild?.clientWidth) > Number(room?.clientWidth);
});

function watchSize(element?: Element): void {
  if (element) sizes.observe(element);
}

export function viewpoints({ viewer, scene }: Editor, camera: Camera, travel: Travel): TemplateResult {
  const isHere = ({ position }: Camera): boolean =>
    position.every((own, axis) => Math.abs(own - Number(camera.position[axis])) < 0.01);
  const views = scene.viewpoints ?? [];
  const choices = (popover?: string): TemplateResult[] =>
    views.map(
      (view) => html`<button type="button" aria-current=${isHere(view)} popovertarget=${popover ?? nothing}
        @click=${() => viewer.flyTo(view)}>${view.name || "View"}</button>`,
    );
  const menu = html`<button type="button" title="Viewpoints" aria-label="Viewpoints" popovertarget="viewpoints">
      ${icon(MapPin)}<span>Viewpoints</span></button>
    <div id="viewpoints" class="card" popover>${choices("viewpoints")}</div>`;
  const short = html`<nav class="card pills short" aria-label="Viewpoints">${views.length > 0 ? menu : nothing}
    <button type="button" title="Overview" aria-label="Overview" @click=${() => travel.overview()}>
      ${icon(MapIcon)}<span>Overview</span></button></nav>`;
  return html`<div class="views" ${ref(watchSize)}>
    <nav class="card pills" aria-label="Viewpoints" ${ref(watchSize)}>
      ${choices()}<button type="button" @click=${() => travel.overview()}>Overview</button></nav>
    ${isCrowded.value ? short : nothing}</div>`;
}
