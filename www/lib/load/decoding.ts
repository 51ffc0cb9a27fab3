// Fetches and decodes whatever a scene needs that the engine lacks, then makes it the engine's scene.

import { unlessAborted } from "../async.ts";
import type { AssetName, Assets } from "../backend/assets.ts";
import type { WasmInstance } from "../backend/wasm-instance.ts";
import { failure } from "../errors.ts";
import { checkFileSize, download, nameOf } from "../net/download.ts";
import { mapSources, toJson } from "../scene/scene-data.ts";
import type { Feeds, Files } from "../streaming/feed.ts";
import type { Opener } from "../streaming/opener.ts";
import type { TerrainInfo } from "../types.ts";
import { consume } from "./buffers.ts";
import { Decoders } from "./decoders.ts";
import type { Opened } from "./opening.ts";
import { isZip } from "./signatures.ts";
import { isTemplate, loadStreaming, mayStream } from "./streamable.ts";
import { loadBundleCode } from "./unpacking.ts";

const BUILT_IN = "built-in:";
/** Of a job's progress; decoding is the rest. */
const DOWNLOAD_SHARE = 0.7;
const NOT_STREAMED_HERE =
  "only heights, whole-terrain maps, and splats whose layers have no masks can be tile sets. Give a single file here.";

export interface Job {
  number: number;
  isHeights: boolean;
  task: number[];
  /** Null if its source cannot be streamed. */
  describeCog: number[] | null;
  describeTile: number[] | null;
  sources: (string | null)[];
}

export interface Summary {
  info: TerrainInfo;
  sun: { azimuth: number; elevation: number };
  /** The lowest and highest drawn ground. */
  yRange: [number, number];
}

export interface Decoding {
  instance: WasmInstance;
  assets: Assets;
  signal: AbortSignal;
  /** Whether files that the present scene has decoded may be reused. */
  reuse: boolean;
  /** Gets the viewer ready for a scene that has streams. */
  expectStreams(): Promise<unknown>;
  onProgress?(fraction: number): void;
  /** Runs in the same task as the change, so that nothing sees the one without the other. */
  onCommit(summary: Summary, opened: Feeds | undefined): void;
}

const blobNames = new WeakMap<Blob, string>();
let blobCount = 0;

export async function decodeScene({ scene, fetched }: Opened, decoding: Decoding): Promise<void> {
  const { instance, assets, signal, reuse, onProgress } = decoding;
  const blobs = new Map<string, Blob>();
  const named = mapSources(scene, (source) => {
    if (!(source instanceof Blob)) return source;
    const name = blobNames.get(source) ?? `blob#${blobCount++}`;
    blobNames.set(source, name);
    blobs.set(name, source);
    return name;
  });
  const json = toJson(named);
  const pending = instance.call((engine) => engine.begin(json, reuse));
  const ended = new AbortController();
  let isCommitted = false;
  try {
    const jobs: Job[] = JSON.parse(instance.call(() => pending.jobs()));
    const shares = new Map<unknown, number>();
    const sources = new Set(jobs.flatMap((job) => job.sources.filter((source) => source !== null)));
    const report = (part: unknown, share: number): void => {
      if (ended.signal.aborted) return;
      shares.set(part, share);
      onProgress?.([...shares.values()].reduce((sum, value) => sum + value));
    };

    const decoders = new Decoders(assets, ended.signal);
    const progressOf = (source: string) => (fraction: number) =>
      report(source, (fraction * DOWNLOAD_SHARE) / sources.size);
    const obtain = async (source: string, whole: Blob | undefined): Promise<{ name: string; blob: Blob }> => {
      if (isTemplate(source)) throw failure("scene", `${source}: ${NOT_STREAMED_HERE}`);
      const progress = progressOf(source);
      const builtIn = source.startsWith(BUILT_IN) && (`${source.slice(BUILT_IN.length)}.jpg` as AssetName);
      const given = blobs.get(source);
      const atHand = builtIn
        ? await assets.blob(builtIn, ended.signal)
        : (whole ?? fetched?.get(given ?? source)?.blob ?? given);
      const blob = atHand ?? (await download(source, ended.signal, progress)).blob;
      const name = builtIn || nameOf(given ?? source);
      checkFileSize(name, blob.size);
      progress(1);
      const unzipped = async (): Promise<File> =>
        (await loadBundleCode()).mainFile(name, await decoders.unzip(name, blob), ended.signal);
      const file = (await isZip(blob)) ? await unzipped() : blob;
      // A file from a zip goes by both names, since either may be the one that the user knows.
      return { name: file instanceof File && file !== given ? `${name}/${file.name}` : name, blob: file };
    };
    const files = new Map<string, ReturnType<typeof obtain>>();
    const obtainOnce = (source: string, whole?: Blob): ReturnType<typeof obtain> =>
      files.get(source) ?? (files.set(source, obtain(source, whole)).get(source) as ReturnType<typeof obtain>);

    let opening: Promise<Opener> | undefined;
    const startOpener = async (): Promise<Opener> => {
      const [{ Opener }] = await Promise.all([loadStreaming(), decoding.expectStreams()]);
      const heights = async (): Promise<void> => runs[jobs.findIndex(({ isHeights }) => isHeights)];
      return new Opener({ instance, pending, assets, decoders, terrain: scene.terrain, signal: ended.signal, heights });
    };
    /** Undefined if the job's source is streamed. */
    const inputsOf = async (job: Job): Promise<Files | undefined> => {
      const [first] = job.sources;
      let found: Awaited<ReturnType<Opener["open"]>>;
      if (first && job.describeCog) {
        const source = blobs.get(first) ?? first;
        const atHand = fetched?.get(source);
        if (await mayStream(atHand?.blob ?? source)) {
          opening ??= startOpener();
          found = await (await opening).open(job, source, atHand, progressOf(first));
        }
      }
      if (found === "streamed") return undefined;
      if (Array.isArray(found)) return found;
      const whole = found;
      return Promise.all(job.sources.map((source) => (source === null ? null : obtainOnce(source, whole))));
    };
    const runs = jobs.map(async (job): Promise<void> => {
      const inputs = await inputsOf(job);
      const accept = (packet: Uint8Array): void => instance.call(() => pending.accept(job.number, packet));
      if (inputs) await decoders.decode(job.task, inputs, (packet) => consume(packet, accept));
      report(job, (1 - DOWNLOAD_SHARE) / jobs.length);
    });
    const opener = await unlessAborted(
      Promise.all(runs).then(() => opening),
      signal,
    );
    if (opener) await unlessAborted(opener.finish(), signal);
    signal.throwIfAborted();
    isCommitted = true;
    decoding.onCommit(JSON.parse(instance.call((engine) => engine.commit(pending))), opener?.feeds);
  } finally {
    ended.abort();
    if (!isCommitted && instance.isAlive) instance.call(() => pending.free());
  }
}
