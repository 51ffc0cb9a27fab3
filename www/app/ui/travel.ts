// The switch between orbiting, flying and walking, its hint, and "Walk here".
import type { Vec3, Viewer } from "fellscape";
import { html, type TemplateResult } from "lit-html";
import { Footprints, type IconNode, Orbit, Plane } from "lucide";
import type { Controls, Travel } from "../model/travel.ts";
import { icon, type Part } from "./controls.ts";

const MODES: [Controls, name: string, IconNode][] = [
  ["orbit", "Orbit", Orbit],
  ["fly", "Fly", Plane],
  ["walk", "Walk", Footprints],
];

const HINTS: Partial<Record<Controls, Record<string, string>>> = {
  fly: { WASD: "move", Drag: "look", "E Q": "up, down", Shift: "faster" },
  walk: { WASD: "move", Drag: "look", Shift: "run", Space: "jump", V: "first person" },
};

/** `focus` gives the keyboard to the landscape, so that the keys work at once. */
export function travelSwitch(travel: Travel, focus: () => void): TemplateResult {
  const choice = ([controls, name, shape]: (typeof MODES)[number]): TemplateResult => {
    const choose = (): void => {
      focus();
      void travel.choose(controls);
    };
    return html`<button type="button" title=${name} aria-label=${name} aria-pressed=${travel.controls.value === controls}
      @click=${choose}>${icon(shape)}<span>${name}</span></button>`;
  };
  return html`<div class="card pills travel" role="group" aria-label="Way to move">${MODES.map(choice)}</div>`;
}

export function keysHint({ controls }: Travel): Part {
  const keys = HINTS[controls.value];
  return (
    keys &&
    html`<p class="card keys">${Object.entries(keys).map(([key, use]) => html`<span><kbd>${key}</kbd> ${use}</span> `)}</p>`
  );
}

export function walkHere(viewer: Viewer, point: Vec3, landscape: HTMLElement, walk: () => void): Part {
  const [x, y] = viewer.project(point) ?? [-1, -1];
  if (x < 0 || y < 0 || x > landscape.clientWidth || y > landscape.clientHeight) return undefined;
  return html`<div class="spot" style="--x: ${x}px; --y: ${y}px">
    <button type="button" class="card" @click=${walk}>${icon(Footprints)}Walk here</button></div>`;
}
