// Chooses the material on a splat's channel or within a mask.
import type { Scene } from "fellscape";
import { MAX_LAYERS } from "../../../lib/generated/scene-tables.ts";
import type { Layer } from "../keys.ts";
import { withLayer, withLayersSwapped, withLayerUnplaced, withNewLayer } from "./list.ts";
import { isBase, isUnplaced, type Placing, withPlacing } from "./placing.ts";
import { surfaceFor, surfaceOf, type Texture, withTexture } from "./surface.ts";

/** Some ground, and the place of the layer that has it, if any does. */
export interface Ground {
  placing: Placing;
  holder: number | undefined;
}

/** Gives the ground to the layer at `place`, in exchange for its own. Undefined leaves the ground bare. */
export function withLayerOn(scene: Scene, { placing, holder }: Ground, place: number | undefined): Scene {
  if (place === holder) return scene;
  if (place === undefined) return withLayerUnplaced(scene, holder as number);
  if (holder !== undefined) return withLayersSwapped(scene, holder, place);
  const { layers = [] } = scene;
  const isFree = isUnplaced(scene, place) && !isBase(scene, place);
  // With nothing to take in exchange, a layer keeps its own ground, and a copy takes this.
  return isFree || layers.length >= MAX_LAYERS
    ? withLayer(scene, place, (layer) => withPlacing(layer, placing))
    : withNewLayer(scene, surfaceOf(layers[place] ?? {}), placing);
}

export function withTextureOn(scene: Scene, { placing, holder }: Ground, texture: Texture, known: Layer[]): Scene {
  if (holder === undefined) return withNewLayer(scene, surfaceFor(texture, known), placing);
  return withLayer(scene, holder, (layer) => withTexture(layer, texture, known));
}
