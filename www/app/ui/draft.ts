// Offers back the unsaved work of a tab that has gone.
import { html, nothing } from "lit-html";
import { X } from "lucide";
import type { Workspace } from "../model/workspace.ts";
import { button, buttons } from "./controls.ts";

export function draftCard(workspace: Workspace): unknown {
  const { drafts } = workspace;
  const [draft] = drafts.abandoned.value;
  if (!draft) return nothing;
  const when = new Date(draft.changedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return html`<section class="card notice draft" aria-label="Unsaved work">
    <div><div role="status"><strong>You have unsaved work</strong><p class="note"><span class="name">${draft.title}</span>${when}</p></div>
      ${buttons(
        button("Restore", () => workspace.restore(draft), { look: "primary" }),
        button("Discard", () => drafts.discard(draft)),
      )}</div>
    ${button("Not now", () => drafts.putAside(draft), { icon: X, look: "icon" })}</section>`;
}
