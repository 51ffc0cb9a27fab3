// Shows a hand over a picture that can be dragged, unless the page has given the container a cursor of its own.

/** CSS cannot say "unless one is inherited", so the choice is made as the pointer moves. */
export function watchCursor(element: HTMLElement, canDrag: () => boolean, signal: AbortSignal): void {
  const choose = ({ type, buttons }: PointerEvent): void => {
    const container = element.parentElement;
    const isOurs = type !== "pointerleave" && canDrag() && container && getComputedStyle(container).cursor === "auto";
    element.style.cursor = isOurs ? (buttons ? "grabbing" : "grab") : "";
  };
  for (const type of ["pointerenter", "pointermove", "pointerdown", "pointerup", "pointerleave"] as const)
    element.addEventListener(type, choose, { signal });
}
