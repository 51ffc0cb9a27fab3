// Finds or installs the programs that the tests drive.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { attempt, fail, find, root, sayStep } from "./shell.ts";

const isRoot = process.getuid?.() === 0;
const QUIET = [
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
/** With only these, `navigator.gpu` exists and grants no adapter. */
export const WEBGL2_FLAGS = [
  ...QUIET,
  ...(isRoot ? ["--no-sandbox"] : []),
  "--use-angle=swiftshader",
  "--enable-unsafe-swiftshader",
];
/** Without the two Vulkan flags, WebGPU gives a device but the canvas stays blank. */
export const WEBGPU_FLAGS = [
  ...WEBGL2_FLAGS,
  "--enable-unsafe-webgpu",
  "--use-webgpu-adapter=swiftshader",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
];

/** Headless Chromium draws in software unless it is told otherwise. On Linux it reaches the GPU through Vulkan. */
export const REAL_GPU_FLAGS = [
  ...QUIET,
  ...(isRoot ? ["--no-sandbox"] : []),
  "--enable-gpu",
  "--ignore-gpu-blocklist",
  "--enable-unsafe-webgpu",
  ...(process.platform === "linux"
    ? ["--use-angle=vulkan", "--enable-features=Vulkan", "--disable-vulkan-surface"]
    : []),
];

export function findChromium(): string | undefined {
  const known = [chromium.executablePath(), "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"];
  return (
    process.env.FELLSCAPE_CHROMIUM ??
    find("chromium", "chromium-browser", "google-chrome") ??
    known.find((path) => existsSync(path))
  );
}

export async function aptInstall(packages: string[]): Promise<boolean> {
  if (!isRoot || !find("apt-get")) return false;
  sayStep(`Installing ${packages.join(" and ")}`, 60);
  await attempt("apt-get", ["update", "-qq"]);
  return attempt("apt-get", ["install", "-y", "-qq", ...packages], { DEBIAN_FRONTEND: "noninteractive" });
}

const INSTALL_BOTH = "sudo apt-get install chromium chromium-driver";

export async function ensureChromium(): Promise<string> {
  if (!findChromium() && !(await aptInstall(["chromium", "chromium-driver"]))) {
    sayStep("Downloading Playwright's Chromium", 60);
    await attempt(process.execPath, [join(root, "node_modules/@playwright/test/cli.js"), "install", "chromium"]);
  }
  return findChromium() ?? fail(`Chromium is missing. Set FELLSCAPE_CHROMIUM to its path, or run: ${INSTALL_BOTH}`);
}

export async function ensureChromedriver(): Promise<string> {
  const look = (): string | undefined => process.env.CHROMEDRIVER ?? find("chromedriver");
  if (!look()) await aptInstall(["chromium-driver"]);
  const elsewhere = "npx @puppeteer/browsers install chromedriver@stable";
  return (
    look() ??
    fail(`chromedriver is missing. Run: ${INSTALL_BOTH}\nOr run "${elsewhere}" and set CHROMEDRIVER to its path.`)
  );
}
