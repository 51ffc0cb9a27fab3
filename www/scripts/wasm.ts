// Builds the crate's wasm files, and the scene's schema and types, into www/lib/generated.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { writeSceneTypes } from "./scene-types.ts";
import { fail, output, root, run, runPackage, say } from "./shell.ts";
import { ensureToolchain, WASM_TARGET } from "./toolchain.ts";

export const generated = join(root, "www/lib/generated");
const MANIFESTS = ["Cargo.toml", "Cargo.lock", "build.rs", ".cargo", "www/scripts/wasm.ts"];
const RENDERING = /^(shaders|src.(render|vegetation|figure|random)|src.web.(engine|screen))/;
const DECODING = /^(src.import|src.web.decoder)/;

/** Optimising for size would turn the vectoriser off, which the bakers need. These save as much, and keep it. */
const LESS_INLINING = [
  "inline-threshold=40",
  "inlinehint-threshold=120",
  "unroll-threshold=30",
  "unroll-runtime=false",
];

/** Each wasm file's name, its Cargo feature, and the sources that cannot affect it. */
export const VARIANTS = [
  { name: "webgpu", feature: "webgpu", ignores: DECODING },
  { name: "webgl2", feature: "webgl2", ignores: DECODING },
  { name: "decoder", feature: "import", ignores: RENDERING },
  { name: "decoder-rare", feature: "import-extended", ignores: RENDERING },
];

function filesIn(path: string): string[] {
  const full = join(root, path);
  return statSync(full).isDirectory()
    ? readdirSync(full)
        .sort()
        .flatMap((name) => filesIn(join(path, name)))
    : [path];
}

/** The variants share one output file in Cargo's eyes, so Cargo alone would rebuild each of them every time. */
async function unlessCurrent(name: string, inputs: string[], make: () => Promise<void>): Promise<void> {
  const hash = createHash("sha256");
  for (const file of inputs) hash.update(file).update(readFileSync(join(root, file)));
  const [stamp, digest] = [join(generated, `${name}.stamp`), hash.digest("hex")];
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;
  await make();
  writeFileSync(stamp, digest);
}

async function buildVariant(name: string, feature: string): Promise<void> {
  say(`Compiling ${name}.wasm`);
  const [directory, targets] = [join(generated, name), process.env.CARGO_TARGET_DIR ?? "target"];
  const features = ["--no-default-features", "--features", feature];
  await run("cargo", [
    "rustc",
    "--lib",
    "--release",
    "--locked",
    "--target",
    WASM_TARGET,
    "--crate-type",
    "cdylib",
    ...features,
    "--",
    ...LESS_INLINING.map((option) => `-Cllvm-args=-${option}`),
  ]);
  const compiled = join(targets, WASM_TARGET, "release/fellscape.wasm");
  await run("wasm-bindgen", [
    compiled,
    "--target",
    "web",
    "--omit-default-module-path",
    "--remove-name-section",
    "--out-dir",
    directory,
  ]);
  // wasm-bindgen's module holds a single instance. Inside a function it makes a new one at each call, so that a
  // viewer's memory is freed with it and a panic harms no other viewer.
  await build({
    entryPoints: [join(directory, "fellscape.js")],
    outfile: join(directory, "factory.js"),
    bundle: true,
    format: "iife",
    globalName: "bindings",
    banner: { js: "export default function () {" },
    footer: { js: "return bindings; }" },
  });
  writeFileSync(join(directory, "factory.d.ts"), 'export default function (): typeof import("./fellscape.js");\n');
}

async function buildSceneTypes(): Promise<void> {
  say("Deriving the scene's schema and types");
  const example = ["run", "--locked", "--example", "schema", "--no-default-features", "--features", "schema"];
  const schema = output("cargo", example) ?? fail(`Failed: cargo ${example.join(" ")}`);
  await writeSceneTypes(schema, generated);
}

export async function buildWasm(): Promise<void> {
  // For a quicker loop: FELLSCAPE_ONLY=webgpu leaves the other files as they were last built, and "none" leaves all.
  const only = process.env.FELLSCAPE_ONLY?.split(",");
  await ensureToolchain();
  if (only?.includes("none")) return;
  mkdirSync(generated, { recursive: true });
  const sources = [...MANIFESTS, "src", "shaders"].flatMap(filesIn);
  await unlessCurrent(
    "scene",
    ["src/scene", "www/scripts/scene-types.ts", "examples/schema.rs", ...MANIFESTS].flatMap(filesIn),
    buildSceneTypes,
  );
  for (const { name, feature, ignores } of VARIANTS.filter(({ name }) => only?.includes(name) ?? true)) {
    await unlessCurrent(
      name,
      sources.filter((file) => !ignores.test(file)),
      async () => {
        await buildVariant(name, feature);
        const wasm = join(generated, name, "fellscape_bg.wasm");
        await runPackage("binaryen/bin/wasm-opt", ["-O1", "--strip-debug", "--strip-producers", wasm, "-o", wasm]);
      },
    );
  }
}
