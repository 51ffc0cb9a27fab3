// Builds each library's page, as a production site would.
import { execSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { root, say } from "../../www/scripts/shell.ts";
import { outFolder } from "./scene/files.ts";
import { isOurs, type Side } from "./sides.ts";

export const benchFolder = join(root, "tests/bench");
export const pagesFolder = join(outFolder, "pages");

function installPeers(): void {
  const [lock, installed] = [join(benchFolder, "package-lock.json"), join(benchFolder, "node_modules/.installed")];
  if (existsSync(installed) && readFileSync(installed).equals(readFileSync(lock))) return;
  say("Installing the peers");
  execSync("npm ci --ignore-scripts", { cwd: benchFolder, stdio: ["ignore", 2, 2] });
  copyFileSync(lock, installed);
}

export async function buildPages(sides: Side[]): Promise<void> {
  if (!sides.every(isOurs)) installPeers();
  rmSync(pagesFolder, { recursive: true, force: true });
  for (const page of new Set(sides.map(({ page }) => page))) {
    await build({
      entryPoints: [join(benchFolder, "pages", `${page}.ts`)],
      outdir: pagesFolder,
      bundle: true,
      splitting: true,
      format: "esm",
      minify: true,
      // Fellscape is served as it is published.
      alias: { fellscape: "/dist/index.js" },
      external: ["/dist/*"],
    });
    writeFileSync(
      join(pagesFolder, `${page}.html`),
      `<!doctype html><link rel="icon" href="data:,"><body style="margin:0"><script type="module" src="${page}.js"></script>`,
    );
  }
}
