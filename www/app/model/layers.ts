// Changes to the list of layers.
import type { Scene } from "fellscape";
import type { Editor } from "./editor.ts";
import type { Changes, Layer, Pair } from "./keys.ts";

/** How far up from the lowest ground to the snow line the bare scree begins. */
const SCREE_FROM = 0.82;
/** The beach's height above the water, as a share of the relief. */
const BEACH_HEIGHT = 0.006;
/** A rule's edges are soft, so it reaches this share of the relief beyond the ground that it must cover. */
const RULE_MARGIN = 0.05;

export const isAutomatic = ({ layers, terrain }: Scene): boolean => !layers?.length && !terrain.colorMap;

/** The scene's layers, or else rules that come close to the automatic placement, which also uses curvature. */
export function editableLayers(editor: Editor): Layer[] {
  const { scene, box } = editor;
  if (!isAutomatic(scene)) return scene.layers ?? [];
  const [low, high] = box.heights;
  const relief = high - low;
  const between = (from: number, to: number): Pair => [Number(from.toPrecision(4)), Number(to.toPrecision(4))];
  const { snowLine } = editor.info;
  const bottom = low - RULE_MARGIN * relief;
  const top = high + RULE_MARGIN * relief;
  const shore = scene.water && scene.water.level / box.exaggeration + BEACH_HEIGHT * relief;
  const layers: (Layer | false)[] = [
    { material: "grass" },
    snowLine !== null && { material: "scree", where: { height: between(low + SCREE_FROM * (snowLine - low), top) } },
    { material: "rock", where: { slope: [38, 90] } },
    shore !== undefined &&
      shore > low && { material: "sand", where: { height: between(bottom, shore), slope: [0, 25] } },
    snowLine !== null && { material: "snow", where: { height: between(snowLine, top), slope: [0, 48] } },
  ];
  return layers.filter((layer) => layer !== false);
}

export const hasSplatChannel = ({ splats = [] }: Scene, index: number): boolean => index < 4 * splats.length;

/** Keeps the layers at these indexes, in this order. Vegetation follows its layer, or else does without one. */
export function rearranged({ layers = [], vegetation }: Scene, order: number[]): Changes {
  return {
    layers: order.length > 0 ? order.map((index) => layers[index]) : undefined,
    vegetation: vegetation?.map(({ layer = -1, ...plants }) =>
      order.includes(layer) ? { ...plants, layer: order.indexOf(layer) } : plants,
    ),
  };
}

/** The layers and one more, on moderate slopes, where it will be seen. */
export function withNewLayer(editor: Editor, surface: Layer): Layer[] {
  const layers = editableLayers(editor);
  return [...layers, { ...surface, where: { slope: [20, 35] } }];
}

/** Where a layer keeps its strengths while they are switched off. A symbol is left out of JSON, so it is never saved. */
const BEFORE = Symbol("before");
type Flattened = Layer & { [BEFORE]?: Layer };

export const hasNormals = (layer: Layer): boolean => Boolean(layer.material ?? layer.normal ?? layer.detailNormal);

export const showsNormals = (layer: Layer): boolean =>
  hasNormals(layer) && (layer.normalStrength !== 0 || (layer.detailNormal ? layer.detailNormal.strength !== 0 : false));

export function withNormals(layer: Flattened, isOn: boolean): Flattened {
  const before = layer[BEFORE];
  const [normalStrength, strength] = isOn ? [before?.normalStrength, before?.detailNormal?.strength] : [0, 0];
  const detailNormal = layer.detailNormal && { ...layer.detailNormal, strength };
  return { ...layer, normalStrength, detailNormal, [BEFORE]: isOn ? undefined : layer };
}
