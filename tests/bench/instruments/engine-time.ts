declare global {
  /** Milliseconds spent so far in the engine's `frame`, and the engine's memory. */
  var engineUse: { frame: number; memory?: WebAssembly.Memory };
}

/** Runs in the page, before its scripts. It puts a stopwatch round one of the wasm module's exports. */
export function timeEngine(): void {
  globalThis.engineUse = { frame: 0 };
  const instantiate = WebAssembly.instantiate;
  WebAssembly.instantiate = (async (module: WebAssembly.Module, imports: WebAssembly.Imports) => {
    const instance = await instantiate(module, imports);
    if (!instance.exports?.engine_frame) return instance;
    const exports = { ...instance.exports };
    engineUse.memory = exports.memory as WebAssembly.Memory;
    const original = exports.engine_frame as (...given: unknown[]) => unknown;
    exports.engine_frame = (...given: unknown[]): unknown => {
      const started = performance.now();
      const result = original(...given);
      engineUse.frame += performance.now() - started;
      return result;
    };
    return Object.create(WebAssembly.Instance.prototype, { exports: { value: exports } });
  }) as typeof instantiate;
}
