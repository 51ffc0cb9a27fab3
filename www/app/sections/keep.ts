// Exporting the landscape: as a site, a zip or a link.
import { type Signal, signal } from "@preact/signals-core";
import { html, type TemplateResult } from "lit-html";
import { Copy, Download, Globe, Link } from "lucide";
import { addressesOf } from "../keep/hosted.ts";
import { addressesIn, addressWith, hashOf, linkOf, outgoingLink, setAddress, textOf } from "../keep/link.ts";
import { embedSnippet } from "../keep/publish.ts";
import { privatePartOf, publishSite, saveScene } from "../keep/save.ts";
import { hasSecret, isWithheld, revealed, withoutSecret } from "../keep/secrets.ts";
import { isLocal, siteFolderOf } from "../model/addresses.ts";
import type { Binding, Editor } from "../model/editor.ts";
import { fileStem, nameOf } from "../model/names.ts";
import { run } from "../model/notices.ts";
import { copy } from "../ui/clipboard.ts";
import { button, buttons, note, type Part, parts, text, toggle } from "../ui/controls.ts";
import type { Section } from "./section.ts";

export const caution = (words: string): TemplateResult => html`<p class="note caution" role="note">${words}</p>`;

const SECOND_CLICKS = {
  capture: true,
  handleEvent: (event: MouseEvent): unknown => event.detail > 1 && event.stopPropagation(),
};

/** Buttons that a double click presses once. */
export const singleClicks = (...items: Part[]): TemplateResult =>
  html`<div @click=${SECOND_CLICKS}>${buttons(...items)}</div>`;

const bound = <Value>(own: Signal<Value>): Binding<Value> => ({
  value: own.value,
  set: (value) => {
    own.value = value;
  },
});

/** As typed. They go with their landscape. */
const forms = new WeakMap<Editor, { title: Signal<string>; folder: Signal<string> }>();

function formOf(editor: Editor): { title: Binding<string>; folder: Binding<string> } {
  const form = forms.get(editor) ?? { title: signal(editor.title.value), folder: signal("") };
  forms.set(editor, form);
  const setTitle = (typed: string): void => {
    form.title.value = typed;
    editor.title.value = typed.trim() || editor.opened.title;
  };
  return { title: { value: form.title.value, set: setTitle }, folder: bound(form.folder) };
}

export const publish: Section = {
  title: "Publish",
  rows: (editor, { aspect }) => {
    const { title, folder } = formOf(editor);
    const usualFolder = `/${fileStem(editor.title.value)}-site/`;
    const snippet = embedSnippet(siteFolderOf(folder.value.trim() || usualFolder), editor.title.value, aspect.value);
    const copySnippet = (): Promise<void> =>
      run("Copying", "The snippet could not be copied", () => copy(snippet, "embed snippet"));
    return [
      note("A zip that opens on this view. Unzip it on any static host, and link to it or embed it."),
      text("Title", title, editor.opened.title),
      text("Will be at", folder, usualFolder),
      html`<textarea readonly rows="2" aria-label="Embed snippet" .value=${snippet}></textarea>`,
      note("To embed it on another site, its host must allow that with CORS headers."),
      singleClicks(
        button("Publish", () => publishSite(editor), { icon: Globe, look: "primary" }),
        button("Copy snippet", copySnippet, { icon: Copy }),
      ),
    ];
  },
};

const ON_DEVICE = "A link cannot hold files from your device. Save or publish instead.";

function copyLink(editor: Editor): Promise<void> {
  return run("Copying", "The link could not be copied", async () => {
    await editor.caughtUp();
    const link = linkOf(editor.sceneWithView, editor.title.value);
    if (!link) throw new Error(ON_DEVICE);
    const withheld = addressesIn(link).filter(isWithheld);
    const given = textOf(outgoingLink(link));
    // Such a link may not open, so the work does not count as saved.
    if (withheld.length > 0) return copy(given, "link", `, without ${privatePartOf(withheld)}, which it may need`);
    await editor.save(() => copy(given, "link"));
    setAddress(addressWith() + hashOf(link));
  });
}

export const save: Section = {
  title: "Save",
  rows: (editor, { drafts }) => {
    const isLinkable = linkOf(editor.scene, "") !== undefined;
    return [
      singleClicks(
        button("Save scene", () => saveScene(editor), { icon: Download }),
        button("Copy link", () => copyLink(editor), { icon: Link, disabled: !isLinkable }),
      ),
      !isLinkable && note(ON_DEVICE),
      !drafts.isKept.value && caution("The browser cannot keep a copy of your changes. Save them before you leave."),
    ];
  },
};

function fateOf(url: string, isStreamed: boolean): string {
  const stays = "It is streamed, so it stays on its host.";
  const secret = "Its address has a part that may be a key or a signature.";
  if (!hasSecret(url)) return stays;
  if (!isWithheld(url))
    return `${isStreamed ? `${stays} Anyone with the zip or` : "Anyone with"} the link can read this address.`;
  if (!isStreamed) return `${secret} Zips hold a copy of the file, and links leave that part out.`;
  if (/\{x\}|\.json$/i.test(withoutSecret(url))) return `${stays} ${secret} Zips and links leave that part out.`;
  return `${secret} Zips hold a copy of the file if it fits. Otherwise, like links, they leave that part out.`;
}

function addressRow({ url, isStreamed }: ReturnType<typeof addressesOf>[number]): TemplateResult {
  const reveal = (isOn: boolean): void => {
    revealed.value = isOn ? [...revealed.value, url] : revealed.value.filter((other) => other !== url);
  };
  return html`<div class="address" role="group" aria-label=${nameOf(url)}><code>${url}</code>${parts([
    note(fateOf(url, isStreamed)),
    isStreamed &&
      isLocal(url) &&
      caution("This host is on your own computer or network. Other people cannot reach it."),
    hasSecret(url) && toggle("Give out the whole address", { value: !isWithheld(url), set: reveal }),
  ])}</div>`;
}

export const addresses: Section = { title: "Addresses", rows: (editor) => addressesOf(editor).map(addressRow) };
