// Compares scenes by value. A framework makes a new scene object, with new lists, at every render.
import { failure } from "../errors.ts";
import type { Scene } from "../generated/scene.ts";
import {
  isData,
  isSource,
  mapInputs,
  mapSources,
  patchBetween,
  valueAt,
  withoutNulls,
  withRankedDrapes,
} from "../scene/scene-data.ts";
import type { DeepPartial } from "../types.ts";

/** A copy that shares only its sources with `scene`, in which equal scenes are written in the same way. */
export function normalised(scene: unknown): Scene {
  if (!isData(scene)) throw failure("scene", "scene: give a scene as an object, or null. An address goes in src.");
  const copy = mapSources(scene as unknown as Scene, (source) => (source instanceof URL ? source.href : source));
  return withRankedDrapes(withoutNulls(copy));
}

/** A list, a part of a scene, or samples, whose wrapper is as likely to be new at each render. */
const hasParts = (value: unknown): value is Record<string, unknown> =>
  Array.isArray(value) || (typeof value === "object" && value?.constructor === Object);

export function isEqual(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (!hasParts(a) || !hasParts(b) || Array.isArray(a) !== Array.isArray(b)) return false;
  return Object.keys({ ...a, ...b }).every((key) => isEqual(a[key], b[key]));
}

/** `next`, with the very parts of `last` wherever they are equal. */
function sharing(last: unknown, next: unknown): unknown {
  if (isEqual(last, next)) return last;
  if (!isData(last) || !isData(next)) return next;
  return Object.fromEntries(Object.entries(next).map(([key, value]) => [key, sharing(last[key], value)]));
}

export const changesBetween = (from: Scene, to: Scene): DeepPartial<Scene> | undefined =>
  patchBetween(from, sharing(from, to) as Scene);

/** By key: each source, each list of them, and each grey input. */
export function inputsOf(scene: DeepPartial<Scene>): Map<string, unknown> {
  const inputs = new Map<string, unknown>();
  mapInputs(scene, (input, key) => void inputs.set(key, input));
  return inputs;
}

/** The same for `layers[0].mask` and `layers[3].mask.src`. */
const roleOf = (key: string): string => key.replace(/\[\d+\]|\.src\b/g, "");

/** The inputs of a patch that `last` has too: for the key of each, its key in `last`. */
export function keptInputs(patch: DeepPartial<Scene>, last: Scene): Map<string, string> {
  const [before, kept] = [inputsOf(last), new Map<string, string>()];
  for (const [key, input] of inputsOf(patch)) {
    const isSame = (own: string): boolean => roleOf(own) === roleOf(key) && isEqual(before.get(own), input);
    const old = [key, ...before.keys()].find(isSame);
    if (old) kept.set(key, old);
  }
  return kept;
}

/**
 * A list is replaced whole, so a patch repeats sources that have not changed. This puts in their place the files that
 * the viewer has made of them, which it need not read again, and which have their edits.
 */
export function withKeptFiles(patch: DeepPartial<Scene>, kept: Map<string, string>, shown: Scene): DeepPartial<Scene> {
  return mapInputs(patch, (input, key) => {
    const old = kept.get(key);
    const held = old && valueAt<Blob | { src?: unknown }>(shown, old);
    if (held instanceof Blob) return held;
    return held && !isSource(input) && held.src instanceof Blob ? held : undefined;
  });
}
