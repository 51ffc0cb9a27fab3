// Graphics drivers and browsers with known faults, emulated.
import { expect, test } from "./support/fixtures.ts";
import { lit, plain, png, terrain } from "./support/inputs.ts";

declare global {
  var maxAnisotropy: number;
  var shaderSources: string[];
}

/** Runs in the page. The probe's second point is the one that is slow on Mesa's software renderer. */
function poseAs({ driver, delayMs }: { driver: string; delayMs: number }): void {
  const [UNMASKED_RENDERER_WEBGL, TEXTURE_MAX_ANISOTROPY_EXT] = [0x9246, 0x84fe];
  const gl = WebGL2RenderingContext.prototype;
  const { getParameter, samplerParameterf, drawArrays, getSyncParameter } = gl;
  let busyUntil = 0;
  globalThis.maxAnisotropy = 1;
  gl.getParameter = function (name) {
    return name === UNMASKED_RENDERER_WEBGL ? driver : getParameter.call(this, name);
  };
  gl.samplerParameterf = function (sampler, name, value) {
    if (name === TEXTURE_MAX_ANISOTROPY_EXT) maxAnisotropy = Math.max(maxAnisotropy, value);
    samplerParameterf.call(this, sampler, name, value);
  };
  gl.drawArrays = function (mode, first, count) {
    if (mode === gl.POINTS && first === 1) busyUntil = performance.now() + delayMs;
    drawArrays.call(this, mode, first, count);
  };
  gl.getSyncParameter = function (fence, name) {
    return performance.now() < busyUntil ? gl.UNSIGNALED : getSyncParameter.call(this, fence, name);
  };
}

for (const [driver, delayMs, anisotropy, expected] of [
  ["Apple GPU", 1500, undefined, 1],
  ["Apple GPU", 1500, 8, 8],
  ["llvmpipe, or similar", 0, undefined, 4],
] as const) {
  const title = `anisotropy ${anisotropy ?? "unset"} on a ${delayMs ? "slow" : "quick"} "${driver}"`;
  test(title, { tag: "@webgl2" }, async ({ openPage, openStage }) => {
    const page = await openPage();
    await page.evaluate(poseAs, { driver, delayMs });
    const stage = await openStage({ quality: "medium", anisotropy }, page);
    await stage.call("load", plain());
    expect(await page.evaluate(() => maxAnisotropy)).toBe(expected);
  });
}

test("no shader keeps a value in a struct, where Adreno has 16 bits @webgl2", async ({ openPage, openStage }) => {
  const page = await openPage();
  await page.evaluate(() => {
    const { shaderSource } = WebGL2RenderingContext.prototype;
    globalThis.shaderSources = [];
    WebGL2RenderingContext.prototype.shaderSource = function (shader, source) {
      shaderSources.push(source);
      shaderSource.call(this, shader, source);
    };
  });
  const stage = await openStage({}, page);
  await stage.show(
    lit(
      terrain(65, (x) => x / 8),
      {
        layers: [{ albedo: png(8, (x) => 32 * x) }],
        water: { level: 2, animate: false },
        vegetation: [{ kind: "conifer" }, { kind: "grass" }],
        wind: { speed: 0 },
        camera: { position: [32, 10, 60], target: [32, 4, 0] },
      },
    ),
  );
  const sources = await page.evaluate(() => shaderSources);
  expect(sources.filter((source) => /^struct /m.test(source)).length).toBeGreaterThan(10);
  for (const source of sources) {
    const names = [...source.matchAll(/^struct (\w+)/gm)].map(([, name]) => name);
    const code = source.replace(/^struct \w+ \{[^}]*\}/gm, "").replace(/^layout\(std140\).*/gm, "");
    expect(names.filter((name) => new RegExp(`(?<![\\w.])${name}\\b`).test(code))).toEqual([]);
  }
});

test("a browser that is too old is told so, by the viewer and by the element @once", async ({ openPage }) => {
  const page = await openPage();
  const messages = await page.evaluate(async () => {
    // As in Safari 16.3.
    WebAssembly.validate = () => false;
    Reflect.deleteProperty(ShadowRoot.prototype, "adoptedStyleSheets");
    Reflect.set(globalThis, "CSSStyleSheet", undefined);
    const [{ createViewer }] = await Promise.all(["/dist/index.js", "/dist/element.js"].map((url) => import(url)));
    const element = Object.assign(document.createElement("landscape-viewer"), { src: "a.png", loading: "eager" });
    document.body.append(element);
    await new Promise((resolve) => element.addEventListener("error", resolve));
    const error = await createViewer(document.body).catch((error: unknown) => error);
    return [error.code, error.message, element.shadowRoot?.querySelector("[part=error]")?.textContent];
  });
  const told = expect.stringMatching(/too old.*Chrome or Edge 110, Firefox 115, Safari 16\.4/);
  expect(messages).toEqual(["unsupported-device", told, told]);
});
