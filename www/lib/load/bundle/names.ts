// What a file's name says about its role in a bundle.
import type { Layer } from "../../generated/scene.ts";
import { baseName } from "./paths.ts";

export type Role = "height" | "splat" | "mask" | "normal" | "color" | "occlusion" | "roughness" | "sky" | "other";
export type Material = NonNullable<Layer["material"]>;

export interface NameHints {
  role: Role | undefined;
  /** The words that say what it is a map of: "rock" in rock_normal_2k.png. */
  subject: string[];
  isDirectX: boolean;
}

/** The first that matches wins, so that height_normal is a normal map and albedo_roughness a colour. */
const ROLE_WORDS: [Role, RegExp][] = [
  ["other", /^(preview|thumb|thumbnail|screenshot|icon|favicon|logo|poster)$/],
  ["splat", /^(splat|splatalpha|alphamap|control)(s|maps?)?$/],
  ["mask", /^(mask|weight|blend)(s|maps?)?$/],
  ["normal", /^(normal|norm|nor|nrm)(s|map|gl|dx)?$/],
  ["color", /^(albedo|diffuse|diff|(base)?colou?r|col|sat|satellite|ortho|orthophoto|imagery)(s|map)?$/],
  ["occlusion", /^(ao|occlusion|ambientocclusion)(map)?$/],
  ["roughness", /^(roughness|rough)(map)?$/],
  ["height", /^(height|heightfield|elevation|elev|dem|dtm|dsm|displacement|disp|depth|bump|terrarium)(s|map)?$/],
  ["sky", /^(hdri|sky|skybox|environment|env|panorama)(map)?$/],
  ["color", /^(texture|tex)(map)?$/],
  ["other", /^(metallic|metalness|specular|gloss|arm|orm|flow|wear|deposits?|slope|curvature|hillshade)(map)?$/],
];
/** Suffixes, as in rock_n.png. They count only as a name's last word. */
const LETTERS = new Map<string | undefined, Role>([
  ["n", "normal"],
  ["d", "color"],
  ["h", "height"],
  ["r", "roughness"],
]);
const FILLER = /^(maps?|terrain|landscape|macro|global|world|base|ambient|alpha|out|output|gl|dx|opengl|directx|open)$/;

const MATERIAL_WORDS: [Material, RegExp][] = [
  ["snow", /^(snow|snowy|snowfall|ice|glacier)$/],
  ["sand", /^(sand|sandy|beach|desert|dunes?|shore)$/],
  ["scree", /^(scree|gravel|talus|debris|pebbles|rubble)$/],
  ["rock", /^(rocks?|rocky|cliffs?|stones?|granite)$/],
  ["grass", /^(grass|grassy|meadow|moss|forest|vegetation|trees)$/],
  ["dirt", /^(dirt|soil|mud|earth|ground|leaves|path)$/],
];

export function materialOf(subject: string[]): Material | undefined {
  return MATERIAL_WORDS.find(([, pattern]) => subject.some((word) => pattern.test(word)))?.[0];
}

export function readName(path: string): NameHints {
  const stem = baseName(path).replace(/\.[^.]*$/, "");
  const spaced = stem.replace(/(?<![a-z\d])\d+(k|-?bit)(?![a-z])|direct_?x/gi, " ").replace(/([a-z])([A-Z])/g, "$1 $2");
  const words: string[] = spaced.toLowerCase().match(/\p{L}+|\d+/gu) ?? [];
  const byWord = ROLE_WORDS.find(([, pattern]) => words.some((word) => pattern.test(word)))?.[0];
  const byLetter = byWord || words.length < 2 ? undefined : LETTERS.get(words.at(-1));
  const isSubject = (word: string): boolean => !FILLER.test(word) && !ROLE_WORDS.some(([, each]) => each.test(word));
  return {
    role: byWord ?? byLetter,
    subject: (byLetter ? words.slice(0, -1) : words).filter(isSubject),
    isDirectX: /direct_?x/i.test(stem) || words.some((word) => /^(normal)?dx$/.test(word)),
  };
}
