// Asks for the layout of a heightmap that has no header.
import { html, nothing, type TemplateResult } from "lit-html";
import { ref } from "lit-html/directives/ref.js";
import type { LayoutOffer } from "../model/notices.ts";
import { layoutName, type Raw, SAMPLE_NAMES } from "../model/raw.ts";
import { button, type Options, row } from "./controls.ts";

export const SAMPLE_TYPES = Object.entries(SAMPLE_NAMES) as Options<Raw["type"]>;

export const BYTE_ORDERS: Options<Raw["byteOrder"]> = [
  ["little", "Little-endian (Windows)"],
  ["big", "Big-endian (Mac)"],
];

/** The form is made anew after each try, and the focus went with the old one. */
const takeLostFocus = (own: Element | undefined): void =>
  queueMicrotask(() => document.activeElement === document.body && (own as HTMLElement | undefined)?.focus());

export function rawForm({ likeliest, entered, open }: LayoutOffer): TemplateResult {
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    const filled = [...new FormData(event.currentTarget as HTMLFormElement)].filter(([, text]) => text !== "");
    open(Object.fromEntries(filled.map(([name, text]) => [name, Number.isNaN(Number(text)) ? text : Number(text)])));
  };
  const whole = (name: keyof Raw, label: string, min: number): TemplateResult =>
    html`<label class="box"><input type="number" name=${name} min=${min} max=${2 ** 32 - 1} aria-label=${label}
      placeholder=${label} value=${entered?.[name] ?? nothing}></label>`;
  const choice = (name: keyof Raw, label: string, options: Options<string | undefined>): TemplateResult =>
    row(
      label,
      html`<select name=${name} aria-label=${label}><option value="">Not known</option>
        ${options.map(([own, text]) => html`<option value=${own} ?selected=${own === entered?.[name]}>${text}</option>`)}</select>`,
    );
  const layoutButton = (raw: Raw, rank: number): TemplateResult =>
    button(layoutName(raw), () => open(raw), { look: rank === 0 ? "primary" : undefined });
  return html`${likeliest.length > 0 ? html`<div class="rows" role="group" aria-label="Likeliest layouts">${likeliest.map(layoutButton)}</div>` : nothing}
    <details ?open=${entered !== undefined}><summary>Describe it as a headerless file</summary><form class="rows" @submit=${submit}>
      ${row("Size", [whole("columns", "Columns", 2), whole("rows", "Rows", 2)])}
      ${choice("type", "Samples", SAMPLE_TYPES)}
      ${choice("byteOrder", "Byte order", BYTE_ORDERS)}
      ${row("Header", whole("offset", "Bytes to skip", 0))}
      <button class="button ${likeliest.length > 0 ? "" : "primary"}" ${ref(entered && takeLostFocus)}>Open with this layout</button>
    </form></details>`;
}
