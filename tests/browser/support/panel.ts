// The page's panel as a whole: all that it says, and all that can be done on it.
import type { Locator, Page } from "@playwright/test";

export interface Control {
  /** Its place among `CONTROLS`. */
  index: number;
  /** An input's type, "select-one" or "button". */
  type: string;
  name: string;
  value: string;
  isChecked: boolean;
  min: number;
  max: number;
  /** NaN if it takes any number. */
  step: number;
  /** The places of a menu's other options. */
  options: number[];
}

const CONTROLS = "#settings > fieldset :is(input, select, button)";

export const locatorOf = (page: Page, { index }: Control): Locator => page.locator(CONTROLS).nth(index);

/** Those on the open tab, with its sections unfolded. None of them opens a dialog. */
export function controlsOf(page: Page): Promise<Control[]> {
  return page.locator(CONTROLS).evaluateAll((elements: HTMLInputElement[]) => {
    for (const summary of document.querySelectorAll<HTMLElement>("#settings details:not([open]) > summary"))
      summary.click();
    return elements.flatMap((element, index) => {
      const { type, value, checked, min, max, step } = element;
      const name = (element.ariaLabel || element.title || (element.labels?.[0] ?? element).textContent || "").trim();
      const options = [...element.querySelectorAll("option")].filter(
        ({ selected, text }) => !selected && !text.endsWith("…"),
      );
      const isDialog = name.endsWith("…") || element.ariaPressed === "true";
      if (isDialog || element.ariaDisabled || (type === "radio" && checked) || (type === "select-one" && !options[0]))
        return [];
      const numbers = { min: Number(min), max: Number(max), step: Number(step) };
      return [
        { index, type, name, value, isChecked: checked, ...numbers, options: options.map((option) => option.index) },
      ];
    });
  });
}

/** A line for each setting on every tab that has any, with each layer opened in turn. It leaves the panel as it was. */
export function readPanel(page: Page): Promise<string[]> {
  return page.evaluate(() => {
    const all = (selector: string): HTMLInputElement[] => [...document.querySelectorAll<HTMLInputElement>(selector)];
    const open = (button: HTMLElement | undefined): unknown => button?.ariaExpanded === "false" && button.click();
    const linesOf = (within: string): string[] =>
      all(`${within} :is(input, select, [aria-pressed=true], .facts, .layer > button, .note)`).flatMap((element) => {
        const section = element.closest("section, details")?.querySelector("h2")?.textContent;
        if (section === "Device and frame" || (element.closest(".layer .rows") && !within.includes(".rows"))) return [];
        const name = element.ariaLabel ?? element.labels?.[0]?.textContent ?? "";
        const isOn = ["checkbox", "radio"].includes(element.type) ? element.checked : undefined;
        const text =
          element.localName === "input" ? element.value : (element.querySelector(":checked") ?? element).textContent;
        return `${section}: ${name} ${isOn ?? element.ariaValueText ?? text}`.replace(/\s+/g, " ");
      });
    const formOf = (layer: HTMLElement): string[] => {
      open(layer);
      return linesOf(".layer .rows");
    };
    const tabs = all("#panel > nav button");
    const showing = tabs.find(({ ariaExpanded }) => ariaExpanded === "true");
    const lines = tabs.flatMap((tab) => {
      if (["Open", "Keep"].includes(tab.textContent ?? "")) return [];
      open(tab);
      const layers = all(".layer > button");
      const expanded = layers.find(({ ariaExpanded }) => ariaExpanded === "true");
      const own = [...linesOf("#settings"), ...layers.flatMap(formOf)];
      if (expanded) open(expanded);
      else layers.at(-1)?.click();
      return own;
    });
    open(showing);
    return lines;
  });
}
