// Chooses the roles of all of a bundle's files together. Each likely heightmap is tried, with the roles that suit the
// other files best beside it, and the highest total wins.
import { failure } from "../../../errors.ts";
import { type Candidate, isImage } from "./candidates.ts";
import { heightScore, type Role, type Setting, scoresOf } from "./scores.ts";

export interface Assignment {
  heightmap: Candidate;
  /** The files that have each role, in order of path. */
  having(role: Role): Candidate[];
  /** For a file without a role: the one that it lost, and the file that has it. */
  lost: Map<Candidate, [Role, Candidate]>;
  setting: Setting;
}

const MAX_TRIED = 4;
/** A file that scores this much less than another is not tried as the heightmap, whatever the rest would gain. */
const MAX_SHORTFALL = 4;
/** The other files can find roles beside a wrong heightmap too, so they count for less than it does. */
const OTHERS_WEIGHT = 0.5;
const MAX_LISTED = 8;
const SINGLE: Role[] = ["colorMap", "normalMap", "occlusionMap", "sky"];

const pixelsOf = ({ size }: Candidate): number => (size ? size[0] * size[1] : 0);

/** Among equal scores: the larger, then the lossless, then the more plainly named. */
export const byQuality = (a: Candidate, b: Candidate): number =>
  pixelsOf(b) - pixelsOf(a) ||
  Number(a.format === "jpeg") - Number(b.format === "jpeg") ||
  a.subject.length - b.subject.length ||
  b.file.size - a.file.size;

function assignBeside(setting: Setting, items: Candidate[]): Assignment & { total: number } {
  const { heightmap } = setting;
  const options = items
    .filter((item) => item.grid !== heightmap.grid)
    .flatMap((item) => scoresOf(item, setting).map(([role, score]) => ({ item, role, score })))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score || byQuality(a.item, b.item));
  const roles = new Map<Candidate, Role>();
  const holders = new Map<Role, Candidate>();
  const lost: Assignment["lost"] = new Map();
  let total = heightScore(heightmap);
  for (const { item, role, score } of options) {
    if (roles.has(item)) continue;
    const holder = SINGLE.includes(role) && holders.get(role);
    if (holder) lost.set(item, lost.get(item) ?? [role, holder]);
    // A second sky is no colour map, but a second picture may be a texture.
    if (holder || lost.get(item)?.[0] === "sky") continue;
    roles.set(item, role);
    holders.set(role, item);
    lost.delete(item);
    total += OTHERS_WEIGHT * score;
  }
  return { heightmap, setting, lost, total, having: (role) => items.filter((item) => roles.get(item) === role) };
}

/** `name` is the bundle's, for the message if it has no heightmap. */
export function assign(name: string, items: Candidate[]): Assignment {
  const ranked = items
    .map((item) => ({ item, score: heightScore(item) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score || byQuality(a.item, b.item));
  const tried = ranked.slice(0, MAX_TRIED).filter(({ score }) => score > Number(ranked[0]?.score) - MAX_SHORTFALL);

  const images = items.filter(isImage);
  const colors = images.filter(({ holds, isGrey, survey }) =>
    holds ? holds === "color" : !isGrey && !(survey && Math.max(survey.normalShare, survey.weightShare) > 0.9),
  );
  const hasWeights = images.some(
    ({ holds, survey }) => holds === "splat" || holds === "mask" || Number(survey?.weightShare) > 0.9,
  );
  const shared = {
    hasNamedSplat: images.some(({ holds }) => holds === "splat"),
    hasLayers: hasWeights && colors.length > 1,
  };
  const assignments = tried.map(({ item: heightmap }) => {
    const isOfMaterial = ({ isNamed, subject, siblings }: Candidate): boolean =>
      isNamed && subject.length > 0 && siblings !== heightmap.siblings;
    return assignBeside({ ...shared, heightmap, albedos: colors.filter(isOfMaterial) }, items);
  });
  const [best] = assignments.sort((a, b) => b.total - a.total);
  if (best) return best;

  const paths = items.slice(0, MAX_LISTED).map(({ path }) => path);
  const list = paths.join(", ") + (items.length > MAX_LISTED ? ` and ${items.length - MAX_LISTED} more` : "");
  throw failure(
    "format",
    `${name}: there is no heightmap among ${list}. Add one with "height" in its name, or add a scene file.`,
  );
}
