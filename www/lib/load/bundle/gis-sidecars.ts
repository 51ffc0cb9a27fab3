// The files that GIS tools write beside a raster, to say where it lies and how it is laid out.
import type { Scene } from "../../generated/scene.ts";
import { type Downloaded, download } from "../../net/download.ts";
import { nameOf } from "../../net/urls.ts";
import { mapSources } from "../../scene/scene-data.ts";
import type { Source } from "../../types.ts";
import { hasSignature } from "../signatures.ts";
import type { OpenedScene } from "../types.ts";
import { type BundleEntry, baseName, folderOf, stemOf, withForwardSlashes } from "./paths.ts";

/** World files are named for their image: .tfw or .tifw for a TIFF, and so on. */
const SIDECAR = /\.(prj|hdr|aux\.xml|wld|(t|p|j|w)[a-z]w|(tiff?|png|jpe?g|webp|bil|flt)w|[bf]lw)$/i;
/** A sidecar is a few lines of text, or some kilobytes of XML. */
const MAX_SIDECAR_BYTES = 2 ** 22;

export const isSidecarName = (path: string): boolean => SIDECAR.test(path) && !/\.(jaw|paw|taw|waw)$/i.test(path);

/** Finds the sidecars of a file: those with its name in its folder, with or without its extension. */
function sidecarFinder<T>(sidecars: [path: string, sidecar: T][]): (path: string) => T[] {
  const byName = new Map<string, T[]>();
  for (const [path, sidecar] of sidecars) {
    const name = path.replace(SIDECAR, "").toLowerCase();
    byName.set(name, [...(byName.get(name) ?? []), sidecar]);
  }
  return (path) => [...new Set([path, stemOf(path)])].flatMap((name) => byName.get(name.toLowerCase()) ?? []);
}

/** Gives each file its sidecars, and leaves those out of the list. */
export async function withSidecarsAttached(entries: BundleEntry[]): Promise<BundleEntry[]> {
  const sidecars = new Set<BundleEntry>();
  for (const entry of entries) {
    const isSmall = entry.file.size <= MAX_SIDECAR_BYTES;
    if (isSidecarName(entry.path) && isSmall && !(await hasSignature(entry.file, "hdr"))) sidecars.add(entry);
  }
  const sidecarsOf = sidecarFinder([...sidecars].map((entry): [string, BundleEntry] => [entry.path, entry]));
  const attached = (entry: BundleEntry): BundleEntry => {
    const own = sidecarsOf(entry.path);
    return own.length > 0 ? { ...entry, sidecars: own } : entry;
  };
  return entries.filter((entry) => !sidecars.has(entry)).map(attached);
}

const pathOf = (source: Source): string => withForwardSlashes(nameOf(source as string | Blob));

/** Gives each source's sidecars. One that is beside no source goes by its name alone, since a file picker drops folders. */
export function matchSidecars(scene: Scene): (source: Source) => Source[] {
  const { sidecars = [], ...rest } = scene;
  const listed = [sidecars].flat().filter((sidecar) => sidecar instanceof Blob || typeof sidecar === "string");
  const beside = sidecarFinder(listed.map((sidecar): [string, Source] => [pathOf(sidecar), sidecar]));
  const strays = new Set<Source>(listed);
  mapSources(rest, (source) => {
    if (typeof source === "string" || source instanceof Blob)
      for (const own of beside(pathOf(source))) strays.delete(own);
    return source;
  });
  const named = sidecarFinder([...strays].map((sidecar): [string, Source] => [baseName(pathOf(sidecar)), sidecar]));
  const all = new Set<Source>(listed);
  return (source) => {
    if (all.has(source)) return [];
    const own = beside(pathOf(source));
    return own.length > 0 ? own : named(baseName(pathOf(source)));
  };
}

/** A scene of a grid that cannot be read without its header, which is looked for at the address beside it. */
export async function withHeaderBeside(src: string, file: Downloaded, signal: AbortSignal): Promise<OpenedScene> {
  const fetched = new Map<Source, Downloaded>([[src, file]]);
  const sidecars: string[] = [];
  for (const extension of ["hdr", "prj"]) {
    const url = new URL(src);
    url.pathname = `${folderOf(url.pathname)}${stemOf(baseName(url.pathname))}.${extension}`;
    // The decoder says what is missing, and a .prj is optional.
    const found = await download(url.href, signal, () => {}).catch(() => undefined);
    if (!found || found.blob.type.startsWith("text/html")) continue;
    fetched.set(url.href, found);
    sidecars.push(url.href);
  }
  return { scene: { terrain: { src }, ...(sidecars.length > 0 && { sidecars }) }, fetched };
}
