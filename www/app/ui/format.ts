// Numbers and words as people read them.
import { grouped, metres } from "../../lib/overlays/figures.ts";

export { metres };

export const count = (value: number): string => grouped(value, 0);

/** Without separators, as people copy coordinates. */
export const coordinate = (value: number, decimals: number): string => value.toFixed(decimals);

export const distance = (value: number): string => (value >= 10_000 ? `${grouped(value / 1000, 1)} km` : metres(value));

export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** The nearest of 1, 2 and 5 times a power of ten, for a first guess that reads well. */
export function roundStep(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(value));
  const step = [1, 2, 5].find((factor) => value / unit < factor * 1.5) ?? 10;
  return Number((step * unit).toPrecision(1));
}
