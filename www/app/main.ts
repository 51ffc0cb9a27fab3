import { effect } from "@preact/signals-core";
import { createViewer, type Viewer, type ViewerOptions } from "fellscape";
import { render } from "lit-html";
import { reads } from "./model/files/copies.ts";
import { offer } from "./model/files/offer.ts";
import { report } from "./model/notices.ts";
import { Workspace } from "./model/workspace.ts";
import { OPEN_TAB } from "./sections/index.ts";
import { keepingFocus } from "./ui/focus.ts";
import { startHud } from "./ui/hud.ts";
import { notices } from "./ui/notices.ts";
import { focusOffer } from "./ui/offer.ts";
import { panel, showTab } from "./ui/panel.ts";
import { watchShortcuts } from "./ui/shortcuts.ts";
import { showStats } from "./ui/stats.ts";
import { acceptDrops, watchWindow } from "./ui/window.ts";

const element = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;

function start(viewer: Viewer): void {
  const workspace = new Workspace(viewer);
  effect(() => keepingFocus(() => render(panel(workspace), element("panel"))));
  effect(() => void render(notices(workspace), element("notices")));
  offer.subscribe((own) => own && !own.isNews && queueMicrotask(focusOffer));
  effect(() => {
    const editor = workspace.editor.value;
    element("landscape").ariaBusy = String(workspace.loads.value + reads.value > 0 || Boolean(editor?.isBehind));
    document.title = editor ? `${editor.title.value} · Fellscape` : "Fellscape";
  });
  // The Open tab shows a load's guesses. It opens first, so that the terrain is framed in the space that is left.
  workspace.loads.subscribe((loads) => loads > 0 && showTab(OPEN_TAB));
  startHud(workspace, element("landscape"), element("hud"), element("strip"));
  if (query.has("stats")) showStats(viewer, element("landscape"));
  acceptDrops(workspace, element("veil"));
  watchWindow(workspace);
  watchShortcuts(workspace);
  workspace.openAddress();
}

const query = new URLSearchParams(location.search);
const options = { backend: query.get("backend") ?? "auto", quality: query.get("quality") ?? "auto" } as ViewerOptions;
createViewer(element("landscape"), options).then(start, (error) => {
  report(error, "Fellscape could not start");
  element("landscape").ariaBusy = "false";
  effect(() => void render(notices(), element("notices")));
});
