// Why a file was given no role.
import { headOf } from "../../signatures.ts";
import { extensionOf } from "../paths.ts";
import type { Assignment } from "./assignment.ts";
import { albedoBeside, type Candidate, isGeoreferenced, isImage, isLooseTile } from "./candidates.ts";
import { materialShownBy, type Role } from "./scores.ts";

/** By their first bytes, or else by their extensions. */
const UNREAD_IMAGES: [name: string, signature: RegExp | undefined, extension: RegExp][] = [
  ["DDS", /^DDS /, /^dds$/],
  ["AVIF", /^.{4}ftypavi[fs]/s, /^avif$/],
  ["HEIF", /^.{4}ftyp(hei[cx]|mif1)/s, /^hei[cf]$/],
  ["KTX", /^.KTX /s, /^ktx2?$/],
  ["Basis Universal", undefined, /^basis$/],
  ["Photoshop", /^8BPS/, /^ps[db]$/],
  ["GIF", /^GIF8/, /^gif$/],
  ["BMP", /^BM.{4}\0{4}/s, /^bmp$/],
  ["JPEG XL", undefined, /^jxl$/],
  ["JPEG 2000", undefined, /^(jp2|j2k)$/],
  ["GIMP", /^gimp xcf/, /^xcf$/],
  ["Godot resource", /^(RSRC|RSCC|GST2|GDST)/, /^(res|[cs]tex)$/],
  ["Unreal asset", undefined, /^uasset$/],
  ["Substance", undefined, /^sbs(ar)?$/],
];

const TITLES: Partial<Record<Role, string>> = {
  colorMap: "the ground's colour",
  normalMap: "the terrain's normal map",
  occlusionMap: "the terrain's ambient occlusion",
  sky: "the environment",
};

export const titleOf = (role: Role): string => TITLES[role] ?? role;

async function unreadReason({ path, file }: Candidate): Promise<string> {
  const [head, extension] = [await headOf(file), extensionOf(path)];
  const [name] =
    UNREAD_IMAGES.find(([, signature]) => signature?.test(head)) ??
    UNREAD_IMAGES.find(([, , pattern]) => pattern.test(extension)) ??
    [];
  if (name) return `Fellscape does not read ${name} files. Export it as PNG, JPEG, TIFF or OpenEXR.`;
  if (/^(png|jpe?g|webp|tiff?|exr)$/.test(extension))
    return "It is damaged, or not what its name says. Export it again.";
  return "It is not an image or a heightmap that Fellscape reads.";
}

export async function reasonFor(item: Candidate, { heightmap, lost, setting }: Assignment): Promise<string> {
  const { format, holds, isNamed } = item;
  const [role, holder] = lost.get(item) ?? [];
  if (role && holder) return `${holder.path} is ${titleOf(role)} in its place.`;
  if (format === "unknown") return unreadReason(item);
  if (format === "zip") return "It lies within too many other zips. Unpack it.";
  if (!isImage(item) && isNamed && holds !== "height" && !isGeoreferenced(item))
    return "A RAW file has no header, so it is read only as heights, or as a square splat or mask. Export it as PNG, TGA, TIFF or OpenEXR.";
  if (isGeoreferenced(item)) return "It is not a part of the terrain. To lay it over the ground, make it a drape.";
  if (isLooseTile(item)) return "It is one tile of a larger picture. Give that as one file.";
  if (item.grid.length > 1) return "It is one of a grid, and only heights are joined so. Export the map as one file.";
  const shown = item.isGrey ? undefined : materialShownBy(item, setting.albedos);
  if (shown) return `It seems to be a preview of the material of ${shown.path}.`;
  const isOfMaterial = item.siblings !== heightmap.siblings && albedoBeside(item);
  switch (holds) {
    case "preview":
      return "It is a preview.";
    case "sky":
      return "An environment must be a colour panorama that is twice as wide as it is high.";
    case "other":
    case "density":
      return "No part of the scene takes a map of this kind.";
    case "roughness":
    case "gloss":
      return "Only a layer has roughness, and no layer's texture has its name.";
    case "occlusion":
      return "It belongs to a tiling texture, and layers have no occlusion map.";
    case "normal":
      return item.isGrey ? "It is grey, and a normal map is not." : "No layer's texture has its name.";
    case "height":
      return `${heightmap.path} is the heightmap${isOfMaterial ? "" : ", and no layer's texture has this name"}.`;
    default:
      if (!isImage(item)) return `${heightmap.path} is the heightmap.`;
      if (holds) return "It fits no place in the scene. Name it in a scene file to use it.";
      return "Neither its name nor its pixels show a role. Put its role in its name, or name it in a scene file.";
  }
}
