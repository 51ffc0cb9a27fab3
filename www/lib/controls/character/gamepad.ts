// Gamepads send no events, so they are polled: only while the viewer has focus, and without drawing anything.
import { combined, type HeldInput, NOTHING_HELD, type ReportInput } from "./input.ts";

/** A stick at rest drifts by up to about this much. */
const DEAD_ZONE = 0.18;
/** In the standard mapping. */
const BUTTONS = { a: 0, b: 1, y: 3, leftBumper: 4, rightBumper: 5, rightTrigger: 7, leftStick: 10 };

/** Other devices, such as pedals, may rest at the end of an axis, and would then move the character for ever. */
function standardPads(): Gamepad[] {
  try {
    return navigator.getGamepads().filter((pad): pad is Gamepad => pad?.mapping === "standard");
  } catch {
    // The page is not secure, or its permissions policy forbids gamepads.
    return [];
  }
}

function stick(right = 0, down = 0): [number, number] {
  const length = Math.hypot(right, down);
  const gain = length > DEAD_ZONE ? (Math.min(length, 1) - DEAD_ZONE) / (1 - DEAD_ZONE) / length : 0;
  return [right * gain, down * gain];
}

const isDown = (pad: Gamepad, ...names: (keyof typeof BUTTONS)[]): boolean =>
  names.some((name) => pad.buttons[BUTTONS[name]]?.pressed);

function heldOn(pad: Gamepad): HeldInput {
  const [right, back] = stick(pad.axes[0], pad.axes[1]);
  const [turn, tilt] = stick(pad.axes[2], pad.axes[3]);
  const up = Number(isDown(pad, "a", "rightBumper")) - Number(isDown(pad, "b", "leftBumper"));
  return { right, ahead: -back, up, turn, tilt, isFast: isDown(pad, "rightTrigger", "leftStick") };
}

export function watchGamepads(element: HTMLElement, report: ReportInput, signal: AbortSignal): void {
  let frame = 0;
  let wasJumping = false;
  let wasSwitching = false;
  const poll = (): void => {
    cancelAnimationFrame(frame);
    if (signal.aborted) return;
    const pads = element.matches(":focus") ? standardPads() : [];
    const isJumping = pads.some((pad) => isDown(pad, "a"));
    const isSwitching = pads.some((pad) => isDown(pad, "y"));
    const press = isJumping && !wasJumping ? "jump" : isSwitching && !wasSwitching ? "view" : undefined;
    wasJumping = isJumping;
    wasSwitching = isSwitching;
    report(performance.now(), combined(pads.map(heldOn)), press);
    if (pads.length > 0) frame = requestAnimationFrame(poll);
  };
  element.addEventListener("focus", poll, { signal });
  // A hidden window gets no animation frames, so `poll` would not notice.
  element.addEventListener("blur", () => report(performance.now(), NOTHING_HELD), { signal });
  addEventListener("gamepadconnected", poll, { signal });
  frame = requestAnimationFrame(poll);
}
