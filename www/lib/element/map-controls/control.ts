// What the map controls have in common.
import type { Camera } from "../../generated/scene.ts";
import type { ShownScene } from "../../scene/shown-scene.ts";
import type { Vec3, Viewer } from "../../types.ts";
import type { HostedViewer } from "../../viewer.ts";

/** All that the controls show, as of one frame. */
export interface Readings {
  shown: ShownScene;
  exaggeration: number;
  camera: Camera;
  opening: Camera | undefined;
  /** The picture's, in CSS pixels. */
  width: number;
  /** Along the map, across the middle of the picture. */
  metresPerPixel: number | null;
  /** The ground that is pointed at, or else that in the middle of the picture. */
  ground: Vec3 | null;
}

export interface Control {
  element: HTMLElement;
  show(readings: Readings): void;
}

export type CreateControl = (viewer: HostedViewer & Viewer, lifetime: AbortSignal) => Control;

/** One path for each class name. */
export function icon(viewBox: string, paths: Record<string, string>): SVGSVGElement {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", viewBox);
  svg.setAttribute("aria-hidden", "true");
  for (const [name, outline] of Object.entries(paths)) {
    const path = svg.appendChild(document.createElementNS(namespace, "path"));
    path.setAttribute("class", name);
    path.setAttribute("d", outline);
  }
  return svg;
}

/** Writing the same text again would still lay the page out. */
export function setText(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** A cell size that the viewer had to guess makes every distance a guess. */
export const isScaleGuessed = ({ info, scene: { terrain } }: ShownScene): boolean =>
  info.crs === null &&
  !terrain.size &&
  !terrain.cellSize &&
  info.assumptions.some(({ key }) => key === "terrain.cellSize");
