// What lies over the landscape and follows the camera: viewpoints, compass, ways to move, readout, legend and
// measurement.
import { effect, signal } from "@preact/signals-core";
import type { Camera, Vec3, Viewer } from "fellscape";
import { html, render, type TemplateResult } from "lit-html";
import type { Editor } from "../model/editor.ts";
import type { Pair } from "../model/keys.ts";
import { Travel } from "../model/travel.ts";
import type { Workspace } from "../model/workspace.ts";
import { parts } from "./controls.ts";
import { legend } from "./legend.ts";
import { measuredLine, measurementCard } from "./profile.ts";
import { readout } from "./readout.ts";
import { keysHint, travelSwitch, walkHere } from "./travel.ts";

const DEGREES = 180 / Math.PI;
/** A press that moves further than this is a drag. */
const CLICK_PIXELS = 5;

function compass(viewer: Viewer, { position, target, fov }: Camera): TemplateResult {
  const [right, ahead] = [target[0] - position[0], position[2] - target[2]];
  const north = (viewer.terrain?.north ?? 0) / DEGREES;
  const heading = ((Math.atan2(right, ahead) - north) * DEGREES + 720) % 360;
  const away = Math.hypot(right, ahead);
  const faceNorth = (): Promise<void> =>
    viewer.flyTo(
      { position: [target[0] - away * Math.sin(north), position[1], target[2] + away * Math.cos(north)], target, fov },
      { seconds: 0.8 },
    );
  return html`<button type="button" class="card compass" title="Face north" @click=${faceNorth}
    aria-label="Facing ${Math.round(heading) % 360}°. Face north">
    <svg viewBox="-22 -22 44 44" aria-hidden="true" style="rotate: ${-heading}deg">
      <path class="north" d="M0,-8 4.5,4h-9z"/><path d="M0,16 4.5,4h-9z"/><text y="-10.5">N</text>
    </svg></button>`;
}

function viewpoints({ viewer, scene }: Editor, camera: Camera, travel: Travel): TemplateResult {
  const isHere = ({ position }: Camera): boolean =>
    position.every((own, axis) => Math.abs(own - Number(camera.position[axis])) < 0.01);
  return html`<nav class="card pills" aria-label="Viewpoints">
    ${scene.viewpoints?.map(
      (view) =>
        html`<button type="button" aria-current=${isHere(view)} @click=${() => viewer.flyTo(view)}>${view.name || "View"}</button>`,
    )}<button type="button" @click=${() => travel.overview()}>Overview</button></nav>`;
}

export function startHud(workspace: Workspace, landscape: HTMLElement, overlay: HTMLElement): void {
  const { viewer } = workspace;
  const camera = signal(viewer.getCamera());
  const travel = new Travel(viewer);
  /** The point that "Walk here" is offered at. */
  const walkTarget = signal<Vec3 | null>(null);
  const clearWalkTarget = (): void => {
    walkTarget.value = null;
  };
  const focus = (): void => {
    clearWalkTarget();
    landscape.querySelector<HTMLElement>("[role=application]")?.focus();
  };
  /** In pixels. With the keyboard, the middle of the picture stands for the cursor. */
  const cursor = signal<Pair | "centre" | undefined>();
  const pick = (at: Pair | "centre"): Vec3 | null =>
    at === "centre" ? viewer.pick(landscape.clientWidth / 2, landscape.clientHeight / 2) : viewer.pick(...at);
  const mark = (at: Pair | "centre"): void => {
    const point = pick(at);
    const measurement = workspace.measurement.value;
    if (point && measurement?.isOn.value) measurement.mark(point);
    walkTarget.value = measurement?.isOn.value ? null : point;
  };
  const aim = (at: Pair | "centre" | undefined): void => {
    cursor.value = at;
  };

  let pressed: Pair = [0, 0];
  const follow = (): void => {
    camera.value = viewer.getCamera();
  };
  viewer.addEventListener("camerachange", follow);
  new ResizeObserver(follow).observe(landscape);
  const place = ({ x, y }: PointerEvent): Pair => {
    const { left, top } = landscape.getBoundingClientRect();
    return [x - left, y - top];
  };
  landscape.addEventListener("pointermove", (event) => aim(place(event)));
  landscape.addEventListener("pointerleave", ({ pointerType }) => pointerType === "touch" || aim(undefined));
  landscape.addEventListener("pointerdown", (event) => {
    clearWalkTarget();
    pressed = place(event);
    aim(pressed);
  });
  landscape.addEventListener("pointerup", (event) => {
    const [x, y] = place(event);
    if (event.button === 0 && Math.hypot(x - pressed[0], y - pressed[1]) < CLICK_PIXELS) mark([x, y]);
  });
  // On foot the crosshair would sit on the avatar's head.
  const needsCrosshair = (): unknown => travel.controls.value !== "walk" || workspace.measurement.value?.isOn.value;
  landscape.addEventListener("keyup", ({ key }) => /^(Arrow|Tab)/.test(key) && needsCrosshair() && aim("centre"));
  landscape.addEventListener("keydown", ({ key }) => {
    if (key === "Enter") mark("centre");
    // Tab moves the focus to "Walk here", so the button must stay.
    else if (key !== "Tab") clearWalkTarget();
  });
  effect(() => {
    // An edit may have moved the ground away from the point.
    if (workspace.editor.value?.shownScene) clearWalkTarget();
  });
  landscape.addEventListener("focusout", () => cursor.value === "centre" && aim(undefined));

  effect(() => {
    const editor = workspace.editor.value;
    const measurement = workspace.measurement.value;
    if (!editor || !measurement) return;
    const point = cursor.value && pick(cursor.value);
    landscape.classList.toggle("measuring", measurement.isOn.value);
    const chosen = walkTarget.value;
    const walk = (): void => {
      focus();
      if (chosen) void travel.walkFrom(chosen);
    };
    const view = html`
      ${measuredLine(measurement, viewer, editor.box.exaggeration)}
      <div class="crosshair" ?hidden=${cursor.value !== "centre"}></div>
      ${parts(chosen ? walkHere(viewer, chosen, landscape, walk) : undefined)}
      <div class="top">
        ${travelSwitch(travel, focus)}${viewpoints(editor, camera.value, travel)}${compass(viewer, camera.value)}
      </div>
      ${parts(legend(editor))}
      <div class="bottom">${parts([point ? readout(editor, point) : undefined, measurementCard(measurement), keysHint(travel)])}</div>`;
    render(view, overlay);
  });
}
