// Defaults that depend on the graphics driver's name.
import { expect, test } from "./support/fixtures.ts";

declare global {
  var mostAnisotropy: number;
}

/** Runs in the page. */
function poseAs(driver: string): void {
  const [UNMASKED_RENDERER_WEBGL, TEXTURE_MAX_ANISOTROPY_EXT] = [0x9246, 0x84fe];
  const gl = WebGL2RenderingContext.prototype;
  const { getParameter, samplerParameterf } = gl;
  globalThis.mostAnisotropy = 1;
  gl.getParameter = function (name) {
    return name === UNMASKED_RENDERER_WEBGL ? driver : getParameter.call(this, name);
  };
  gl.samplerParameterf = function (sampler, name, value) {
    if (name === TEXTURE_MAX_ANISOTROPY_EXT) mostAnisotropy = Math.max(mostAnisotropy, value);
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
    await openStage({ quality: "medium", anisotropy }, page);
    expect(await page.evaluate(() => mostAnisotropy)).toBe(expected);
  });
}
