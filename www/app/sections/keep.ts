// Exporting the landscape: as a site, a zip, a link or a picture.
import { type Signal, signal } from "@preact/signals-core";
import type { Scene } from "fellscape";
import { html } from "lit-html";
import { Camera, Copy, Download, Globe, Link } from "lucide";
import { download, type Entries, sceneEntries, zipOf } from "../keep/archive.ts";
import { canLink, linkTo } from "../keep/link.ts";
import { embedSnippet, siteEntries } from "../keep/publish.ts";
import type { Binding, Editor } from "../model/editor.ts";
import type { Pair } from "../model/keys.ts";
import { plainName } from "../model/names.ts";
import { announce, run } from "../model/notices.ts";
import { button, buttons, note, type Options, pair, select, text } from "../ui/controls.ts";
import type { Section } from "./section.ts";

const bound = <Value>(own: Signal<Value>): Binding<Value> => ({
  value: own.value,
  set: (value) => {
    own.value = value;
  },
});

const fileStem = ({ title }: Editor): string => plainName(title.value).toLowerCase();

function saveZip(
  editor: Editor,
  suffix: string,
  entriesOf: (scene: Scene, streamed: string[]) => Entries,
): Promise<void> {
  const name = `${fileStem(editor)}${suffix}.zip`;
  return run(`Packing ${name}`, `${name} could not be made`, (progress) =>
    editor.save(async (scene) => {
      download(await zipOf(entriesOf(scene, editor.viewer.terrain?.streamed ?? []), progress), name);
      announce(`Saved ${name}`);
    }),
  );
}

export const saveScene = (editor: Editor): Promise<void> => saveZip(editor, "", sceneEntries);

async function copy(content: string, what: string): Promise<void> {
  // Browsers offer the clipboard only over HTTPS.
  if (!isSecureContext) return void prompt(`Copy the ${what}:`, content);
  await navigator.clipboard.writeText(content);
  announce(`Copied the ${what}`);
}

const siteFolder = signal("");

export const publish: Section = {
  title: "Publish",
  rows: (editor) => {
    const title = editor.title.value;
    const usualFolder = `/${fileStem(editor)}-site/`;
    const snippet = embedSnippet((siteFolder.value.trim() || usualFolder).replace(/\/?$/, "/"), title);
    const pack = (): Promise<void> =>
      saveZip(editor, "-site", (scene, streamed) => siteEntries(scene, streamed, title));
    const copySnippet = (): Promise<void> =>
      run("Copying", "The snippet could not be copied", () => copy(snippet, "embed snippet"));
    return [
      note("A zip that opens on this view. Unzip it on any static host, and link to it or embed it."),
      text("Title", bound(editor.title)),
      text("Will be at", bound(siteFolder), usualFolder),
      html`<textarea readonly rows="2" aria-label="Embed snippet" .value=${snippet}></textarea>`,
      buttons(
        button("Publish", pack, { icon: Globe, look: "primary" }),
        button("Copy snippet", copySnippet, { icon: Copy }),
      ),
    ];
  },
};

export const save: Section = {
  title: "Save",
  rows: (editor) => {
    const isLinkable = canLink(editor.scene);
    const copyLink = (): Promise<void> =>
      run("Copying", "The link could not be copied", () =>
        editor.save(async (scene) => {
          const link = linkTo(scene, editor.title.value);
          history.replaceState(null, "", link);
          await copy(link, "link");
        }),
      );
    return [
      buttons(
        button("Save scene", () => saveScene(editor), { icon: Download }),
        button("Copy link", copyLink, { icon: Link, disabled: !isLinkable }),
      ),
      !isLinkable && note("A link cannot hold files from your device. Save or publish instead."),
    ];
  },
};

const MAX_SIDE = 8192;
const SIZES: Options<Pair> = [
  [[1920, 1080], "Full HD"],
  [[3840, 2160], "4K"],
  [[7680, 4320], "8K"],
  [[2048, 2048], "Square"],
];
const pictureSize = signal<Pair>([1920, 1080]);

export const picture: Section = {
  title: "Screenshot",
  rows: (editor) => {
    const size = bound(pictureSize);
    const [width, height] = size.value;
    const preset = SIZES.find(([own]) => own[0] === width && own[1] === height)?.[0];
    const name = `${fileStem(editor)}.png`;
    const take = (): Promise<void> =>
      run(`Drawing ${width} × ${height} pixels`, "The screenshot could not be made", async ({ signal: cancelled }) => {
        await editor.caughtUp();
        const png = await editor.viewer.screenshot({ width, height, signal: cancelled });
        download(png, name);
        announce(`Saved ${name}`);
      });
    return [
      select("Format", { ...size, value: preset ?? size.value }, preset ? SIZES : [...SIZES, [size.value, "Custom"]]),
      pair("Pixels", ["width", "height"], size, { min: 1, max: MAX_SIDE, isWhole: true }),
      button("Save screenshot", take, { icon: Camera }),
    ];
  },
};
