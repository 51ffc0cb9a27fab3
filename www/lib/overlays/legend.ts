// The legends of a scene's drapes, in a corner of the picture. Each also gives the value under the pointer.
import { pointIn } from "../frame/pointer.ts";
import type { ShownScene } from "../scene/shown-scene.ts";
import { drapeLegends } from "./drape-legends.ts";
import type { Legend } from "./view-legend.ts";

/** What fits under a ramp. */
const LABEL_CHARACTERS = 24;
const STYLES = {
  legends: {
    position: "absolute",
    left: "8px",
    bottom: "24px",
    display: "grid",
    gap: "6px",
    width: "min(15em, 100% - 16px)",
    maxHeight: "calc(100% - 32px)",
    overflow: "hidden",
    font: "13px / 1.4 system-ui, sans-serif",
    fontVariantNumeric: "tabular-nums",
    pointerEvents: "none",
  },
  legend: {
    padding: "6px 10px",
    borderRadius: "6px",
    color: "var(--control-color, #fff)",
    background: "var(--control-background, #1c2026e6)",
  },
  row: { display: "flex", justifyContent: "space-between", gap: "6px" },
  title: { fontWeight: "600", overflowWrap: "anywhere" },
  // They run as the ramp does, in any language.
  labels: { direction: "ltr", fontSize: "0.92em", whiteSpace: "nowrap" },
  ramp: { height: "10px", margin: "4px 0 2px", borderRadius: "2px" },
};

export interface LegendOwner {
  /** The picture, and where the legends and the credit go. */
  viewport: Record<"element" | "legends" | "credit", HTMLElement>;
  /** Takes CSS pixels from the picture's top left. */
  valueUnder(drape: string, x: number, y: number): Promise<number | null>;
}

function box(style: Partial<CSSStyleDeclaration>, ...children: (Node | string)[]): HTMLElement {
  const element = document.createElement("div");
  Object.assign(element.style, style);
  element.append(...children);
  return element;
}

/** `beside` shares the title's row. */
export function legendCard({ title, colors, labels }: Legend, ...beside: Node[]): HTMLElement {
  const card = box(
    STYLES.legend,
    box(STYLES.row, box(STYLES.title, title), ...beside),
    box({ ...STYLES.ramp, background: `linear-gradient(to right, ${colors.join()})` }),
    box({ ...STYLES.row, ...STYLES.labels }, ...labels.map((text) => box({}, text))),
  );
  card.part.add("legend");
  return Object.assign(card, { role: "figure", ariaLabel: `${title}: from ${labels[0]} to ${labels.at(-1)}` });
}

export class Legends {
  readonly #owner: LegendOwner;
  readonly #element = box(STYLES.legends);
  /** By the drape's id. */
  #readouts = new Map<string, (value: number | null) => void>();
  #pointer: [number, number] | undefined;
  #isReading = false;

  constructor(owner: LegendOwner, signal: AbortSignal) {
    this.#owner = owner;
    const follow = (event: PointerEvent): void => {
      if (this.#readouts.size === 0) return;
      // A finger leaves as it lifts, and its value should stay.
      if (event.type !== "pointerleave") this.#pointer = pointIn(owner.viewport.element, event);
      else if (event.pointerType !== "touch") this.#pointer = undefined;
      void this.#read();
    };
    for (const type of ["pointermove", "pointerdown", "pointerleave"] as const)
      owner.viewport.element.addEventListener(type, follow, { signal });
  }

  /** One reading at a time, since a streamed value may have to be fetched. */
  async #read(): Promise<void> {
    if (this.#isReading) return;
    this.#isReading = true;
    let pointer: [number, number] | undefined;
    do {
      pointer = this.#pointer;
      for (const [id, show] of this.#readouts)
        show(pointer ? await this.#owner.valueUnder(id, ...pointer).catch(() => null) : null);
    } while (pointer !== this.#pointer);
    this.#isReading = false;
  }

  show({ scene, info }: ShownScene): void {
    this.#readouts = new Map();
    const legends = drapeLegends(scene, info, LABEL_CHARACTERS).map(({ id, format, ...legend }) => {
      const readout = box({});
      readout.part.add("legend-value");
      this.#readouts.set(id, (value) => readout.replaceChildren(value === null ? "" : format(value)));
      return legendCard(legend, readout);
    });
    this.#element.replaceChildren(...legends);
    if (legends.length > 0) this.#owner.viewport.legends.append(this.#element);
    else this.#element.remove();
  }
}
