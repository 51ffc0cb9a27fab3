// Finds or installs what building needs: Rust's wasm target and wasm-bindgen-cli.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { addToPath, attempt, fail, find, output, root, run, say, toolCache } from "./shell.ts";

export const WASM_TARGET = "wasm32-unknown-unknown";
/** conda-forge has no wasm target for the oldest Rust that builds the crate. */
const CONDA_RUST = "1.96.0";

function hasWasmTarget(): boolean {
  return existsSync(output("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]) ?? "");
}

async function ensureWasmTarget(): Promise<void> {
  if (hasWasmTarget()) return;
  if (find("rustup")) {
    say("Adding Rust's wasm target");
    if (await attempt("rustup", ["target", "add", WASM_TARGET])) return;
  }
  const prefix = join(toolCache, `rust-${CONDA_RUST}`);
  if (!existsSync(join(prefix, "bin")) && find("micromamba")) {
    say("Installing Rust with the wasm target from conda-forge");
    const packages = [`rust=${CONDA_RUST}`, `rust-std-${WASM_TARGET}=${CONDA_RUST}`];
    await attempt("micromamba", ["create", "-y", "-q", "-p", prefix, "-c", "conda-forge", ...packages]);
  }
  addToPath(join(prefix, "bin"));
  if (!hasWasmTarget()) fail(`Install Rust from https://rustup.rs, then run: rustup target add ${WASM_TARGET}`);
}

async function ensureWasmBindgen(): Promise<void> {
  const version = /name = "wasm-bindgen"\s+version = "(.+)"/.exec(readFileSync(join(root, "Cargo.lock"), "utf8"))?.[1];
  const prefix = join(toolCache, `wasm-bindgen-${version}`);
  addToPath(join(prefix, "bin"));
  if (output("wasm-bindgen", ["--version"]) === `wasm-bindgen ${version}`) return;
  say(`Building wasm-bindgen-cli ${version}. This takes a few minutes, once`);
  await run("cargo", ["install", "wasm-bindgen-cli", "--version", `${version}`, "--root", prefix], {
    CARGO_PROFILE_RELEASE_OPT_LEVEL: "1",
  });
}

export async function ensureToolchain(): Promise<void> {
  await ensureWasmTarget();
  await ensureWasmBindgen();
}
