// Decodes files in a worker, so that a decoder that hangs or runs out of memory does not harm the page. It bakes too.
import createBindings from "../generated/decoder/factory.js";
import createExtendedBindings from "../generated/decoder-rare/factory.js";
import type { Decoder as ExtendedDecoder } from "../generated/decoder-rare/fellscape.js";
import { consume } from "./buffers.ts";
import type { InputFiles } from "./types.ts";
import { reply, replyWithError } from "./worker-reply.ts";

export interface DecodeRequest {
  module: WebAssembly.Module;
  /** Whether `module` is the decoder that reads the extended formats too. */
  isExtended: boolean;
  /** Serialised by the engine. "inspect" and "survey" describe one file, as a packet of JSON. */
  task: number[] | "inspect" | "survey" | { bake: Uint8Array };
  files: InputFiles;
}

addEventListener("message", async ({ data: { module, isExtended, task, files } }: MessageEvent<DecodeRequest>) => {
  let panic: string | undefined;
  try {
    // A new instance for each job gives its memory back when the job ends.
    const bindings = isExtended ? createExtendedBindings() : createBindings();
    await bindings.default({ module_or_path: module });
    bindings.onPanic((message: string) => {
      panic = message;
    });
    const decoder = new bindings.Decoder();
    // Only the extended decoder is given sidecars, or asked to inspect.
    const extended = decoder as ExtendedDecoder;
    for (const file of files) {
      if (file) consume(new Uint8Array(await file.blob.arrayBuffer()), (bytes) => decoder.add(file.name, bytes));
      else decoder.add("", null);
      for (const { name, blob } of file?.sidecars ?? [])
        extended.addSidecar(name, new Uint8Array(await blob.arrayBuffer()));
    }
    if (typeof task === "string") reply({ packet: new TextEncoder().encode(extended.inspect(task === "survey")) });
    else if ("bake" in task) reply({ packet: bindings.bake(task.bake) as Uint8Array<ArrayBuffer> });
    else decoder.run(Uint8Array.from(task), (packet: Uint8Array<ArrayBuffer>) => reply({ packet }));
    reply({ done: undefined });
  } catch (error) {
    replyWithError(error, panic);
  }
});
