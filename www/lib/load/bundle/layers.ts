// Makes layers for a set's splat channels and masks, from its textures or else from built-in materials.
import type { Layer, Scene } from "../../generated/scene.ts";
import type { Choices } from "./choices.ts";
import { type Material, materialOf, type Role } from "./names.ts";
import { byName } from "./paths.ts";
import { type Item, sameSubject } from "./roles.ts";

const MAX_LAYERS = 16;
const CHANNELS = ["red", "green", "blue", "alpha"];
/** In the order that artists tend to paint them: the base coat first. */
const BUILT_IN: Material[] = ["grass", "rock", "dirt", "snow", "scree", "sand"];
const COMPANIONS: [Role, "normal" | "heightMap" | "roughnessMap", string][] = [
  ["normal", "normal", "normal map"],
  ["height", "heightMap", "height map"],
  ["roughness", "roughnessMap", "roughness map"],
];

interface Slot {
  /** Where the layer lies, in words. */
  place: string;
  texture?: Item;
  mask?: Item;
  where?: Layer["where"];
}

/** By a number that leads the name or follows "layer"; otherwise natural ground first, each kind by name. */
function inChannelOrder(textures: Item[]): Item[] {
  const rank = ({ subject }: Item): number =>
    Number(/^(?:layer )?(\d+)/.exec(subject.join(" "))?.[1] ?? (materialOf(subject) ? 1e6 : 2e6));
  return [...textures].sort((a, b) => rank(a) - rank(b) || byName(a.path, b.path));
}

function textureFor(mask: Item, textures: Item[]): Item | undefined {
  const material = materialOf(mask.subject);
  return (
    textures.find((texture) => sameSubject(texture, mask)) ??
    textures.find(({ subject }) => subject.every((word) => mask.subject.includes(word))) ??
    textures.find(({ subject }) => material && materialOf(subject) === material)
  );
}

/** With nothing to place them, one texture covers the ground and a rock covers the cliffs. */
function slotsByRule(textures: Item[]): Slot[] {
  const of = (material: Material): Item | undefined => textures.find(({ subject }) => materialOf(subject) === material);
  const base = of("grass") ?? of("dirt") ?? of("sand") ?? of("rock");
  const cliffs: Slot = { place: "on steep ground", texture: of("rock"), where: { slope: [35, 90] } };
  if (!base) return [];
  return [{ place: "everywhere", texture: base }, ...(cliffs.texture && cliffs.texture !== base ? [cliffs] : [])];
}

function slotsOf(splats: Item[], masks: Item[], textures: Item[], hasColorMap: boolean): Slot[] {
  const masked = masks.map((mask): Slot => ({ place: `by ${mask.path}`, mask, texture: textureFor(mask, textures) }));
  const spare = inChannelOrder(textures.filter((texture) => !masked.some((slot) => slot.texture === texture)));
  const slots = splats.flatMap((splat, index) =>
    CHANNELS.flatMap((channel, number): Slot[] => {
      const exists = splat.isGrey ? number === 0 : number < 3 || splat.hasAlpha !== false;
      if (exists) return [{ place: `by the ${channel} of ${splat.path}`, texture: spare.shift() }];
      // Every splat but the last takes four layers, whatever its channels.
      return index < splats.length - 1 ? [{ place: "nowhere" }] : [];
    }),
  );
  if (slots.length > 0 || hasColorMap) return [...slots, ...masked];
  const [first, second] = masked;
  if (!first) return slotsByRule(spare);
  // Weights are normalised, so a lone mask needs something to paint over.
  return second
    ? masked
    : [
        { place: "under the mask", texture: spare[0] },
        { ...first, where: {} },
      ];
}

/** `items` are the files that do not span the terrain, and its splats and masks. */
export function makeLayers(items: Item[], hasColorMap: boolean, choices: Choices): Pick<Scene, "splats" | "layers"> {
  const having = (role: Role): Item[] => items.filter((item) => item.role === role);
  const splats = having("splat").slice(0, MAX_LAYERS / CHANNELS.length);
  const textures = having("color").filter((item, index, all) => all.findIndex((b) => sameSubject(item, b)) === index);
  const slots = slotsOf(splats, having("mask"), textures, hasColorMap).slice(0, MAX_LAYERS);
  if (slots.length === 0) return {};

  const named = slots.map(({ mask, texture }) => materialOf((mask ?? texture)?.subject ?? []));
  const unnamed = [...BUILT_IN.filter((material) => !named.includes(material)), ...BUILT_IN];
  let unnamedTaken = 0;
  const layerOf = ({ place, texture, mask, where }: Slot, index: number): Layer => {
    const key = `layers[${index}]`;
    const layer: Layer = where ? { where } : {};
    if (mask) layer.mask = choices.take(mask, `${key}.mask`, "a layer's mask");
    if (!texture) {
      layer.material = named[index] ?? unnamed[unnamedTaken++ % unnamed.length];
      choices.assume(`${key}.material`, layer.material, `Built-in ${layer.material} is placed ${place}.`);
      return layer;
    }
    layer.albedo = choices.take(texture, `${key}.albedo`, `the texture placed ${place}`);
    for (const [role, property, what] of COMPANIONS) {
      const map = having(role).find((item) => sameSubject(item, texture));
      if (map) layer[property] = choices.take(map, `${key}.${property}`, `the ${what} of ${texture.path}`);
      if (role !== "normal" || !map?.isDirectX) continue;
      layer.normalConvention = "directx";
      choices.assume(`${key}.normalConvention`, "directx", `The name of ${map.path} says that green points down.`);
    }
    return layer;
  };
  const files = splats.map((splat, index) => choices.take(splat, `splats[${index}]`, "a splat map"));
  return { ...(files.length > 0 && { splats: files }), layers: slots.map(layerOf) };
}
