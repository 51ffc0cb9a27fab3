// Makes layers for a bundle's splat channels and masks, from its textures or else from built-in materials.
import type { Layer, Scene } from "../../generated/scene.ts";
import { MAX_LAYERS, MAX_SPLATS } from "../../generated/scene-tables.ts";
import type { Choices } from "./choices.ts";
import type { Inspector } from "./inspection.ts";
import { CHANNEL_NAMES, filesOf, type Texture, texturedLayer, texturesOf } from "./materials.ts";
import { byName } from "./paths.ts";
import { type Assignment, byQuality } from "./roles/assignment.ts";
import type { Candidate } from "./roles/candidates.ts";
import type { Channel, Packing } from "./roles/conventions.ts";
import type { Material } from "./roles/names.ts";
import { hasVaryingAlpha, isFlat } from "./roles/pixels.ts";

/** In the order that artists tend to paint them, with the base layer first. */
const BUILT_IN: Material[] = ["grass", "rock", "dirt", "snow", "scree", "sand"];

/** A layer before its files have been taken and reported. */
interface LayerPlan {
  /** Where the layer lies, in words. */
  place: string;
  texture?: Texture;
  splat?: { index: number; channel: Channel };
  mask?: Candidate;
  where?: Layer["where"];
}

const nameOf = ({ subject }: Candidate): string => subject.join(" ");
const isPartOf = (part: Candidate, whole: Candidate): boolean =>
  part.subject.every((word) => whole.subject.includes(word));
const numberOf = (splat: Candidate): number => Number(splat.subject.findLast((word) => /^\d/.test(word)) ?? -1);

/** Tools start a splat with all the weight on the first layer. */
const isUnpainted = ({ survey }: Candidate): boolean =>
  survey !== undefined && isFlat(survey) && !hasVaryingAlpha(survey) && survey.high[1] + survey.high[2] === 0;

function chooseSplats(found: Candidate[], hasTextures: boolean, choices: Choices): Candidate[] {
  const kept: Candidate[] = [];
  for (const splat of [...found].sort((a, b) => a.subject.length - b.subject.length || byQuality(a, b))) {
    // Such as splatmap_00_y beside splatmap_00, or one splat in two formats.
    const twin = kept.find((other) => numberOf(other) === numberOf(splat) && isPartOf(other, splat));
    if (twin) choices.passOver(splat, `It seems to be another version of ${twin.path}.`);
    else if (!hasTextures && found.every(isUnpainted)) choices.passOver(splat, "Nothing is painted on it.");
    else kept.push(splat);
  }
  kept.sort((a, b) => numberOf(a) - numberOf(b) || byName(a.path, b.path));
  for (const splat of kept.splice(MAX_SPLATS)) choices.passOver(splat, `A scene has at most ${MAX_SPLATS} splats.`);
  return kept;
}

function channelsOf({ isGrey, hasAlpha, survey }: Candidate): Channel[] {
  // Alpha that is opaque everywhere is no weight.
  const hasWeightInAlpha = survey ? survey.low[3] < 1 : hasAlpha !== false;
  if (isGrey && !(survey && hasWeightInAlpha)) return ["r"];
  return hasWeightInAlpha ? ["r", "g", "b", "a"] : ["r", "g", "b"];
}

/** By a number that leads the name or follows "layer"; otherwise natural ground first, each kind by name. */
function inChannelOrder(textures: Texture[]): Texture[] {
  const rank = ({ albedo }: Texture): number =>
    Number(/(?:^|\blayer )(\d+)/.exec(nameOf(albedo))?.[1] ?? (albedo.material ? 1e6 : 2e6));
  return [...textures].sort((a, b) => rank(a) - rank(b) || byName(a.albedo.path, b.albedo.path));
}

function textureFor(mask: Candidate, textures: Texture[]): Texture | undefined {
  return (
    textures.find(({ albedo }) => nameOf(albedo) === nameOf(mask)) ??
    textures.find(({ albedo }) => albedo.subject.length > 0 && isPartOf(albedo, mask)) ??
    textures.find(({ albedo }) => mask.material && albedo.material === mask.material)
  );
}

