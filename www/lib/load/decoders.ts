// Runs decode tasks in workers, with the smaller decoder where it can read the files.
import { nextTask } from "../async.ts";
import type { Assets } from "../backend/assets.ts";
import { hasSignature, isSamples } from "./signatures.ts";
import type { InputFile, InputFiles } from "./types.ts";
import type { DecodeRequest } from "./worker.ts";
import { type OnPacket, WorkerPool } from "./worker-pool.ts";

type Task = DecodeRequest["task"];

/** Any other format is an extended one, which needs the larger decoder. */
const isBasicFormat = async (blob: Blob): Promise<boolean> =>
  (await hasSignature(blob, "png", "jpeg", "hdr")) || isSamples(blob);

export class DecoderPool {
  readonly #assets: Assets;
  readonly #workers: WorkerPool<DecodeRequest, void>;

  /** The workers end when `signal` is aborted. */
  constructor(assets: Assets, signal: AbortSignal) {
    this.#assets = assets;
    this.#workers = new WorkerPool("worker.js", assets, signal);
  }

  /** `needsExtended` is for a task that the smaller decoder cannot do, whatever the files. */
  async decode(task: Task, files: InputFiles, onPacket: OnPacket, needsExtended = false): Promise<void> {
    const isBasic = (file: InputFile | null): Promise<boolean> | boolean =>
      !file || (!file.sidecars && isBasicFormat(file.blob));
    const isExtended = needsExtended || (await Promise.all(files.map(isBasic))).includes(false);
    const module = await this.#assets.wasm(isExtended ? "decoder-rare.wasm" : "decoder.wasm");
    const names = files.flatMap((file) => file?.name ?? []).join(", ");
    // Posting thousands of files takes long enough to need a task of its own.
    if (files.length > 1) await nextTask();
    await this.#workers.run({ module, isExtended, task, files }, names, onPacket);
  }

  /** For a task that gives one packet, such as a tile or a file's description. */
  async decodePacket(task: Task, files: InputFiles, needsExtended?: boolean): Promise<Uint8Array | undefined> {
    let result: Uint8Array | undefined;
    await this.decode(
      task,
      files,
      (packet) => {
        result = packet;
      },
      needsExtended,
    );
    return result;
  }
}
