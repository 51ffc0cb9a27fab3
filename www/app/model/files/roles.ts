// The roles that a file can be given, and the change from one to another.
import type { Scene, Source } from "fellscape";
import { MAX_DRAPES, MAX_LAYERS, MAX_SPLATS } from "../../../lib/generated/scene-tables.ts";
import { withNewDrape } from "../drapes.ts";
import type { Editor } from "../editor.ts";
import { CHANNELS, type Grey, type GreyParts, greyFrom, greyOf, isGreyKey } from "../grey.ts";
import { changed, read } from "../keys.ts";
import {
  editableScene,
  knownLayers,
  withLayer,
  withLayersSwapped,
  withLayerUnplaced,
  withNewLayer,
  withoutLayer,
  withoutSplat,
  withSplat,
} from "../layers/list.ts";
import { FIRST_RULE, hasLimits, isBase, isUnplaced, withMask } from "../layers/placing.ts";
import { layerName, surfaceFor, unusedMaterial, withTexture } from "../layers/surface.ts";
import { withSky } from "../light.ts";
import { withHeightmap } from "../memory.ts";
import type { Sources } from "../names.ts";
import { materialNamed } from "./hints.ts";
import { finishedSurveyOf, usesAlpha } from "./surveys.ts";
import { isJoined, mainFile, placeIn, sourcesAt, type Use } from "./uses.ts";

type Reading = Omit<GreyParts, "src">;

export interface Role {
  /** The scene's key, or the name of what it adds. */
  key: string;
  name: string;
  group: string;
  /** A grey role also takes the channel and the polarity. */
  give(src: Sources, reading?: Reading): Scene;
}

const NAMES: Record<string, string> = {
  "terrain.src": "Heightmap",
  "terrain.colorMap": "Colour map",
  "terrain.normalMap": "Normal map",
  "terrain.occlusionMap": "Occlusion",
  "environment.src": "Sky",
};
const LAYER_NAMES: Record<string, string> = {
  albedo: "texture",
  normal: "normals",
  "detailNormal.src": "detail normals",
  heightMap: "height",
  roughnessMap: "roughness",
  mask: "mask",
};

const partOf = (key: string): string => key.slice(key.indexOf(".") + 1);

export function roleName(key: string): string {
  const [layer, splat] = [placeIn("layers", key), placeIn("splats", key)];
  if (layer !== undefined) return `Layer ${layer + 1} ${LAYER_NAMES[partOf(key)] ?? "map"}`;
  if (splat !== undefined) return `Splat ${splat + 1}`;
  return NAMES[key] ?? (key.startsWith("drapes") ? "Drape" : "Vegetation mask");
}

/** For where it is plain which layer is meant. */
export function shortRoleName(key: string): string {
  const name = roleName(key).replace(/^Layer \d+ /, "");
  return name.charAt(0).toUpperCase() + name.slice(1);
}

/** A normal map's convention goes with its file. */
const conventionKey = (key: string): string => key.replace(/\.normal(Map)?$/, ".normalConvention");

export function withFile(scene: Scene, key: string, src: Sources | undefined, reading?: Reading): Scene {
  if (key === "terrain.src" && src) return withHeightmap(scene, src);
  const convention = conventionKey(key) === key ? {} : { [conventionKey(key)]: undefined };
  return changed(scene, { ...convention, [key]: src && isGreyKey(key) ? greyFrom({ ...reading, src }) : src });
}

export const withNewSplat = (scene: Scene, src: Sources): Scene =>
  withSplat(scene, src, CHANNELS.slice(0, usesAlpha(finishedSurveyOf(mainFile(src))) ? 4 : 3));

function layerRoles(editor: Editor, scene: Scene, place: number): Role[] {
  const group = `Layer ${place + 1}: ${layerName(scene.layers?.[place] ?? {})}`;
  return ["albedo", "normal", "heightMap", "roughnessMap", "mask"].map((part) => {
    const key = `layers[${place}].${part}`;
    const give: Role["give"] = (src, reading) => {
      if (part === "albedo") return withLayer(scene, place, (layer) => withTexture(layer, src, knownLayers(editor)));
      if (part === "mask") return withLayer(scene, place, (layer) => withMask(layer, greyFrom({ ...reading, src })));
      return withFile(scene, key, src, reading);
    };
    return { key, name: roleName(key), group, give };
  });
}

