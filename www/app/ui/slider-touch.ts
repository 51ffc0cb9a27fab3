// A browser moves a slider to a finger as it lands, before it knows whether the finger will scroll. So a slider's value
// is held back until the finger slides along it or lifts.

/** How far a finger goes before its direction counts, in CSS pixels. */
const SLOP = 8;

let finger: { x: number; y: number; isScrolling?: boolean; held?: (isOngoing: boolean) => void } | undefined;

/** Calls `set` now, later or never. Returns whether it was held back. */
export function unlessScrolling(set: (isOngoing: boolean) => void, isOngoing: boolean): boolean {
  if (finger) finger.held = set;
  else set(isOngoing);
  return finger !== undefined;
}

function release(isOngoing: boolean): void {
  const held = finger?.held;
  finger = undefined;
  held?.(isOngoing);
}

/** For a slider's pointer events, and the end of its touches. */
export function followFinger(event: PointerEvent): void {
  const { type, pointerType, clientX: x, clientY: y } = event;
  if (type === "pointerdown") finger = pointerType === "touch" ? { x, y } : undefined;
  const own = finger;
  if (!own) return;
  const [along, across] = [Math.abs(x - own.x), Math.abs(y - own.y)];
  if (type === "pointercancel") own.isScrolling = true;
  else if (type.startsWith("touch"))
    // The slider's last change follows this event.
    setTimeout(() => {
      if (finger === own) finger = undefined;
    });
  else if (own.isScrolling) return;
  else if (type === "pointerup") release(false);
  else if (across > SLOP && across >= along) own.isScrolling = true;
  else if (along > SLOP) release(true);
}
