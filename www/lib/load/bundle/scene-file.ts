// A set's scene file: finding it, and finding the files that it names.
import { failure } from "../../errors.ts";
import type { Scene } from "../../generated/scene.ts";
import { percentDecoded } from "../../net/urls.ts";
import { mapSources } from "../../scene/scene-data.ts";
import { isSceneFile } from "../scene-text.ts";
import { baseName, folderOf, type Member } from "./paths.ts";

/** Enough to reach `terrain` past any other keys, unless they hold images. */
const SEARCHED_BYTES = 2 ** 20;

const isUsualName = ({ path }: Member): boolean => /(^|\/|\.)scene\.json$/i.test(path);

/** A set holds other JSON too: schemas, manifests, and tools' own settings. */
async function isScene(member: Member): Promise<boolean> {
  if (isUsualName(member)) return true;
  if (!(await isSceneFile(member.path, member.file))) return false;
  const text = await member.file.slice(0, SEARCHED_BYTES).text();
  try {
    return JSON.parse(text)?.terrain?.src !== undefined;
  } catch {
    // A scene with a mistake in it is to be reported, not passed over.
    return /"terrain"\s*:/.test(text) && /"src"\s*:/.test(text);
  }
}

/** Of several, the one nearest the top, and then the one called scene.json. */
export async function findSceneFile(members: Member[]): Promise<Member | undefined> {
  const rank = (member: Member): number => 2 * member.path.split("/").length - Number(isUsualName(member));
  for (const member of [...members].sort((a, b) => rank(a) - rank(b))) if (await isScene(member)) return member;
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

/** The members that match a reference best. A file picker drops folders, so the name alone may be all that matches. */
export function matchesOf(reference: string, sceneFile: Member, members: Member[]): Member[] {
  // The reference may be a URL, or a path that happens to hold a % or a #.
  const decoded = percentDecoded(reference.replace(/[?#].*/, ""));
  const spellings = [decoded, reference].map((path) => segmentsOf(folderOf(sceneFile.path) + path));
  const scores = members.map(({ path }) => {
    const own = segmentsOf(path);
    const score = (wanted: string[]): number => {
      const shared = sharedEnd(wanted, own);
      const isWhole = shared === own.length;
      return shared && 3 * shared + Number(isWhole) + Number(wanted.join("/") === own.join("/"));
    };
    return Math.max(...spellings.map(score));
  });
  const best = scores.reduce((a, b) => Math.max(a, b), 1);
  return members.filter((_, index) => scores[index] === best);
}

/** Replaces each relative URL with the set's file. */
export function withMembers(scene: Scene, sceneFile: Member, members: Member[]): Scene {
  return mapSources(scene, (source, key) => {
    if (typeof source !== "string" || /^(https?|data|blob):/i.test(source)) return source;
    const [match, rival] = matchesOf(source, sceneFile, members);
    if (match && !rival) return match.file;
    const problem = match
      ? `could be ${match.path} or ${rival?.path}. Give its folder too.`
      : "is not among the files. Open it together with the scene file, or open their folder or a zip of it.";
    throw failure("scene", `${key}: "${source}", in ${baseName(sceneFile.path)}, ${problem}`);
  });
}
