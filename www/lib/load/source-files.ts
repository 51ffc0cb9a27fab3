// Turns the sources of one load or update into files for the decoders. A source is read once, however many jobs use it.
import type { AssetName, Assets } from "../backend/assets.ts";
import { failure } from "../errors.ts";
import type { Scene } from "../generated/scene.ts";
import { type Downloaded, download } from "../net/download.ts";
import { checkFileSize } from "../net/file-size.ts";
import { nameOf } from "../net/urls.ts";
import { mapSources } from "../scene/scene-data.ts";
import { loadBundleCode } from "./lazy.ts";
import { isZip } from "./signatures.ts";
import { isTemplate } from "./streamable.ts";
import type { InputFile, OpenedScene } from "./types.ts";
import { createUnzip, type Unzip } from "./unzip.ts";

const BUILT_IN = "built-in:";
const NOT_STREAMED_HERE =
  "only heights, whole-terrain maps, and splats whose layers have no masks can be tile sets. Give a single file here.";

/** A Blob keeps its id from one update to the next, so that the engine knows that it has decoded it already. */
const blobIds = new WeakMap<Blob, string>();
let blobCount = 0;

/** The engine knows each source by a string, its id: a URL, a built-in material's name, or a Blob's number. */
export class SourceFiles {
  /** The scene, with an id in place of each Blob. */
  readonly sceneWithIds: Scene;
  readonly #fetched: OpenedScene["fetched"];
  readonly #assets: Assets;
  readonly #signal: AbortSignal;
  readonly #unzip: Unzip;
  readonly #blobs = new Map<string, Blob>();
  readonly #files = new Map<string, Promise<InputFile>>();

  constructor({ scene, fetched }: OpenedScene, assets: Assets, signal: AbortSignal) {
    this.#fetched = fetched;
    this.#assets = assets;
    this.#signal = signal;
    this.#unzip = createUnzip(assets, signal);
    this.sceneWithIds = mapSources(scene, (source) => (source instanceof Blob ? this.#idOf(source) : source));
  }

  #idOf(blob: Blob): string {
    const id = blobIds.get(blob) ?? `blob#${blobCount++}`;
    blobIds.set(blob, id);
    this.#blobs.set(id, blob);
    return id;
  }

  sourceOf(id: string): string | Blob {
    return this.#blobs.get(id) ?? id;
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
    const given = this.#blobs.get(id);
    const builtIn = id.startsWith(BUILT_IN) && (`${id.slice(BUILT_IN.length)}.jpg` as AssetName);
    const blob = builtIn
      ? await this.#assets.blob(builtIn, this.#signal)
      : (downloaded ?? this.fetched(id)?.blob ?? given ?? (await download(id, this.#signal, onProgress)).blob);
    const name = builtIn || nameOf(given ?? id);
    checkFileSize(name, blob.size);
    onProgress(1);
    const file = (await isZip(blob)) ? await this.#mainFileOf(name, blob) : blob;
    // A file from a zip goes by both names, since either may be the one that the user knows.
    return { name: file instanceof File && file !== given ? `${name}/${file.name}` : name, blob: file };
  }

  async #mainFileOf(name: string, zip: Blob): Promise<File> {
    const [{ mainFile }, files] = await Promise.all([loadBundleCode(), this.#unzip(name, zip)]);
    return mainFile(name, files, this.#signal);
  }
}
