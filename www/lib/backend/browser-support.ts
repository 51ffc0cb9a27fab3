// Tells a browser that is too old so, before it fails on something that it lacks.

/** A module whose one function has a local of 128 bits, which only wasm with SIMD accepts. */
const SIMD_MODULE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 10, 6, 1, 4, 1, 1, 123, 11];

export const OLD_BROWSER =
  "This browser is too old to show the landscape, or has WebAssembly turned off. Use Chrome or Edge 110, Firefox 115, Safari 16.4, or later.";

/** Safari 16.4 brought SIMD, and Chrome 110 and Firefox 115 the array methods that copy. */
export function isBrowserTooOld(): boolean {
  const hasSimd = globalThis.WebAssembly?.validate(Uint8Array.from(SIMD_MODULE));
  return !(hasSimd && "toReversed" in Array.prototype);
}
