// A button for each of the scene's viewpoints, after one for the view that it opened with.
import type { Camera } from "../../generated/scene.ts";
import { make } from "../dom.ts";
import { type CreateControl, icon } from "./control.ts";

const HOME = "M4 11 12 4l8 7v9h-5.5v-6h-5v6H4z";

/** To a ten-thousandth of the distance that is looked across. */
function isSameView(a: Camera, b: Camera): boolean {
  const gap = (from: number[], to: number[]): number => Math.hypot(...from.map((own, axis) => own - Number(to[axis])));
  return gap(a.position, b.position) + gap(a.target, b.target) < gap(a.position, a.target) / 10_000;
}

export const viewpoints: CreateControl = (viewer, lifetime) => {
  const strip = make("div", { class: "strip" });
  const element = make("div", { part: "viewpoints", role: "group", "aria-label": "Viewpoints" }, strip);
  let buttons: [HTMLElement, Camera][] = [];
  let listed: unknown[] = [];
  let content = "";

  const markOverflow = (): void => {
    // It is negative in right-to-left text.
    const left = Math.abs(strip.scrollLeft);
    element.classList.toggle("more-before", left > 1);
    element.classList.toggle("more-after", left + strip.clientWidth < strip.scrollWidth - 1);
  };
  const resizes = new ResizeObserver(markOverflow);
  resizes.observe(strip);
  strip.addEventListener("scroll", markOverflow);
  lifetime.addEventListener("abort", () => resizes.disconnect());

  function buttonFor(view: Camera, name: string, picture?: Node): [HTMLElement, Camera] {
    const button = make("button", { type: "button", part: "viewpoint", title: name }, picture ?? name);
    if (picture) button.setAttribute("aria-label", name);
    button.addEventListener("click", () => viewer.flyTo(view));
    return [button, view];
  }

  function list(opening: Camera | undefined, views: (Camera & { name: string })[]): void {
    // An update that leaves them as they are must not take the focus from one.
    const next = JSON.stringify([opening, views]);
    if (next === content) return;
    content = next;
    buttons = views.map((view, index) => buttonFor(view, view.name || `View ${index + 1}`));
    if (opening) buttons.unshift(buttonFor(opening, "Opening view", icon("0 0 24 24", { outline: HOME })));
    strip.replaceChildren(...buttons.map(([button]) => button));
    markOverflow();
  }

  return {
    element,
    show({ shown, opening, camera }): void {
      if (listed[0] !== shown || listed[1] !== opening) list(opening, shown.scene.viewpoints ?? []);
      listed = [shown, opening];
      // A named view comes before the opening one, if they are the same.
      const current = buttons.filter(([, view]) => isSameView(view, camera)).at(-1)?.[0];
      for (const [button] of buttons) {
        if (button.part.contains("current") === (button === current)) continue;
        button.setAttribute("aria-current", String(button.part.toggle("current")));
      }
    },
  };
};
