// Shows the sample in WebKit or Firefox, with the package's default options, and compares it with Chromium's picture.
// Playwright's own builds of them are not needed: tsx tests/smoke/smoke.ts webkit /usr/bin/WebKitWebDriver
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { dist } from "../../www/scripts/bundle.ts";
import { serve } from "../../www/scripts/server.ts";
import { root, say } from "../../www/scripts/shell.ts";
import { gap, Picture } from "../browser/support/picture.ts";

const CAPABILITIES = {
  webkit: { "webkitgtk:browserOptions": { args: ["--automation"] } },
  firefox: { "moz:firefoxOptions": { prefs: { "webgl.force-enabled": true } } },
};
const TIMEOUT_MS = 240_000;
/** The reference has no antialiasing, so blocks of pixels are compared. */
const BLOCK = 14;
const TOLERANCE = 8;

/** Runs in the page. It flies for a moment, so that the live loop and its workers are tried too. */
const SHOW_SAMPLE = `
  const done = arguments[0];
  (async () => {
    const { createViewer } = await import("/dist/index.js");
    const container = document.body.appendChild(document.createElement("div"));
    container.style.cssText = "width:224px;height:126px";
    const viewer = await createViewer(container);
    const errors = [];
    viewer.addEventListener("error", ({ detail }) => errors.push(detail.message));
    await viewer.load("/assets/sample/scene.json");
    await viewer.update({ wind: { speed: 0 } });
    await viewer.flyTo({ position: [300, 3300, 9600], target: [3000, 2300, 3600] });
    await viewer.settled();
    const png = await viewer.screenshot({ width: 224, height: 126 });
    return { errors, backend: viewer.backend, png: [...new Uint8Array(await png.arrayBuffer())] };
  })().then(done, (error) => done({ errors: [String(error)] }));`;

const [name, driverPath] = process.argv.slice(2) as [keyof typeof CAPABILITIES, string];
const unused = await serve({});
unused.close();
const server = await serve({ "/dist": dist, "/assets": join(root, "assets") });
const driver = spawn(driverPath, [`--port=${new URL(unused.origin).port}`], { stdio: "ignore" });

async function command(path: string, body?: object, method = "POST") {
  const headers = { "content-type": "application/json" };
  const response = await fetch(unused.origin + path, { method, headers, body: JSON.stringify(body) });
  const { value } = await response.json();
  assert.ok(response.ok, `${name}, ${path}: ${JSON.stringify(value)}`);
  return value;
}

try {
  for (let tries = 0; !(await command("/status", undefined, "GET").catch(() => false)); await sleep(100))
    assert.ok(tries++ < 300, `${driverPath} did not start`);
  const alwaysMatch = { ...CAPABILITIES[name], timeouts: { script: TIMEOUT_MS } };
  const session = `/session/${(await command("/session", { capabilities: { alwaysMatch } })).sessionId}`;
  try {
    await command(`${session}/url`, { url: server.origin });
    const { errors, backend, png } = await command(`${session}/execute/async`, { script: SHOW_SAMPLE, args: [] });
    assert.deepEqual(errors, []);
    mkdirSync(join(root, "out"), { recursive: true });
    writeFileSync(join(root, `out/${name}.png`), Buffer.from(png));
    const actual = new Picture(Buffer.from(png));
    const expected = new Picture(readFileSync(join(root, "tests/fixtures/reference/far.png")));
    for (let top = 0; top < expected.height; top += BLOCK) {
      for (let left = 0; left < expected.width; left += BLOCK) {
        const difference = gap(actual.mean([left, top, BLOCK, BLOCK]), expected.mean([left, top, BLOCK, BLOCK]));
        assert.ok(difference <= TOLERANCE, `out/${name}.png is ${difference} levels off at ${left}, ${top}`);
      }
    }
    say(`The sample looks right in ${name}, on ${backend}`);
  } finally {
    await command(session, undefined, "DELETE");
  }
} finally {
  driver.kill();
  server.close();
}
