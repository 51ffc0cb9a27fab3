// Puts a scene's features, labels and models on its terrain. It runs at each change of the scene, which may be in every
// frame, so it keeps whatever still holds.

import type { Wasm } from "../backend/wasm-instance.ts";
import type { Features, Scene } from "../generated/scene.ts";
import { childKey } from "../scene/scene-data.ts";
import type { ShownScene } from "../scene/shown-scene.ts";
import type { TerrainInfo } from "../types.ts";
import type { Pair } from "../vector.ts";
import type { FeatureData } from "./features/data.ts";
import { fillOf } from "./features/fills.ts";
import { Geometry } from "./features/geometry.ts";
import { guessedReading, locate, type Reading } from "./features/locating.ts";
import type { FeatureSet } from "./features/strokes.ts";
import { SLOPE, styleOf } from "./features/style.ts";
import type { ObjectFiles } from "./files.ts";
import { factsOf, placeOf, pointOf, type TerrainFacts } from "./ground.ts";
import { type Label, labelText } from "./labels.ts";
import type { ModelData } from "./models/data.ts";
import type { PlacedModel } from "./models/placements.ts";
import type { Contents } from "./shown-objects.ts";

const NO_POSITION = "the terrain has no longitude and latitude. Use georeferenced heights, or set terrain.crs.";
const GUESSES = {
  map: "in the terrain's own system",
  world: "x and z in metres, because the terrain has no coordinates",
};

/** Remembers one result for each name, for as long as it is asked for with the same inputs. */
class Memo {
  #last = new Map<string, { inputs: unknown[]; value: unknown }>();
  #next = new Map<string, { inputs: unknown[]; value: unknown }>();

  get<T>(name: string, inputs: unknown[], make: () => T): T {
    const known = this.#last.get(name);
    const holds = known?.inputs.length === inputs.length && inputs.every((input, at) => input === known.inputs[at]);
    const entry = holds ? known : { inputs, value: make() };
    this.#next.set(name, entry);
    return entry.value as T;
  }

  /** Forgets those that were not asked for since the last call. */
  turn(): void {
    this.#last = this.#next;
    this.#next = new Map();
  }
}

/** What one change of the scene is arranged with. */
interface Round {
  engine: Wasm.Engine;
  info: TerrainInfo;
  terrain: TerrainFacts;
  files: ObjectFiles;
  /** Equal for terrains that lie in the same place. */
  site: string;
}

export class Arranger {
  readonly #memo = new Memo();

