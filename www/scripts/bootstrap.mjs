// Installs the npm packages if they are missing or out of date, then runs the script named on the command line.
// This one file is JavaScript, because nothing can run TypeScript until it has done its work.
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";

const root = new URL("../../", import.meta.url);

/** @type {(path: string) => Record<string, { version?: string, optional?: boolean }>} */
const packagesIn = (path) => JSON.parse(readFileSync(new URL(path, root), "utf8")).packages;

/** @returns {boolean} */
function isInstalled() {
  try {
    const installed = packagesIn("node_modules/.package-lock.json");
    const wanted = Object.entries(packagesIn("package-lock.json"));
    return wanted.every(([path, { version, optional }]) => !path || optional || installed[path]?.version === version);
  } catch {
    return false;
  }
}

if (!isInstalled()) {
  console.error("==> Installing npm packages (about 20 s the first time)");
  execSync("npm ci --ignore-scripts --include=dev --dry-run=false", { cwd: root, stdio: ["ignore", 2, 2] });
}
(await import("tsx/esm/api")).register();
await import(`./commands/${process.argv[2]}.ts`);
