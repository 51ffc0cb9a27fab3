// The page: www/app, with the package and the sample beside it.
import { cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build, type InlineConfig } from "vite";
import { dist, SYNTAX_TARGETS } from "./bundle.ts";
import { root, sayStep } from "./shell.ts";

export const site = join(root, "site");

export const SITE_CONFIG: InlineConfig = {
  configFile: false,
  root: join(root, "www/app"),
  base: "./",
  // A missing file must be a 404, not the page again.
  appType: "mpa",
  logLevel: "warn",
  build: {
    outDir: site,
    emptyOutDir: false,
    target: SYNTAX_TARGETS,
    license: { fileName: "licenses.md" },
    // The package stays a folder of its own, exactly as it is published.
    rolldownOptions: {
      external: [/^fellscape($|\/)/],
      output: { paths: (id) => `../fellscape/${id.split("/")[1] ?? "index"}.js` },
    },
  },
};

export async function buildSite(): Promise<void> {
  sayStep("Building the page", 2);
  rmSync(site, { recursive: true, force: true });
  cpSync(dist, join(site, "fellscape"), { recursive: true, filter: (path) => path !== join(dist, "types") });
  // "Publish" copies the package, and a static host cannot list a folder.
  await build({ ...SITE_CONFIG, define: { PACKAGE_FILES: JSON.stringify(readdirSync(join(site, "fellscape"))) } });
  cpSync(join(root, "assets/sample"), join(site, "sample"), { recursive: true });
}
