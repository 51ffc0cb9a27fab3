import type { Assets } from "../backend/assets.ts";
import { checkFileSize } from "../net/file-size.ts";
import { WorkerPool } from "./worker-pool.ts";
import type { UnzipRequest } from "./zip-worker.ts";

/** Gives a zip's files, each named by its path in the zip. `name` is for messages. */
export type Unzip = (name: string, zip: Blob) => Promise<File[]>;

/** Its workers end when `signal` is aborted. */
export function createUnzip(assets: Assets, signal: AbortSignal): Unzip {
  const workers = new WorkerPool<UnzipRequest, File[]>("zip-worker.js", assets, signal);
  return async (name, zip) => {
    checkFileSize(name, zip.size);
    return workers.run({ name, zip }, name);
  };
}
