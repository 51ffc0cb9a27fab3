// Edits of the heights, a splat or a mask. The engine applies them to its decoded data, while the scene still names the
// source as it was. Whenever the scene must be true again, the edited data is read back and becomes its source.
import type { Wasm, WasmInstance } from "../backend/wasm-instance.ts";
import { failure } from "../errors.ts";
import type { Scene } from "../generated/scene.ts";
import { idOf } from "../load/source-files.ts";
import type { DeepPartial, InMemory } from "../types.ts";
import { fileOf, samplesOf } from "./samples.ts";
import { applyPatch, isChangedBy, isData, toJson, valueAt, withValue } from "./scene-data.ts";
import { changedScene, type ShownScene } from "./shown-scene.ts";

/** Past this many samples, the log is folded into the sources. */
const MAX_LOGGED_SAMPLES = 2 ** 23;
/** The heights that are read back need none of the keys that decoded their file. */
const AS_READ_BACK: DeepPartial<Scene["terrain"]> = {
  ...Object.fromEntries(
    ["encoding", "raw", "fillHoles", "smoothing", "band", "grid", "bounds"].map((key) => [key, null]),
  ),
  flipRows: false,
  nodata: false,
};

/** The keys of `terrain` that an edit of the heights may rewrite. */
const READING_KEYS = [...Object.keys(AS_READ_BACK), "crs", "cellSize"];

export interface Dab {
  key: string;
  /** Its first column and row, and its columns and rows. */
  place: Int32Array;
  samples: Float32Array;
  fullScale: number;
}

const readBacks = new WeakSet<object>();

export function dabOf(key: string, at: readonly number[], source: InMemory): Dab {
  if (at?.length !== 2 || !at.every((index) => Number.isInteger(index) && Math.abs(index) < 2 ** 30))
    throw failure("scene", `edit: the place is ${at}. Give the first column and row, as two whole numbers.`);
  const { data, columns, rows } = samplesOf(source, "edit");
  const fullScale = data.BYTES_PER_ELEMENT > 2 ? 1 : 256 ** data.BYTES_PER_ELEMENT - 1;
  return { key: String(key), place: Int32Array.of(...at, columns, rows), samples: new Float32Array(data), fullScale };
}

/** With no dab, it only tells the engine the source's new name. */
const send = (engine: Wasm.Engine, { withIds }: ShownScene, key: string, dab?: Dab, sparesSnapshots = false): string =>
  engine.edit(
    toJson(withIds),
    key,
    dab?.place ?? new Int32Array(),
    dab?.samples ?? new Float32Array(),
    dab?.fullScale ?? 1,
    sparesSnapshots,
  );

function readyForHeights(shown: ShownScene): ShownScene {
  const { info, scene } = shown;
  const given = READING_KEYS.map((key) => [key, valueAt(scene.terrain, key) ?? null]);
  const noted = { ...shown, displaced: shown.displaced ?? Object.fromEntries(given) };
  if (info.crs || scene.terrain.size || scene.terrain.cellSize) return noted;
  // A cell size that was guessed, or came from a file with no system, would not come again from the edited heights.
  return changedScene(noted, (own) => withValue(own, "terrain.cellSize", [...info.cellSize]));
}

/** Applies patches to a scene. One that gives other heights first gets back the keys that an edit displaced. */
export function patched(
  { scene, displaced }: Pick<ShownScene, "scene" | "displaced">,
  [patch, ...later]: DeepPartial<Scene>[],
): Pick<ShownScene, "scene" | "displaced"> {
  if (patch === undefined) return { scene, displaced };
  const src = valueAt<object>(patch, "terrain.src");
  const restores = displaced && src && !readBacks.has(src);
  const base = restores ? applyPatch(scene, { terrain: displaced }) : scene;
  const kept = Object.entries(displaced ?? {}).filter(([key]) => !isChangedBy(patch, `terrain.${key}`));
  return patched(
    { scene: applyPatch(base, patch), displaced: displaced && !restores ? Object.fromEntries(kept) : undefined },
    later,
  );
}

