// A scene as a static site. Every address in it is relative, so it works under any path.
import type { Viewer } from "fellscape";
import type { Entries } from "./archive.ts";
import { escaped, pageFiles, viewAttributes } from "./site/index.ts";
import { posterOf } from "./site/poster.ts";

/** The files in the site's fellscape/ folder, filled in by the build. */
declare const PACKAGE_FILES: string[];

/** `folder` ends in a slash. */
export function embedSnippet(folder: string, title: string, aspect: number): string {
  const style = "display: block; width: 100%; height: 480px";
  return `<script type="module" src="${escaped(folder)}fellscape/element.js"></script>
<landscape-viewer src="${escaped(folder)}scene.json" alt="${escaped(title)}"
  ${viewAttributes(aspect)}
  style="${style}"></landscape-viewer>`;
}

/** What a site has besides its scene: the page, with a poster of the view as it is at this call, and the viewer. */
export async function siteEntries(viewer: Viewer, title: string, signal: AbortSignal): Promise<Entries> {
  const paths = PACKAGE_FILES.map((name) => `fellscape/${name}`);
  return new Map<string, Blob | string>([
    ...pageFiles(title, await posterOf(viewer, signal)),
    ...paths.map((path) => [path, new URL(path, location.href).href] as const),
  ]);
}
