// Shows true north, and turns the view to face it.
import type { Camera, Vec3 } from "fellscape";
import { html, type TemplateResult } from "lit-html";
import type { Editor } from "../model/editor.ts";
import { surfaceAt } from "../model/surface.ts";
import type { Controls } from "../model/travel.ts";

const DEGREES = 180 / Math.PI;
/** On foot, a target nearer than this means the first person. */
const FIRST_PERSON_M = 0.3;
/** How far above the ground a turn ends at least, and that as a share of the distance to a near target. */
const CLEARANCE = { metres: 1.5, share: 0.02 };

/** An orbit, or the camera behind a walker, swings round its target. Any other turns on the spot. */
function facingNorth(editor: Editor, { position, target, fov }: Camera, controls: Controls): Camera {
  const north = editor.info.north / DEGREES;
  const away = Math.hypot(target[0] - position[0], target[2] - position[2]);
  const northOf = ([x, , z]: Vec3, metres: number, y: number): Vec3 => [
    x + metres * Math.sin(north),
    y,
    z - metres * Math.cos(north),
  ];
  const range = Math.hypot(away, target[1] - position[1]);
  if (controls === "fly" || (controls === "walk" && range < FIRST_PERSON_M))
    return { position, target: northOf(position, away, target[1]), fov };
  const [x, y, z] = northOf(target, -away, position[1]);
  const ground = controls === "walk" ? null : surfaceAt(editor, x, z);
  const lowest = ground === null ? y : ground + Math.min(CLEARANCE.metres, CLEARANCE.share * range);
  return { position: [x, Math.max(y, lowest), z], target, fov };
}

export function compass(editor: Editor, camera: Camera, controls: Controls): TemplateResult {
  const { position, target } = camera;
  const heading =
    (Math.atan2(target[0] - position[0], position[2] - target[2]) * DEGREES - editor.info.north + 720) % 360;
  const faceNorth = (): Promise<void> => editor.viewer.flyTo(facingNorth(editor, camera, controls), { seconds: 0.8 });
  return html`<button type="button" class="card compass" title="Face north" @click=${faceNorth}
    aria-label="Facing ${Math.round(heading) % 360}°. Face north">
    <svg viewBox="-22 -22 44 44" aria-hidden="true" style="rotate: ${-heading}deg">
      <path class="north" d="M0,-8 4.5,4h-9z"/><path d="M0,16 4.5,4h-9z"/><text y="-10.5">N</text>
    </svg></button>`;
}
