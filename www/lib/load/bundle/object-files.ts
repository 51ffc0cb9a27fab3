// Picks the features and the models out of a bundle, which are no part of its terrain.
import { zipSync } from "fflate";
import type { Scene } from "../../generated/scene.ts";
import { finderIn, selfContained } from "../../objects/models/packing.ts";
import { freeId } from "../../scene/ids.ts";
import { type BundleEntry, baseName, extensionOf, stemOf } from "./paths.ts";

const SHAPEFILE_PARTS = /^(shp|shx|dbf|prj|cpg|qmd|qix|sbn|sbx)$/;

export interface ObjectFiles {
  /** Each is one file, with whatever it needs inside it. */
  features: File[];
  models: File[];
  rest: BundleEntry[];
}

async function holdsFeatures({ path, file }: BundleEntry): Promise<boolean> {
  if (/^(gpx|kml|kmz|geojson)$/.test(extensionOf(path))) return true;
  if (extensionOf(path) !== "json") return false;
  const start = await file.slice(0, 4096).text();
  return /"type"\s*:\s*"(Feature|(Multi)?(Point|LineString|Polygon))/.test(start) && !/"terrain"\s*:\s*\{/.test(start);
}

/** A model, with the files that it names put into it. `use` is told of each. */
export async function packedModel(
  { path, file }: BundleEntry,
  entries: BundleEntry[],
  use: (file: File) => void,
): Promise<File> {
  const find = finderIn(
    entries.map((entry) => entry.file),
    file.webkitRelativePath || file.name,
  );
  const noted = async (uri: string): Promise<File | undefined> => {
    const found = await find(uri);
    if (found) use(found);
    return found;
  };
  return (await selfContained(path, file, noted)) as File;
}

export async function takeObjectFiles(entries: BundleEntry[]): Promise<ObjectFiles> {
  const [features, models, taken] = [[] as File[], [] as File[], new Set<File>()];
  for (const entry of entries) {
    const { path, file } = entry;
    if (/^gl(b|tf)$/.test(extensionOf(path))) models.push(await packedModel(entry, entries, (own) => taken.add(own)));
    else if (await holdsFeatures(entry)) features.push(file);
    else if (extensionOf(path) === "shp") {
      const parts = entries.filter(
        (own) => stemOf(own.path) === stemOf(path) && SHAPEFILE_PARTS.test(extensionOf(own.path)),
      );
      const contents = parts.map(async (own) => [baseName(own.path), new Uint8Array(await own.file.arrayBuffer())]);
      const zip = zipSync(Object.fromEntries(await Promise.all(contents)), { level: 0 }) as Uint8Array<ArrayBuffer>;
      features.push(new File([zip], `${baseName(stemOf(path))}.zip`));
      // A raster of the same name may need the .prj too.
      const isShared = entries.some((own) => stemOf(own.path) === stemOf(path) && !parts.includes(own));
      for (const own of parts) if (!isShared || extensionOf(own.path) !== "prj") taken.add(own.file);
    } else continue;
    taken.add(file);
  }
  return { features, models, rest: entries.filter(({ file }) => !taken.has(file)) };
}

export function withObjectFiles(scene: Scene, files: Omit<ObjectFiles, "rest">): Scene {
  const next: Record<string, object | undefined> = {};
  for (const section of ["features", "models"] as const) {
    if (files[section].length > 0) next[section] = scene[section];
    for (const src of files[section])
      next[section] = { ...next[section], [freeId(baseName(stemOf(src.name)), next[section])]: { src } };
  }
  return { ...scene, ...next };
}
