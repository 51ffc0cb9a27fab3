// The viewer's place on the page: its element, size and visibility.
import type { ViewerOptions } from "../types.ts";
import { pointIn } from "./pointer.ts";

export const DEFAULT_LABEL = "3D landscape";

export class Viewport {
  /** Outlives the canvases, and so holds the focus and the listeners. */
  readonly element = document.createElement("div");
  /** These hold the drapes' legends and the credit, so that the element can lay them out with its controls. */
  readonly legends = document.createElement("div");
  readonly credit = document.createElement("div");
  readonly #container: HTMLElement;
  readonly #pixelRatio: number | undefined;
  #canvas: HTMLCanvasElement | undefined;
  readonly #intersections: IntersectionObserver;
  #isOnScreen = true;
  /** Where the element was when `#isOnScreen` was last judged. */
  #lastBox = "";
  #size: [number, number] = [0, 0];

  constructor(container: HTMLElement, options: ViewerOptions, signal: AbortSignal, onChange: () => void) {
    const { element } = this;
    this.#container = container;
    this.#pixelRatio = options.pixelRatio;
    Object.assign(element.style, {
      position: "relative",
      width: "100%",
      height: "100%",
      isolation: "isolate",
      overflow: "clip",
      outlineOffset: "-3px",
    });
    Object.assign(element, { role: "img", ariaLabel: DEFAULT_LABEL });
    element.append(this.legends, this.credit);
    container.append(element);

    const resizes = new ResizeObserver(() => {
      this.#size = [element.clientWidth, element.clientHeight];
      onChange();
    });
    this.#intersections = new IntersectionObserver((entries) => {
      for (const { isIntersecting, boundingClientRect } of entries) {
        this.#isOnScreen = isIntersecting;
        this.#lastBox = JSON.stringify(boundingClientRect);
      }
      onChange();
    });
    resizes.observe(element);
    this.#intersections.observe(element);
    document.addEventListener("visibilitychange", onChange, { signal });
    matchMedia("(prefers-reduced-motion: reduce)").addEventListener("change", onChange, { signal });
    const watchPixelRatio = (): void => {
      const changed = (): void => {
        watchPixelRatio();
        onChange();
      };
      matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", changed, { once: true, signal });
    };
    watchPixelRatio();
    signal.addEventListener("abort", () => {
      resizes.disconnect();
      this.#intersections.disconnect();
      element.remove();
    });
  }

  /** The observers report a frame late, which is too late for a script that resizes and then asks for a frame. */
  measure(): void {
    const box = this.element.getBoundingClientRect();
    this.#size = [this.element.clientWidth, this.element.clientHeight];
    if (JSON.stringify(box) === this.#lastBox) return;
    this.#lastBox = JSON.stringify(box);
    this.#isOnScreen = box.bottom >= 0 && box.right >= 0 && box.top <= innerHeight && box.left <= innerWidth;
    // Only the observer knows what scrolling boxes and frames clip away, so it is asked again.
    this.#intersections.unobserve(this.element);
    if (this.element.parentNode) this.#intersections.observe(this.element);
  }

  get hasSize(): boolean {
    return this.#size[0] > 0 && this.#size[1] > 0;
  }

  get isVisible(): boolean {
    return this.hasSize && this.#isOnScreen && !document.hidden;
  }

  /** CSS pixels. A viewer with no size answers as if it had a usual one. */
  get size(): [number, number] {
    return this.hasSize ? this.#size : [960, 540];
  }

  pixels(maxTextureSize: number, maxRatio: number): [number, number] {
    const [width, height] = this.size;
    const ratio = Math.min(
      this.#pixelRatio ?? Math.min(devicePixelRatio, maxRatio),
      maxTextureSize / Math.max(width, height),
    );
    return [Math.max(1, Math.round(width * ratio)), Math.max(1, Math.round(height * ratio))];
  }

  /** How far the container's border and padding push the picture in. */
  get inset(): [number, number] {
    const { left, top } = this.element.getBoundingClientRect();
    return pointIn(this.#container, { clientX: left, clientY: top });
  }

  show(canvas: HTMLCanvasElement): void {
    if (canvas === this.#canvas) return;
    this.#canvas?.remove();
    this.#canvas = canvas;
    this.element.prepend(canvas);
  }
}
