import { failure } from "./errors.ts";
import type { ViewerOptions } from "./types.ts";

const CHOICES = {
  backend: ["auto", "webgpu", "webgl2"],
  quality: ["auto", "low", "medium", "high"],
  gestures: ["greedy", "cooperative"],
} as const;
const MINIMUMS = { pixelRatio: 0.01, anisotropy: 1, memoryBudgetMiB: 16 } as const;

export function checkOptions(container: HTMLElement, options: ViewerOptions): void {
  if (container?.nodeType !== Node.ELEMENT_NODE) throw failure("scene", "createViewer: give the element to draw in.");
  for (const [name, choices] of Object.entries(CHOICES)) {
    const value = options[name as keyof typeof CHOICES];
    if (value !== undefined && !choices.some((choice) => choice === value)) {
      throw failure("scene", `${name}: "${value}" is not known. Use one of ${choices.join(", ")}.`);
    }
  }
  for (const [name, least] of Object.entries(MINIMUMS)) {
    const value = options[name as keyof typeof MINIMUMS];
    if (value !== undefined && !(Number.isFinite(value) && value >= least)) {
      throw failure("scene", `${name}: ${value} is not allowed. Give a number of at least ${least}.`);
    }
  }
}
