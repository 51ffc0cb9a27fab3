/** Passes `bytes` to `use`, then frees them. The garbage collector would let hundreds of megabytes pile up first. */
export function consume(bytes: Uint8Array<ArrayBuffer>, use: (bytes: Uint8Array) => void): void {
  use(bytes);
  // Safari has `transfer` from 17.4.
  bytes.buffer.transfer?.(0);
}
