// What lies over the landscape and belongs in a picture of it: the credit, the legends and the measurement. They are
// read from the page, so that the picture says what the screen does.
import type { Pair } from "../model/keys.ts";

export interface Legend {
  title: string;
  colors: string[];
  labels: string[];
}

export interface Annotations {
  /** Of the landscape on screen. Places are in its CSS pixels. */
  size: Pair;
  credit: string;
  legends: Legend[];
  /** The measured line, as an SVG path. */
  line: string;
  pins: { name: string; at: Pair }[];
  figures: string[];
}

const all = <Found extends Element = HTMLElement>(selector: string, within: ParentNode = document): Found[] => [
  ...within.querySelectorAll<Found>(selector),
];

const textOf = (element: Element): string => element.textContent?.trim() ?? "";

function legendOf(figure: HTMLElement): Legend[] {
  const [ramp] = all('[style*="gradient"]', figure);
  if (!ramp) return [];
  const title = figure.ariaLabel?.replace(/ legend$/, "") ?? "";
  const colors = ramp.style.backgroundImage.match(/rgba?\(.*?\)/g) ?? [];
  return [{ title, colors, labels: [...(ramp.nextElementSibling?.children ?? [])].map(textOf) }];
}

function pinOf(pin: SVGGElement): Annotations["pins"][number] {
  const { e: x, f: y } = pin.transform.baseVal.getItem(0).matrix;
  return { name: textOf(pin), at: [x, y] };
}

/** Undefined if there are none. */
export function annotationsOnScreen(): Annotations | undefined {
  const { width, height } = (all("#landscape")[0] as HTMLElement).getBoundingClientRect();
  const found: Annotations = {
    size: [width, height],
    credit: all("#landscape [part~=attribution]").map(textOf).join(" | "),
    legends: all("#hud .legend").flatMap(legendOf),
    line: all(".measured path")[0]?.getAttribute("d") ?? "",
    pins: all<SVGGElement>(".measured g").map(pinOf),
    figures: [
      ...all(".measurement dl > div").map(({ children }) => [...children].map(textOf).join(" ")),
      ...all(".measurement .footnote").map(textOf),
    ],
  };
  return found.credit || found.legends.length + found.pins.length + found.figures.length > 0 ? found : undefined;
}
