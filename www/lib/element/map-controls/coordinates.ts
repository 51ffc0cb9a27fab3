// Where a point of the ground is, and how high.
import { metres } from "../../overlays/figures.ts";
import type { TerrainInfo, Viewer } from "../../types.ts";
import { make } from "../dom.ts";
import { type CreateControl, setText } from "./control.ts";

/** To about a metre. */
const degrees = (value: number, [positive, negative]: string): string =>
  `${Math.abs(value).toFixed(5)}° ${value < 0 ? negative : positive}`;

function placeText(viewer: Viewer, { columns, rows, cellSize }: TerrainInfo, x: number, z: number): string {
  const lonLat = viewer.toLonLat(x, z);
  if (lonLat) return `${degrees(lonLat[1], "NS")}, ${degrees(lonLat[0], "EW")}`;
  const map = viewer.toCrs(x, z);
  if (map) return `E ${map[0].toFixed(1)}, N ${map[1].toFixed(1)}`;
  return `${metres(x, columns * cellSize[0])} east, ${metres(z, rows * cellSize[1])} south`;
}

export const coordinates: CreateControl = (viewer) => {
  const [place, height] = [make("span", {}), make("span", { class: "height" })];
  const element = make("div", { part: "coordinates", role: "group", "aria-label": "Coordinates" }, place, " ", height);
  return {
    element,
    show({ ground, shown: { info }, exaggeration }): void {
      // It keeps its room over the sky, so that its neighbours stay still.
      element.classList.toggle("blank", !ground);
      if (!ground) return;
      const [x, y, z] = ground;
      setText(place, placeText(viewer, info, x, z));
      // Flattened ground has lost its heights.
      setText(height, exaggeration ? `Height ${metres(y / exaggeration, info.maxHeight - info.minHeight)}` : "");
    },
  };
};
