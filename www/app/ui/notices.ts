// Progress, errors and confirmations, over the landscape.
import { html, nothing, type TemplateResult } from "lit-html";
import { Check, TriangleAlert, X } from "lucide";
import { offer } from "../model/files/offer.ts";
import { confirmation, type Problem, problem, type Task, tasks } from "../model/notices.ts";
import type { Workspace } from "../model/workspace.ts";
import { type Raw, SAMPLE_TYPES } from "../sections/land.ts";
import { button, icon, row } from "./controls.ts";
import { draftCard } from "./draft.ts";
import { offerCard } from "./offer.ts";

function rawForm(files: File[], workspace: Workspace): TemplateResult {
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    const [columns, rows, offset] = ["columns", "rows", "offset"].map((name) => Number(form.get(name)) || undefined);
    workspace.openRaw(files, { columns, rows, offset, type: form.get("type") as Raw["type"] });
  };
  const whole = (name: string, label: string): TemplateResult =>
    html`<label class="box"><input type="number" name=${name} min="0" aria-label=${label} placeholder=${label}></label>`;
  const types = SAMPLE_TYPES.map(([type, name]) => html`<option value=${type}>${name}</option>`);
  return html`<details><summary>Describe it as a headerless file</summary><form class="rows" @submit=${submit}>
    ${row("Size", [whole("columns", "Columns"), whole("rows", "Rows")])}
    ${row("Samples", html`<select name="type" aria-label="Samples">${types}</select>`)}
    ${row("Header", whole("offset", "Bytes to skip"))}
    <button class="button primary">Open with this layout</button>
  </form></details>`;
}

function problemCard({ title, message, rawFiles }: Problem, workspace?: Workspace): TemplateResult {
  const dismiss = (): void => {
    problem.value = undefined;
  };
  return html`<div class="card notice problem">${icon(TriangleAlert)}
    <div><strong>${title}</strong><p>${message}</p>${rawFiles && workspace && rawForm(rawFiles, workspace)}</div>
    ${button("Dismiss", dismiss, { icon: X, look: "icon" })}</div>`;
}

const taskCard = ({ label, fraction, cancel }: Task): TemplateResult =>
  html`<div class="card notice task"><div><p class="name">${label}</p>
    <progress aria-label=${label} value=${fraction.value ?? nothing}></progress></div>${button("Cancel", cancel)}</div>`;

/** There is no workspace if the viewer could not start. */
export const notices = (workspace?: Workspace): TemplateResult => html`
  ${tasks.value.map(taskCard)}
  <div role="alert">${problem.value && problemCard(problem.value, workspace)}</div>
  ${workspace && draftCard(workspace)}
  ${offer.value && offerCard(offer.value)}
  <div role="status">${confirmation.value && html`<p class="card notice done">${icon(Check)}<span>${confirmation.value}</span></p>`}</div>`;
