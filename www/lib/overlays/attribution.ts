// The data's attribution, in a corner of the picture.

const STYLE = {
  position: "absolute",
  right: "0",
  bottom: "0",
  boxSizing: "border-box",
  maxWidth: "100%",
  maxHeight: "50%",
  overflow: "hidden",
  overflowWrap: "anywhere",
  padding: "1px 6px",
  font: "11px / 1.4 system-ui, sans-serif",
  color: "#fff",
  background: "#000000a6",
  pointerEvents: "none",
};

export class Attribution {
  readonly #picture: HTMLElement;
  readonly #parent: HTMLElement;
  readonly #element = document.createElement("div");

  constructor(picture: HTMLElement, parent: HTMLElement) {
    this.#picture = picture;
    this.#parent = parent;
    this.#element.part.add("attribution");
    Object.assign(this.#element.style, STYLE);
  }

  show(texts: (string | undefined)[]): void {
    const text = [...new Set(texts.filter(Boolean))].join(" | ");
    this.#element.textContent = text;
    // The picture is an image to a screen reader, which reads nothing inside one.
    this.#picture.ariaDescription = text || null;
    if (text) this.#parent.append(this.#element);
    else this.#element.remove();
  }
}
