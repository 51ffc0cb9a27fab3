// Defines <landscape-viewer>. On a server it does nothing.
import { LandscapeViewerElement } from "./element/landscape-viewer.ts";

export { LandscapeViewerElement };

declare global {
  interface HTMLElementTagNameMap {
    "landscape-viewer": LandscapeViewerElement;
  }
}

// A page may hold two copies of the package, and a name can be defined only once.
if (globalThis.customElements && !customElements.get("landscape-viewer")) {
  customElements.define("landscape-viewer", LandscapeViewerElement);
}
