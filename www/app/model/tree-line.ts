// Trees stop at the tree line unless they have heights of their own.
import { omit, type Plants } from "./keys.ts";

/** Above and below any ground. A rescaled terrain shifts a rule's ends, so half of this is what is looked for. */
const BEYOND_M = 200_000;

export const isTree = ({ kind }: Plants): boolean => kind === "conifer" || kind === "broadleaf";

export const growsAtAnyHeight = ({ where }: Plants): boolean =>
  where?.height?.every((height) => Math.abs(height) > BEYOND_M / 2) ?? false;

/** Whether the plants have no mask or heights that take the tree line's place. */
export const mayHaveTreeLine = (plants: Plants): boolean =>
  isTree(plants) && !plants.mask && (!plants.where?.height || growsAtAnyHeight(plants));

export function withTreeLine(plants: Plants, isOn: boolean): Plants {
  if (!mayHaveTreeLine(plants) || growsAtAnyHeight(plants) !== isOn) return plants;
  if (!isOn) return { ...plants, where: { ...plants.where, height: [-BEYOND_M, BEYOND_M] } };
  const where = omit(plants.where ?? {}, ["height"]);
  return Object.keys(where).length > 0 ? { ...plants, where } : omit(plants, ["where"]);
}
