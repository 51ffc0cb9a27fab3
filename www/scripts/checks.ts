// Every check that `npm test` runs, by name.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { aptInstall, ensureChromedriver, ensureChromium, WEBGL2_FLAGS, WEBGPU_FLAGS } from "./browsers.ts";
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

const wasmTest = (backend: string): string[] => ["test", "--test", "web", ...FOR_WASM, `${backend},import`];

/** The environment that has wasm-bindgen's test runner start its browser with these WebDriver capabilities. */
function runnerSettings(capabilities: object): Record<string, string> {
  const file = join(root, "out/webdriver.json");
  mkdirSync(join(root, "out"), { recursive: true });
  writeFileSync(file, JSON.stringify(capabilities));
  return { WASM_BINDGEN_TEST_WEBDRIVER_JSON: file, WASM_BINDGEN_TEST_TIMEOUT: "300" };
}

async function wasm(): Promise<void> {
  for (const [backend, args] of Object.entries({ webgpu: WEBGPU_FLAGS, webgl2: WEBGL2_FLAGS })) {
    say(`On ${backend} in Chromium`);
    const settings = runnerSettings({ "goog:chromeOptions": { binary: await ensureChromium(), args } });
    await run("cargo", wasmTest(backend), {
      ...settings,
      CHROMEDRIVER: await ensureChromedriver(),
      GECKODRIVER: undefined,
    });
  }

  const geckodriver = process.env.GECKODRIVER ?? find("geckodriver");
  if (!geckodriver || !find("firefox", "firefox-esr"))
    return say("Skipped Firefox: it and geckodriver are not both installed");
  say("On webgl2 in Firefox");
  const settings = runnerSettings({ "moz:firefoxOptions": { prefs: { "webgl.force-enabled": true } } });
  // Firefox calls its maker's servers as it starts, so it gets a network of its own where that is allowed.
  const loopbackOnly = ["-n", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
  const isolation = output("unshare", [...loopbackOnly, "true"]) === undefined ? [] : ["unshare", ...loopbackOnly];
  // On Linux it has no WebGL without a display.
  const [command = "cargo", ...args] = [
    ...isolation,
    ...(find("xvfb-run") ? ["xvfb-run", "-a"] : []),
    "cargo",
    ...wasmTest("webgl2"),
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
  wasm: ["The wasm boundary, on both back ends", () => ensureWasmTestRunner().then(wasm)],
  browser: ["Playwright on WebGPU and WebGL2", browser],
  package: ["The packed package, installed elsewhere", () => testPackage(["tarball"])],
};