/** With no splat or mask, one texture covers the ground and a rock covers the cliffs. */
function planLayersBySlope(textures: Texture[]): LayerPlan[] {
  const of = (material: Material): Texture | undefined => textures.find(({ albedo }) => albedo.material === material);
  const unknown = textures.find(({ albedo }) => !albedo.material);
  const base = of("grass") ?? of("dirt") ?? of("sand") ?? unknown ?? of("rock");
  const cliffs: LayerPlan = { place: "on steep ground", texture: of("rock"), where: { slope: [35, 90] } };
  if (!base) return [];
  return [{ place: "everywhere", texture: base }, ...(cliffs.texture && cliffs.texture !== base ? [cliffs] : [])];
}

function planLayers(splats: Candidate[], masks: Candidate[], textures: Texture[], hasColorMap: boolean): LayerPlan[] {
  const masked = masks.map(
    (mask): LayerPlan => ({ place: `by ${mask.path}`, mask, texture: textureFor(mask, textures) }),
  );
  const unassigned = inChannelOrder(textures.filter((texture) => !masked.some((plan) => plan.texture === texture)));
  const plans = splats.flatMap((splat, index) =>
    channelsOf(splat).map(
      (channel): LayerPlan => ({
        place: `by the ${CHANNEL_NAMES[channel]} of ${splat.path}`,
        splat: { index, channel },
        texture: unassigned.shift(),
      }),
    ),
  );
  if (plans.length > 0 || hasColorMap) return [...plans, ...masked];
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

/** `albedoAlpha` is what the tool that wrote the files keeps in a colour texture's alpha. */
export async function makeLayers(
  assignment: Assignment,
  hasColorMap: boolean,
  albedoAlpha: keyof Packing | undefined,
  inspector: Inspector,
  choices: Choices,
): Promise<Pick<Scene, "splats" | "layers">> {
  const textures = texturesOf(assignment, choices);
  const splats = chooseSplats(assignment.having("splat"), textures.length > 0, choices);
  const plans = planLayers(splats, assignment.having("mask"), textures, hasColorMap);
  for (const { mask } of plans.splice(MAX_LAYERS))
    if (mask) choices.passOver(mask, `A scene has at most ${MAX_LAYERS} layers.`);
  for (const file of textures.filter((texture) => !plans.some((plan) => plan.texture === texture)).flatMap(filesOf))
    choices.passOver(file, "No splat channel or mask is left to place its material.");
  if (plans.length === 0) return {};

  const named = plans.map(({ mask, texture }) => (mask ?? texture?.albedo)?.material);
  const unnamed = [...BUILT_IN.filter((material) => !named.includes(material)), ...BUILT_IN];
  let unnamedTaken = 0;
  const layerOf = async ({ place, texture, splat, mask, where }: LayerPlan, index: number): Promise<Layer> => {
    const key = `layers[${index}]`;
    const layer: Layer = { ...(splat && { splat }), ...(where && { where }) };
    if (mask) layer.mask = choices.takeMap(mask, `${key}.mask`, "a layer's mask");
    if (texture) return { ...layer, ...(await texturedLayer(texture, key, place, albedoAlpha, inspector, choices)) };
    const material = named[index] ?? unnamed[unnamedTaken++ % unnamed.length];
    choices.assume(`${key}.material`, material, `Built-in ${material} is placed ${place}.`);
    return { ...layer, material };
  };
  const files = splats.map((splat, index) => choices.takeMap(splat, `splats[${index}]`, "a splat map"));
  // The normal maps are read side by side. The layers are then made in turn, so that their assumptions are in order.
  const normals = new Set(plans.flatMap(({ texture }) => texture?.normals[0] ?? []));
  await Promise.all([...normals].map((map) => map.convention ?? inspector.survey(map.coarser[0] ?? map)));
  const layers: Layer[] = [];
  for (const [index, plan] of plans.entries()) layers.push(await layerOf(plan, index));
  return { ...(files.length > 0 && { splats: files }), layers };
}
