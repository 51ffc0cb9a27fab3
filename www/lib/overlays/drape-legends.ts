// What the legends of a scene's drapes say. The page imports this file too, so it must hold no state.
import type { Scene } from "../generated/scene.ts";
import type { TerrainInfo } from "../types.ts";
import type { Legend } from "./view-legend.ts";

const TICKS = 5;

export interface DrapeLegend extends Legend {
  id: string;
  format(value: number): string;
}

/** With enough digits to tell apart a hundred steps of the range. */
function formatter([low, high]: [number, number]): (value: number) => string {
  const decimals = Math.min(Math.max(2 - Math.floor(Math.log10(Math.abs(high - low))), 0), 20);
  return new Intl.NumberFormat(undefined, { maximumFractionDigits: decimals }).format;
}

/** If the labels would need more than `characters`, only the ends and the middle have one. */
export function drapeLegends({ drapes }: Scene, { ramps }: TerrainInfo, characters: number): DrapeLegend[] {
  return Object.entries(ramps).flatMap(([id, { colors, range }]) => {
    const { legend: title, opacity } = drapes?.[id] ?? {};
    if (!title || opacity === 0) return [];
    const format = formatter(range);
    const all = Array.from({ length: TICKS }, (_, at) => format(range[0] + ((range[1] - range[0]) * at) / (TICKS - 1)));
    const labels = all.join("").length > characters ? all.filter((_, at) => at % 2 === 0) : all;
    return { id, title, colors, labels, format };
  });
}