/** A GeoTIFF's matrix, which starts at the first pixel's outer corner. */
function mapFromPixel(engine: Wasm.Engine, [east, south]: [number, number]): number[] | undefined {
  const at = (column: number, row: number): number[] => [...(engine.toCrs(column * east, row * south) ?? [])];
  const [corner, across, down] = [at(-0.5, -0.5), at(0.5, -0.5), at(-0.5, 0.5)];
  const rows = corner.map((first, axis) => [Number(across[axis]) - first, Number(down[axis]) - first, 0, first]);
  return rows.length > 0 ? [...rows.flat(), 0, 0, 0, 0, 0, 0, 0, 1] : undefined;
}

function withContents(engine: Wasm.Engine, shown: ShownScene, key: string): ShownScene {
  const { scene, info } = shown;
  const contents = engine.contents(key, Boolean(scene.terrain.heightRange));
  const [columns = 0, rows = 0, fullScale = 1] = contents.subarray(-3);
  const values = contents.subarray(0, -3);
  const data = fullScale > 255 ? new Uint16Array(values) : fullScale > 1 ? new Uint8Array(values) : values;
  const isHeights = key === "terrain.src";
  const samples = { data, columns, rows, channels: data.length > columns * rows ? 4 : 1 } as const;
  const file = fileOf(samples, isHeights ? mapFromPixel(engine, info.cellSize) : undefined);
  readBacks.add(file);
  const sourceKey = isData(valueAt(scene, key)) ? `${key}.src` : key;
  const patch = isHeights ? { terrain: { ...AS_READ_BACK, crs: info.crs } } : {};
  return changedScene(shown, (own) =>
    withValue(applyPatch(own, patch), sourceKey, own === shown.withIds ? idOf(file) : file),
  );
}

/** Takes a scene that the engine has just committed, with the engine's answer. */
type OnCommit = (shown: ShownScene, summary: string) => ShownScene;

export class EditLog {
  /** Those that the scene's sources do not hold yet. */
  #dabs: Dab[] = [];
  #samples = 0;

  clear(): void {
    this.#dabs = [];
    this.#samples = 0;
  }

  apply(instance: WasmInstance, shown: ShownScene, dab: Dab, sparesSnapshots: boolean, onCommit: OnCommit): void {
    // A new object, by which a snapshot knows that this is no longer its scene.
    const next = { ...shown, scene: { ...shown.scene } };
    if (dab.key === "terrain.src") Object.assign(next, readyForHeights(next));
    const summary = instance.call((engine) => send(engine, next, dab.key, dab, sparesSnapshots));
    this.#dabs.push(dab);
    this.#samples += dab.samples.length;
    const edited = onCommit(next, summary);
    if (this.#samples > MAX_LOGGED_SAMPLES) this.fold(instance, edited, onCommit);
  }

  /** Gives the scene sources that hold the edits. Nothing is decoded again. */
  fold(instance: WasmInstance, shown: ShownScene, onCommit: OnCommit, keys = this.#dabs.map(({ key }) => key)): void {
    let latest = shown;
    for (const key of new Set(keys)) {
      const next = instance.call((engine) => withContents(engine, latest, key));
      latest = onCommit(
        next,
        instance.call((engine) => send(engine, next, key)),
      );
    }
    this.clear();
  }

  /** Heights that were read back are in the units of their scene then, so a change of those reads them back again. */
  followUnits(instance: WasmInstance, before: Scene, shown: ShownScene, onCommit: OnCommit): void {
    const unitsOf = ({ terrain }: Scene): string => `${Boolean(terrain.heightRange)} ${terrain.verticalUnit}`;
    const { src } = shown.scene.terrain;
    if (src === before.terrain.src && readBacks.has(src as object) && unitsOf(before) !== unitsOf(shown.scene))
      this.fold(instance, shown, onCommit, ["terrain.src"]);
  }

  /** For an instance that has just decoded the scene's sources afresh. */
  replay(instance: WasmInstance, shown: ShownScene): void {
    for (const dab of this.#dabs) instance.call((engine) => send(engine, shown, dab.key, dab));
  }
}
