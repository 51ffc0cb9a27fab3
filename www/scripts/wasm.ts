// Builds the crate's wasm files, and the scene's schema and types, into www/lib/generated.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import type { Profile } from "./profile.ts";
import { writeSceneTypes } from "./scene-types.ts";
import { fail, output, root, run, runPackage, sayStep } from "./shell.ts";
import { ensureWasmTarget, WASM_TARGET } from "./toolchain.ts";

export const generated = join(root, "www/lib/generated");
const MANIFESTS = ["Cargo.toml", "Cargo.lock", "build", ".cargo", "www/scripts/wasm.ts", "www/scripts/bindgen"];
const AS_TOOL = ["--locked", "--profile", "tool"];
const BINDGEN = [...AS_TOOL, "--package", "fellscape-bindgen"];
const RENDERING = /^(shaders|src.(render|vegetation|avatar|random)|src.web.(?!mod|decoder))/;
const DECODING = /^(src.import|src.web.decoder)/;

/** Optimising for size would turn the vectoriser off, which the bakers need. These save as much, and keep it. */
const LESS_INLINING = [
  "inline-threshold=40",
  "inlinehint-threshold=120",
  "unroll-threshold=30",
  "unroll-runtime=false",
];

/** Even when it optimises for size, LLVM inlines large functions that are marked `#[inline]`, as Serde's are. */
const LESS_HINTED_INLINING = "inlinehint-threshold=100";

/** Each wasm file's name, its Cargo feature, the sources that cannot affect it, and its usual time to compile. */
export const VARIANTS = [
  { name: "webgpu", feature: "webgpu", ignores: DECODING, seconds: { quick: 70, release: 90 } },
  { name: "webgl2", feature: "webgl2", ignores: DECODING, seconds: { quick: 80, release: 140 } },
  { name: "decoder", feature: "import", ignores: RENDERING, seconds: { quick: 40, release: 50 } },
  { name: "decoder-rare", feature: "import-extended", ignores: RENDERING, seconds: { quick: 40, release: 50 } },
];

type Variant = (typeof VARIANTS)[number];

function filesIn(path: string): string[] {
  const full = join(root, path);
  return statSync(full).isDirectory()
    ? readdirSync(full)
        .sort()
        .flatMap((name) => filesIn(join(path, name)))
    : [path];
}

/**
 * A file that records the sources and the profile from which an output was built. The variants share one output file in
 * Cargo's eyes, so Cargo alone would rebuild each of them every time.
 */
class Stamp {
  readonly #path: string;
  readonly #digest: string;

  constructor(name: string, sources: string[]) {
    const hash = createHash("sha256");
    for (const file of sources) hash.update(file).update(readFileSync(join(root, file)));
    this.#path = join(generated, `${name}.stamp`);
    this.#digest = hash.digest("hex");
  }

  /** A release build will do where a quick one is asked for, but never the other way round. */
  satisfies(profile: Profile): boolean {
    const recorded = existsSync(this.#path) ? readFileSync(this.#path, "utf8") : "";
    return [profile, "release"].some((accepted) => recorded === `${accepted} ${this.#digest}`);
  }

  /** The old stamp goes first, so that an interrupted build does not pass for the one before it. */
  async renew(profile: Profile, make: () => Promise<void>): Promise<void> {
    rmSync(this.#path, { force: true });
    await make();
    writeFileSync(this.#path, `${profile} ${this.#digest}`);
  }
}

async function buildVariant({ name, feature, seconds }: Variant, profile: Profile): Promise<void> {
  sayStep(`Compiling ${name}.wasm, ${profile} build`, seconds[profile]);
  const directory = join(generated, name);
  const target = ["--target", WASM_TARGET, "--crate-type", "cdylib"];
  const features = ["--no-default-features", "--features", feature];
  // The long loops run in the decoders, on workers. A renderer is on the way to the first picture, so it is kept small.
  const flags = feature.startsWith("import")
    ? LESS_INLINING.map((option) => `-Cllvm-args=-${option}`)
    : ["-Copt-level=s", `-Cllvm-args=-${LESS_HINTED_INLINING}`];
  const args = ["rustc", "--lib", "--locked", "--profile", profile, ...target, ...features, "--", ...flags];
  await run("cargo", args, { FELLSCAPE_MINIFY: String(profile === "release") });
  const compiled = join(process.env.CARGO_TARGET_DIR ?? "target", WASM_TARGET, profile, "fellscape.wasm");
  await run("cargo", ["run", "--quiet", ...BINDGEN, "--", compiled, directory]);
  if (profile === "release") {
    const wasm = join(directory, "fellscape_bg.wasm");
    await runPackage("binaryen/bin/wasm-opt", ["-Os", "--strip-debug", "--strip-producers", wasm, "-o", wasm]);
  }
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
  sayStep("Deriving the scene's schema and types", 30);
  const program = [...AS_TOOL, "--bin", "schema", "--no-default-features", "--features", "schema"];
  // Built first, because `output` hides Cargo's progress and errors.
  await run("cargo", ["build", ...program]);
  const schema = output("cargo", ["run", ...program]) ?? fail(`Failed: cargo run ${program.join(" ")}`);
  await writeSceneTypes(schema, generated);
}

export async function buildWasm(profile: Profile): Promise<void> {
  // For a quicker loop: FELLSCAPE_ONLY=webgpu leaves the other files as they were last built, and "none" leaves all.
  const only = process.env.FELLSCAPE_ONLY?.split(",");
  await ensureWasmTarget();
  if (only?.includes("none")) return;
  mkdirSync(generated, { recursive: true });
  const sceneSources = ["src/scene", "src/bin/schema.rs", "www/scripts/scene-types.ts", ...MANIFESTS];
  const sceneStamp = new Stamp("scene", sceneSources.flatMap(filesIn));
  // The schema is the same in both profiles.
  if (!sceneStamp.satisfies("release")) await sceneStamp.renew("release", buildSceneTypes);

  const sources = [...MANIFESTS, "src", "shaders"].flatMap(filesIn);
  const sourcesOf = ({ ignores }: Variant): string[] => sources.filter((file) => !ignores.test(file));
  const outdated = VARIANTS.filter(({ name }) => only?.includes(name) ?? true)
    .map((variant) => ({ variant, stamp: new Stamp(variant.name, sourcesOf(variant)) }))
    .filter(({ stamp }) => !stamp.satisfies(profile));
  if (outdated.length === 0) return;
  sayStep("Compiling the generator of the JavaScript bindings", 40);
  await run("cargo", ["build", ...BINDGEN]);
  for (const { variant, stamp } of outdated) await stamp.renew(profile, () => buildVariant(variant, profile));
}
