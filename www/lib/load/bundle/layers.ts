// Makes layers for a bundle's splat channels and masks, from its textures or else from built-in materials.
import type { Layer, Scene, Terrain } from "../../generated/scene.ts";
import { MAX_LAYERS, MAX_SPLATS } from "../../generated/scene-tables.ts";
import type { Choices } from "./choices.ts";
import { type Material, materialOf, type Role } from "./names.ts";
import { byName } from "./paths.ts";
import { type ClassifiedFile, sameSubject } from "./roles.ts";

const CHANNELS = ["red", "green", "blue", "alpha"];
/** In the order that artists tend to paint them, with the base layer first. */
const BUILT_IN: Material[] = ["grass", "rock", "dirt", "snow", "scree", "sand"];
const LAYER_MAPS: [Role, "normal" | "heightMap" | "roughnessMap", string][] = [
  ["normal", "normal", "normal map"],
  ["height", "heightMap", "height map"],
  ["roughness", "roughnessMap", "roughness map"],
];

/** A layer before its files have been taken and reported. */
interface LayerPlan {
  /** Where the layer lies, in words. */
  place: string;
  texture?: ClassifiedFile;
  mask?: ClassifiedFile;
  where?: Layer["where"];
}

/** By a number that leads the name or follows "layer"; otherwise natural ground first, each kind by name. */
function inChannelOrder(textures: ClassifiedFile[]): ClassifiedFile[] {
  const rank = ({ subject }: ClassifiedFile): number =>
    Number(/^(?:layer )?(\d+)/.exec(subject.join(" "))?.[1] ?? (materialOf(subject) ? 1e6 : 2e6));
  return [...textures].sort((a, b) => rank(a) - rank(b) || byName(a.path, b.path));
}

function textureFor(mask: ClassifiedFile, textures: ClassifiedFile[]): ClassifiedFile | undefined {
  const material = materialOf(mask.subject);
  return (
    textures.find((texture) => sameSubject(texture, mask)) ??
    textures.find(({ subject }) => subject.every((word) => mask.subject.includes(word))) ??
    textures.find(({ subject }) => material && materialOf(subject) === material)
  );
}

/** With no splat or mask, one texture covers the ground and a rock covers the cliffs. */
function planLayersBySlope(textures: ClassifiedFile[]): LayerPlan[] {
  const of = (material: Material): ClassifiedFile | undefined =>
    textures.find(({ subject }) => materialOf(subject) === material);
  const base = of("grass") ?? of("dirt") ?? of("sand") ?? of("rock");
  const cliffs: LayerPlan = { place: "on steep ground", texture: of("rock"), where: { slope: [35, 90] } };
  if (!base) return [];
  return [{ place: "everywhere", texture: base }, ...(cliffs.texture && cliffs.texture !== base ? [cliffs] : [])];
}

function planLayers(
  splats: ClassifiedFile[],
  masks: ClassifiedFile[],
  textures: ClassifiedFile[],
  { colorMap }: Terrain,
): LayerPlan[] {
  const masked = masks.map(
    (mask): LayerPlan => ({ place: `by ${mask.path}`, mask, texture: textureFor(mask, textures) }),
  );
  const unassigned = inChannelOrder(textures.filter((texture) => !masked.some((plan) => plan.texture === texture)));
  const plans = splats.flatMap((splat, index) =>
    CHANNELS.flatMap((channel, number): LayerPlan[] => {
      const exists = splat.isGrey ? number === 0 : number < 3 || splat.hasAlpha !== false;
      if (exists) return [{ place: `by the ${channel} of ${splat.path}`, texture: unassigned.shift() }];
      // Every splat but the last takes four layers, whatever its channels.
      return index < splats.length - 1 ? [{ place: "nowhere" }] : [];
    }),
  );
  if (plans.length > 0 || colorMap) return [...plans, ...masked];
  const [first, second] = masked;
  if (!first) return planLayersBySlope(unassigned);
  // Weights are normalised, so a lone mask needs something to paint over.
  return second
    ? masked
    : [
        { place: "under the mask", texture: unassigned[0] },
        { ...first, where: {} },
      ];
}

/** `items` are the files that do not span the terrain, and its splats and masks. */
export function makeLayers(
  items: ClassifiedFile[],
  terrain: Terrain,
  choices: Choices,
): Pick<Scene, "splats" | "layers"> {
  const having = (role: Role): ClassifiedFile[] => items.filter((item) => item.role === role);
  const splats = having("splat").slice(0, MAX_SPLATS);
  const textures = having("color").filter((item, index, all) => all.findIndex((b) => sameSubject(item, b)) === index);
  const plans = planLayers(splats, having("mask"), textures, terrain).slice(0, MAX_LAYERS);
  if (plans.length === 0) return {};

  const named = plans.map(({ mask, texture }) => materialOf((mask ?? texture)?.subject ?? []));
  const unnamed = [...BUILT_IN.filter((material) => !named.includes(material)), ...BUILT_IN];
  let unnamedTaken = 0;
  const layerOf = ({ place, texture, mask, where }: LayerPlan, index: number): Layer => {
    const key = `layers[${index}]`;
    const layer: Layer = where ? { where } : {};
    if (mask) layer.mask = choices.take(mask, `${key}.mask`, "a layer's mask");
    if (!texture) {
      layer.material = named[index] ?? unnamed[unnamedTaken++ % unnamed.length];
      choices.assume(`${key}.material`, layer.material, `Built-in ${layer.material} is placed ${place}.`);
      return layer;
    }
    layer.albedo = choices.take(texture, `${key}.albedo`, `the texture placed ${place}`);
    for (const [role, property, what] of LAYER_MAPS) {
      const map = having(role).find((item) => sameSubject(item, texture));
      if (map) layer[property] = choices.take(map, `${key}.${property}`, `the ${what} of ${texture.path}`);
      if (role !== "normal" || !map?.isDirectX) continue;
      layer.normalConvention = "directx";
      choices.assume(`${key}.normalConvention`, "directx", `The name of ${map.path} says that green points down.`);
    }
    return layer;
  };
  const files = splats.map((splat, index) => choices.take(splat, `splats[${index}]`, "a splat map"));
  return { ...(files.length > 0 && { splats: files }), layers: plans.map(layerOf) };
}
