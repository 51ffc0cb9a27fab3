// The custom element. It decides when there is a viewer, and leaves the rest to a ViewerBinding.
import { failure } from "../errors.ts";
import { DEFAULT_LABEL } from "../frame/viewport.ts";
import type { Scene } from "../generated/scene.ts";
import type { DeepReadonly, SceneInput, Viewer, ViewerEvents, ViewerOptions } from "../types.ts";
import { autoRotates, OWN_ATTRIBUTES, SCENE_ATTRIBUTES } from "./attributes.ts";
import { HOTSPOT_ATTRIBUTES } from "./hotspots.ts";
import { isEqual, normalised } from "./scene-values.ts";
import { ShadowTree } from "./shadow-tree.ts";
import { type SavedState, ViewerBinding } from "./viewer-binding.ts";

/** How near the screen a lazy element starts. */
const LAZY_MARGIN = "200px";
const TEXT_PROPERTIES = {
  src: "src",
  alt: "alt",
  poster: "poster",
  loading: "loading",
  gestures: "gestures",
  show: "show",
  tour: "tour",
  fitAspect: "fit-aspect",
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

function scrollsWith(own: Element, { deltaX, deltaY, shiftKey }: WheelEvent): boolean {
  const isSideways = shiftKey || Math.abs(deltaX) > Math.abs(deltaY);
  const overflows = isSideways ? own.scrollWidth > own.clientWidth : own.scrollHeight > own.clientHeight;
  return overflows && /auto|scroll/.test(getComputedStyle(own).overflow);
}

// A server has no HTMLElement.
const Base: typeof HTMLElement = globalThis.HTMLElement ?? Object;

export class LandscapeViewerElement extends Base {
  static readonly observedAttributes: string[] = [...Object.keys(OWN_ATTRIBUTES), ...SCENE_ATTRIBUTES.keys()];

  declare src: string;
  declare alt: string;
  declare poster: string;
  declare loading: string;
  declare gestures: string;
  declare show: string;
  declare tour: string;
  declare fitAspect: string;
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

  readonly #tree = new ShadowTree(this);
  readonly #proximity = new IntersectionObserver(
    (entries) => {
      this.#isWanted ||= entries.some(({ isIntersecting }) => isIntersecting);
      this.#refresh();
    },
    { rootMargin: LAZY_MARGIN },
  );
  #binding: ViewerBinding | undefined;
  #saved: SavedState | undefined;
  /** Whether there should be a viewer: the element is in a document, and is eager or has been near the screen. */
  #isWanted = false;
  #isRefreshDue = false;
  /** Whether `src` has been set since the last refresh, even to the same value, or `scene` has changed. */
  #isSrcSet = false;
  #givenScene: DeepReadonly<SceneInput> | null = null;
  /** A copy of that, which is replaced only by one that differs. */
  #scene: Scene | undefined;

  constructor() {
    super();
    const place = (): void => this.#binding?.refreshOverlays();
    this.#tree.hotspots.addEventListener("slotchange", place);
    new MutationObserver(place).observe(this, { subtree: true, attributeFilter: HOTSPOT_ATTRIBUTES });
    this.#tree.root.addEventListener("wheel", (event) => this.#onWheel(event as WheelEvent), { passive: false });
  }

  get autoRotate(): boolean {
    return autoRotates(this);
  }

  set autoRotate(value: boolean) {
    // A framework may pass on the attribute's text.
    if (value && String(value) !== "false") this.setAttribute("auto-rotate", "");
    else this.removeAttribute("auto-rotate");
  }

  /** What to show, in place of `src`. Only what differs from the last one is applied, so the camera stays. */
  get scene(): DeepReadonly<SceneInput> | null {
    return this.#givenScene;
  }

  set scene(given: DeepReadonly<SceneInput> | null | undefined) {
    const scene = given ? normalised(given) : undefined;
    this.#givenScene = given || null;
    if (isEqual(scene, this.#scene)) return;
    this.#scene = scene;
    this.#isSrcSet = true;
    this.#refreshSoon();
  }

  /** The full API. Null until the element has started, and while it is out of the document. */
  get viewer(): Viewer | null {
    return this.#binding?.viewer ?? null;
  }

  /** Starts even a lazy element, and resolves when it shows what its attributes and `scene` ask for. */
  async ready(): Promise<Viewer> {
    for (;;) {
      this.#isWanted = true;
      this.#refresh();
      const binding = this.#binding;
      if (!binding) throw failure("disposed", "The <landscape-viewer> is not in a document. Add it to one first.");
      const error = await binding.caughtUp();
      if (binding !== this.#binding) continue;
      if (error) throw error;
      return binding.viewer as Viewer;
    }
  }

  connectedCallback(): void {
    this.#tree.adoptStyles();
    this.#refreshSoon();
    // A property that was set before the element was defined hides the accessor.
    for (const property of [...Object.keys(TEXT_PROPERTIES), "autoRotate", "scene"]) {
      if (!Object.hasOwn(this, property)) continue;
      const value: unknown = Reflect.get(this, property);
      Reflect.deleteProperty(this, property);
      Reflect.set(this, property, value);
    }
  }

  disconnectedCallback(): void {
    this.#refreshSoon();
  }

  attributeChangedCallback(name: string): void {
    this.#isSrcSet ||= name === "src";
    this.#refreshSoon();
  }

  /** Waits a microtask, so that several changes cause one refresh, and a move in the DOM keeps the viewer. */
  #refreshSoon(): void {
    this.#isRefreshDue = true;
    queueMicrotask(() => this.#isRefreshDue && this.#refresh());
  }

  #refresh(): void {
    const isLazy = this.loading !== "eager";
    const isSrcSet = this.#isSrcSet;
    this.#isRefreshDue = false;
    this.#isSrcSet = false;
    this.#tree.setPoster({ label: this.alt || DEFAULT_LABEL, poster: this.poster, isLazy });
    this.#isWanted = this.isConnected && (this.#isWanted || !isLazy);
    if (this.isConnected && !this.#isWanted) this.#proximity.observe(this);
    else this.#proximity.disconnect();

    const options = {
      backend: this.backend || undefined,
      quality: this.quality || undefined,
      assetBase: this.assetBase || undefined,
    } as ViewerOptions;
    const binding = this.#binding;
    // A new viewer is needed to change its options, to empty it, or to load into one that is broken.
    const isOutdated = (own: ViewerBinding): boolean =>
      JSON.stringify(own.options) !== JSON.stringify(options) ||
      (isSrcSet && (own.isBroken || (own.hasSrc && !this.src && !this.#scene)));
    if (binding && (!this.#isWanted || isOutdated(binding))) {
      this.#saved = binding.end();
      this.#binding = undefined;
    }
    if (!this.#isWanted) return;
    this.#binding ??= new ViewerBinding(this, this.#tree, options, this.#saved, () => this.#scene);
    this.#saved = undefined;
    if (isSrcSet) this.#binding.forgetFailedSrc();
    this.#binding.syncAttributes();
  }

  /** The picture has had its own wheel events by now. Those over a hotspot or a control do the same. */
  #onWheel(event: WheelEvent): void {
    if (event.defaultPrevented || !this.#binding?.zooms) return;
    const path = event.composedPath();
    const inside = path.slice(0, path.indexOf(this.#tree.root)) as Element[];
    if (!event.ctrlKey && !event.metaKey && inside.some((own) => scrollsWith(own, event))) return;
    this.#binding.turnWheel(event);
    if (!event.defaultPrevented) this.#tree.flashHint();
  }
}
