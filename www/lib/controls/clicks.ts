// Tells a click or a tap from a drag. The browser's own `click` also comes at the end of a drag.

/** A press that strays farther than this is a drag. A finger is less steady than a mouse. */
const MOUSE_PIXELS = 5;
const TOUCH_PIXELS = 10;

export function watchClicks(element: HTMLElement, onClick: (event: PointerEvent) => void, signal: AbortSignal): void {
  let press: PointerEvent | undefined;
  const follow = (event: PointerEvent): void => {
    const isTouch = event.pointerType === "touch";
    // A second finger makes a pinch, however still the first one is.
    if (event.type === "pointerdown") press = event.button === 0 && (event.isPrimary || !isTouch) ? event : undefined;
    if (event.pointerId !== press?.pointerId) return;
    const isStill = Math.hypot(event.x - press.x, event.y - press.y) <= (isTouch ? TOUCH_PIXELS : MOUSE_PIXELS);
    if (!isStill || event.type === "pointerup" || event.type === "pointerleave") press = undefined;
    if (isStill && event.type === "pointerup") onClick(event);
  };
  // A pointer that is cancelled also leaves.
  for (const type of ["pointerdown", "pointermove", "pointerup", "pointerleave"] as const)
    element.addEventListener(type, follow, { signal });
}
