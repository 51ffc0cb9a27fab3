// Keys are bound by their physical position, so that W, A, S and D lie together on every keyboard layout.
import { type Action, combined, type HeldInput, NOTHING_HELD, type ReportInput } from "./input.ts";

export const KEYS: Record<string, Partial<HeldInput> & Pick<Action, "press">> = {
  KeyW: { ahead: 1 },
  KeyS: { ahead: -1 },
  KeyA: { right: -1 },
  KeyD: { right: 1 },
  KeyE: { up: 1 },
  KeyQ: { up: -1 },
  KeyV: { press: "view" },
  Space: { up: 1, press: "jump" },
  ArrowUp: { ahead: 1 },
  ArrowDown: { ahead: -1 },
  ArrowLeft: { turn: -1 },
  ArrowRight: { turn: 1 },
  PageUp: { tilt: -1 },
  PageDown: { tilt: 1 },
};

export interface KeyboardFocus {
  element: HTMLElement;
  leavesToPage(event: KeyboardEvent): boolean;
}

export function watchKeyboard(
  { element, leavesToPage }: KeyboardFocus,
  report: ReportInput,
  signal: AbortSignal,
): void {
  const held = new Set<string>();
  const send = ({ timeStamp, shiftKey: isFast }: KeyboardEvent, press?: Action["press"]): void =>
    report(timeStamp, combined([...held].map((code) => ({ ...NOTHING_HELD, ...KEYS[code], isFast }))), press);
  const release = (event: Event): void => {
    held.clear();
    report(event.timeStamp, NOTHING_HELD);
  };
  const onDown = (event: KeyboardEvent): void => {
    // Shortcuts are the browser's, and macOS sends no keyup while ⌘ is down.
    if (event.ctrlKey || event.metaKey || event.altKey) {
      release(event);
      return;
    }
    const key = leavesToPage(event) ? undefined : KEYS[event.code];
    if (key) {
      event.preventDefault();
      held.add(event.code);
    }
    send(event, event.repeat ? undefined : key?.press);
  };
  const onUp = (event: KeyboardEvent): void => {
    held.delete(event.code);
    send(event);
  };
  element.addEventListener("keydown", onDown, { signal });
  element.addEventListener("keyup", onUp, { signal });
  element.addEventListener("blur", release, { signal });
}
