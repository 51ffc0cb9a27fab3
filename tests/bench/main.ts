// Runs the chosen parts on the chosen sides.
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { buildPackage, dist } from "../../www/scripts/bundle.ts";
import { serve } from "../../www/scripts/server.ts";
import { fail, root, say } from "../../www/scripts/shell.ts";
import { Bench, type Options } from "./bench.ts";
import { benchFolder, buildPages, pagesFolder } from "./bundle.ts";
import { generateScene, outFolder, sceneFolder } from "./scene/files.ts";
import { LEGEND, SIDES } from "./sides.ts";
import { launch, renderersOf } from "./tab.ts";

const PARTS = readdirSync(join(benchFolder, "parts")).map((file) => basename(file, ".ts"));
const OPTIONS = {
  sides: [SIDES.map(({ name }) => name).join(), ""],
  parts: [PARTS.join(), ""],
  size: ["960x540", "of the picture"],
  rounds: ["3", "timed frames at each camera"],
  starts: ["1", "cold starts of each side"],
  flight: ["48", "frames of the flight"],
  large: ["8193", "samples a side in the scale and opening parts: 2049, 4097 or 8193"],
} as const;
const USAGE = `npm run bench -- [options]\n${Object.entries(OPTIONS)
  .map(([name, [usual, meaning]]) => `  --${name} ${usual}  ${meaning}`)
  .join("\n")}\n  --gpu  draws on the machine's own GPU, and not in software`;
/** These two make `performance.now()` precise to 5 µs. */
const ISOLATED = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };

function readOptions(args: string[]): Options & { parts: string[] } {
  const options = Object.fromEntries(Object.keys(OPTIONS).map((name) => [name, { type: "string" as const }]));
  const { values, positionals } = parseArgs({ args, options, strict: false });
  if (positionals.length > 0 || Object.keys(values).some((name) => !(name in OPTIONS || name === "gpu"))) fail(USAGE);
  const given = (name: keyof typeof OPTIONS): string => String(values[name] ?? OPTIONS[name][0]);
  const count = (text = ""): number => (/^[1-9]\d*$/.test(text) ? Number(text) : fail(USAGE));
  const [width, height] = given("size").split("x");
  const parts = given("parts").split(",");
  if (!parts.every((part) => PARTS.includes(part)) || !["2049", "4097", "8193"].includes(given("large"))) fail(USAGE);
  return {
    sides: given("sides")
      .split(",")
      .map((wanted) => SIDES.find(({ name }) => name === wanted) ?? fail(USAGE)),
    parts,
    size: { width: count(width), height: count(height) },
    rounds: count(given("rounds")),
    starts: count(given("starts")),
    flight: count(given("flight")),
    usesGpu: values.gpu === true,
    large: count(given("large")),
  };
}

export async function runBenchmark(args: string[]): Promise<void> {
  const options = readOptions(args);
  await buildPackage();
  await buildPages(options.sides);
  const browser = await launch(options.usesGpu);
  await generateScene(await browser.newPage());

  const gpuList = join(benchFolder, "node_modules/detect-gpu/dist/benchmarks");
  const server = await serve(
    {
      "/dist": dist,
      "/pages": pagesFolder,
      "/scene": sceneFolder,
      "/sample": join(root, "assets/sample"),
      "/gpus": gpuList,
      ...(process.env.FELLSCAPE_TEST_DATA && { "/data": process.env.FELLSCAPE_TEST_DATA }),
    },
    ISOLATED,
  );
  const renderers = await renderersOf(browser, server.origin);
  await browser.close();
  if (options.usesGpu && renderers.some((name) => /^none$|swiftshader|llvmpipe/i.test(name)))
    fail(`--gpu: Chromium found no GPU for both WebGL2 and WebGPU. It has: ${renderers.join("; ")}`);
  const bench = new Bench(server.origin, options);
  const machine = `Chromium ${browser.version()} with ${options.usesGpu ? renderers[0] : "SwiftShader"}, on ${cpus().length} cores of ${cpus()[0]?.model}`;
  const command = ["npm run bench", ...(args.length > 0 ? ["--", ...args] : [])].join(" ");
  bench.report.details.run = { command, machine, date: new Date() };
  bench.report.text(
    `# Benchmark\n\n\`${command}\`: ${options.size.width}x${options.size.height}, ${machine}.\n\n${LEGEND}`,
  );
  for (const part of options.parts) {
    say(`Measuring ${part}, at ${Math.round(process.uptime())} s`);
    await (await import(`./parts/${part}.ts`)).default(bench);
  }
  bench.report.finish();
  await bench.close();
  server.close();
  say(`Wrote ${outFolder}, at ${Math.round(process.uptime())} s`);
}
