// The custom element. It decides when there is a viewer, and leaves the rest to a session.
import { failure } from "../errors.ts";
import { DEFAULT_LABEL } from "../frame/viewport.ts";
import type { Viewer, ViewerEvents, ViewerOptions } from "../types.ts";
import { OWN_ATTRIBUTES, SCENE_ATTRIBUTES } from "./attributes.ts";
import { type Handover, Session } from "./session.ts";
import { Shell } from "./shell.ts";

/** How near the screen a lazy element starts. */
const LAZY_MARGIN = "200px";
const TEXT_PROPERTIES = {
  src: "src",
  alt: "alt",
  poster: "poster",
  loading: "loading",
  gestures: "gestures",
  backend: "backend",
  quality: "quality",
  assetBase: "asset-base",
};

type Events = Omit<HTMLElementEventMap, keyof ViewerEvents> & ViewerEvents;
type Listen<Options> = (<Type extends keyof Events>(
  type: Type,
  listener: (this: LandscapeViewerElement, event: Events[Type]) => void,
  options?: boolean | Options,
) => void) &
  HTMLElement["addEventListener"];

// A server has no HTMLElement.
const Base: typeof HTMLElement = globalThis.HTMLElement ?? Object;

export class LandscapeViewerElement extends Base {
  static readonly observedAttributes: string[] = [...Object.keys(OWN_ATTRIBUTES), ...SCENE_ATTRIBUTES.keys()];

  declare src: string;
  declare alt: string;
  declare poster: string;
  declare loading: string;
  declare gestures: string;
  declare backend: string;
  declare quality: string;
  declare assetBase: string;
  declare addEventListener: Listen<AddEventListenerOptions>;
  declare removeEventListener: Listen<EventListenerOptions>;

  static {
    for (const [property, attribute] of Object.entries(TEXT_PROPERTIES)) {
      // biome-ignore lint/complexity/noThisInStatic: bundlers move the class's name out of reach of a static block.
      Object.defineProperty(this.prototype, property, {
        configurable: true,
        get(this: HTMLElement): string {
          return this.getAttribute(attribute) ?? "";
        },
        set(this: HTMLElement, value: string | null | undefined): void {
          if (value == null) this.removeAttribute(attribute);
          else this.setAttribute(attribute, value);
        },
      });
    }
  }

  readonly #shell = new Shell(this);
  readonly #approach = new IntersectionObserver(
    (entries) => {
      this.#isWanted ||= entries.some(({ isIntersecting }) => isIntersecting);
      this.#refresh();
    },
    { rootMargin: LAZY_MARGIN },
  );
  #session: Session | undefined;
  #handover: Handover | undefined;
  #isWanted = false;
  #isRefreshDue = false;
  #isSrcSet = false;

  constructor() {
    super();
    const place = (): void => this.#session?.placeHotspots();
    this.#shell.hotspots.addEventListener("slotchange", place);
    new MutationObserver(place).observe(this, { subtree: true, attributeFilter: ["data-position", "data-lon-lat"] });
    this.#shell.stage.addEventListener("wheel", (event) => this.#onWheel(event), { passive: true });
  }

  get autoRotate(): boolean {
    return this.hasAttribute("auto-rotate");
  }

  set autoRotate(value: boolean) {
    this.toggleAttribute("auto-rotate", Boolean(value));
  }

  /** The full API. Null until the element has started, and while it is out of the document. */
  get viewer(): Viewer | null {
    return this.#session?.viewer ?? null;
  }

  /** Starts even a lazy element, and resolves when it shows what its attributes ask for. */
  async ready(): Promise<Viewer> {
    for (;;) {
      this.#isWanted = true;
      this.#refresh();
      const session = this.#session;
      if (!session) throw failure("disposed", "The <landscape-viewer> is not in a document. Add it to one first.");
      const error = await session.caughtUp();
      if (session !== this.#session) continue;
      if (error) throw error;
      return session.viewer as Viewer;
    }
  }

  connectedCallback(): void {
    // A property that was set before the element was defined hides the accessor.
    for (const property of [...Object.keys(TEXT_PROPERTIES), "autoRotate"].filter((own) => Object.hasOwn(this, own))) {
      const value: unknown = Reflect.get(this, property);
      Reflect.deleteProperty(this, property);
      Reflect.set(this, property, value);
    }
    this.#refreshSoon();
  }

  disconnectedCallback(): void {
    this.#refreshSoon();
  }

  attributeChangedCallback(name: string): void {
    this.#isSrcSet ||= name === "src";
    this.#refreshSoon();
  }

  /** Several changes become one, and a move in the DOM becomes none. */
  #refreshSoon(): void {
    this.#isRefreshDue = true;
    queueMicrotask(() => this.#isRefreshDue && this.#refresh());
  }

  #refresh(): void {
    const [isLazy, isSrcSet] = [this.loading !== "eager", this.#isSrcSet];
    [this.#isRefreshDue, this.#isSrcSet] = [false, false];
    this.#shell.describe(this.alt || DEFAULT_LABEL, this.poster, isLazy);
    this.#isWanted = this.isConnected && (this.#isWanted || !isLazy);
    if (this.isConnected && !this.#isWanted) this.#approach.observe(this);
    else this.#approach.disconnect();

    const options = {
      backend: this.backend || undefined,
      quality: this.quality || undefined,
      assetBase: this.assetBase || undefined,
    } as ViewerOptions;
    const session = this.#session;
    // A viewer cannot be emptied, and its options are fixed.
    const isOutdated = (own: Session): boolean =>
      JSON.stringify(own.options) !== JSON.stringify(options) ||
      (isSrcSet && (own.isBroken || (own.hasSrc && !this.src)));
    if (session && (!this.#isWanted || isOutdated(session))) {
      this.#handover = session.end();
      this.#session = undefined;
    }
    if (!this.#isWanted) return;
    this.#session ??= new Session(this, this.#shell, options, this.#handover);
    this.#handover = undefined;
    if (isSrcSet) this.#session.forgetFailedSrc();
    this.#session.follow();
  }

  #onWheel({ defaultPrevented }: WheelEvent): void {
    if (!defaultPrevented && this.viewer?.terrain && this.viewer.toScene().controls !== "none") this.#shell.flashHint();
  }
}
