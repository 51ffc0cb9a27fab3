// The ways to open a landscape. Unlike the sections, these work before there is one.
import { html, type TemplateResult } from "lit-html";
import { ArrowRight, FileUp, FolderOpen } from "lucide";
import { withScheme } from "../model/addresses.ts";
import type { Workspace } from "../model/workspace.ts";
import { button, buttons, icon } from "../ui/controls.ts";
import { chooseFiles } from "../ui/files.ts";

export function opener(workspace: Workspace): TemplateResult {
  const choose = (kind: "files" | "folder") => (): void => chooseFiles(kind, (files) => workspace.openFiles(files));
  const openUrl = (event: SubmitEvent): void => {
    event.preventDefault();
    workspace.openUrl(withScheme(String(new FormData(event.currentTarget as HTMLFormElement).get("url")).trim()));
  };
  const isSample = workspace.isSample.value;
  return html`<section>
    ${
      isSample
        ? html`<div class="welcome"><h2>Drop your terrain anywhere</h2>
            <p class="note">A heightmap, a folder or a zip: PNG, GeoTIFF, EXR, RAW, SRTM and more. Nothing is uploaded.</p></div>`
        : undefined
    }
    ${buttons(
      button("Choose files", choose("files"), { icon: FileUp, look: isSample ? "primary" : undefined }),
      button("Choose folder", choose("folder"), { icon: FolderOpen }),
    )}
    <form class="control" @submit=${openUrl}>
      <label class="box"><input name="url" type="text" inputmode="url" required spellcheck="false"
        aria-label="Address of a heightmap, scene or zip" placeholder="or paste an address"></label>
      <button class="button" aria-label="Open the address" title="Open the address">${icon(ArrowRight)}</button>
      ${isSample && (workspace.editor.value || workspace.loads.value) ? undefined : button("Sample", () => workspace.openSample())}
    </form>
  </section>`;
}
