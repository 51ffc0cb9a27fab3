// A bar of a round length. In perspective it holds only at one distance: that of the middle of the picture.
import { make } from "../dom.ts";
import { type CreateControl, isScaleGuessed, setText } from "./control.ts";

const MAX_PIXELS = 100;
/** Of the picture's width. */
const MAX_SHARE = 0.22;
const UNITS = [
  [1000, "km"],
  [1, "m"],
  [0.01, "cm"],
] as const;

/** The most that is 1, 2 or 5 times a power of ten. */
function roundedDown(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([5, 2].find((factor) => factor * power <= value) ?? 1);
}

function lengthText(metres: number): string {
  const [size, unit] = UNITS.find(([own]) => metres >= own) ?? [0.001, "mm"];
  return `${(metres / size).toLocaleString("en", { maximumSignificantDigits: 1 })} ${unit}`;
}

export const scale: CreateControl = () => {
  const [label, bar] = [make("div", {}), make("div", { part: "scale-bar" })];
  const element = make("div", { part: "scale", role: "img" }, label, bar);
  return {
    element,
    show({ metresPerPixel, width, shown }): void {
      element.hidden = !metresPerPixel;
      if (!metresPerPixel) return;
      const metres = roundedDown(metresPerPixel * Math.min(MAX_PIXELS, MAX_SHARE * width));
      const text = lengthText(metres) + (isScaleGuessed(shown) ? " (a guess)" : "");
      setText(label, text);
      bar.style.width = `${metres / metresPerPixel}px`;
      element.setAttribute("aria-label", `Scale in the middle of the view: ${text}`);
    },
  };
};
