// Wind and ripples redraw the whole picture, so they slow down and then rest when nobody seems to be watching.
import { clamp } from "../vector.ts";

/** They begin to slow this long after the visitor's last action, and rest after twice as long. */
const IDLE_MS = 15_000;
/** The same, while another window or frame has the focus. */
const UNFOCUSED_IDLE_MS = 3000;
const ACTIONS = ["pointermove", "pointerdown", "keydown", "wheel", "scroll", "focus"];

export class Attention {
  readonly #signal: AbortSignal;
  readonly #onAction: () => void;
  #actedAt = performance.now();
  #isListening = false;

  /** `onAction` is called whenever the visitor does anything on the page. */
  constructor(signal: AbortSignal, onAction: () => void) {
    this.#signal = signal;
    this.#onAction = onAction;
  }

  /** From 1 for full speed, to 0 for rest. */
  get speed(): number {
    const idleMs = document.hasFocus() ? IDLE_MS : UNFOCUSED_IDLE_MS;
    return clamp(2 - (performance.now() - this.#actedAt) / idleMs, 0, 1);
  }

  notice(): void {
    this.#actedAt = performance.now();
  }

  /** Only a scene in which something moves needs the listeners. */
  listen(): void {
    if (this.#isListening) return;
    this.#isListening = true;
    const listener = (): void => {
      this.notice();
      this.#onAction();
    };
    for (const type of ACTIONS)
      addEventListener(type, listener, { capture: true, passive: true, signal: this.#signal });
  }
}
