// A scene as a static site. Every address in it is relative, so it works under any path.
import type { Scene } from "fellscape";
import { type Entries, sceneEntries } from "./archive.ts";

/** The files in the site's fellscape/ folder, filled in by the build. */
declare const PACKAGE_FILES: string[];

const escaped = (text: string): string => text.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** `folder` is empty, or ends in a slash. */
export function embedSnippet(
  folder: string,
  title: string,
  style = "display: block; width: 100%; height: 480px",
): string {
  return `<script type="module" src="${escaped(folder)}fellscape/element.js"></script>
<landscape-viewer src="${escaped(folder)}scene.json" alt="${escaped(title)}" style="${style}"></landscape-viewer>`;
}

const pageOf = (title: string): string => `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(title)}</title>
<link rel="icon" href="data:,">
</head>
<body style="margin: 0">
${embedSnippet("", title, "width: 100%; height: 100dvh")}
</body>
</html>
`;

export function siteEntries(scene: Scene, title: string): Entries {
  const viewer = PACKAGE_FILES.map((name) => `fellscape/${name}`);
  return new Map([
    ["index.html", new Blob([pageOf(title)])],
    ...sceneEntries(scene, title),
    ...viewer.map((path) => [path, new URL(path, location.href).href] as const),
  ]);
}
