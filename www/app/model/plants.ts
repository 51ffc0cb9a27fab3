// Switching a kind of plant off and on.
import type { Model, Scene } from "fellscape";
import { MAX_VEGETATION } from "../../lib/generated/scene-tables.ts";
import { omit, type Plants, plantsOf } from "./keys.ts";
import { idOf } from "./layers/identity.ts";
import { memoryOf, withMemory } from "./memory.ts";
import { withTreeLine } from "./tree-line.ts";

export function withoutKind(scene: Scene, kind: Plants["kind"]): Scene {
  const [vegetation, layers] = [plantsOf(scene), scene.layers ?? []];
  const others = vegetation.filter((plants) => plants.kind !== kind);
  const noted = vegetation.map((plants, place) => ({ ...plants, place, layerId: idOf(layers[plants.layer ?? -1]) }));
  const earlier = memoryOf(scene).vegetation?.filter((plants) => plants.kind !== kind) ?? [];
  const { beforePlants } = memoryOf(scene);
  return withMemory(
    { ...scene, vegetation: others.length > 0 ? others : beforePlants },
    { vegetation: [...earlier, ...noted.filter((plants) => plants.kind === kind)] },
  );
}

/** What a scene had before its first plants comes back when the last are switched off. */
const readyForPlants = (scene: Scene): Scene =>
  plantsOf(scene).length > 0 ? scene : withMemory(scene, { beforePlants: scene.vegetation });

export function withKind(given: Scene, kind: Plants["kind"]): Scene {
  const scene = readyForPlants(given);
  const vegetation = [...plantsOf(scene)];
  const known = memoryOf(scene).vegetation?.filter((plants) => plants.kind === kind) ?? [];
  if (known.length === 0) return { ...scene, vegetation: [...vegetation, { kind }] };
  for (const { place = 0, layerId, ...plants } of known.slice(0, MAX_VEGETATION - vegetation.length)) {
    const layer = scene.layers?.findIndex((own) => idOf(own) === layerId) ?? -1;
    const unplaced = layerId ? withTreeLine(omit(plants, ["layer"]), true) : plants;
    vegetation.splice(place, 0, layer < 0 ? unplaced : { ...plants, layer });
  }
  return { ...scene, vegetation };
}

export function withScattered(given: Scene, { src, scale }: Partial<Model> = {}): Scene {
  const scene = readyForPlants(given);
  const size = scale && Math.min(Math.max(scale, 0.1), 3);
  return { ...scene, vegetation: [...plantsOf(scene), { kind: "model", src, density: 0.3, ...(size && { size }) }] };
}
