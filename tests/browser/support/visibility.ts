/** Runs in the page, because a headless browser never hides a tab. */
export function setTabHidden(value: boolean): void {
  Object.defineProperty(document, "hidden", { value, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}
