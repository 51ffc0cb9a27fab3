// The element's shadow tree: the viewer's container, and the poster, progress bar, hint and error panel over it.
import { make } from "./dom.ts";

// A spacer gives the default shape of 16:9. With aspect-ratio on the host itself, the element would become narrower
// when given a height, and `inset: 0` would not stretch it. What places a hotspot is !important, to outweigh the
// page's rules for its tag.
const CSS = `
:host { display: block; position: relative; width: 100%; min-height: 0; overflow: clip; isolation: isolate }
:host::before { content: ""; display: block; aspect-ratio: 16 / 9 }
:host([hidden]), [hidden] { display: none !important }
.container, slot, img { position: absolute; inset: 0 }
.container[inert] { visibility: hidden }
.container :focus-visible { outline: 3px solid var(--focus-color, #1a73e8); outline-offset: -3px }
.container :focus-visible::after { content: ""; position: absolute; inset: 3px; border: 2px solid #fff }
slot { display: grid; place-items: center; grid-template: 100% / 100%; pointer-events: none }
::slotted(*), [part=error] { pointer-events: auto }
img { width: 100%; height: 100%; object-fit: cover }
[name=hotspot]::slotted(*) {
  position: absolute !important; right: auto !important; bottom: auto !important; margin: 0 !important;
  width: max-content; translate: -50% -50%; touch-action: pan-x pan-y
}
[name=hotspot]::slotted(:not([data-visible])) { visibility: hidden }
[part=progress] { place-self: start stretch; height: 4px; background: #8888 }
[part=progress-bar] { width: max(4%, 100% * var(--progress)); height: 100%; background: var(--progress-color, #1a73e8) }
[part=error], [part=hint] {
  box-sizing: border-box; max-width: min(100% - 16px, 44em); margin: 8px; padding: 8px 12px; border-radius: 6px;
  font: 14px / 1.4 system-ui, sans-serif; color: #fff; background: #1c2026e6; overflow-wrap: anywhere
}
[part=error] { align-self: end; max-height: calc(100% - 16px); overflow: auto }
[name=hint] { opacity: 0 }
[name=hint]::slotted(*) { pointer-events: none }
`;

/** A sheet can be used only in the document that it was made for. */
const sheetsByDocument = new WeakMap<Document, Map<string, CSSStyleSheet>>();

/** A <style> element would need 'unsafe-inline' in the page's content security policy. */
function sheetOf(css: string, { document, CSSStyleSheet }: typeof window): CSSStyleSheet {
  const sheets = sheetsByDocument.get(document) ?? new Map<string, CSSStyleSheet>();
  const sheet = sheets.get(css) ?? new CSSStyleSheet();
  if (!sheets.has(css)) sheet.replaceSync(css);
  sheetsByDocument.set(document, sheets.set(css, sheet));
  return sheet;
}

export class ShadowTree {
  readonly root: ShadowRoot;
  readonly container = make("div", { class: "container", inert: "" });
  readonly hotspots = make("slot", { name: "hotspot" });
  readonly #image = make("img", { part: "poster", alt: "", hidden: "" });
  readonly #poster = make("slot", { name: "poster", role: "img" }, this.#image);
  readonly #meter = make(
    "div",
    { part: "progress", role: "progressbar", "aria-label": "Loading" },
    make("div", { part: "progress-bar" }),
  );
  readonly #progress = make("slot", { name: "progress", hidden: "" }, this.#meter);
  readonly #message = make("div", { part: "error", role: "alert" });
  readonly #error = make("slot", { name: "error", hidden: "" }, this.#message);
  readonly #hint = make(
    "slot",
    { name: "hint", "aria-hidden": "true" },
    make("div", { part: "hint" }, "Hold Ctrl and scroll to zoom"),
  );
  readonly #styles = new Set([CSS]);
  #hintAnimation: Animation | undefined;

  constructor(host: HTMLElement) {
    this.root = host.attachShadow({ mode: "open", delegatesFocus: true });
    this.root.append(this.container, this.#poster, this.hotspots, this.#hint, this.#progress, this.#error);
  }

  /** Call when the element enters a document. A move from another has removed the sheets. */
  adoptStyles(): void {
    const view = this.root.ownerDocument.defaultView;
    // A browser that lacks these is too old, and must get far enough to be told so.
    if (view && this.root.adoptedStyleSheets)
      this.root.adoptedStyleSheets = [...this.#styles].map((css) => sheetOf(css, view));
  }

  addControls(controls: HTMLElement, css: string): void {
    this.#styles.add(css);
    this.adoptStyles();
    this.hotspots.after(controls);
  }

  setPoster({ label, poster, isLazy }: { label: string; poster: string; isLazy: boolean }): void {
    this.#poster.ariaLabel = label;
    this.#image.loading = isLazy ? "lazy" : "eager";
    this.#image.hidden = !poster;
    if (poster && this.#image.getAttribute("src") !== poster) this.#image.src = poster;
  }

  /** The poster shows whenever the landscape does not. */
  showLandscape(isShown: boolean): void {
    this.container.inert = !isShown;
    this.#poster.hidden = isShown;
  }

  showProgress(fraction: number | null): void {
    this.#progress.hidden = fraction === null;
    this.#progress.style.setProperty("--progress", String(fraction ?? 0));
    this.#meter.ariaValueNow = String(Math.round(100 * (fraction ?? 0)));
  }

  showError(error: { message: string } | undefined): void {
    const message = error?.message ?? "";
    this.#error.hidden = !error;
    // A screen reader announces each change.
    if (this.#message.textContent !== message) this.#message.textContent = message;
  }

  flashHint(): void {
    this.#hintAnimation?.cancel();
    this.#hintAnimation = this.#hint.animate({ opacity: [1, 1, 1, 0] }, 1200);
  }
}
