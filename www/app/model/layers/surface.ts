// What a layer looks like: its texture, and the maps and values that belong to that texture.
import { MATERIALS } from "../../../lib/generated/scene-tables.ts";
import { type Layer, omit, pick } from "../keys.ts";
import { nameOf, type Sources } from "../names.ts";

export type Material = NonNullable<Layer["material"]>;
/** A built-in material's name or a texture. Undefined is a flat colour. */
export type Texture = Material | Sources | undefined;

const KEYS = [
  "albedo",
  "material",
  "color",
  "tint",
  "saturation",
  "tileSize",
  "stretch",
  "normal",
  "normalConvention",
  "normalStrength",
  "detailNormal",
  "heightMap",
  "roughnessMap",
  "roughness",
  "metalness",
] as const;
export type Surface = Pick<Layer, (typeof KEYS)[number]>;

/** Where a layer keeps its normals' strengths while they are switched off. */
const STRENGTHS = Symbol("strengths");
/** The surfaces that a layer has had, latest first. */
const TRIED = Symbol("tried");
type Tuned = Layer & { [STRENGTHS]?: (number | undefined)[]; [TRIED]?: Surface[] };

export const textureOf = ({ material, albedo }: Surface): Texture => material ?? albedo;

/** A menu offers a list from coarse to fine as its files, so each of them stands for it. */
const hasTexture = (surface: Surface, texture: Texture): boolean =>
  [textureOf(surface)].flat().some((own) => [texture].flat().includes(own));

/** The finest file of a list brings the whole list back. Any other is used alone. */
const withChosen = (surface: Surface, texture: Texture): Surface =>
  !surface.albedo || [surface.albedo].flat().at(-1) === texture ? surface : { ...surface, albedo: texture };

export const layerName = ({ material, albedo }: Surface): string =>
  material ? material.charAt(0).toUpperCase() + material.slice(1) : albedo ? nameOf(albedo) : "Flat colour";

export const hasNormals = (layer: Layer): boolean => Boolean(layer.material ?? layer.normal ?? layer.detailNormal);

const isFlattened = ({ normalStrength, detailNormal }: Layer): boolean =>
  normalStrength === 0 && (!detailNormal || detailNormal.strength === 0);

export const showsNormals = (layer: Layer): boolean => hasNormals(layer) && !isFlattened(layer);

export function withNormals(layer: Tuned, isOn: boolean): Tuned {
  if (isFlattened(layer) !== isOn) return layer;
  const [normalStrength, strength] = isOn ? (layer[STRENGTHS] ?? []) : [0, 0];
  const detailNormal = layer.detailNormal && { ...layer.detailNormal, strength };
  const strengths = [layer.normalStrength, layer.detailNormal?.strength];
  return { ...layer, normalStrength, detailNormal, [STRENGTHS]: isOn ? undefined : strengths };
}

/** As it is with its normals switched on. */
export const surfaceOf = (layer: Layer): Surface => pick(withNormals(layer, true), KEYS);

/** A new layer, without the techniques that are switched off for the others. */
export function withTechniquesOf(others: Layer[], layer: Layer): Layer {
  const areOff = (["noTile", "triplanar"] as const).filter(
    (name) => others.length > 0 && others.every((other) => other[name] === false),
  );
  const plain = { ...layer, ...Object.fromEntries(areOff.map((name) => [name, false])) };
  return others.some(isFlattened) && !others.some(showsNormals) ? withNormals(plain, false) : plain;
}

export function withSurface(layer: Tuned, surface: Surface): Tuned {
  const tried = [surfaceOf(layer), ...(layer[TRIED] ?? []).filter((old) => !hasTexture(old, textureOf(layer)))];
  const next = { ...omit(layer, KEYS), ...surface, [TRIED]: tried };
  return isFlattened(layer) ? withNormals(next, false) : next;
}

/** A texture with the maps and values that it has in the first of `known` to use it, or else bare. */
export function surfaceFor(texture: Texture, known: Layer[]): Surface {
  const material = MATERIALS.find((name) => name === texture);
  const own = texture && !material && known.find((layer) => hasTexture(layer, texture));
  return own ? withChosen(surfaceOf(own), texture) : material ? { material } : texture ? { albedo: texture } : {};
}

/** The old texture takes its maps and its tint along, and brings them back if it is chosen again. */
export function withTexture(layer: Tuned, texture: Texture, known: Layer[]): Layer {
  if (texture === textureOf(layer)) return layer;
  if (hasTexture(layer, texture)) return { ...layer, albedo: texture };
  const tried = layer[TRIED]?.find((surface) => hasTexture(surface, texture));
  if (tried) return withSurface(layer, withChosen(tried, texture));
  return withSurface(layer, { ...(texture && pick(layer, ["tileSize"])), ...surfaceFor(texture, known) });
}

export function unusedMaterial(layers: Layer[]): Material {
  const usual: Material[] = ["grass", "rock", "dirt", "snow", "scree", "sand"];
  return usual.find((name) => !layers.some(({ material }) => material === name)) ?? "dirt";
}
