declare global {
  /** Of the page's own instances. Their memory never shrinks, so this is also the most that it has been. */
  var wasmBytes: () => number;
}

/** Runs in the page, before its scripts. */
export function countWasmBytes(): void {
  const memories: WebAssembly.Memory[] = [];
  const { instantiate } = WebAssembly;
  const counted = async (...given: unknown[]): Promise<unknown> => {
    const made = await Reflect.apply(instantiate, WebAssembly, given);
    memories.push((made.instance ?? made).exports.memory);
    return made;
  };
  Object.assign(WebAssembly, { instantiate: counted });
  globalThis.wasmBytes = () => memories.reduce((sum, { buffer }) => sum + buffer.byteLength, 0);
}
