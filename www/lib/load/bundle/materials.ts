// Gathers a bundle's tiling textures into materials, and gives a layer its maps, however they are packed.
import type { Layer } from "../../generated/scene.ts";
import type { Choices } from "./choices.ts";
import type { Inspector } from "./inspection.ts";
import { normalConvention } from "./normals.ts";
import { type Assignment, byQuality } from "./roles/assignment.ts";
import { type Candidate, groupBy } from "./roles/candidates.ts";
import type { Channel, Packing } from "./roles/conventions.ts";
import { hasVaryingAlpha } from "./roles/pixels.ts";

export interface Texture {
  albedo: Candidate;
  /** Best first. */
  normals: Candidate[];
  maps: Candidate[];
}

/** Where a grey input is found. Without a channel, it is the whole file. */
interface GreyMap {
  file: Candidate;
  channel?: Channel;
  invert?: boolean;
}

export const CHANNEL_NAMES = { r: "red", g: "green", b: "blue", a: "alpha" } as const;

export function texturesOf({ having }: Assignment, choices: Choices): Texture[] {
  const [normals, maps] = [new Set(having("layerNormal")), new Set(having("layerMap"))];
  return groupBy(having("albedo"), ({ siblings }) => String(siblings[0]?.path)).map((group) => {
    const byName = (a: Candidate, b: Candidate): number => Number(b.isNamed) - Number(a.isNamed) || byQuality(a, b);
    const [albedo, ...others] = group.sort(byName) as [Candidate, ...Candidate[]];
    for (const other of others) choices.passOver(other, `${albedo.path} is that material's colour in its place.`);
    const own = (files: Set<Candidate>): Candidate[] =>
      albedo.siblings.filter((file) => files.has(file)).sort(byQuality);
    // Libraries ship both conventions, and OpenGL's needs no setting.
    const rank = ({ convention }: Candidate): number => Number(convention === "directx");
    return { albedo, normals: own(normals).sort((a, b) => rank(a) - rank(b)), maps: own(maps) };
  });
}

export const filesOf = ({ albedo, normals, maps }: Texture): Candidate[] => [albedo, ...normals, ...maps];

/** A file of its own comes before a channel of another. */
function findGrey(files: Candidate[], content: keyof Packing): GreyMap | undefined {
  const whole = files.filter(({ holds }) => holds === content);
  // Megascans ships a displacement map and a finer, flatter bump map.
  const file = whole.find(({ path }) => !/bump/i.test(path)) ?? whole[0];
  if (file) return { file };
  const packed = files.find(
    ({ packing, hasAlpha }) => packing[content] && (packing[content] !== "a" || hasAlpha !== false),
  );
  return packed && { file: packed, channel: packed.packing[content] };
}

/** `albedoAlpha` is what the tool that wrote the files keeps in a colour texture's alpha. */
export async function texturedLayer(
  texture: Texture,
  key: string,
  place: string,
  albedoAlpha: keyof Packing | undefined,
  inspector: Inspector,
  choices: Choices,
): Promise<Layer> {
  const { albedo, normals, maps } = texture;
  const layer: Layer = { albedo: choices.takeMap(albedo, `${key}.albedo`, `the texture placed ${place}`) };
  const [normal] = normals;
  if (normal) {
    layer.normal = choices.takeMap(normal, `${key}.normal`, `the normal map of ${albedo.path}`);
    Object.assign(layer, await normalConvention(normal, key, inspector, choices));
  }

  const files = [...maps, albedo, ...normals.slice(0, 1)];
  const height = findGrey(files, "height");
  const direct = findGrey(files, "roughness");
  let gloss = findGrey(files, "gloss");
  if (!direct && !gloss && albedoAlpha === "gloss" && albedo.hasAlpha !== false && !albedo.packing.height) {
    const survey = await inspector.survey(albedo);
    if (survey && hasVaryingAlpha(survey)) gloss = { file: albedo, channel: "a" };
  }
  const roughness = direct ?? (gloss && { ...gloss, invert: true });
  for (const [property, found, what] of [
    ["heightMap", height, "height"],
    ["roughnessMap", roughness, roughness?.invert ? "smoothness" : "roughness"],
  ] as const) {
    if (!found) continue;
    const { file, channel, invert } = found;
    const where = channel ? `, in its ${CHANNEL_NAMES[channel]}` : "";
    const src = choices.takeMap(file, `${key}.${property}`, `the ${what} of ${albedo.path}${where}`);
    layer[property] = channel || invert ? { src, ...(channel && { channel }), ...(invert && { invert }) } : src;
  }
  for (const file of filesOf(texture))
    if (choices.isFree(file))
      choices.passOver(file, `The layer of ${albedo.path} has what it holds from another file.`);
  return layer;
}
