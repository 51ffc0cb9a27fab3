// Keys by their place on the keyboard, so that every layout has the same shape under the hand.
import { type Action, combined, type Intent, NO_INTENT, type Report } from "./input.ts";

export const KEYS: Record<string, Partial<Intent> & Pick<Action, "press">> = {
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

export function watchKeyboard(element: HTMLElement, report: Report, signal: AbortSignal): void {
  const held = new Set<string>();
  const send = ({ timeStamp }: Event, isFast: boolean, press?: Action["press"]): void =>
    report(timeStamp, combined([...held].map((code) => ({ ...NO_INTENT, ...KEYS[code], isFast }))), press);
  const release = (event: Event): void => {
    held.clear();
    send(event, false);
  };
  const onDown = (event: KeyboardEvent): void => {
    // Shortcuts are the browser's, and macOS sends no keyup while ⌘ is down.
    if (event.ctrlKey || event.metaKey || event.altKey) {
      release(event);
      return;
    }
    const key = KEYS[event.code];
    if (key) {
      event.preventDefault();
      held.add(event.code);
    }
    send(event, event.shiftKey, event.repeat ? undefined : key?.press);
  };
  const onUp = (event: KeyboardEvent): void => {
    held.delete(event.code);
    send(event, event.shiftKey);
  };
  element.addEventListener("keydown", onDown, { signal });
  element.addEventListener("keyup", onUp, { signal });
  element.addEventListener("blur", release, { signal });
}
