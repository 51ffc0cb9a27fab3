/** Where a pointer is, in the element's own CSS pixels. They differ from the window's if the element is scaled. */
export function pointIn(
  element: HTMLElement,
  { clientX, clientY }: Pick<MouseEvent, "clientX" | "clientY">,
): [number, number] {
  const { left, top, width, height } = element.getBoundingClientRect();
  // The offset sizes are rounded, so a difference of less than a pixel is no scale.
  const ratio = (own: number, shown: number): number => (shown > 0 && Math.abs(own - shown) >= 1 ? own / shown : 1);
  return [(clientX - left) * ratio(element.offsetWidth, width), (clientY - top) * ratio(element.offsetHeight, height)];
}
