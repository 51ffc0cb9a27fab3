// Scenes as plain data: finding their sources, copying, and merging. Rust does the checking.
import { failure } from "../errors.ts";
import type { Scene } from "../generated/scene.ts";
import type { DeepPartial, Source } from "../types.ts";

type Data = Record<string, unknown>;

/** Where a list of sources runs from coarse to fine. */
const PROGRESSIVE_PATH =
  /^(terrain\.(normalMap|colorMap|occlusionMap)|splats\[\d+\]|layers\[\d+\]\.(albedo|normal|heightMap|roughnessMap|mask))$/;
const SRC_PATH = /^((terrain|environment|layers\[\d+\]\.detailNormal)\.src|vegetation\[\d+\]\.mask)$/;

const isSourcePath = (path: string): boolean =>
  [path, path.replace(/\[\d+\]$/, "")].some((own) => PROGRESSIVE_PATH.test(own) || SRC_PATH.test(own));

/** Setting a key of one group clears the other's. */
const ALTERNATIVES: [section: string, one: string[], other: string[]][] = [
  ["terrain", ["size"], ["cellSize"]],
  ["fog", ["visibility"], ["color", "near", "far"]],
];
/** Deeper than any scene, and far short of the stack's limit. */
const MAX_DEPTH = 16;

export function isSource(value: unknown): value is Source {
  return typeof value === "string" || value instanceof URL || value instanceof Blob;
}

function isData(value: unknown): value is Data {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !isSource(value);
}

/** A deep copy, with whatever `replace` gives in place of the values for which it gives anything. */
function mapValues<T>(scene: T, replace: (value: unknown, path: string) => unknown): T {
  const copy = (value: unknown, path: string, depth: number): unknown => {
    if (depth > MAX_DEPTH) throw failure("scene", `${path}: is nested too deeply to be part of a scene.`);
    const replaced = replace(value, path);
    if (replaced !== undefined) return replaced;
    if (Array.isArray(value)) return value.map((item, index) => copy(item, `${path}[${index}]`, depth + 1));
    if (!isData(value)) return value;
    const entries = Object.entries(value).filter(([, item]) => item !== undefined);
    return Object.fromEntries(
      entries.map(([key, item]) => [key, copy(item, path ? `${path}.${key}` : key, depth + 1)]),
    );
  };
  return copy(scene, "", 0) as T;
}

export function mapSources<T>(scene: T, replace: (source: Source, key: string) => Source): T {
  return mapValues(scene, (value, path) => (isSource(value) && isSourcePath(path) ? replace(value, path) : undefined));
}

export function mapProgressive<T>(scene: T, replace: (coarseToFine: Source[]) => Source[]): T {
  return mapValues(scene, (value, path) =>
    Array.isArray(value) && value.every(isSource) && PROGRESSIVE_PATH.test(path) ? replace(value) : undefined,
  );
}

export function absolute(source: Source, base: string, key: string): string | Blob {
  if (source instanceof Blob) return source;
  if (source === "" || !URL.canParse(source, base))
    throw failure("scene", `${key}: "${source}" is not a URL. Give a file's address.`);
  // A template's braces stay as they were written.
  return new URL(source, base).href.replace(/%7B(z|x|-?y)%7D/g, "{$1}");
}

function merge(base: unknown, patch: unknown): unknown {
  if (!isData(patch)) return patch;
  const merged = new Map(Object.entries(isData(base) ? base : {}));
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) merged.delete(key);
    else merged.set(key, merge(merged.get(key), value));
  }
  return Object.fromEntries(merged);
}

export function applyPatch(scene: Scene, patch: DeepPartial<Scene>): Scene {
  if (!isData(patch)) throw failure("scene", "update: give an object with the keys to change.");
  let cleared: unknown = scene;
  for (const [section, one, other] of ALTERNATIVES) {
    const changes = (patch as Data)[section];
    const isSet = (key: string): boolean => isData(changes) && changes[key] != null;
    const stale = [...(one.some(isSet) ? other : []), ...(other.some(isSet) ? one : [])];
    if (stale.length > 0) cleared = merge(cleared, { [section]: Object.fromEntries(stale.map((key) => [key, null])) });
  }
  return merge(cleared, patch) as Scene;
}

/** Whether a patch sets or removes a key such as `layers[0].mask`, what holds it, or its alternative. */
export function isChangedBy(patch: DeepPartial<Scene>, key: string): boolean {
  const reaches = (value: unknown, [step, ...rest]: string[]): boolean =>
    isData(value) && step !== undefined ? reaches(value[step], rest) : value !== undefined;
  const steps = key.split(/\W+/).filter(Boolean);
  const [section, name = ""] = steps;
  const rivals = ALTERNATIVES.filter(([own]) => own === section).flatMap(([, one, other]) =>
    one.includes(name) ? other : other.includes(name) ? one : [],
  );
  const changes = (patch as Data)[section ?? ""];
  return reaches(patch, steps) || rivals.some((rival) => isData(changes) && changes[rival] != null);
}

/** JSON would turn NaN and Infinity into null, which would pass for an absent key. */
export function toJson(scene: unknown): string {
  return JSON.stringify(scene ?? null, (_, value: unknown) =>
    typeof value === "number" && !Number.isFinite(value) ? String(value) : value,
  );
}
