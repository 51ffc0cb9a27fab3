// Opens a file bundle, which is several files, a folder or a zip, as one scene. This code is fetched on first use.

import { failure } from "../../errors.ts";
import type { Scene } from "../../generated/scene.ts";
import { checkFileSize } from "../../net/file-size.ts";
import { nameOf } from "../../net/urls.ts";
import { mapSources } from "../../scene/scene-data.ts";
import { readSceneFile } from "../scene-text.ts";
import { isZip } from "../signatures.ts";
import type { OpenedScene } from "../types.ts";
import type { Unzip } from "../unzip.ts";
import { Choices } from "./choices.ts";
import { compose } from "./compose.ts";
import { type BundleEntry, entriesOf, folderOf } from "./paths.ts";
import { chooseHeightmap, classify } from "./roles.ts";
import { findSceneFile, matchesOf, withBundleFiles } from "./scene-file.ts";

/** Replaces each zip with its files. A zip within a zip is not unpacked, so that nesting cannot get past the limits. */
async function withZipsUnpacked(
  entries: BundleEntry[],
  keptZipped: BundleEntry[],
  unzip: Unzip,
): Promise<BundleEntry[]> {
  const opened: BundleEntry[] = [];
  let unpackedBytes = 0;
  for (const entry of entries) {
    if (keptZipped.includes(entry) || !(await isZip(entry.file))) {
      opened.push(entry);
      continue;
    }
    for (const { path, file } of entriesOf(await unzip(entry.path, entry.file))) {
      opened.push({ path: folderOf(entry.path) + path, file });
      unpackedBytes += file.size;
    }
    checkFileSize(`${entry.path}, unpacked with the zips before it`, unpackedBytes);
  }
  return opened;
}

function fromSceneFile(given: Scene, sceneFile: BundleEntry, entries: BundleEntry[]): OpenedScene {
  const choices = new Choices();
  choices.use(sceneFile.file);
  const scene = mapSources(withBundleFiles(given, sceneFile, entries), (source) => {
    if (source instanceof Blob) choices.use(source);
    return source;
  });
  // A published site carries its page and the viewer, which are no part of the scene.
  const site = folderOf(sceneFile.path);
  const own = entries.filter(({ path }) => path !== `${site}index.html` && !path.startsWith(`${site}fellscape/`));
  return { scene, notes: { assumptions: [], warnings: choices.unused(own, `${sceneFile.path} does not name it.`) } };
}

async function fromEntries(name: string, entries: BundleEntry[], signal: AbortSignal): Promise<OpenedScene> {
  const sceneFile = await findSceneFile(entries);
  if (sceneFile) return fromSceneFile(await readSceneFile(sceneFile.path, sceneFile.file), sceneFile, entries);
  const [first, second] = entries;
  if (!first) throw failure("format", `${name}: there are no files to open. Give a heightmap, a scene file or a zip.`);
  if (!second) return { scene: { terrain: { src: first.file } } };
  const choices = new Choices();
  const scene = await compose(name, await classify(entries, signal), choices);
  const warnings = choices.unused(entries, "Put its role in its name, or name it in a scene file.");
  return { scene, notes: { assumptions: choices.assumptions, warnings } };
}

export async function openFiles(files: File[], unzip: Unzip, signal: AbortSignal): Promise<OpenedScene> {
  const entries = entriesOf(files);
  const [first, second] = entries;
  const name = first && !second ? nameOf(first.file) : "load";
  const sceneFile = await findSceneFile(entries);
  if (!sceneFile) return fromEntries(name, await withZipsUnpacked(entries, [], unzip), signal);

  // A zip that the scene names is one of its sources.
  const named: BundleEntry[] = [];
  const scene = mapSources(await readSceneFile(sceneFile.path, sceneFile.file), (source) => {
    named.push(...matchesOf(String(source), sceneFile, entries));
    return source;
  });
  return fromSceneFile(scene, sceneFile, await withZipsUnpacked(entries, named, unzip));
}

export function openUnzipped(name: string, files: File[], signal: AbortSignal): Promise<OpenedScene> {
  return fromEntries(name, entriesOf(files), signal);
}

/** The file to use when a scene names a zip as a source: its only file, or else its heightmap. */
export async function mainFile(name: string, files: File[], signal: AbortSignal): Promise<File> {
  const [first, second] = files;
  return first && !second ? first : chooseHeightmap(name, await classify(entriesOf(files), signal)).file;
}
