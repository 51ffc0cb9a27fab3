// Tells a layer from the others while it is edited, moved and brought back by Undo.
import type { Scene } from "fellscape";
import type { Layer } from "../keys.ts";

/** A symbol is copied with the layer but left out of JSON, so it is never saved. */
const ID = Symbol("id");
type Identified = Layer & { [ID]?: number };

let count = 0;

export const idOf = (layer: Identified | undefined): number | undefined => layer?.[ID];

export function withLayerIds(scene: Scene): Scene {
  if (!scene.layers?.some((layer) => !idOf(layer))) return scene;
  return { ...scene, layers: scene.layers.map((layer) => (idOf(layer) ? layer : { ...layer, [ID]: ++count })) };
}
