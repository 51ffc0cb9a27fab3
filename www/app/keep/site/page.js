// This is no module, because browsers run none from a disk.
if (location.protocol !== "file:") {
  document.documentElement.classList.add("served");

  addEventListener("DOMContentLoaded", () => {
    const landscape = document.querySelector("landscape-viewer");
    // In a frame, the wheel and a swipe up or down belong to the page around it.
    if (self !== top) landscape?.setAttribute("gestures", "cooperative");
    landscape?.addEventListener("load", () => document.querySelector("#poster-notes")?.remove());
    // Modules have run by now.
    if (!customElements.get("landscape-viewer")) document.querySelector("#no-viewer")?.removeAttribute("hidden");
  });
}
