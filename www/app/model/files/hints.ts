// What a file's name says about the material that it belongs to.
import { readName } from "../../../lib/load/bundle/roles/names.ts";
import type { Material, Surface } from "../layers/surface.ts";
import { nameOf, type Sources } from "../names.ts";
import { mainFile } from "./uses.ts";

const hintsOf = (src: Sources): ReturnType<typeof readName> => readName(nameOf(mainFile(src)));

export const materialNamed = (src: Sources): Material | undefined => hintsOf(src).material;

/** 2 if a file is named after a layer's texture, 1 if after its kind of material, and else 0. */
export function kinship(src: Sources, { albedo, material }: Surface): number {
  const [own, other] = [hintsOf(src), albedo ? hintsOf(albedo) : { material, subject: [] }];
  if (own.subject.length > 0 && own.subject.join() === other.subject.join()) return 2;
  return Number(own.material !== undefined && own.material === other.material);
}
