// Every check that `npm test` runs, by name.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { aptInstall, ensureChromedriver, ensureChromium, WEBGL2_FLAGS } from "./browsers.ts";
import { fail, find, output, root, run, runPackage, say } from "./shell.ts";
import { ensureWasmTestRunner, WASM_TARGET } from "./toolchain.ts";

const GENERATOR = ["--manifest-path", "assets/generator/Cargo.toml"];
const FOR_WASM = ["--locked", "--target", WASM_TARGET, "--no-default-features", "--features"];
const DENY_WARNINGS = ["--", "-D", "warnings"];

async function lint(): Promise<void> {
  await run("cargo", ["fmt", "--check", "--all"]);
  await run("cargo", ["fmt", "--check", ...GENERATOR]);
  await runPackage("@biomejs/biome/bin/biome", ["ci", "--error-on-warnings"]);
  await runPackage("typescript/bin/tsc", ["-p", "."]);
  await run("cargo", ["clippy", "--locked", "--workspace", "--all-targets", ...DENY_WARNINGS]);
  await run("cargo", ["clippy", "--all-targets", ...FOR_WASM, "webgpu,webgl2,import-extended", ...DENY_WARNINGS]);
  await run("cargo", ["clippy", "--locked", "--all-targets", ...GENERATOR, ...DENY_WARNINGS]);
}

async function rust(): Promise<void> {
  // The independent tools that the decoders are compared with.
  const hasTools = find("gdal_translate") && output("convert", ["-list", "format"])?.includes("EXR");
  const tools = ["gdal-bin", "imagemagick"];
  if (!hasTools && !(await aptInstall(tools))) {
    fail(
      `The tests need GDAL and ImageMagick. Run: sudo apt-get install ${tools.join(" ")} (or: brew install gdal imagemagick)`,
    );
  }
  const realFiles = process.env.FELLSCAPE_TEST_DATA ? ["--", "--include-ignored"] : [];
  await run("cargo", ["test", "--locked", "--test", "core", ...realFiles]);
  await run("cargo", ["test", "--locked", ...GENERATOR]);
}

async function wasm(): Promise<void> {
  const capabilities = join(root, "out/webdriver.json");
  mkdirSync(join(root, "out"), { recursive: true });
  const chrome = { binary: await ensureChromium(), args: WEBGL2_FLAGS };
  writeFileSync(
    capabilities,
    JSON.stringify({ "goog:chromeOptions": chrome, "moz:firefoxOptions": { prefs: { "webgl.force-enabled": true } } }),
  );
  const test = ["test", "--test", "web", ...FOR_WASM, "webgl2,import"];
  const settings = { WASM_BINDGEN_TEST_WEBDRIVER_JSON: capabilities, WASM_BINDGEN_TEST_TIMEOUT: "120" };
  await run("cargo", test, { ...settings, CHROMEDRIVER: await ensureChromedriver(), GECKODRIVER: undefined });

  const geckodriver = process.env.GECKODRIVER ?? find("geckodriver");
  if (!geckodriver || !find("firefox", "firefox-esr"))
    return say("Skipped Firefox: it and geckodriver are not both installed");
  say("The same in Firefox");
  // Firefox calls its maker's servers as it starts, so it gets a network of its own where that is allowed.
  const loopbackOnly = ["-n", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
  const isolation = output("unshare", [...loopbackOnly, "true"]) === undefined ? [] : ["unshare", ...loopbackOnly];
  // On Linux it has no WebGL without a display.
  const [command = "cargo", ...args] = [
    ...isolation,
    ...(find("xvfb-run") ? ["xvfb-run", "-a"] : []),
    "cargo",
    ...test,
  ];
  await run(command, args, { ...settings, GECKODRIVER: geckodriver, CHROMEDRIVER: undefined });
}

async function browser(): Promise<void> {
  await runPackage("@playwright/test/cli.js", ["test"], { FELLSCAPE_CHROMIUM: await ensureChromium() });
}

export async function testPackage(projects: string[]): Promise<void> {
  const args = ["test", "--config", "tests/package", "--project", ...projects];
  await runPackage("@playwright/test/cli.js", args, { FELLSCAPE_CHROMIUM: await ensureChromium() });
}

export const CHECKS: Record<string, [description: string, check: () => Promise<void>]> = {
  lint: ["rustfmt, Biome, tsc and clippy", lint],
  rust: ["Rust unit and property tests", rust],
  wasm: ["wasm-bindgen tests in Chromium", () => ensureWasmTestRunner().then(wasm)],
  browser: ["Playwright on WebGPU and WebGL2", browser],
  package: ["The packed package, installed elsewhere", () => testPackage(["tarball"])],
};
