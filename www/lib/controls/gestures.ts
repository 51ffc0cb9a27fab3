// Turns mouse, touch and keys into three gestures, bound as in three.js's OrbitControls.
import { pointIn } from "../frame/pointer.ts";
import { clamp } from "../vector.ts";
import { watchCursor } from "./cursor.ts";

export type Point = [number, number];

export interface GestureTarget {
  isEnabled(): boolean;
  allows(gesture: "pan" | "zoom"): boolean;
  /** Whether it listens for this physical key itself. */
  handlesKey(code: string): boolean;
  /** A drag or key press starts, at this point of the picture. */
  begin(at: Point): void;
  /** In CSS pixels. */
  rotate(by: Point): void;
  pan(by: Point): void;
  /** The logarithm of the change in distance. */
  zoom(amount: number, at: Point): void;
}

const KEY_PIXELS = 24;
const ARROWS: Record<string, Point> = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const ZOOM_KEYS: Record<string, number> = { "+": -0.2, "=": -0.2, "-": 0.2, _: 0.2, PageUp: -0.2, PageDown: 0.2 };
/** A finger that has gone this far, and mostly sideways, is not scrolling. */
const SIDEWAYS_PIXELS = 6;
/** By `deltaMode`: pixels, lines, pages. */
const WHEEL_PIXELS = [1, 16, 100];
/** A trackpad's pinch arrives as a wheel with Ctrl held, in steps smaller than this. */
const MAX_PINCH_PIXELS = 50;
const ZOOM_PER_PIXEL = { wheel: 0.0015, pinch: 0.01, middleDrag: 0.005 };

export class Gestures {
  readonly #element: HTMLElement;
  readonly #target: GestureTarget;
  readonly #pointers = new Map<number, Point>();
  /** When a finger starts to scroll the page, a few moves arrive here before the browser takes over. */
  #mayBeScroll = false;
  #wasTabbedTo = false;
  /** Leaves the plain wheel and one finger's vertical drag to the page. */
  isCooperative: boolean;

  constructor(element: HTMLElement, target: GestureTarget, isCooperative: boolean, signal: AbortSignal) {
    this.#element = element;
    this.#target = target;
    this.isCooperative = isCooperative;
    const on = <Type extends keyof HTMLElementEventMap>(
      type: Type,
      handle: (event: HTMLElementEventMap[Type]) => void,
    ): void =>
      element.addEventListener(type, (event) => target.isEnabled() && handle(event), { signal, passive: false });
    on("pointerdown", (event) => this.#press(event));
    on("pointermove", (event) => this.#drag(event));
    on("wheel", (event) => this.wheel(event));
    on("focus", () => {
      this.#wasTabbedTo = element.matches(":focus-visible");
    });
    on("keydown", (event) => this.#key(event));
    on("contextmenu", (event) => event.preventDefault());
    // With `pan-y`, two fingers moving together would scroll the page too.
    on("touchmove", (event) => event.touches.length > 1 && event.cancelable && event.preventDefault());
    watchCursor(element, () => target.isEnabled(), signal);
    for (const type of ["pointerup", "pointercancel"] as const) {
      element.addEventListener(type, (event) => this.#pointers.delete(event.pointerId), { signal });
    }
  }

  get isDragging(): boolean {
    return this.#pointers.size > 0;
  }

  /** Call when `isEnabled` may have changed. */
  refresh(): void {
    const isEnabled = this.#target.isEnabled();
    this.#element.style.touchAction = !isEnabled ? "" : this.isCooperative ? "pan-y" : "none";
    this.#element.role = isEnabled ? "application" : "img";
    if (isEnabled) this.#element.tabIndex = 0;
    else this.#element.removeAttribute("tabindex");
  }

  /** A reader who has only dragged a viewer in an article still expects Page Down to scroll the article. */
  leavesToPage({ key }: KeyboardEvent): boolean {
    return this.isCooperative && !this.#wasTabbedTo && key.startsWith("Page");
  }

  #pointOf(event: MouseEvent): Point {
    return pointIn(this.#element, event);
  }

  #press(event: PointerEvent): void {
    this.#wasTabbedTo = false;
    if (event.isTrusted) this.#element.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, this.#pointOf(event));
    this.#mayBeScroll = this.isCooperative && event.pointerType === "touch" && this.#pointers.size === 1;
    this.#target.begin(this.#pointOf(event));
  }

  #drag(event: PointerEvent): void {
    const before = this.#pointers.get(event.pointerId);
    const now = this.#pointOf(event);
    // Moving the element in the DOM ends the pointer capture, so the release may have been missed.
    if (event.isTrusted && event.buttons === 0) this.#pointers.delete(event.pointerId);
    if (!before || !this.#pointers.has(event.pointerId)) return;
    const by: Point = [now[0] - before[0], now[1] - before[1]];
    this.#mayBeScroll &&= Math.abs(by[0]) < Math.max(Math.abs(by[1]), SIDEWAYS_PIXELS);
    if (this.#mayBeScroll) return;
    this.#pointers.set(event.pointerId, now);
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      const gap = ([x, y]: Point): number => Math.max(Math.hypot(x - other[0], y - other[1]), 1);
      this.#target.zoom(Math.log(gap(before) / gap(now)), [(now[0] + other[0]) / 2, (now[1] + other[1]) / 2]);
      this.#target.pan([by[0] / 2, by[1] / 2]);
    } else if (event.buttons & 4) {
      this.#target.zoom(by[1] * ZOOM_PER_PIXEL.middleDrag, now);
    } else if (event.buttons & 2 || event.shiftKey || event.ctrlKey || event.metaKey) {
      this.#target.pan(by);
    } else {
      this.#target.rotate(by);
    }
  }

  wheel(event: WheelEvent): void {
    const hasModifier = event.ctrlKey || event.metaKey;
    if (!this.#target.isEnabled() || !this.#target.allows("zoom") || (this.isCooperative && !hasModifier)) return;
    event.preventDefault();
    const pixels = event.deltaY * (WHEEL_PIXELS[event.deltaMode] ?? 1);
    const isPinch = hasModifier && Math.abs(pixels) < MAX_PINCH_PIXELS;
    this.#target.zoom(clamp(pixels * ZOOM_PER_PIXEL[isPinch ? "pinch" : "wheel"], -1, 1), this.#pointOf(event));
  }

  #key(event: KeyboardEvent): void {
    const arrow = ARROWS[event.key];
    const zoom = this.#target.allows("zoom") ? ZOOM_KEYS[event.key] : undefined;
    const isBrowserShortcut = event.altKey || (zoom !== undefined && (event.ctrlKey || event.metaKey));
    if (isBrowserShortcut || (arrow ?? zoom) === undefined || this.#target.handlesKey(event.code)) return;
    if (this.leavesToPage(event)) return;
    event.preventDefault();
    const centre: Point = [this.#element.clientWidth / 2, this.#element.clientHeight / 2];
    this.#target.begin(centre);
    if (zoom) this.#target.zoom(zoom, centre);
    if (!arrow) return;
    const by: Point = [arrow[0] * KEY_PIXELS, arrow[1] * KEY_PIXELS];
    if (event.shiftKey || event.ctrlKey || event.metaKey || !this.#target.allows("pan")) this.#target.rotate(by);
    else this.#target.pan(by);
  }
}
