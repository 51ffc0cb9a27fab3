// A bundle's scene file: finding it, and finding the files that it names.
import { failure } from "../../errors.ts";
import type { Scene } from "../../generated/scene.ts";
import { percentDecoded } from "../../net/urls.ts";
import { mapSources } from "../../scene/scene-data.ts";
import { isSceneFile } from "../scene-text.ts";
import { type BundleEntry, baseName, folderOf } from "./paths.ts";

/** Enough to reach `terrain` past any other keys, unless they hold images. */
const SEARCHED_BYTES = 2 ** 20;

const isUsualName = ({ path }: BundleEntry): boolean => /(^|\/|\.)scene\.json$/i.test(path);

/** A bundle holds other JSON too: schemas, manifests, and tools' own settings. */
async function isScene(entry: BundleEntry): Promise<boolean> {
  if (isUsualName(entry)) return true;
  if (!(await isSceneFile(entry.path, entry.file))) return false;
  const text = await entry.file.slice(0, SEARCHED_BYTES).text();
  try {
    return JSON.parse(text)?.terrain?.src !== undefined;
  } catch {
    // A scene with a mistake in it is to be reported, not passed over.
    const isWhole = entry.file.size <= SEARCHED_BYTES;
    return /\bterrain\W?\s*:/.test(text) && (isWhole || /"src"\s*:/.test(text));
  }
}

/** If there are several, the one in the highest folder wins, and then the one called scene.json. */
export async function findSceneFile(entries: BundleEntry[]): Promise<BundleEntry | undefined> {
  const rank = (entry: BundleEntry): number => 2 * entry.path.split("/").length - Number(isUsualName(entry));
  for (const entry of [...entries].sort((a, b) => rank(a) - rank(b))) if (await isScene(entry)) return entry;
  return undefined;
}

function segmentsOf(path: string): string[] {
  const segments: string[] = [];
  for (const segment of path.normalize().split(/[\\/]/)) {
    if (segment === "..") segments.pop();
    else if (segment !== "." && segment !== "") segments.push(segment);
  }
  return segments;
}

/** How many segments two paths share at their ends, in any letter case. */
function sharedEnd(a: string[], b: string[]): number {
  let count = 0;
  while (count < a.length && a.at(-1 - count)?.toLowerCase() === b.at(-1 - count)?.toLowerCase()) count++;
  return count;
}

/** The entries that match a reference best. A file picker drops folders, so the name alone may be all that matches. */
export function matchesOf(reference: string, sceneFile: BundleEntry, entries: BundleEntry[]): BundleEntry[] {
  // The reference may be a URL, or a path that happens to hold a % or a #.
  const decoded = percentDecoded(reference.replace(/[?#].*/, ""));
  const spellings = [decoded, reference].map((path) => segmentsOf(folderOf(sceneFile.path) + path));
  const scores = entries.map(({ path }) => {
    const own = segmentsOf(path);
    const score = (wanted: string[]): number => {
      const shared = sharedEnd(wanted, own);
      const isWhole = shared === own.length;
      return shared && 3 * shared + Number(isWhole) + Number(wanted.join("/") === own.join("/"));
    };
    return Math.max(...spellings.map(score));
  });
  const best = scores.reduce((a, b) => Math.max(a, b), 1);
  return entries.filter((_, index) => scores[index] === best);
}

/** Replaces each relative URL with the bundle's file. */
export function withBundleFiles(scene: Scene, sceneFile: BundleEntry, entries: BundleEntry[]): Scene {
  return mapSources(scene, (source, key) => {
    if (typeof source !== "string" || /^(https?|data|blob):/i.test(source)) return source;
    const [match, otherMatch] = matchesOf(source, sceneFile, entries);
    if (match && !otherMatch) return match.file;
    const problem = match
      ? `could be ${match.path} or ${otherMatch?.path}. Give its folder too.`
      : "is not among the files. Open it together with the scene file, or open their folder or a zip of it.";
    throw failure("scene", `${key}: "${source.replace(/\?.*/s, "")}", in ${baseName(sceneFile.path)}, ${problem}`);
  });
}
