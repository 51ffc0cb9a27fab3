// Runs decode tasks in workers, with the smaller decoder where it can read the files.
import { nextTask } from "../async.ts";
import type { Assets } from "../backend/assets.ts";
import { hasSignature } from "./signatures.ts";
import type { InputFiles } from "./types.ts";
import type { DecodeRequest } from "./worker.ts";
import { type OnPacket, WorkerPool } from "./worker-pool.ts";

/** Any other format is an extended one, which needs the larger decoder. */
const isBasicFormat = (blob: Blob): Promise<boolean> => hasSignature(blob, "png", "jpeg", "hdr");

export class DecoderPool {
  readonly #assets: Assets;
  readonly #workers: WorkerPool<DecodeRequest, void>;

  /** The workers end when `signal` is aborted. */
  constructor(assets: Assets, signal: AbortSignal) {
    this.#assets = assets;
    this.#workers = new WorkerPool("worker.js", assets, signal);
  }

  async decode(task: number[], files: InputFiles, onPacket: OnPacket): Promise<void> {
    const isExtended = (await Promise.all(files.map((file) => !file || isBasicFormat(file.blob)))).includes(false);
    const module = await this.#assets.wasm(isExtended ? "decoder-rare.wasm" : "decoder.wasm");
    const names = files.flatMap((file) => file?.name ?? []).join(", ");
    // Posting thousands of files takes long enough to need a task of its own.
    if (files.length > 1) await nextTask();
    await this.#workers.run({ module, isExtended, task, files }, names, onPacket);
  }

  /** For a task that gives one packet, such as a tile or a file's description. */
  async decodePacket(task: number[], files: InputFiles): Promise<Uint8Array | undefined> {
    let result: Uint8Array | undefined;
    await this.decode(task, files, (packet) => {
      result = packet;
    });
    return result;
  }
}
