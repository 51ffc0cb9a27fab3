// What a file's path says about it.
import type { Layer } from "../../../generated/scene.ts";
import { baseName, folderOf } from "../paths.ts";
import { CONVENTIONS, type Content, type Meaning, type NormalConvention, type Packing } from "./conventions.ts";

export type Material = NonNullable<Layer["material"]>;

export interface NameHints {
  holds: Content | undefined;
  /** Whether a term with no other meaning gave `holds`. */
  isNamed: boolean;
  of: Meaning["of"];
  packing: Packing;
  /** The words that say what it is a map of: "rock" in rock_normal_2k.png, or in rock/normal.png. */
  subject: string[];
  material: Material | undefined;
  /** As its name states it. */
  convention: NormalConvention | undefined;
  /** That of the normal map beside it, by the habit of the tool that wrote it. */
  normals: NormalConvention | undefined;
}

const MEANINGS = new Map(
  CONVENTIONS.flatMap(({ terms }) =>
    Object.entries(terms).flatMap(([names, meaning]) => names.split(" ").map((name) => [name, meaning] as const)),
  ),
);
const MAX_TERM_WORDS = 4;
/** Such as 2K, 16-bit, @0.5, 1024x1024 and "copy": they tell versions of one map apart. */
const VERSION = /(?<![a-z\d])(\d+(k|-?bits?|px)|\d{3,}x\d{3,}|lod\d|copy( \d+)?)(?![a-z\d])|@[\d.]+x?|\(\d+\)/gi;
const FILLER =
  /^(maps?|terrain|landscape|macro|global|world|base|alpha|out|output|surface|png|jpg|exr|hd|sd|sm|small|large|low|high|res|t)$/;
const FOLDER_FILLER = /^(textures?|materials?|layers?|assets?|exports?|images?|img|public|data|files|builds?|source)$/;
/** In a name without separators, such as grassnormal. */
const RUN_TOGETHER = /(?<=\p{L}{3})(albedo|basecolor|diffuse|normal|(?<!w)height|roughness|splat|mask)(?=(map)?$)/u;

const MATERIAL_WORDS: [Material, RegExp][] = [
  ["snow", /^(snow|snowy|snowfall|ice|glacier)$/],
  ["sand", /^(sand|sandy|beach|desert|dunes?|shore)$/],
  ["scree", /^(scree|gravel|talus|debris|pebbles|rubble)$/],
  ["rock", /^(rocks?|rocky|cliffs?|stones?|granite)$/],
  ["grass", /^(grass|grassy|meadow|moss|forest|vegetation|trees)$/],
  ["dirt", /^(dirt|soil|mud|earth|ground|leaves|path)$/],
];

function materialOf(words: string[]): Material | undefined {
  return MATERIAL_WORDS.find(([, pattern]) => words.some((word) => pattern.test(word)))?.[0];
}

function wordsOf(name: string): string[] {
  const spaced = name
    .replace(VERSION, " ")
    .replace(/direct[ _-]?x/gi, " dx ")
    .replace(/open[ _-]?gl/gi, " gl ")
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .replace(/(normal|nor|nrm)(map)?(dx|gl)/, "$1 $3");
  return spaced.match(/\p{L}+|\d+/gu) ?? [];
}

const meaningOf = (term: string): Meaning | undefined =>
  MEANINGS.get(term) ?? (term.length > 3 ? MEANINGS.get(term.replace(/maps?$|s$/, "")) : undefined);

/** A term, or a word that is none. */
interface Token {
  words: string[];
  meaning?: Meaning;
}

/** The longest term wins, so that "mask map" and "metallic smoothness" are each one. */
function tokensOf(given: string[]): Token[] {
  const words = given.flatMap((word) => (meaningOf(word) ? word : word.replace(RUN_TOGETHER, " $1").split(" ")));
  const tokens: Token[] = [];
  for (let at = 0; at < words.length; ) {
    let token: Token = { words: words.slice(at, at + 1) };
    for (let end = at + 1; end <= Math.min(at + MAX_TERM_WORDS, words.length); end++) {
      const meaning = meaningOf(words.slice(at, end).join(""));
      if (meaning && (!meaning.isSuffix || (at > 0 && end === words.length)))
        token = { words: words.slice(at, end), meaning };
    }
    tokens.push(token);
    at += token.words.length;
  }
  return tokens;
}

/** Names put the subject first, and it may have a term in it, as rough_rock_diff and Sky_Island_Height do. */
function mainTerm(tokens: Token[]): Token | undefined {
  const terms = tokens.filter(({ meaning }) => meaning);
  const last = terms.at(-1);
  const strong = terms.findLast(({ meaning }) => !meaning?.isWeak);
  // What was derived from the heights is named after them, as heightmap_slope is.
  const isDerived = last?.meaning?.holds === "other" && strong?.meaning?.holds === "height";
  const isPreview = ({ meaning }: Token): boolean => meaning?.holds === "preview";
  return terms.find(isPreview) ?? (isDerived ? last : strong) ?? last;
}

/** Two terms in a row, as in albedo_roughness, are the colour channels and then alpha. */
function packedPair(tokens: Token[]): [Token, Token, keyof Packing] | undefined {
  const [first, second] = tokens.filter(({ words }) => !/^\d+$/.test(words.join(""))).slice(-2);
  const [main, alpha] = [first?.meaning, second?.meaning?.holds];
  if (!first || !second || main?.isWeak || (main?.holds !== "color" && main?.holds !== "normal")) return undefined;
  return alpha === "height" || alpha === "roughness" || alpha === "gloss" ? [first, second, alpha] : undefined;
}

/** `size` is the image's, which some tools put in its name. */
export function readName(path: string, size: number[] = []): NameHints {
  const isSize = (word: string): boolean => size.includes(Number(word)) && Number(word) > 64 && word[0] !== "0";
  const all = wordsOf(baseName(path).replace(/\.[a-z\d]*$/i, "")).filter((word) => !isSize(word));
  const tokens = tokensOf(all.filter((word) => word !== "dx" && word !== "gl"));
  const folder = wordsOf(baseName(folderOf(path).slice(0, -1))).filter((word) => !FOLDER_FILLER.test(word));
  // A folder may give the role, as in masks/snow.png.
  const ofFolder = [meaningOf(folder.join(""))].find((meaning) => !meaning?.isWeak);

  const pair = tokens.some(({ meaning }) => meaning?.holds === "preview") ? undefined : packedPair(tokens);
  const main = pair?.[0] ?? mainTerm(tokens);
  const meaning = main?.meaning ?? (ofFolder && { ...ofFolder, isWeak: true });
  const isTerm = (token: Token): boolean =>
    token === main || token === pair?.[1] || (token.meaning?.holds === "color" && Boolean(token.meaning.isWeak));
  const own = tokens.flatMap((token) => (isTerm(token) ? [] : token.words)).filter((word) => !FILLER.test(word));
  const around = ofFolder ? [] : folder.filter((word) => !FILLER.test(word) && !isSize(word));
  return {
    holds: meaning?.holds,
    isNamed: Boolean(meaning && !meaning.isWeak),
    of: pair ? "texture" : all.join("").match(/^(terrain|global|macro)?colou?rmap/) ? "terrain" : meaning?.of,
    packing: pair ? { [pair[2]]: "a" } : (meaning?.packing ?? {}),
    subject: own.length > 0 ? own : around,
    // Libraries name a material's folder in words, and its files by a code.
    material: materialOf(own) ?? materialOf(around),
    convention: all.includes("dx") ? "directx" : all.includes("gl") ? "opengl" : undefined,
    normals: meaning?.normals,
  };
}