/** The automatic materials count as layers, which they become if one of their roles is given. */
export function rolesIn(editor: Editor): Role[] {
  const [{ scene }, layered] = [editor, editableScene(editor)];
  const { layers = [] } = layered;
  const { splats = [], drapes = {} } = scene;
  const own = (key: string, give: Role["give"] = (src, reading) => withFile(scene, key, src, reading)): Role => ({
    key,
    name: roleName(key),
    group: "The whole landscape",
    give,
  });
  const added = (key: string, name: string, give: Role["give"]): Role => ({ key, name, group: "Add", give });
  const maskLayer: Role["give"] = (src, reading) => {
    const material = materialNamed(src) ?? unusedMaterial(layers);
    return withNewLayer(layered, { material }, { mask: greyFrom({ ...reading, src }), where: {} });
  };
  const textureLayer = (src: Sources): Scene =>
    withNewLayer(layered, surfaceFor(src, knownLayers(editor)), { where: FIRST_RULE });
  return [
    ...["terrain.src", "terrain.colorMap", "terrain.normalMap", "terrain.occlusionMap"].map((key) => own(key)),
    ...splats.map((_, index) => own(`splats[${index}]`)),
    own("environment.src", (src) => withSky(scene, mainFile(src))),
    layers.length < MAX_LAYERS && added("texture", "New layer’s texture", textureLayer),
    layers.length < MAX_LAYERS && added("mask", "New layer’s mask", maskLayer),
    splats.length < MAX_SPLATS && added("splat", "New splat", (src) => withNewSplat(scene, src)),
    Object.keys(drapes).length < MAX_DRAPES && added("drape", "New drape", (src) => withNewDrape(scene, src)),
    ...layers.flatMap((_, place) => layerRoles(editor, layered, place)),
  ].filter((role) => role !== false);
}

/** The heightmap cannot be left without a file. */
export const isNeeded = (scene: Scene, { key, src }: Use): boolean =>
  key === "terrain.src" && [src].flat().length === [scene.terrain.src].flat().length;

function withoutLayerFile(scene: Scene, key: string, place: number): Scene {
  const { layers = [] } = scene;
  // A mask's layer would otherwise cover everything.
  if (partOf(key) === "mask" && !hasLimits(layers[place] ?? {})) return withLayerUnplaced(scene, place);
  if (partOf(key) !== "albedo") return withFile(scene, key.replace(/\.src$/, ""), undefined);
  if (isUnplaced(scene, place) && !isBase(scene, place)) return withoutLayer(scene, place);
  return withLayer(scene, place, (layer) => withTexture(layer, unusedMaterial(layers), []));
}

export function withoutUse(scene: Scene, { key, src }: Use): Scene {
  const [held, gone] = [[sourcesAt(scene, key) ?? []].flat(), new Set<Source>([src].flat())];
  const left = held.filter((file) => !gone.has(file));
  if (left.length === held.length) return scene;
  if (left.length > 0) {
    const rest = left.length > 1 ? left : mainFile(left);
    const value = isGreyKey(key) ? greyFrom({ ...greyOf(read(scene, key) as Grey), src: rest }) : rest;
    return changed(scene, { [key]: value });
  }
  const [layer, splat] = [placeIn("layers", key), placeIn("splats", key)];
  if (layer !== undefined) return withoutLayerFile(scene, key, layer);
  if (splat !== undefined) return withoutSplat(scene, splat);
  if (key === "environment.src") return withSky(scene, undefined);
  if (!key.startsWith("drapes")) return withFile(scene, key, undefined);
  return changed(scene, {
    [Object.keys(scene.drapes ?? {}).length > 1 ? key.replace(/\.src$/, "") : "drapes"]: undefined,
  });
}

const kindOf = (key: string): string => key.replace(/\[\d+\]/, "");

/** Gives `role` the file of `use`, to be read as it is there: by the same channel, or in the same convention. */
function givenAsRead(scene: Scene, use: Use, role: Role): Scene {
  const next = role.give(use.src, isGreyKey(use.key) ? greyOf(read(scene, use.key) as Grey) : undefined);
  const [from, to] = [conventionKey(use.key), conventionKey(role.key)];
  return from === use.key || to === role.key ? next : changed(next, { [to]: read(scene, from) });
}

/** Moves a file from `use` to `role`. Two heightmaps, textures, masks and so on change places. */
export function withRole(scene: Scene, use: Use, role: Role): Scene {
  const displaced = sourcesAt(scene, role.key);
  const isWhole = use.src === sourcesAt(scene, use.key);
  const isSheets = Array.isArray(displaced) && isJoined(scene, role.key);
  const mayExchange =
    kindOf(use.key) === kindOf(role.key) || (role.key === "terrain.src" && isGreyKey(use.key) && !isSheets);
  if (!displaced || !isWhole || !mayExchange) return withoutUse(givenAsRead(scene, use, role), use);
  const [from, to] = [placeIn("layers", use.key), placeIn("layers", role.key)];
  if (from !== undefined && to !== undefined && partOf(use.key) === "albedo") return withLayersSwapped(scene, from, to);
  if (role.key === "terrain.src") return withFile(role.give(use.src), use.key, displaced);
  const keys = [use.key, role.key];
  const exchanged = [keys, keys.map(conventionKey)].flatMap(([a = "", b = ""]) => [
    [a, read(scene, b)],
    [b, read(scene, a)],
  ]);
  return changed(scene, Object.fromEntries(exchanged));
}
