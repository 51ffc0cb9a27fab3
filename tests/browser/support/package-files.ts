/** The wasm files, the workers and the materials have a hash of their content in their names. */
export const withoutHash = (name: string): string => name.replace(/-[\da-f]{8}(?=\.\w+$)/, "");
