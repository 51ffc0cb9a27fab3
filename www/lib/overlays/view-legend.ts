// What the legends of the height and slope views say. The page imports this file too, so it must hold no state.
import type { Scene } from "../generated/scene.ts";
import { metres } from "./figures.ts";

/** The shader's, in `map_views.wgsl`. */
const HEIGHT_STOPS = ["#2f6b4f", "#9bbb6a", "#e9d8a0", "#a8764f", "#ffffff"];
const SLOPE_STOPS = ["#eef3e8", "#f2e26b", "#f0963c", "#c9302c", "#4a1259"];

export interface Legend {
  title: string;
  /** Evenly spaced, and mixed in sRGB. */
  colors: string[];
  /** Evenly spaced, from one end to the other. */
  labels: string[];
}

/** `low` and `high` are the terrain's heights before exaggeration. */
export function viewLegend(view: Scene["view"], [low, high]: [number, number]): Legend | undefined {
  if (view === "slope") return { title: "Slope", colors: SLOPE_STOPS, labels: ["0°", "15°", "30°", "45°", "60°+"] };
  if (view !== "height") return undefined;
  const labels = [0, 0.5, 1].map((part) => metres(low + part * (high - low), high - low));
  return { title: "Height", colors: HEIGHT_STOPS, labels };
}
