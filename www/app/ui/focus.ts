// A control that removes itself, as Reset and Remove do, must not send the focus back to the start of the page.

/** If `change` removes what has the focus, the nearest row, group or section around it takes the focus. */
export function keepingFocus(change: () => unknown): void {
  const focused = document.activeElement;
  const around: HTMLElement[] = [];
  for (let parent = focused?.parentElement; parent; parent = parent.parentElement)
    if (parent.matches(".row, [role=group], section, details, #settings")) around.push(parent);
  change();
  if (focused?.isConnected || document.activeElement !== document.body) return;
  // Not one of its controls, since a text box would bring up a phone's keyboard.
  const holder = around.find(({ isConnected }) => isConnected);
  if (holder) Object.assign(holder, { tabIndex: -1 }).focus({ preventScroll: true });
}

/** For when a card over the landscape goes. */
export const focusLandscape = (): void => document.querySelector<HTMLElement>("#landscape [role=application]")?.focus();
