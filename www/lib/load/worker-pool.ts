// A few workers that run one script. They end with their load, because wasm memory is never given back otherwise.
import { unlessAborted } from "../async.ts";
import type { AssetName, Assets } from "../backend/assets.ts";
import { failure } from "../errors.ts";
import type { Reply } from "./worker-reply.ts";

const MAX_WORKERS = 4;

export type OnPacket = (packet: Uint8Array<ArrayBuffer>) => void;

export class WorkerPool<Request, Result> {
  readonly #script: AssetName;
  readonly #assets: Assets;
  readonly #signal: AbortSignal;
  readonly #idle: Worker[] = [];
  readonly #waiting: ((worker: Worker) => void)[] = [];
  #count = 0;

  /** Workers start when they are first needed, and end when `signal` is aborted. */
  constructor(script: AssetName, assets: Assets, signal: AbortSignal) {
    this.#script = script;
    this.#assets = assets;
    this.#signal = signal;
  }

  #start(): Worker {
    const url = this.#assets.url(this.#script);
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

  #acquire(): Worker | Promise<Worker> {
    this.#signal.throwIfAborted();
    const idle = this.#idle.pop();
    if (idle) return idle;
    if (this.#count >= Math.min(navigator.hardwareConcurrency, MAX_WORKERS))
      return unlessAborted(new Promise((resolve) => this.#waiting.push(resolve)), this.#signal);
    this.#count++;
    return this.#start();
  }

  /** `worker` is undefined if it died. Another takes its place, because a stream goes on after a damaged tile. */
  #release(worker: Worker | undefined): void {
    const next = this.#waiting.shift();
    if (next) next(worker ?? this.#start());
    else if (worker) this.#idle.push(worker);
    else this.#count--;
  }

  /** `fileNames` are for the message if the worker dies. */
  async run(request: Request, fileNames: string, onPacket?: OnPacket): Promise<Result> {
    const worker = await this.#acquire();
    const remedy = "The file may be damaged, or too large for this device. Export it again.";
    const died = (cause: string): Error => failure("format", `${fileNames}: the decoder stopped (${cause}). ${remedy}`);
    let isBroken = false;
    const result = new Promise<Result>((resolve, reject) => {
      // An error with no message is the browser's way of saying that the script did not load.
      worker.onerror = (event): void => {
        event.preventDefault();
        isBroken = true;
        reject(event.message ? died(event.message) : this.#assets.missing(this.#script, "the worker did not start"));
      };
      worker.onmessage = ({ data }: MessageEvent<Reply<Result>>): void => {
        try {
          if ("packet" in data) onPacket?.(data.packet);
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
      return await unlessAborted(result, this.#signal);
    } finally {
      if (isBroken) worker.terminate();
      if (!this.#signal.aborted) this.#release(isBroken ? undefined : worker);
    }
  }
}
