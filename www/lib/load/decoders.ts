// The workers of one load. They end with it, because their memory would otherwise never be given back.

import { unlessAborted } from "../async.ts";
import type { Assets } from "../backend/assets.ts";
import { failure } from "../errors.ts";
import { isCommon } from "./signatures.ts";
import type { InputFiles } from "./types.ts";
import type { Reply, Request } from "./worker.ts";

const MAX_WORKERS = 4;

export class DecoderPool {
  readonly #assets: Assets;
  readonly #signal: AbortSignal;
  readonly #idle: Worker[] = [];
  readonly #waiting: ((worker: Worker) => void)[] = [];
  #started = 0;

  /** The workers end when `signal` is aborted. */
  constructor(assets: Assets, signal: AbortSignal) {
    this.#assets = assets;
    this.#signal = signal;
  }

  #start(): Worker {
    const url = this.#assets.url("worker.js");
    // A worker must come from the page's origin, but may import from a CDN.
    const shim =
      url.origin === location.origin
        ? undefined
        : URL.createObjectURL(new Blob([`import ${JSON.stringify(url)}`], { type: "text/javascript" }));
    const worker = new Worker(shim ?? url, { type: "module" });
    this.#signal.addEventListener("abort", () => {
      worker.terminate();
      if (shim) URL.revokeObjectURL(shim);
    });
    return worker;
  }

  #take(): Worker | Promise<Worker> {
    this.#signal.throwIfAborted();
    const idle = this.#idle.pop();
    if (idle) return idle;
    if (this.#started >= Math.min(navigator.hardwareConcurrency, MAX_WORKERS))
      return unlessAborted(new Promise((resolve) => this.#waiting.push(resolve)), this.#signal);
    this.#started++;
    return this.#start();
  }

  async decode(task: number[], files: InputFiles, accept: (packet: Uint8Array<ArrayBuffer>) => void): Promise<void> {
    const isRare = (await Promise.all(files.map((file) => !file || isCommon(file.blob)))).includes(false);
    const module = await this.#assets.wasm(isRare ? "decoder-rare.wasm" : "decoder.wasm");
    const names = files.flatMap((file) => file?.name ?? []).join(", ");
    await this.#ask({ module, isRare, task, files }, names, accept);
  }

  unzip(name: string, zip: Blob): Promise<File[]> {
    return this.#ask({ name, zip }, name);
  }

  async #ask(request: Request, names: string, accept?: (packet: Uint8Array<ArrayBuffer>) => void): Promise<File[]> {
    const worker = await this.#take();
    const died = (cause: string): Error =>
      failure(
        "format",
        `${names}: the decoder stopped (${cause}). The file may be damaged, or too large for this device. Export it again.`,
      );
    let isBroken = false;
    const decoded = new Promise<File[]>((resolve, reject) => {
      // An error with no message is the browser's way of saying that the script did not load.
      worker.onerror = (event): void => {
        event.preventDefault();
        isBroken = true;
        reject(event.message ? died(event.message) : this.#assets.missing("worker.js", "the worker did not start"));
      };
      worker.onmessage = ({ data }: MessageEvent<Reply>): void => {
        try {
          if ("packet" in data) accept?.(data.packet);
          else if ("done" in data) resolve(data.done);
          else reject(data.code ? failure(data.code, data.message) : died(data.message));
        } catch (error) {
          isBroken = true;
          reject(error);
        }
      };
      worker.postMessage(request);
    });
    try {
      return await unlessAborted(decoded, this.#signal);
    } finally {
      if (isBroken) worker.terminate();
      if (!this.#signal.aborted) this.#hand(isBroken ? undefined : worker);
    }
  }

  /** A stream goes on after a damaged tile, so a worker that is lost leaves room for another. */
  #hand(worker: Worker | undefined): void {
    const next = this.#waiting.shift();
    if (next) next(worker ?? this.#start());
    else if (worker) this.#idle.push(worker);
    else this.#started--;
  }
}
