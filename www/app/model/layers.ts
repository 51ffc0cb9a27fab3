// Changes to the list of layers.
import type { Scene } from "fellscape";
import type { Editor } from "./editor.ts";
import type { Changes, Layer, Pair } from "./keys.ts";

export const MAX_LAYERS = 16;

export const isAutomatic = ({ layers, terrain }: Scene): boolean => !layers?.length && !terrain.colorMap;

/** The scene's layers, or else rules that come close to the automatic placement, which also reads the land's shape. */
export function editableLayers(editor: Editor): Layer[] {
  const { scene, box } = editor;
  if (!isAutomatic(scene)) return scene.layers ?? [];
  const [low, high] = box.heights;
  const relief = high - low;
  const between = (from: number, to: number): Pair => [Number(from.toPrecision(4)), Number(to.toPrecision(4))];
  const isReal = !scene.terrain.heightRange && !editor.guess("terrain.heightRange");
  const snowLine = Math.max(low + 0.72 * relief, ...(isReal ? [2000, low + 700] : []));
  const [treeLine, top] = [low + 0.82 * (snowLine - low), high + 0.05 * relief];
  const shore = scene.water && scene.water.level / box.exaggeration + 0.006 * relief;
  const isMountain = relief >= 80;
  const layers: (Layer | false)[] = [
    { material: "grass" },
    isMountain && treeLine < high && { material: "scree", where: { height: between(treeLine, top) } },
    { material: "rock", where: { slope: [38, 90] } },
    shore !== undefined &&
      shore > low && { material: "sand", where: { height: between(low - 0.05 * relief, shore), slope: [0, 25] } },
    isMountain && snowLine < high && { material: "snow", where: { height: between(snowLine, top), slope: [0, 48] } },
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

/** The layers and one more, on middling slopes, where it will be seen. */
export function withNewLayer(editor: Editor, surface: Layer): Layer[] {
  const layers = editableLayers(editor);
  return [...layers, { ...surface, where: { slope: [20, 35] } }];
}

/** Where a layer keeps its strengths while they are switched off. No scene file or viewer sees a symbol. */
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
