// A stick and two buttons over the picture, shown on a touch screen.
import { pointIn } from "../../frame/pointer.ts";
import { type Action, NOTHING_HELD, type ReportInput } from "./input.ts";

export interface TouchButton extends Pick<Action, "press"> {
  label: string;
  up?: number;
}

const STICK_PIXELS = 104;
const KNOB_PIXELS = 44;
const TRAVEL_PIXELS = 40;
/** Shares of the stick's travel: where full walking speed is reached, and where running starts. */
const FULL_PACE = 0.6;
const RUNNING = 0.95;

// Styles are set one by one, because a <style> element would need 'unsafe-inline'.
function disc(tag: "div" | "button", pixels: number, style: Partial<CSSStyleDeclaration>): HTMLElement {
  const element = document.createElement(tag);
  Object.assign(element.style, {
    position: "absolute",
    boxSizing: "border-box",
    width: `${pixels}px`,
    height: `${pixels}px`,
    padding: "0",
    border: "1.5px solid #fffa",
    borderRadius: "50%",
    background: "#14181ca6",
    color: "#fff",
    font: "600 13px system-ui, sans-serif",
    touchAction: "none",
    userSelect: "none",
    webkitUserSelect: "none",
    ...style,
  });
  return element;
}

/** Follows one pointer from press to release, and hides it from the gestures underneath. */
function track(control: HTMLElement, onChange: (event: PointerEvent, isDown: boolean) => void): void {
  let pointer: number | undefined;
  for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel", "lostpointercapture"] as const) {
    control.addEventListener(type, (event) => {
      event.stopPropagation();
      if (type === "pointerdown") pointer ??= event.pointerId;
      if (event.pointerId !== pointer) return;
      if (type === "pointerdown" && event.isTrusted) control.setPointerCapture(pointer);
      const isDown = type === "pointerdown" || type === "pointermove";
      if (!isDown) pointer = undefined;
      onChange(event, isDown);
    });
  }
  // The focus stays on the viewer.
  control.addEventListener("mousedown", (event) => event.preventDefault());
}

function stick(report: ReportInput): HTMLElement {
  const base = disc("div", STICK_PIXELS, { left: "16px", bottom: "16px", background: "#14181c55" });
  const knob = disc("div", KNOB_PIXELS, { inset: "0", margin: "auto", background: "#fffd", pointerEvents: "none" });
  Object.assign(base, { role: "group", ariaLabel: "Stick" }).append(knob);
  track(base, (event, isDown) => {
    const [x, y] = pointIn(base, event);
    const [east, south] = isDown ? [x - STICK_PIXELS / 2, y - STICK_PIXELS / 2] : [0, 0];
    const pixels = Math.hypot(east, south);
    const shown = TRAVEL_PIXELS / Math.max(pixels, TRAVEL_PIXELS);
    const full = Math.max(pixels, FULL_PACE * TRAVEL_PIXELS);
    knob.style.translate = `${east * shown}px ${south * shown}px`;
    const isFast = pixels > RUNNING * TRAVEL_PIXELS;
    report(event.timeStamp, { ...NOTHING_HELD, right: east / full, ahead: -south / full, isFast });
  });
  return base;
}

function button({ label, press, up = 0 }: TouchButton, bottom: number, report: ReportInput): HTMLElement {
  const control = disc("button", 52, { right: "16px", bottom: `${bottom}px` });
  // It is left out of the tab order, because a key does the same.
  Object.assign(control, { type: "button", textContent: label, tabIndex: -1 });
  track(control, ({ type, timeStamp }, isDown) => {
    control.style.borderWidth = isDown ? "4px" : "1.5px";
    report(timeStamp, { ...NOTHING_HELD, up: isDown ? up : 0 }, type === "pointerdown" ? press : undefined);
  });
  return control;
}

/** `buttons` are from the bottom up. Each control gets a report of its own. */
export function watchTouch(
  element: HTMLElement,
  buttons: TouchButton[],
  newReport: () => ReportInput,
  signal: AbortSignal,
): void {
  const controls = document.createElement("div");
  controls.append(stick(newReport()), ...buttons.map((own, index) => button(own, 16 + 60 * index, newReport())));
  const show = (): void => {
    if (!controls.parentNode) element.append(controls);
  };
  if (matchMedia("(pointer: coarse)").matches) show();
  element.addEventListener("pointerdown", ({ pointerType }) => pointerType === "touch" && show(), { signal });
  signal.addEventListener("abort", () => controls.remove());
}
