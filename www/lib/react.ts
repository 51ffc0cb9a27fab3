// The types of "fellscape/react", which declare <landscape-viewer> for TSX. Its script is that of "fellscape/element".
import type { DetailedHTMLProps, HTMLAttributes } from "react";
import type { AttributeValues } from "./element/attribute-types.ts";
import type { LandscapeViewerElement } from "./element.ts";
import type { ViewerEvents } from "./types.ts";

export * from "./element.ts";

/** React 19 listens to a custom element's event by its exact name. */
type Listeners = { [Type in keyof ViewerEvents as `on${Type}`]: (event: ViewerEvents[Type]) => void };

type Properties = Pick<LandscapeViewerElement, "scene" | "autoRotate" | "assetBase" | "fitAspect">;

type Optional<Props> = { [Name in keyof Props]?: Props[Name] | undefined };

/** React's own `onLoad`, `onError` and `onProgress` are left out, because they would never be called. */
export interface LandscapeViewerProps
  extends Omit<
      DetailedHTMLProps<HTMLAttributes<LandscapeViewerElement>, LandscapeViewerElement>,
      `on${Capitalize<keyof ViewerEvents>}`
    >,
    Optional<AttributeValues & Properties & Listeners> {}

declare module "react" {
  namespace JSX {
    interface IntrinsicElements {
      "landscape-viewer": LandscapeViewerProps;
    }
  }
}
