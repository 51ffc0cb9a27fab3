// Finds or installs Rust's tools: the wasm target, and the runner of the wasm tests.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { addToPath, attempt, fail, find, output, root, run, sayStep, toolCache } from "./shell.ts";

export const WASM_TARGET = "wasm32-unknown-unknown";
/** conda-forge has no wasm target for the oldest Rust that builds the crate. */
const CONDA_RUST = "1.96.0";

function hasWasmTarget(): boolean {
  return existsSync(output("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]) ?? "");
}

export async function ensureWasmTarget(): Promise<void> {
  if (hasWasmTarget()) return;
  if (find("rustup")) {
    sayStep("Adding Rust's wasm target", 10);
    if (await attempt("rustup", ["target", "add", WASM_TARGET])) return;
  }
  const prefix = join(toolCache, `rust-${CONDA_RUST}`);
  if (!existsSync(join(prefix, "bin")) && find("micromamba")) {
    sayStep("Installing Rust with the wasm target from conda-forge", 60);
    const packages = [`rust=${CONDA_RUST}`, `rust-std-${WASM_TARGET}=${CONDA_RUST}`];
    await attempt("micromamba", ["create", "-y", "-q", "-p", prefix, "-c", "conda-forge", ...packages]);
  }
  addToPath(join(prefix, "bin"));
  if (!hasWasmTarget()) fail(`Install Rust from https://rustup.rs, then run: rustup target add ${WASM_TARGET}`);
}

export async function ensureWasmTestRunner(): Promise<void> {
  const version = /name = "wasm-bindgen"\s+version = "(.+)"/.exec(readFileSync(join(root, "Cargo.lock"), "utf8"))?.[1];
  const prefix = join(toolCache, `wasm-bindgen-${version}`);
  addToPath(join(prefix, "bin"));
  const runner = "wasm-bindgen-test-runner";
  if (output(runner, ["--version"]) === `${runner} ${version}`) return;
  sayStep(`Compiling ${runner} ${version}`, 240);
  await run("cargo", ["install", "wasm-bindgen-cli", "--bin", runner, "--version", `${version}`, "--root", prefix], {
    CARGO_PROFILE_RELEASE_OPT_LEVEL: "1",
  });
}
