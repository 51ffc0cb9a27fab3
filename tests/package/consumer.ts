// Someone else's project, outside the checkout, with the package installed.
import { execFile } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Page } from "@playwright/test";
import { root } from "../../www/scripts/shell.ts";
import { onScreen, set } from "../browser/embedding.ts";
import { bytesOf } from "../browser/opening.ts";
import { expect } from "../browser/support/fixtures.ts";
import { fromAbove, terrain } from "../browser/support/inputs.ts";

export class Consumer {
  readonly folder = mkdtempSync(join(tmpdir(), "fellscape-consumer-"));

  /** Starts from a copy of `template`, if there is one. */
  constructor(template?: string) {
    process.once("exit", () => rmSync(this.folder, { recursive: true, force: true }));
    this.write("package.json", '{ "private": true, "type": "module" }');
    if (template) cpSync(template, this.folder, { recursive: true });
  }

  write(path: string, content: string | Buffer): void {
    writeFileSync(join(this.folder, path), content);
  }

  /** Gives what the command printed. */
  async run(command: string, args: string[], env: NodeJS.ProcessEnv = {}): Promise<string> {
    const options = { cwd: this.folder, env: { ...process.env, ...env }, maxBuffer: 1 << 26 };
    const { stdout } = await promisify(execFile)(command, args, options).catch((error) => {
      throw new Error(`${error.message}${error.stdout}`);
    });
    return stdout.trim();
  }

  async install(what: string, env: NodeJS.ProcessEnv = {}): Promise<void> {
    await this.run("npm", ["install", "--no-audit", "--no-fund", "--prefer-offline", what], env);
  }

  /** Packs dist/ as it has been built, installs it, and gives the tarball's path. */
  async installTarball(): Promise<string> {
    const name = await this.run("npm", ["pack", "--silent", root], { FELLSCAPE_ONLY: "none" });
    await this.install(`./${name}`);
    return join(this.folder, name);
  }

  /** A slope with the built-in materials, so that the worker, the wasm files and a texture are all needed. */
  writeScene(folder = "."): void {
    const ground = terrain(33, (x) => x / 8);
    this.write(join(folder, "height.png"), bytesOf(ground.src as string));
    const scene = { terrain: { ...ground, src: "height.png" }, layers: [{ material: "grass" }], view: "albedo" };
    this.write(join(folder, "scene.json"), JSON.stringify({ ...scene, background: "#0000ff", camera: fromAbove(64) }));
  }
}

export const TAG = '<landscape-viewer src="scene.json" alt="A slope" quality="low"></landscape-viewer>';

export const pageWith = (script: string, tag = TAG): string =>
  `<!doctype html><html lang="en"><title>A site</title><script type="module" src="${script}"></script>${tag}`;

/** The terrain of `writeScene` fills the picture's north-west, and the background the rest. */
export async function expectTerrain(page: Page, url: string): Promise<void> {
  await page.goto(url);
  const element = page.locator("landscape-viewer:defined");
  await set(element);
  const screen = await onScreen(element);
  const [x, y] = [screen.width / 2, screen.height / 2];
  const [red, green, blue] = screen.mean([Math.round(x - 0.6 * y), Math.round(0.4 * y), 8, 8]);
  expect(green, "grass").toBeGreaterThan(Math.max(red, blue + 15));
  expect(screen.at(x + 0.5 * y, 1.5 * y)).toEqual([0, 0, 255]);
}
