// Recognises a new export of the files that are open, and puts it in their place.
import { isData } from "../../../lib/scene/scene-data.ts";
import type { Editor } from "../editor.ts";
import { type Changes, sourcesOf } from "../keys.ts";
import { withGuessesKept } from "../memory.ts";
import { pathOf } from "../names.ts";

export interface Dropped {
  path: string;
  file: File;
}

/** The name first, and then its folders outward. Browsers number a download that has the name of an earlier one. */
const stepsOf = (path: string): string[] =>
  path
    .normalize()
    .toLowerCase()
    .replace(/ ?\(\d+\)(?=\.\w+$)/, "")
    .split(/[\\/]/)
    .reverse();

interface Named<T> {
  item: T;
  steps: string[];
  name: string;
}

function byName<T>(items: T[], path: (item: T) => string): Map<string, Named<T>[]> {
  const groups = new Map<string, Named<T>[]>();
  for (const item of items) {
    const named = { item, steps: stepsOf(path(item)), name: path(item).replace(/.*[\\/]/s, "") };
    const [key = ""] = named.steps;
    if (!groups.get(key)?.push(named)) groups.set(key, [named]);
  }
  return groups;
}

/** The one namesake that shares the most folders with `own`, and then its exact name. */
function nearest<T>(own: Named<unknown>, namesakes: Named<T>[]): Named<T> | undefined {
  const scores = namesakes.map(({ steps, name }) => {
    const shared = own.steps.findIndex((step, at) => step !== steps[at]);
    return 2 * (shared < 0 ? own.steps.length : shared) + Number(name === own.name);
  });
  const best = Math.max(...scores);
  return scores.indexOf(best) === scores.lastIndexOf(best) ? namesakes[scores.indexOf(best)] : undefined;
}

/** The new version of each open file that has one. */
export function newVersions({ files }: Editor, dropped: Dropped[]): Map<File, File> {
  const open = files.filter((file) => file instanceof File);
  const newByName = byName(dropped, ({ path }) => path);
  const versions = new Map<File, File>();
  for (const [name, olds] of byName(open, pathOf)) {
    for (const old of olds) {
      const match = nearest(old, newByName.get(name) ?? []);
      if (match && nearest(match, olds) === old) versions.set(old.item, match.item.file);
    }
  }
  return versions;
}

/** Another landscape may well have a height.png too, so most of the old files or of the new ones must match. */
export function isReExport({ scene }: Editor, dropped: Dropped[], versions: Map<File, File>): boolean {
  const used = sourcesOf(scene).filter((source) => source instanceof File);
  const renewed = used.filter((file) => versions.has(file)).length;
  return renewed > 0 && (2 * versions.size > dropped.length || (renewed > 1 && 2 * renewed > used.length));
}

/** A scale that was guessed from the old heights stays, or the new ones would get another. */
function guessedScale(editor: Editor): Changes {
  const isGuessed = (...keys: string[]): boolean => keys.some((key) => editor.guess(`terrain.${key}`) !== undefined);
  const { heightRange } = editor.shownScene.terrain;
  // What a sidecar gave is listed with the guesses, but is in the scene already.
  const given = editor.scene.terrain;
  const isSized = given.size || given.cellSize || editor.viewer.toCrs(0, 0);
  return {
    ...(isGuessed("size", "cellSize") && !isSized && { "terrain.size": editor.box.size }),
    ...(isGuessed("heightRange") && !given.heightRange && heightRange && { "terrain.heightRange": heightRange }),
  };
}

/** Unlike `mapSources`, this reaches what the layers keep under symbols, and shares whatever does not change. */
function withVersions<T>(value: T, versions: Map<unknown, File>): T {
  if (!isData(value) && !Array.isArray(value)) return (versions.get(value) ?? value) as T;
  const copy = (Array.isArray(value) ? [...value] : { ...value }) as T & object;
  const keys = Reflect.ownKeys(value) as (keyof typeof copy)[];
  for (const key of keys) copy[key] = withVersions(copy[key], versions);
  return keys.some((key) => copy[key] !== (value as typeof copy)[key]) ? copy : value;
}

/** As one step to undo. Files that match none are listed as unused. */
export function applyReExport(editor: Editor, dropped: Dropped[], versions: Map<File, File>): void {
  // Each takes the old path, by which its sidecars find it.
  const renamed = new Map<unknown, File>([...versions].map(([old, file]) => [old, new File([file], pathOf(old))]));
  const scene = withVersions(editor.scene, renamed);
  const hasNewHeights = scene.terrain.src !== editor.scene.terrain.src;
  const matched = new Set(versions.values());
  const added = dropped.map(({ file }) => file).filter((file) => !matched.has(file));
  const files = [...withVersions(editor.files, renamed), ...added];
  editor.revise(hasNewHeights ? withGuessesKept(scene, guessedScale(editor)) : scene, files);
}
