// Decodes files away from the page, where a decoder that hangs or dies takes nothing with it.
import { isFailure, messageOf } from "./errors.ts";
import createBindings from "./generated/decoder/factory.js";
import type { ErrorCode } from "./types.ts";

export interface DecodeRequest {
  module: WebAssembly.Module;
  task: number[];
  files: ({ name: string; blob: Blob } | null)[];
}

export type DecodeReply = { packet: Uint8Array } | { done: true } | { code: ErrorCode | undefined; message: string };

function reply(message: DecodeReply, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}

addEventListener("message", async ({ data: { module, task, files } }: MessageEvent<DecodeRequest>) => {
  let panic: string | undefined;
  try {
    // A new instance for each job gives its memory back when the job ends.
    const bindings = createBindings();
    await bindings.default({ module_or_path: module });
    bindings.onPanic((message: string) => {
      panic = message;
    });
    const decoder = new bindings.Decoder();
    for (const file of files) decoder.add(file?.name ?? "", file && new Uint8Array(await file.blob.arrayBuffer()));
    decoder.run(Uint8Array.from(task), (packet: Uint8Array) => reply({ packet }, [packet.buffer]));
    reply({ done: true });
  } catch (error) {
    reply({ code: isFailure(error) ? error.code : undefined, message: panic ?? messageOf(error) });
  }
});
