// The legend of the scene's view, if that has one.
import { legendCard } from "../../overlays/legend.ts";
import { viewLegend } from "../../overlays/view-legend.ts";
import type { ShownScene } from "../../scene/shown-scene.ts";
import { make } from "../dom.ts";
import type { CreateControl } from "./control.ts";

export const legend: CreateControl = () => {
  const element = make("div", {});
  let last: ShownScene | undefined;
  return {
    element,
    show({ shown }): void {
      if (shown === last) return;
      last = shown;
      const own = viewLegend(shown.scene.view, [shown.info.minHeight, shown.info.maxHeight]);
      element.replaceChildren(...(own ? [legendCard(own)] : []));
    },
  };
};
