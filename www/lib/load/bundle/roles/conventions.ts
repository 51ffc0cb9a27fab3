// How terrain tools and texture libraries name and pack their files.

export type Content =
  | "height"
  | "splat"
  | "mask"
  | "density"
  | "color"
  | "normal"
  | "occlusion"
  | "roughness"
  | "gloss"
  | "sky"
  | "preview"
  /** A map that the viewer has no use for. */
  | "other";
export type Channel = "r" | "g" | "b" | "a";
export type NormalConvention = "opengl" | "directx";
export type Packing = Partial<Record<"height" | "roughness" | "gloss", Channel>>;

/** What a term in a file's name says about the file. */
export interface Meaning {
  holds: Content;
  /** The term has other meanings too, so the pixels must bear it out. */
  isWeak?: true;
  /** It counts only at the end of a name of several words. */
  isSuffix?: true;
  /** It is mostly said of tiling textures, or of maps that span the terrain. */
  of?: "texture" | "terrain";
  packing?: Packing;
  /** That of the normal map beside it, if nothing better says. */
  normals?: NormalConvention;
}

interface Convention {
  tool: string;
  source: string;
  /** In lower case and without separators, so "basecolor" is also Base_Color. Any may end in "map" or "s". */
  terms: Record<string, Meaning>;
  /** A path that only this tool writes, and what follows for the other files. */
  sign?: { path: RegExp; rawStartsSouth?: true; albedoAlpha?: keyof Packing };
}

const weak = (holds: Content, of?: Meaning["of"]): Meaning => ({ holds, isWeak: true, of });
const suffix = (holds: Content, of?: Meaning["of"]): Meaning => ({ ...weak(holds, of), isSuffix: true });
const texture = (holds: Content, packing?: Packing): Meaning => ({ holds, of: "texture", packing });

export const CONVENTIONS: Convention[] = [
  {
    tool: "Any tool",
    source: "Common use",
    terms: {
      "height heightfield": { holds: "height" },
      "elevation elev dem dtm dsm terrarium": { holds: "height", of: "terrain" },
      "splat control": { holds: "splat" },
      "mask weight blend": { holds: "mask" },
      "color colour albedo diffuse basecolor basecolour": { holds: "color" },
      "satellite sat ortho orthophoto imagery": { holds: "color", of: "terrain" },
      "texture tex": weak("color"),
      "normal norm": { holds: "normal" },
      "ao occlusion ambientocclusion occ": { holds: "occlusion" },
      roughness: texture("roughness"),
      "sky skybox skydome hdri environment env panorama equirectangular": weak("sky"),
      "preview thumb thumbnail screenshot icon favicon logo poster": { holds: "preview" },
      "sphere cube render": suffix("preview"),
      "hillshade noise macrovariation": weak("other"),
    },
  },
  {
    tool: "World Creator",
    source: "The example's assets in github.com/nwpointer/three-landscape",
    terms: { col: { holds: "color" }, dsp: weak("height", "texture"), albedoalpha: { holds: "other" } },
  },
  {
    tool: "Gaea",
    source: "Unconfirmed: files are named after a node and its port, as in Erosion2_Out and Snow_Depth",
    terms: {
      depth: weak("height", "texture"),
      "flow wear deposit slope curvature": weak("other"),
    },
  },
  {
    tool: "World Machine",
    source: "Unconfirmed: files are named after their device, and Bitmap Output writes colours and splats alike",
    terms: { bitmap: weak("color", "terrain") },
  },
  {
    tool: "Unity",
    source: "The Unity Manual: Terrain Layers, and the Terrain Lit shader",
    terms: {
      "splatalpha alphamap": { holds: "splat" },
      maskmap: { holds: "mask", packing: { height: "b", gloss: "a" } },
      smoothness: texture("gloss"),
      "metallicsmoothness metallicgloss specularsmoothness": texture("other", { gloss: "a" }),
      "albedotransparency basemap": { holds: "color" },
    },
    sign: { path: /splat[ _.-]?alpha[ _.-]?\d|\.terrainlayer$/i, rawStartsSouth: true, albedoAlpha: "gloss" },
  },
  {
    tool: "Unreal",
    source: "Unconfirmed: the suffixes of T_Rock_D, T_Rock_N and T_Rock_ORM are common use",
    terms: {
      "d bc": suffix("color"),
      n: suffix("normal"),
      h: suffix("height"),
      r: suffix("roughness", "texture"),
      orm: texture("other", { roughness: "g" }),
      rma: texture("other", { roughness: "r" }),
    },
  },
  {
    tool: "Godot HTerrain",
    source: "hterrain_data.gd and the demo's textures in github.com/Zylann/godot_heightmap_plugin",
    terms: {
      detail: weak("density"),
      globalalbedo: { holds: "color", of: "terrain" },
      bump: weak("height", "texture"),
      "splatindex splatweight": { holds: "other" },
    },
  },
  {
    tool: "Godot Terrain3D",
    source: "texture_prep.md and the demo's textures in github.com/TokisanGames/Terrain3D",
    terms: {
      alb: { holds: "color" },
      ht: weak("height", "texture"),
      nrm: { holds: "normal" },
      rgh: texture("roughness"),
    },
  },
  {
    tool: "Poly Haven",
    source: "The names of its downloads, such as rock_face_nor_gl_1k and rock_face_arm_1k",
    terms: {
      diff: { holds: "color" },
      nor: { holds: "normal" },
      disp: weak("height", "texture"),
      rough: weak("roughness", "texture"),
      "arm aoroughmetal": texture("other", { roughness: "g" }),
      puresky: weak("sky"),
    },
  },
  {
    tool: "Megascans and ambientCG",
    source: "The names of their downloads, such as pjxmK_2K_Displacement",
    terms: {
      displacement: weak("height", "texture"),
      "gloss glossiness": texture("gloss"),
      "metallic metalness specular cavity opacity translucency": texture("other"),
    },
  },
  {
    tool: "Substance",
    source: "Its export presets for Unreal and glTF, and the metallicRoughnessTexture of the glTF 2.0 specification",
    terms: {
      occlusionroughnessmetallic: { ...texture("other", { roughness: "g" }), normals: "directx" },
      "metallicroughness roughnessmetallic": texture("other", { roughness: "g" }),
    },
  },
];

/** The first of these paths that shows which tool wrote them, if that tool has this habit. */
export function signOf<Habit extends "rawStartsSouth" | "albedoAlpha">(paths: string[], habit: Habit) {
  for (const { tool, sign } of CONVENTIONS) {
    const path = sign?.[habit] && paths.find((path) => sign.path.test(path));
    if (path) return { tool, path, value: sign[habit] };
  }
  return undefined;
}
