// The panel: a floating card beside the landscape, or a sheet under it on a phone.
import { signal } from "@preact/signals-core";
import { html, nothing, type TemplateResult } from "lit-html";
import { keyed } from "lit-html/directives/keyed.js";
import { ChevronDown, ChevronUp, MountainSnow, Redo2, Undo2 } from "lucide";
import type { Editor } from "../model/editor.ts";
import type { Workspace } from "../model/workspace.ts";
import { OPEN_TAB, TABS, type Tab } from "../sections/index.ts";
import { opener } from "../sections/open.ts";
import type { Section } from "../sections/section.ts";
import { button, icon, parts, toggle } from "./controls.ts";

const tab = signal(OPEN_TAB);
const isOpen = signal(true);

export function showTab(chosen: Tab): void {
  tab.value = chosen;
  isOpen.value = true;
}

/** On a phone, folds the settings away to give the landscape their room. True if it did. */
export function makeRoom(): boolean {
  const folds = isOpen.value && matchMedia("(width < 640px), (height < 440px)").matches;
  if (folds) isOpen.value = false;
  return folds;
}

function fold(): void {
  isOpen.value = !isOpen.value;
}

function section({ title, isOn, isFolded, rows }: Section, editor: Editor, workspace: Workspace): unknown {
  const binding = isOn?.(editor, workspace);
  const shown = binding?.value === false ? [] : rows(editor, workspace);
  if (!binding && !shown.some(Boolean)) return nothing;
  if (!isFolded)
    return html`<section aria-label=${title}><h2>${binding ? toggle(title, binding) : title}</h2>${parts(shown)}</section>`;
  return html`<details><summary><h2>${title}</h2>${icon(ChevronDown)}</summary><div class="rows">${parts(shown)}</div></details>`;
}

function tabButton(own: Tab, isUsable: boolean): TemplateResult {
  const isCurrent = own === tab.value;
  return html`<button type="button" aria-expanded=${isCurrent && isOpen.value} aria-controls="settings"
    ?disabled=${!isUsable} @click=${() => (isCurrent ? fold() : showTab(own))}>${icon(own.icon)}${own.name}</button>`;
}

export function panel(workspace: Workspace): TemplateResult {
  const editor = workspace.editor.value;
  const isLoading = workspace.loads.value > 0;
  const sections = editor && tab.value.sections.map((own) => section(own, editor, workspace));
  return html`
    <header>
      <span class="mark ${editor?.isBehind ? "working" : ""}">${icon(MountainSnow)}</span>
      <div><h1>Fellscape</h1><p><span class="name">${editor?.title.value}</span>${editor?.isUnsaved ? html`<i> · edited</i>` : nothing}</p></div>
      ${button("Undo", () => editor?.undo(), { icon: Undo2, look: "icon", disabled: isLoading || !editor?.canUndo })}
      ${button("Redo", () => editor?.redo(), { icon: Redo2, look: "icon", disabled: isLoading || !editor?.canRedo })}
      ${button(isOpen.value ? "Hide the settings" : "Show the settings", fold, { icon: isOpen.value ? ChevronUp : ChevronDown, look: "icon" })}
    </header>
    <nav aria-label="Settings">${TABS.map((own) => tabButton(own, editor !== undefined || own === OPEN_TAB))}</nav>
    ${keyed(
      tab.value,
      html`<div id="settings" ?hidden=${!isOpen.value}>
        ${tab.value === OPEN_TAB ? opener(workspace) : nothing}
        <fieldset ?disabled=${isLoading}>${keyed(editor, sections)}</fieldset>
      </div>`,
    )}`;
}
