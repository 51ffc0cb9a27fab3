// Gives a scene to the engine. The engine lists the decode jobs that it needs. Each job's files are read and decoded in
// a worker, or else its source is opened as a stream. When all are done, the engine commits the scene.
import { unlessAborted } from "../async.ts";
import type { Assets } from "../backend/assets.ts";
import type { Wasm, WasmInstance } from "../backend/wasm-instance.ts";
import { toJson } from "../scene/scene-data.ts";
import type { OpenResult, StreamOpener } from "../streaming/opener.ts";
import type { StreamSources } from "../streaming/stream-source.ts";
import { consume } from "./buffers.ts";
import { DecoderPool } from "./decoders.ts";
import { loadStreamingCode } from "./lazy.ts";
import { Progress } from "./progress.ts";
import { SourceFiles } from "./source-files.ts";
import { mayStream } from "./streamable.ts";
import type { DecodeJob, InputFiles, OpenedScene, SceneSummary } from "./types.ts";

/** The part of the progress that downloads make up. Decoding is the rest. */
const DOWNLOAD_WEIGHT = 0.7;

export interface DecodeOptions {
  instance: WasmInstance;
  assets: Assets;
  signal: AbortSignal;
  /** Whether this changes the present scene, whose decoded files may then be reused. */
  isUpdate: boolean;
  /** The snapshot to change, in place of the present scene. */
  snapshot?: number;
  /** Called before a stream is opened, so that the viewer is ready to fetch its tiles after the commit. */
  startStreaming(): Promise<unknown>;
  onProgress?(fraction: number): void;
  /** Runs in the same task as the commit, so that the host and the engine never disagree about the scene. */
  onCommit(summary: SceneSummary, streams: StreamSources | undefined): void;
}

/** Runs the decode jobs of one pending scene. */
class JobRunner {
  readonly #pending: Wasm.Pending;
  readonly #files: SourceFiles;
  readonly #options: DecodeOptions;
  readonly #jobs: DecodeJob[];
  readonly #sourceCount: number;
  readonly #decoders: DecoderPool;
  readonly #progress: Progress;
  #heights: Promise<void> | undefined;
  #opener: Promise<StreamOpener> | undefined;

  /** Its workers and requests end when `options.signal` is aborted. */
  constructor(pending: Wasm.Pending, files: SourceFiles, options: DecodeOptions) {
    this.#pending = pending;
    this.#files = files;
    this.#options = options;
    this.#jobs = JSON.parse(options.instance.call(() => pending.jobs()));
    this.#sourceCount = new Set(this.#jobs.flatMap(({ sources }) => sources.filter((id) => id !== null))).size;
    this.#decoders = new DecoderPool(options.assets, options.signal);
    this.#progress = new Progress(options.signal, options.onProgress);
  }

  /** Gives the streams that were opened, if any source might have needed one. */
  async runAll(): Promise<StreamSources | undefined> {
    const runs = this.#jobs.map((job) => this.#run(job));
    this.#heights = runs[this.#jobs.findIndex(({ isHeights }) => isHeights)];
    await Promise.all(runs);
    const opener = await this.#opener;
    await opener?.fetchOverviews();
    return opener?.sources;
  }

  async #run(job: DecodeJob): Promise<void> {
    const found = await this.#tryStreaming(job);
    if (found.kind === "grid") await this.#decode(job, found.files);
    if (found.kind === "file") await this.#decode(job, await this.#readInputs(job, found.whole));
    this.#progress.set(job, (1 - DOWNLOAD_WEIGHT) / this.#jobs.length);
  }

  #readInputs({ sources }: DecodeJob, downloaded: Blob | undefined): Promise<InputFiles> {
    return Promise.all(
      sources.map((id) => (id === null ? null : this.#files.read(id, this.#downloadProgress(id), downloaded))),
    );
  }

  #decode({ number, task }: DecodeJob, inputs: InputFiles): Promise<void> {
    const accept = (packet: Uint8Array): void =>
      this.#options.instance.call(() => this.#pending.accept(number, packet));
    return this.#decoders.decode(task, inputs, (packet) => consume(packet, accept));
  }

  #downloadProgress(id: string): (fraction: number) => void {
    return (fraction) => this.#progress.set(id, (fraction * DOWNLOAD_WEIGHT) / this.#sourceCount);
  }

  async #tryStreaming(job: DecodeJob): Promise<OpenResult> {
    const [id] = job.sources;
    if (!id || !job.describeCog) return { kind: "file" };
    const source = this.#files.sourceOf(id);
    const fetched = this.#files.fetched(id);
    if (!(await mayStream(fetched?.blob ?? source))) return { kind: "file" };
    this.#opener ??= this.#createOpener();
    return (await this.#opener).open(job, source, fetched, this.#downloadProgress(id));
  }

  async #createOpener(): Promise<StreamOpener> {
    const { instance, assets, signal, startStreaming } = this.#options;
    const [{ StreamOpener }] = await Promise.all([loadStreamingCode(), startStreaming()]);
    return new StreamOpener({
      instance,
      assets,
      signal,
      pending: this.#pending,
      decoders: this.#decoders,
      terrain: this.#files.sceneWithIds.terrain,
      heights: async () => this.#heights,
    });
  }
}

export async function decodeScene(opened: OpenedScene, options: DecodeOptions): Promise<void> {
  const { instance, assets, signal, isUpdate, snapshot } = options;
  // Aborted however the load ends, which stops its workers and any request that is still running.
  const ended = new AbortController();
  const files = new SourceFiles(opened, assets, ended.signal);
  const json = toJson(files.sceneWithIds);
  const pending = instance.call((engine) => engine.begin(json, isUpdate, snapshot));
  let isCommitted = false;
  try {
    const runner = new JobRunner(pending, files, { ...options, signal: ended.signal });
    const streams = await unlessAborted(runner.runAll(), signal);
    signal.throwIfAborted();
    isCommitted = true;
    options.onCommit(JSON.parse(instance.call((engine) => engine.commit(pending, snapshot))), streams);
  } finally {
    ended.abort();
    // A commit takes the pending scene over, even if it fails.
    if (!isCommitted && instance.isAlive) instance.call(() => pending.free());
  }
}
