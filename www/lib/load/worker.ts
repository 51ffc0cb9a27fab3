// Decodes and unzips files away from the page, where a decoder that hangs or dies takes nothing with it.

import { isFailure, messageOf } from "../errors.ts";
import createBindings from "../generated/decoder/factory.js";
import createRareBindings from "../generated/decoder-rare/factory.js";
import type { ErrorCode } from "../types.ts";
import { consume } from "./buffers.ts";
import { unzip } from "./bundle/unzip.ts";
import type { InputFiles } from "./types.ts";

export interface DecodeRequest {
  module: WebAssembly.Module;
  /** Whether `module` is the decoder of every format. */
  isRare: boolean;
  task: number[];
  files: InputFiles;
}

export type Request = DecodeRequest | { name: string; zip: Blob };

/** `done` holds the files of a zip. */
export type Reply =
  { packet: Uint8Array<ArrayBuffer> } | { done: File[] } | { code: ErrorCode | undefined; message: string };

function reply(message: Reply, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}

addEventListener("message", async ({ data }: MessageEvent<Request>) => {
  let panic: string | undefined;
  try {
    if ("zip" in data) {
      reply({ done: await unzip(data.name, data.zip) });
      return;
    }
    const { module, isRare, task, files } = data;
    // A new instance for each job gives its memory back when the job ends.
    const bindings = isRare ? createRareBindings() : createBindings();
    await bindings.default({ module_or_path: module });
    bindings.onPanic((message: string) => {
      panic = message;
    });
    const decoder = new bindings.Decoder();
    for (const file of files) {
      if (file) consume(new Uint8Array(await file.blob.arrayBuffer()), (bytes) => decoder.add(file.name, bytes));
      else decoder.add("", null);
    }
    decoder.run(Uint8Array.from(task), (packet: Uint8Array<ArrayBuffer>) => reply({ packet }, [packet.buffer]));
    reply({ done: [] });
  } catch (error) {
    reply({ code: isFailure(error) ? error.code : undefined, message: panic ?? messageOf(error) });
  }
});
