declare global {
  /** Milliseconds spent so far in the engine's `prepare` and `present`, and the engine's memory. */
  var engineUse: { prepare: number; present: number; memory?: WebAssembly.Memory };
}

/** Runs in the page, before its scripts. It puts a stopwatch round two of the wasm module's exports. */
export function timeEngine(): void {
  globalThis.engineUse = { prepare: 0, present: 0 };
  const instantiate = WebAssembly.instantiate;
  WebAssembly.instantiate = (async (module: WebAssembly.Module, imports: WebAssembly.Imports) => {
    const instance = await instantiate(module, imports);
    if (!instance.exports?.engine_prepare) return instance;
    const exports = { ...instance.exports };
    engineUse.memory = exports.memory as WebAssembly.Memory;
    for (const name of ["prepare", "present"] as const) {
      const original = exports[`engine_${name}`] as (...given: unknown[]) => unknown;
      exports[`engine_${name}`] = (...given: unknown[]): unknown => {
        const started = performance.now();
        const result = original(...given);
        engineUse[name] += performance.now() - started;
        return result;
      };
    }
    return Object.create(WebAssembly.Instance.prototype, { exports: { value: exports } });
  }) as typeof instantiate;
}
