// Defaults that depend on the graphics driver's name.
import { expect, test } from "./support/fixtures.ts";
import { plain } from "./support/inputs.ts";

declare global {
  var maxAnisotropy: number;
}

/** Runs in the page. */
function poseAs(driver: string): void {
  const [UNMASKED_RENDERER_WEBGL, TEXTURE_MAX_ANISOTROPY_EXT] = [0x9246, 0x84fe];
  const gl = WebGL2RenderingContext.prototype;
  const { getParameter, samplerParameterf } = gl;
  globalThis.maxAnisotropy = 1;
  gl.getParameter = function (name) {
    return name === UNMASKED_RENDERER_WEBGL ? driver : getParameter.call(this, name);
  };
  gl.samplerParameterf = function (sampler, name, value) {
    if (name === TEXTURE_MAX_ANISOTROPY_EXT) maxAnisotropy = Math.max(maxAnisotropy, value);
    samplerParameterf.call(this, sampler, name, value);
  };
}

for (const [driver, anisotropy, expected] of [
  ["llvmpipe, or similar", undefined, 1],
  ["llvmpipe, or similar", 8, 8],
  ["Radeon R9 200 Series, or similar", undefined, 4],
] as const) {
  test(`anisotropy ${anisotropy ?? "unset"} on ${driver}`, { tag: "@webgl2" }, async ({ openPage, openStage }) => {
    const page = await openPage();
    await page.evaluate(poseAs, driver);
    const stage = await openStage({ quality: "medium", anisotropy }, page);
    await stage.call("load", plain());
    expect(await page.evaluate(() => maxAnisotropy)).toBe(expected);
  });
}
