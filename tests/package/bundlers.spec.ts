// The packed package in the projects of tests/package/bundlers.
import { type ChildProcess, spawn } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Page } from "@playwright/test";
import { serve } from "../../www/scripts/server.ts";
import { root } from "../../www/scripts/shell.ts";
import { watchResources } from "../browser/embedding.ts";
import { examplesIn } from "../browser/examples.ts";
import { expect, test } from "../browser/support/fixtures.ts";
import { Consumer, expectTerrain, pageWith } from "./consumer.ts";

const [VITE, NEXT] = ["node_modules/vite/bin/vite.js", "node_modules/next/dist/bin/next"];
const OFFLINE = { NEXT_TELEMETRY_DISABLED: "1" };

const consumer = new Consumer(join(root, "tests/package/bundlers"));
const children: ChildProcess[] = [];

/** Starts a tool's own server, and gives the address that it prints. */
function start(...args: string[]): Promise<string> {
  const child = spawn(process.execPath, args, { cwd: consumer.folder, env: { ...process.env, ...OFFLINE } });
  children.push(child);
  return new Promise((resolve, reject) => {
    let printed = "";
    const read = (chunk: Buffer): void => {
      printed += stripVTControlCharacters(String(chunk));
      const address = printed.match(/http:\/\/127\.0\.0\.1:\d+(?=\D)/);
      if (address) resolve(address[0]);
    };
    child.stdout.on("data", read);
    child.stderr.on("data", read);
    child.on("exit", () => reject(new Error(printed)));
  });
}

const startVite = (): Promise<string> => start(VITE, "--host", "127.0.0.1", "--port", "0");

/** Under a sub-path, which an absolute URL would miss. */
async function expectTerrainIn(folder: string, page: Page): Promise<void> {
  const server = await serve({ "/sub/path": join(consumer.folder, folder) });
  await expectTerrain(page, `${server.origin}/sub/path/`).finally(server.close);
}

test.beforeAll(async () => {
  test.setTimeout(600_000);
  await consumer.run("npm", ["ci", "--no-audit", "--no-fund"]);
  await consumer.installTarball();
  mkdirSync(join(consumer.folder, "public"));
  consumer.writeScene("public");
  const [page = "", component = ""] = examplesIn("embedding.md", "jsx");
  consumer.write("app/page.jsx", page);
  consumer.write("landscape.jsx", component);
  consumer.write("index.html", pageWith("./main.js"));
});
test.beforeEach(({ allow }) => allow(/404.*Not Found/));
test.afterEach(() => {
  for (const child of children.splice(0)) child.kill();
});

test("Vite's development server", async ({ openPage }) => {
  await expectTerrain(await openPage(), await startVite());
});

test("a Vite build", async ({ openPage }) => {
  await consumer.run(process.execPath, [VITE, "build", "--base", "./", "--outDir", "by-vite"]);
  await expectTerrainIn("by-vite", await openPage());
});

test("a webpack 5 build", async ({ openPage }) => {
  const webpack = "node_modules/webpack/bin/webpack.js";
  await consumer.run(process.execPath, [webpack, "./main.js", "--mode", "production", "--output-path", "by-webpack"]);
  consumer.writeScene("by-webpack");
  consumer.write("by-webpack/index.html", pageWith("./main.js").replace('type="module"', "defer"));
  await expectTerrainIn("by-webpack", await openPage());
});

test("React in StrictMode, with the element and with createViewer", async ({ openPage }) => {
  consumer.write("react.html", pageWith("./react.jsx", "<main></main>"));
  const page = await openPage({ viewport: { width: 320, height: 400 } });
  await watchResources(page);
  await expectTerrain(page, `${await startVite()}/react.html`);
  await expect(page.getByRole("status")).toHaveText(["element: 33", "viewer: 33"]);
  await expect(page.locator("canvas")).toHaveCount(2);
  await page.getByRole("button", { name: "Close" }).click();
  await expect.poll(() => page.evaluate(() => [resources.live(), resources.workers])).toEqual([0, 0]);
});

for (const bundler of ["turbopack", "webpack"]) {
  test(`a Next.js page, rendered on the server and bundled by ${bundler}`, async ({ openPage }) => {
    await consumer.run(process.execPath, [NEXT, "build", `--${bundler}`], OFFLINE);
    const [address, page] = [await start(NEXT, "start", "--hostname", "127.0.0.1", "--port", "0"), await openPage()];
    expect(await (await page.request.get(address)).text()).toContain("<landscape-viewer");
    await expectTerrain(page, address);
  });
}
