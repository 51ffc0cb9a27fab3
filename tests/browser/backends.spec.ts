import { expect, test } from "./support/fixtures.ts";
import { plain } from "./support/inputs.ts";
import { deviation } from "./support/maths.ts";
import { gap } from "./support/picture.ts";

test("both back ends draw the same picture of the sample", { tag: "@webgpu" }, async ({ stage, openStage }) => {
  const other = await openStage({ backend: "webgl2" });
  const [webgpu, webgl2] = [
    await stage.show("/assets/sample/scene.json"),
    await other.show("/assets/sample/scene.json"),
  ];
  expect(deviation(webgpu.map(([, green]) => green)), "there is a picture").toBeGreaterThan(15);
  expect(webgpu.differenceFrom(webgl2)).toBeLessThan(1.5);
  expect(webgpu.count((color, x, y) => gap(color, webgl2.at(x, y)) > 16)).toBeLessThan(0.01 * 128 * 128);
});

test("auto takes WebGPU where there is an adapter, and WebGL2 where there is none", async ({
  openStage,
  backend,
  allow,
}) => {
  allow(/No available adapters/);
  const stage = await openStage({ backend: "auto", expected: backend });
  expect((await stage.show(plain({ layers: [{ color: "#c86432" }] }))).centre).toBeNear([200, 100, 50], 1);
});

test("auto falls back when WebGPU has an adapter but no device", { tag: "@webgpu" }, async ({
  openPage,
  openStage,
}) => {
  const page = await openPage();
  await page.evaluate(
    "GPUAdapter.prototype.requestDevice = () => Promise.reject(new DOMException('No', 'OperationError')); 0",
  );
  const stage = await openStage({ backend: "auto", expected: "webgl2" }, page);
  expect((await stage.show(plain({ layers: [{ color: "#c86432" }] }))).centre).toBeNear([200, 100, 50], 1);
});

test("a browser with neither API gets a coded error that names both, and no canvas", async ({ openPage }) => {
  const page = await openPage();
  await page.evaluate("delete Navigator.prototype.gpu; HTMLCanvasElement.prototype.getContext = () => null; 0");
  const outcome = await page.evaluate(async (url) => {
    const error = await (await import(url)).createViewer(document.body).catch((error: unknown) => error);
    return { code: error.code, message: error.message, children: document.body.childElementCount };
  }, "/dist/index.js");
  expect(outcome).toEqual({
    code: "unsupported-device",
    message: expect.stringMatching(/WebGPU.*WebGL2/),
    children: 0,
  });
});
