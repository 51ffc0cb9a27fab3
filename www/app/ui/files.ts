// Getting files from the user: by dialog, from a menu, and by dropping them.
import type { Source } from "fellscape";
import { isSidecarName } from "../../lib/load/bundle/gis-sidecars.ts";
import type { Binding, Editor } from "../model/editor.ts";
import { sourcesOf } from "../model/keys.ts";
import { nameOf, pathOf, type Sources } from "../model/names.ts";
import { type Options, type Part, select } from "./controls.ts";

export function chooseFiles(kind: "file" | "files" | "folder", use: (files: File[]) => unknown): void {
  const input = document.createElement("input");
  Object.assign(input, { type: "file", multiple: kind === "files", webkitdirectory: kind === "folder" });
  input.addEventListener("change", () => use([...(input.files ?? [])]));
  input.click();
}

export const chooseFile = (use: (file: File) => unknown): void => chooseFiles("file", ([file]) => file && use(file));

const ANOTHER = Symbol("another");

export const mayBeMap = (file: Source): boolean =>
  !/\.(json|zip|txt|md|html?|xml|prj|wld|[tpj][a-z]w)$|^\./i.test(nameOf(file));

/** A menu of `others`, then every file that has been opened, then a dialog for a new file and its sidecars. */
export function fileSelect<Other = never>(
  editor: Editor,
  label: string,
  { value, set }: Binding<Sources | Other>,
  others: Options<Other> = [],
): Part {
  const available = [...sourcesOf(editor.scene), ...sourcesOf(editor.opened.scene), ...editor.files];
  const files = [...new Set(available)].filter((file) => file === value || mayBeMap(file));
  const isAmbiguous = (file: Source): boolean =>
    files.some((other) => other !== file && nameOf(other) === nameOf(file));
  const named = files.map((file): [Source, string] => [file, isAmbiguous(file) ? pathOf(file) : nameOf(file)]);
  named.sort((a, b) => a[1].localeCompare(b[1]));
  const list: Options<Sources> = Array.isArray(value) ? [[value, nameOf(value)]] : [];
  const use = (chosen: File[]): void => {
    const file = chosen.find(({ name }) => !isSidecarName(name)) ?? chosen[0];
    const added = chosen.filter((other) => other !== file && isSidecarName(other.name));
    if (added.length > 0) editor.edit({ sidecars: [...(editor.scene.sidecars ?? []), ...added] }, true);
    if (file) set(file);
  };
  return select<Sources | Other | typeof ANOTHER>(
    label,
    { value, set: (chosen) => (chosen === ANOTHER ? chooseFiles("files", use) : set(chosen)) },
    [...others, ...list, ...named, [ANOTHER, "Choose a file…"]],
  );
}

export const optionalFile = (editor: Editor, label: string, key: string): Part =>
  fileSelect(editor, label, editor.at<Sources | undefined>(key), [[undefined, "None"]]);

async function filesIn(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    // The viewer takes a file's folders from its name.
    return [new File([file], entry.fullPath.slice(1))];
  }
  const [reader, files] = [(entry as FileSystemDirectoryEntry).createReader(), [] as File[]];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return files;
    files.push(...(await Promise.all(batch.map(filesIn))).flat());
  }
}

/** Call before the drop event's handler returns, when the browser takes the items away. */
export async function droppedFiles({ items }: DataTransfer): Promise<File[]> {
  const found = [...items].map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesIn(entry) : (item.getAsFile() ?? []);
  });
  return (await Promise.all(found)).flat();
}
