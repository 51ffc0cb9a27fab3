// Turns the sources of one load or update into files for the decoders. A source is read once, however many jobs use it.
import type { AssetName, Assets } from "../backend/assets.ts";
import { failure } from "../errors.ts";
import type { Scene } from "../generated/scene.ts";
import { type Downloaded, download } from "../net/download.ts";
import { checkFileSize } from "../net/file-size.ts";
import { nameOf } from "../net/urls.ts";
import { hasProgressiveHeights, mapSources, withValue } from "../scene/scene-data.ts";
import type { Source } from "../types.ts";
import { loadBundleCode } from "./lazy.ts";
import { isZip } from "./signatures.ts";
import { isTemplate } from "./streamable.ts";
import type { InputFile, OpenedScene } from "./types.ts";
import { createUnzip, type Unzip } from "./unzip.ts";

const BUILT_IN = "built-in:";
const NOT_STREAMED_HERE =
  "only heights, whole-terrain maps, and splats that share no map with a mask can be tile sets. Give a single file here.";

/** A Blob keeps its id from one update to the next, so that the engine knows that it has decoded it already. */
const blobIds = new WeakMap<Blob, string>();
let blobCount = 0;

export function idOf(source: Source): string {
  if (!(source instanceof Blob)) return String(source);
  const id = blobIds.get(source) ?? `blob#${blobCount++}`;
  blobIds.set(source, id);
  return id;
}

/**
 * The engine knows each source by a string, its id: a URL, a built-in material's name, or a Blob's number. The ids of
 * its sidecars follow, so that it is decoded again if they change.
 */
export class SourceFiles {
  /** The scene, with an id in place of each source. */
  sceneWithIds: Scene;
  /** By URL: what has been read whole from it. */
  readonly downloads = new Map<string, Blob[]>();
  readonly #fetched: OpenedScene["fetched"];
  readonly #assets: Assets;
  readonly #signal: AbortSignal;
  readonly #unzip: Unzip;
  /** By id: the source, and then its sidecars. */
  readonly #sources = new Map<string, Source[]>();
  readonly #files = new Map<string, Promise<InputFile>>();

  constructor(
    { scene, fetched }: OpenedScene,
    assets: Assets,
    signal: AbortSignal,
    sidecarsOf?: (source: Source) => Source[],
  ) {
    this.#fetched = fetched;
    this.#assets = assets;
    this.#signal = signal;
    this.#unzip = createUnzip(assets, signal);
    // The engine would take a list of heights for the sheets of a mosaic.
    const finest = hasProgressiveHeights(scene) && withValue(scene, "terrain.src", [scene.terrain.src].flat().at(-1));
    this.sceneWithIds = mapSources(finest || scene, (source) => {
      const sources = [source, ...(sidecarsOf?.(source) ?? [])];
      const id = sources.map(idOf).join(" ");
      this.#sources.set(id, sources);
      return id;
    });
  }

  sourceOf(id: string): string | Blob {
    return (this.#sources.get(id)?.[0] as string | Blob | undefined) ?? id;
  }

  async sidecarsOf(id: string): Promise<InputFile[] | undefined> {
    const [, ...sidecars] = this.#sources.get(id) ?? [];
    return sidecars.length > 0 ? Promise.all(sidecars.map((sidecar) => this.read(idOf(sidecar), () => {}))) : undefined;
  }

  /** The source's file, if it was downloaded or unzipped while the scene was being opened. */
  fetched(id: string): Downloaded | undefined {
    return this.#fetched?.get(this.sourceOf(id));
  }

  /** `downloaded` is the source's file, if the caller has it already. */
  read(id: string, onProgress: (fraction: number) => void, downloaded?: Blob): Promise<InputFile> {
    const file = this.#files.get(id) ?? this.#read(id, onProgress, downloaded);
    this.#files.set(id, file);
    return file;
  }

  async #read(id: string, onProgress: (fraction: number) => void, downloaded?: Blob): Promise<InputFile> {
    if (isTemplate(id)) throw failure("scene", `${id}: ${NOT_STREAMED_HERE}`);
    const source = this.sourceOf(id);
    const given = source instanceof Blob ? source : undefined;
    const builtIn = id.startsWith(BUILT_IN) && (`${id.slice(BUILT_IN.length)}.jpg` as AssetName);
    const blob = builtIn
      ? await this.#assets.blob(builtIn, this.#signal)
      : (downloaded ??
        this.fetched(id)?.blob ??
        given ??
        (await download(String(source), this.#signal, onProgress)).blob);
    const name = builtIn || nameOf(source);
    checkFileSize(name, blob.size);
    if (!builtIn && !given) this.downloads.set(String(source), [blob]);
    onProgress(1);
    // A file that was unzipped as the scene was opened goes by both names, as in `mainFile`.
    const inner = blob instanceof File && blob !== given ? `/${blob.name}` : "";
    if (!(await isZip(blob))) return { name: name + inner, blob, sidecars: await this.sidecarsOf(id) };
    const [{ mainFile }, files] = await Promise.all([loadBundleCode(), this.#unzip(name, blob)]);
    return mainFile(name, files, { assets: this.#assets, signal: this.#signal, onProgress: () => {} });
  }
}
