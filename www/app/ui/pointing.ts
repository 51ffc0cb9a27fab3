// Where the mouse, a finger or the keyboard points in the landscape, and which places it chooses.
import { signal } from "@preact/signals-core";
import type { Pair } from "../model/keys.ts";

/** A press that moves further than this, in pixels, is a drag. */
const SLOP = { mouse: 5, touch: 10 };
/** A second click this soon, and this near in pixels, is part of a double click. */
const DOUBLE_CLICK = { ms: 500, mouse: 5, touch: 24 };

interface Handlers {
  /** A click, a tap or Enter, in pixels from the landscape's top left. `isRepeat` is for the second of a double click. */
  choose(at: Pair, isRepeat: boolean): void;
  /** Something else has begun, such as a drag. */
  interrupt(): void;
  wantsCrosshair(): boolean;
}

const kindOf = ({ pointerType }: PointerEvent): "mouse" | "touch" => (pointerType === "mouse" ? "mouse" : "touch");
const gap = (a: PointerEvent, b: PointerEvent): number => Math.hypot(a.x - b.x, a.y - b.y);

export class Pointing {
  readonly #landscape: HTMLElement;
  /** With the keyboard, the middle of the picture stands for the cursor. A finger has none. */
  readonly #cursor = signal<PointerEvent | "centre" | undefined>();

  constructor(landscape: HTMLElement, handlers: Handlers) {
    this.#landscape = landscape;
    this.#watchPointers(handlers);
    this.#watchKeys(handlers);
  }

  get size(): Pair {
    return [this.#landscape.clientWidth, this.#landscape.clientHeight];
  }

  get cursor(): Pair | undefined {
    return this.#cursor.value && this.#pixelOf(this.#cursor.value);
  }

  get hasCrosshair(): boolean {
    return this.#cursor.value === "centre";
  }

  #pixelOf(cursor: PointerEvent | "centre"): Pair {
    if (cursor === "centre") return [this.size[0] / 2, this.size[1] / 2];
    const { left, top } = this.#landscape.getBoundingClientRect();
    return [cursor.x - left, cursor.y - top];
  }

  #aim(cursor: PointerEvent | "centre" | undefined): void {
    this.#cursor.value = cursor;
  }

  #watchPointers({ choose, interrupt }: Handlers): void {
    const landscape = this.#landscape;
    /** The press that may still become a click, and the end of the last click. */
    let press: PointerEvent | undefined;
    let click: PointerEvent | undefined;
    const follow = (event: PointerEvent): void => {
      if (press && gap(press, event) > SLOP[kindOf(event)]) press = undefined;
      this.#aim(event.pointerType === "touch" ? undefined : event);
    };
    landscape.addEventListener("pointerdown", (event) => {
      interrupt();
      // A second finger makes a pinch of it, even if the first stays still.
      press = event.isPrimary && event.button === 0 ? event : undefined;
      follow(event);
    });
    landscape.addEventListener("pointermove", follow);
    landscape.addEventListener("pointerleave", () => this.#aim(undefined));
    landscape.addEventListener("pointerup", (event) => {
      follow(event);
      const isClick = press?.pointerId === event.pointerId;
      press = undefined;
      if (!isClick) return;
      const before = click;
      const isSoon = before && event.timeStamp - before.timeStamp < DOUBLE_CLICK.ms;
      click = event;
      choose(this.#pixelOf(event), Boolean(isSoon && gap(before, event) < DOUBLE_CLICK[kindOf(event)]));
    });
  }

  #watchKeys({ choose, interrupt, wantsCrosshair }: Handlers): void {
    const landscape = this.#landscape;
    landscape.addEventListener(
      "keyup",
      ({ key }) => /^(Arrow|Tab)/.test(key) && wantsCrosshair() && this.#aim("centre"),
    );
    landscape.addEventListener("keydown", ({ key, repeat }) => {
      if (key === "Enter") choose(this.#pixelOf("centre"), repeat);
      // Tab moves the focus to "Walk here", so the button must stay.
      else if (key !== "Tab") interrupt();
    });
    landscape.addEventListener("focusout", () => this.hasCrosshair && this.#aim(undefined));
  }
}
