// Builds the npm package into dist/.
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { notices } from "./notices.ts";
import type { Profile } from "./profile.ts";
import { root, runPackage, sayStep } from "./shell.ts";
import { buildWasm, generated, VARIANTS } from "./wasm.ts";

export const dist = join(root, "dist");

export async function buildPackage(profile: Profile = "release"): Promise<void> {
  await buildWasm(profile);
  sayStep("Bundling the package", 2);
  rmSync(dist, { recursive: true, force: true });
  const common: BuildOptions = {
    absWorkingDir: root,
    outdir: dist,
    bundle: true,
    format: "esm",
    target: "es2022",
    minify: true,
    metafile: true,
  };
  const main = await build({ ...common, entryPoints: ["www/lib/index.ts", "www/lib/element.ts"], splitting: true });
  // Each is one file with no imports, so that bundlers can copy it as an asset.
  const workers = await build({ ...common, entryPoints: ["www/lib/load/worker.ts", "www/lib/load/zip-worker.ts"] });
  const bundled = [main, workers].flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {}));
  // A quick build needs these too, because the page's Publish button copies it to other sites.
  writeFileSync(join(dist, "licenses.txt"), notices(bundled));
  if (profile === "release") await runPackage("typescript/bin/tsc", ["-p", "www/lib/tsconfig.json"]);
  for (const { name } of VARIANTS) cpSync(join(generated, name, "fellscape_bg.wasm"), join(dist, `${name}.wasm`));
  cpSync(join(generated, "scene.schema.json"), join(dist, "scene.schema.json"));
  // Imported late, because it reads a table that the build has just generated.
  const { MANIFEST } = await import("./manifest.ts");
  writeFileSync(join(dist, "custom-elements.json"), `${JSON.stringify(MANIFEST, null, 2)}\n`);
  cpSync(join(root, "assets/materials"), dist, { recursive: true });
}
