// For the specs about reading files, which need no picture.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { type ZipOptions, zipSync } from "fflate";
import type { Scene } from "../../www/lib/generated/scene.ts";
import type { TerrainInfo, ViewerError } from "../../www/lib/types.ts";
import { test as base } from "./support/fixtures.ts";
import { file, inputFolder, png } from "./support/inputs.ts";
import { Stage } from "./support/stage.ts";

/** The URL of each file, by its path in the set. */
export type FileSet = Record<string, string>;
export type Refusal = Pick<ViewerError, "code" | "message">;

/** Its shared viewer has no size, and so loads without drawing. */
export const test = base.extend<object, { reader: Stage }>({
  reader: [
    async ({ browser, backend, origin, complaints }, use) => {
      const page = await browser.newPage();
      page.on("pageerror", (error) => complaints.push(`Uncaught: ${error.message}`));
      await page.goto(origin);
      await use(await Stage.create(page, { backend, size: [0, 0] }));
      await page.close();
    },
    { scope: "worker" },
  ],
});

export const bytesOf = (url: string): Buffer => readFileSync(join(inputFolder, basename(url)));
export const text = (content: string | object): string =>
  file("text", typeof content === "string" ? content : JSON.stringify(content));

/** A 16-bit slope, which its width tells from others. */
export const slope = (columns: number): string => png([columns, 9], (column, row) => 900 * column + 300 * row, 16);

export function zipBytes(files: FileSet, options?: ZipOptions): Buffer {
  const entries = Object.entries(files).map(([path, url]) => [path, bytesOf(url)]);
  return Buffer.from(zipSync(Object.fromEntries(entries), options));
}

export const zip = (files: FileSet, options?: ZipOptions): string => file("set.zip", zipBytes(files, options));

/** Loads the files as a folder picker gives them. */
export function loadSet({ viewer }: Stage, files: FileSet): Promise<TerrainInfo | Refusal> {
  return viewer.evaluate(async (viewer, files) => {
    const picked = Object.entries(files).map(async ([path, url]) => {
      const file = new File([await (await fetch(url)).blob()], path.replace(/.*\//, ""));
      return Object.defineProperty(file, "webkitRelativePath", { value: path.includes("/") ? path : "" });
    });
    return viewer.load(await Promise.all(picked)).catch(({ code, message }) => ({ code, message }));
  }, files);
}

export function attempt({ viewer }: Stage, what: string | Scene): Promise<TerrainInfo | Refusal> {
  return viewer.evaluate(
    (viewer, what) => viewer.load(what as Scene).catch(({ code, message }) => ({ code, message })),
    what as unknown,
  );
}

export const infoOf = ({ viewer }: Stage): Promise<TerrainInfo> =>
  viewer.evaluate(({ terrain }) => terrain as TerrainInfo);

/** The present scene without its camera, and with each file's name in its place. */
export function sceneOf({ viewer }: Stage): Promise<Scene> {
  return viewer.evaluate((viewer) => {
    const scene = { ...viewer.toScene(), camera: undefined };
    return JSON.parse(JSON.stringify(scene, (_, value) => (value instanceof File ? value.name : value)));
  });
}
