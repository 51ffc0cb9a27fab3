import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { serve } from "../../www/scripts/server.ts";
import { root } from "../../www/scripts/shell.ts";
import { test } from "../browser/support/fixtures.ts";
import { Consumer, expectTerrain, pageWith } from "./consumer.ts";

test("installing the last commit from git compiles a package that draws", async ({ openPage, allow }) => {
  allow(/404.*Not Found/);
  const consumer = new Consumer();
  // The checkout's compiled dependencies save minutes.
  const env = { FELLSCAPE_ONLY: undefined, CARGO_TARGET_DIR: process.env.CARGO_TARGET_DIR ?? join(root, "target") };
  await consumer.install(`git+${pathToFileURL(resolve(root))}`, env);
  consumer.writeScene();
  consumer.write("index.html", pageWith("node_modules/fellscape/dist/element.js"));
  const server = await serve({ "/site": consumer.folder });
  await expectTerrain(await openPage(), `${server.origin}/site/`).finally(server.close);
});