  #setOf(round: Round, id: string, entry: Features): { set: FeatureSet; labels: Label[]; fillInputs: unknown[] } {
    const { engine, info, terrain, files, site } = round;
    const key = childKey("features", id);
    const data = files.features.get(entry.src) as FeatureData;
    const reading: Reading = files.readings.get(id) ?? guessedReading(engine, data);
    const system = typeof reading === "string" ? reading : reading.name;
    const geometry = this.#memo.get(
      `${key} geometry`,
      [data, system, site],
      () => new Geometry(data, locate(engine, data, reading)),
    );
    const warn = (name: string, message: string): unknown =>
      info.warnings.push({ key: `${key}.${name}`, message: `${key}: ${message}` });
    if (reading === "map" || reading === "world") {
      const message = `${key} states no coordinate system. Its coordinates are taken to be ${GUESSES[reading]}.`;
      info.assumptions.push({ key: `${key}.crs`, value: info.crs, message });
    }
    if (data.parts.length > 0 && !this.#memo.get(`${key} reach`, [geometry], () => geometry.reaches(terrain.size)))
      warn("src", geometry.parts.length > 0 ? "none of it is on the terrain." : NO_POSITION);
    for (const [name, property] of [
      ["label", entry.label],
      ["colorBy", entry.colorBy?.property],
    ] as const) {
      const isMissing =
        property !== undefined && property !== SLOPE && !data.properties.some((own) => own[property] != null);
      if (isMissing && data.parts.length > 0) warn(name, `none of its features has the property "${property}".`);
    }

    const { src: _src, progress = 1, ...look } = entry;
    const style = this.#memo.get(`${key} style`, [data, JSON.stringify(look)], () =>
      styleOf(engine, entry, data.properties),
    );
    const labels = this.#memo.get(`${key} labels`, [geometry, style, terrain.exaggeration], () =>
      (entry.label === undefined ? [] : data.properties).flatMap((properties, feature): Label[] => {
        const [text, at] = [labelText(properties[String(entry.label)]), Number(data.anchors[feature])];
        const y = (style.isAbsolute && geometry.height(at) * terrain.exaggeration) || undefined;
        return text
          ? [{ key: `${key} ${feature}`, text, place: { x: geometry.x(at), y, z: geometry.z(at) }, hasStem: false }]
          : [];
      }),
    );
    return { set: { id, geometry, style: { ...style, progress } }, labels, fillInputs: [geometry, style] };
  }

  /** Leaves out, with a warning, those that have no place. */
  #placed<Entry extends Parameters<typeof placeOf>[1]>(
    round: Round,
    section: string,
    entries: Record<string, Entry> = {},
  ): [string, Entry, PlacedModel["place"]][] {
    const { engine, info, terrain } = round;
    const middle = terrain.size.map((side) => side / 2) as Pair;
    return Object.entries(entries).flatMap(([id, entry]): [string, Entry, PlacedModel["place"]][] => {
      if (!entry) return [];
      const [key, place] = [childKey(section, id), placeOf(engine, entry, middle)];
      if (!place || !pointOf(engine, place))
        info.warnings.push({ key, message: `${key}: ${place ? "there is no ground there." : NO_POSITION}` });
      return place ? [[id, entry, place]] : [];
    });
  }

  #noteModel({ info }: Round, key: string, { ignored, lift }: ModelData): void {
    if (ignored.length > 0)
      info.warnings.push({ key: `${key}.src`, message: `${key}: these are ignored: ${ignored.join(", ")}.` });
    const message = `${key} has its origin away from its base, so its lowest point is put on the ground. A y in its position places the origin.`;
    if (lift !== 0 && key.startsWith("models")) info.assumptions.push({ key: `${key}.position`, value: null, message });
  }

  /** Adds its warnings and guesses to the scene's info. */
  arrange(
    engine: Wasm.Engine,
    shown: ShownScene,
    files: ObjectFiles,
    withDefaults: (scene: Scene) => Scene,
  ): Omit<Contents, "shownLabels"> {
    const { scene, info } = shown;
    const terrain = factsOf(shown);
    const site = `${info.crs} ${terrain.size} ${engine.toCrs(0, 0)} ${engine.toCrs(...terrain.size)} ${engine.toLonLat(0, 0)}`;
    const round = { engine, info, terrain, files, site };
    const { features, vegetation } = scene;
    const filled = this.#memo.get(
      "features",
      [features],
      () => features && withDefaults({ terrain: scene.terrain, features }).features,
    );
    const sets = Object.entries(filled ?? {}).map(([id, entry]) => this.#setOf(round, id, entry));

    const noted = new Set<ModelData>();
    const dataOf = (key: string, src: unknown): ModelData => {
      const data = files.models.get(src) as ModelData;
      if (!noted.has(data)) this.#noteModel(round, key, data);
      noted.add(data);
      return data;
    };
    const models = this.#placed(round, "models", scene.models).map(([id, entry, place]): PlacedModel => {
      const turn = terrain.north + ((entry.heading ?? 0) * Math.PI) / 180;
      return { id, data: dataOf(childKey("models", id), entry.src), place, turn, scale: entry.scale ?? 1 };
    });
    const listed = Array.isArray(vegetation) ? vegetation : [];
    const plants = listed.flatMap(({ src, density }, at) =>
      src && density !== 0 ? dataOf(`vegetation[${at}]`, src) : [],
    );
    const ownLabels = this.#placed(round, "labels", scene.labels).map(
      ([id, { text }, place]): Label => ({ key: id, text: labelText(text), place, hasStem: true }),
    );
    const isAuto = (): boolean =>
      withDefaults({ ...scene, features: undefined, labels: undefined, models: undefined }).vegetation === "auto";
    const hasTrees =
      listed.some(({ kind }) => ["conifer", "broadleaf", "model"].includes(kind)) ||
      this.#memo.get("trees", [vegetation, scene.layers, scene.terrain, scene.climate], isAuto);
    const ownSets = sets.map(({ set }) => set);
    const fill = this.#memo.get(
      "fill",
      sets.flatMap(({ fillInputs }) => fillInputs),
      () => fillOf(ownSets, terrain.size),
    );
    this.#memo.turn();
    const labels = [...ownLabels.filter(({ text }) => text), ...sets.flatMap((own) => own.labels)];
    return { terrain, hasTrees, sets: ownSets, fill, labels, models, plants };
  }
}
