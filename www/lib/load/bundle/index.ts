// Opens several files, a folder or a zip as one scene. Loaded only when there is one to open.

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
import { folderOf, type Member, membersOf } from "./paths.ts";
import { chooseHeightmap, itemsOf } from "./roles.ts";
import { findSceneFile, matchesOf, withMembers } from "./scene-file.ts";

/** Puts the files of each zip in its place. A zip within a zip stays shut, so that nesting cannot pass the limits. */
async function withZipsOpen(members: Member[], shut: Member[], unzip: Unzip): Promise<Member[]> {
  const opened: Member[] = [];
  let unpackedBytes = 0;
  for (const member of members) {
    if (shut.includes(member) || !(await isZip(member.file))) {
      opened.push(member);
      continue;
    }
    for (const { path, file } of membersOf(await unzip(member.path, member.file))) {
      opened.push({ path: folderOf(member.path) + path, file });
      unpackedBytes += file.size;
    }
    checkFileSize(`${member.path}, unpacked with the zips before it`, unpackedBytes);
  }
  return opened;
}

function fromSceneFile(given: Scene, sceneFile: Member, members: Member[]): OpenedScene {
  const choices = new Choices();
  choices.use(sceneFile.file);
  const scene = mapSources(withMembers(given, sceneFile, members), (source) => {
    if (source instanceof Blob) choices.use(source);
    return source;
  });
  // A published site carries its page and the viewer, which are no part of the scene.
  const site = folderOf(sceneFile.path);
  const own = members.filter(({ path }) => path !== `${site}index.html` && !path.startsWith(`${site}fellscape/`));
  return { scene, notes: { assumptions: [], warnings: choices.unused(own, `${sceneFile.path} does not name it.`) } };
}

async function fromMembers(name: string, members: Member[], signal: AbortSignal): Promise<OpenedScene> {
  const sceneFile = await findSceneFile(members);
  if (sceneFile) return fromSceneFile(await readSceneFile(sceneFile.path, sceneFile.file), sceneFile, members);
  const [first, second] = members;
  if (!first) throw failure("format", `${name}: there are no files to open. Give a heightmap, a scene file or a zip.`);
  if (!second) return { scene: { terrain: { src: first.file } } };
  const choices = new Choices();
  const scene = await compose(name, await itemsOf(members, signal), choices);
  const warnings = choices.unused(members, "Put its role in its name, or name it in a scene file.");
  return { scene, notes: { assumptions: choices.assumptions, warnings } };
}

export async function openFiles(files: File[], unzip: Unzip, signal: AbortSignal): Promise<OpenedScene> {
  const members = membersOf(files);
  const [first, second] = members;
  const name = first && !second ? nameOf(first.file) : "load";
  const sceneFile = await findSceneFile(members);
  if (!sceneFile) return fromMembers(name, await withZipsOpen(members, [], unzip), signal);

  // A zip that the scene names is one of its sources.
  const named: Member[] = [];
  const scene = mapSources(await readSceneFile(sceneFile.path, sceneFile.file), (source) => {
    named.push(...matchesOf(String(source), sceneFile, members));
    return source;
  });
  return fromSceneFile(scene, sceneFile, await withZipsOpen(members, named, unzip));
}

export function openUnzipped(name: string, files: File[], signal: AbortSignal): Promise<OpenedScene> {
  return fromMembers(name, membersOf(files), signal);
}

/** The file that a zip stands for when a scene names it: its only one, or else its heightmap. */
export async function mainFile(name: string, files: File[], signal: AbortSignal): Promise<File> {
  const [first, second] = files;
  return first && !second ? first : chooseHeightmap(name, await itemsOf(membersOf(files), signal)).file;
}
