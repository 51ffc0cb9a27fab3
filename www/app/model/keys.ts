// Reads and changes a scene by keys such as `layers[2].tint`, as the viewer's assumptions name them.
import type { DeepPartial, Scene, Source } from "fellscape";

export type Layer = NonNullable<Scene["layers"]>[number];
export type Plants = NonNullable<Scene["vegetation"]>[number];
export type Pair = [number, number];
/** Values by key. Undefined removes the key. */
export type Changes = Record<string, unknown>;

type Data = Record<string, unknown>;

export function isData(value: unknown): value is Data {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

const stepsOf = (key: string): string[] => key.split(/\W+/).filter(Boolean);

export function read<Value>(scene: Scene, key: string): Value | undefined {
  const value = stepsOf(key).reduce<unknown>((holder, step) => (holder as Data | undefined)?.[step], scene);
  return (value ?? undefined) as Value | undefined;
}

function replaced(holder: unknown, [step, ...rest]: string[], value: unknown): unknown {
  if (step === undefined) return value;
  if (Array.isArray(holder)) {
    const items = [...holder];
    items[Number(step)] = replaced(items[Number(step)], rest, value);
    return items.filter((item) => item !== undefined);
  }
  if (!isData(holder) && value === undefined) return holder;
  const { [step]: before, ...others } = isData(holder) ? holder : {};
  const after = replaced(before, rest, value);
  return after === undefined ? others : { ...(isData(holder) && holder), [step]: after };
}

/** A copy that shares whatever did not change. */
export function changed(scene: Scene, changes: Changes): Scene {
  return Object.entries(changes).reduce(
    (result, [key, value]) => replaced(result, stepsOf(key), value) as Scene,
    scene,
  );
}

function difference(from: unknown, to: unknown): unknown {
  if (!isData(from) || !isData(to)) return to ?? null;
  const keys = Object.keys({ ...from, ...to }).filter((key) => from[key] !== to[key]);
  return Object.fromEntries(keys.map((key) => [key, difference(from[key], to[key])]));
}

export const patchBetween = (from: Scene, to: Scene): DeepPartial<Scene> => difference(from, to) as DeepPartial<Scene>;

/**
 * A copy with each file replaced, and without the nulls that a scene file may use for absent keys.
 * The viewer gives URLs back absolute, so only a name, a credit or `$schema` can be mistaken for one.
 */
export function withSources(scene: Scene, replace: (source: Blob | string) => Source): Scene {
  const copy = (value: unknown, name?: string): unknown => {
    if (value instanceof Blob) return replace(value);
    if (Array.isArray(value)) return value.map((item) => copy(item));
    if (isData(value)) {
      const given = Object.entries(value).filter(([, item]) => item !== null);
      return Object.fromEntries(given.map(([key, item]) => [key, copy(item, key)]));
    }
    const isUrl = typeof value === "string" && /^(https?|data|blob):/.test(value);
    return isUrl && !["name", "attribution", "$schema"].includes(name ?? "") ? replace(value) : value;
  };
  return copy(scene) as Scene;
}

export function sourcesOf(scene: Scene): (Blob | string)[] {
  const found = new Set<Blob | string>();
  withSources(scene, (source) => {
    found.add(source);
    return source;
  });
  return [...found];
}
