// Saving a zip: collect, pack, check that it opens, and only then hand it over.
import type { Viewer } from "fellscape";
import { isFailure, loadCode, messageOf } from "../../lib/errors.ts";
import type { Editor } from "../model/editor.ts";
import { fileStem, listed, nameOf } from "../model/names.ts";
import { announce, type Progress, run } from "../model/notices.ts";
import { download, type Entries, sceneEntries, zipOf } from "./archive.ts";
import { collect } from "./collect.ts";
import { siteEntries } from "./publish.ts";

export const loadReopening = (): Promise<typeof import("./reopen.ts")> => loadCode("zips", import("./reopen.ts"));

const underWay = new Set<string>();

/** Like `run`, but does nothing while the same thing is under way. */
export async function runOnce(...[label, ...rest]: Parameters<typeof run>): Promise<void> {
  if (underWay.has(label)) return;
  underWay.add(label);
  await run(label, ...rest);
  underWay.delete(label);
}

export const privatePartOf = (urls: string[]): string =>
  `the private part of the address of ${listed(urls.map(nameOf))}`;

function refusal(cause: unknown, withheld: string[]): Error {
  const isOfHost = isFailure(cause) && cause.code === "network";
  const message =
    isOfHost && withheld.length > 0
      ? `It would not open without ${privatePartOf(withheld)}. To put that in, switch it on under Addresses, on the Keep tab.`
      : `${isFailure(cause) ? "It would not open again. " : ""}${messageOf(cause)}`;
  return new Error(message, { cause });
}

const part = ({ signal, advance }: Progress, from: number, to: number): Progress => ({
  signal,
  advance: (fraction) => advance(from + (to - from) * fraction),
});

interface Format {
  suffix: string;
  /** The files that it has besides the scene's. */
  extras?(viewer: Viewer, title: string, signal: AbortSignal): Promise<Entries>;
}

function saveZip(editor: Editor, { suffix, extras }: Format): Promise<void> {
  const title = editor.title.value;
  const name = `${fileStem(title)}${suffix}.zip`;
  return runOnce(`Packing ${name}`, `${name} could not be made`, (progress) =>
    editor.save(async (shown) => {
      const { viewer, info } = editor;
      const original = { backend: viewer.backend, info, corner: viewer.toCrs(0, 0) };
      const [{ scene, withheld, missing }, more = []] = await Promise.all([
        collect(shown, info, part(progress, 0, 0.3)),
        extras?.(viewer, title, progress.signal),
      ]);
      const entries = new Map([...sceneEntries(scene, title), ...more]);
      const zip = new File([await zipOf(entries, part(progress, 0.3, 0.8))], name);
      const { checkZip } = await loadReopening();
      await checkZip(zip, scene, original, progress.signal).catch((error) => {
        progress.signal.throwIfAborted();
        throw refusal(error, withheld);
      });
      progress.signal.throwIfAborted();
      download(zip.slice(0, zip.size, "application/zip"), name);
      const lacks = [
        withheld.length > 0 && privatePartOf(withheld),
        missing.length > 0 && `${listed(missing)}, which could not be fetched`,
      ].filter(Boolean);
      announce(`Saved ${name}${lacks.length > 0 ? `, without ${lacks.join(" or ")}` : ""}`);
    }),
  );
}

export const saveScene = (editor: Editor): Promise<void> => saveZip(editor, { suffix: "" });

export const publishSite = (editor: Editor): Promise<void> => saveZip(editor, { suffix: "-site", extras: siteEntries });
