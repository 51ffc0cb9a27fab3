// Lost devices, broken back ends, panics, and what is left behind.
import type { JSHandle, Page } from "@playwright/test";
import type { Scene } from "../../www/lib/generated/scene.ts";
import type { Viewer } from "../../www/lib/types.ts";
import {
  BLUE,
  embed,
  heardOn,
  type Landscape,
  ORANGE,
  onScreen,
  painted,
  sceneFile,
  set,
  watchResources,
} from "./embedding.ts";
import { test as base, expect } from "./support/fixtures.ts";
import { fromAbove, png, solid, terrain } from "./support/inputs.ts";
import type { Stage } from "./support/stage.ts";

const test = base.extend<{ watched: Page }>({
  watched: async ({ openPage, allow }, use) => {
    allow(/CONTEXT_LOST_WEBGL/);
    const page = await openPage();
    await watchResources(page);
    await use(page);
  },
});

const patterned = (): Scene =>
  painted(ORANGE, {
    terrain: terrain(65, (x, z) => 10 + 5 * Math.sin(x / 5) * Math.cos(z / 7)),
    layers: [{ color: "#c86432" }, { color: "#3264c8" }],
    splats: [png(64, (x, y) => (x < 32 === y < 20 ? [255, 0, 0] : [0, 255, 0]))],
  });

function errorsOf(stage: Stage): Promise<JSHandle<string[]>> {
  return stage.viewer.evaluateHandle((viewer) => {
    const codes: string[] = [];
    viewer.addEventListener("error", ({ detail }) => codes.push(detail.code));
    return codes;
  });
}

/** Hands Rust too few numbers, so that it really does panic. */
function panic(viewer: Viewer): string {
  const { of } = Float64Array;
  Float64Array.of = (): Float64Array<ArrayBuffer> => new Float64Array(0);
  try {
    return `${viewer.raycast([0, 0, 0], [0, -1, 0])}`;
  } catch (error) {
    return (error as Error).message;
  } finally {
    Float64Array.of = of;
  }
}

test("a lost device is replaced unasked, with the same camera and picture, even in mid-call", async ({
  watched,
  openStage,
}) => {
  const stage = await openStage({}, watched);
  const errors = await errorsOf(stage);
  await stage.show(patterned());
  const camera = { ...fromAbove(64), position: [0, 190, 90] as [number, number, number] };
  const before = await stage.look(camera);
  const { framesDrawn } = await stage.stats();
  await watched.evaluate(() => resources.lose());
  await expect.poll(async () => (await stage.stats()).framesDrawn).toBeGreaterThan(framesDrawn);
  await stage.call("settled");
  expect((await stage.onScreen()).differenceFrom(before)).toBeLessThan(0.1);
  expect(await stage.call("getCamera")).toEqual(camera);

  await stage.viewer.evaluate((viewer) => Promise.all([viewer.renderFrame(), viewer.screenshot(), resources.lose()]));
  await stage.viewer.evaluate(async (viewer) => {
    viewer.addEventListener("progress", () => resources.lose(), { once: true });
    await viewer.load(viewer.toScene());
  });
  expect((await stage.picture()).differenceFrom(before)).toBe(0);
  expect(await errors.jsonValue()).toEqual([]);
  expect(await watched.evaluate(() => resources.live())).toBe(1);
});

test("repeated losses end in one error and the poster, and setting src starts afresh", async ({ watched, backend }) => {
  const src = sceneFile(painted(ORANGE));
  const element = await embed(
    watched,
    `<landscape-viewer backend="${backend}" src="${src}" poster="${solid(BLUE)}"></landscape-viewer>`,
  );
  await set(element);
  const losses = await element.evaluate(async ({ viewer }: Landscape) => {
    for (let losses = 1; losses < 10; losses++) {
      const flight = viewer?.flyTo(viewer.getCamera(), { seconds: 1e6 });
      resources.lose();
      const code = await viewer?.renderFrame().catch(({ code }) => code);
      if (code) return flight?.then(() => ({ losses, code, live: resources.live() }));
    }
  });
  expect(losses).toEqual({ losses: 4, code: "device-lost", live: 0 });
  await expect(watched.getByRole("alert")).toContainText("keeps being lost");
  expect((await onScreen(element)).at(2, 2)).toEqual(BLUE);
  await set(element, { src });
  expect((await onScreen(element)).centre).toBeNear(ORANGE, 1);
  expect(await heardOn(watched)).toEqual(["load", "error device-lost", "load"]);
});

test("a driver that is slow to come back is waited for", async ({ watched, openStage }) => {
  const stage = await openStage({}, watched);
  const [errors, before] = [await errorsOf(stage), await stage.show(patterned())];
  await stage.viewer.evaluate((viewer) => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = (): null => {
      setTimeout(() => Object.assign(HTMLCanvasElement.prototype, { getContext }), 300);
      return null;
    };
    resources.lose();
    return viewer.renderFrame();
  });
  expect((await stage.picture()).differenceFrom(before)).toBe(0);
  expect(await errors.jsonValue()).toEqual([]);
});

test("a panic is an error event; that viewer recovers, and a new one works", async ({ watched, openStage, allow }) => {
  allow(/panicked at/);
  const stage = await openStage({}, watched);
  const [errors, before] = [await errorsOf(stage), await stage.show(patterned())];
  expect(await stage.viewer.evaluate(panic)).toMatch(/^Fellscape failed: panicked at/);
  expect((await stage.picture()).differenceFrom(before)).toBe(0);
  expect(await errors.jsonValue()).toEqual(["internal"]);

  // Unseen, it has no frame to draw, and must still answer.
  await stage.container.evaluate((container) => container.toggleAttribute("hidden"));
  await stage.viewer.evaluate(panic);
  await expect.poll(() => stage.call("heightAt", 0, 0)).toBeNear(10, 0.01);
  await stage.call("dispose");
  expect((await (await openStage({}, watched)).show(painted(BLUE))).centre).toBeNear(BLUE, 1);
  expect(await watched.evaluate(() => resources.live())).toBe(1);
});

const BREAKAGES: Record<string, string> = {
  "requestAdapter throws": "GPU.prototype.requestAdapter = fail",
  "the device is lost at once": `const { requestDevice } = GPUAdapter.prototype;
    GPUAdapter.prototype.requestDevice = async function (wanted) {
      const device = await requestDevice.call(this, wanted);
      device.destroy();
      return device;
    }`,
  "the canvas gives no context": `const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, options) {
      return kind === "webgpu" ? null : getContext.call(this, kind, options);
    }`,
  "configure throws": "GPUCanvasContext.prototype.configure = fail",
  "shaders do not compile": `const { createShaderModule } = GPUDevice.prototype;
    GPUDevice.prototype.createShaderModule = function () {
      return createShaderModule.call(this, { code: "nonsense" });
    }`,
  "the device is lost in the middle of the first load": `const { requestDevice } = GPUAdapter.prototype;
    GPUAdapter.prototype.requestDevice = async function (wanted) {
      const device = await requestDevice.call(this, wanted);
      const lose = ({ detail }) => detail.fraction > 0.5 && device.destroy();
      document.addEventListener("progress", lose, { capture: true });
      return device;
    }`,
  "the first frame throws": "GPUCanvasContext.prototype.getCurrentTexture = fail",
};

for (const [name, breakage] of Object.entries(BREAKAGES)) {
  test(`WebGPU falls back to WebGL2 when ${name}`, { tag: "@webgpu" }, async ({ watched, allow }) => {
    allow(/panicked at|WGSL|Invalid |Broken on purpose/);
    await watched.evaluate(`{ const fail = () => { throw new Error("Broken on purpose") }; ${breakage}; 0 }`);
    const element = await embed(
      watched,
      `<landscape-viewer quality="low" src="${sceneFile(painted(ORANGE))}"></landscape-viewer>`,
    );
    await set(element);
    expect(await element.evaluate(({ viewer }: Landscape) => [viewer?.backend, resources.live()])).toEqual([
      "webgl2",
      1,
    ]);
    expect((await onScreen(element)).centre).toBeNear(ORANGE, 1);
    expect(await heardOn(watched)).toEqual(["load"]);
  });
}

test("with neither API, the poster and a message show", { tag: "@webgpu" }, async ({ openPage }) => {
  const page = await openPage();
  await page.evaluate("delete Navigator.prototype.gpu; HTMLCanvasElement.prototype.getContext = () => null; 0");
  const element = await embed(page, `<landscape-viewer src="absent.png" poster="${solid(BLUE)}"></landscape-viewer>`);
  await expect(page.getByRole("alert")).toContainText("cannot be drawn here");
  await expect(page.getByRole("progressbar")).toBeHidden();
  await expect.poll(async () => (await onScreen(element)).at(2, 2)).toEqual(BLUE);
  expect(await heardOn(page)).toEqual(["error unsupported-device"]);
});

test("a load cut off at any stage settles, and the last one wins", { tag: "@webgpu" }, async ({ watched, backend }) => {
  const outcomes = await watched.evaluate(
    async ({ url, backend, first, second }) => {
      const outcomes = new Set<string>();
      const container = document.body.appendChild(document.createElement("div"));
      for (const cut of ["abort", "load", "dispose"]) {
        // At once, then at each progress event short of the last.
        for (let stage = 0, isCut = true; isCut; stage++) {
          const viewer: Viewer = await (await import(url)).createViewer(container, { backend });
          const stop = new AbortController();
          let [seen, later]: [number, unknown] = [0, undefined];
          const strike = (): void => {
            if (seen++ !== stage) return;
            isCut = true;
            later = cut === "abort" ? stop.abort() : cut === "load" ? viewer.load(second) : viewer.dispose();
          };
          isCut = false;
          viewer.addEventListener("progress", ({ detail }) => detail.fraction < 1 && strike());
          const load = viewer.load(first, { signal: stop.signal });
          strike();
          const outcome = await load.catch((error) => (error.name === "AbortError" ? error.name : error.code));
          await later;
          if (isCut) outcomes.add(`${cut}: ${outcome}, ${viewer.terrain?.columns}`);
          viewer.dispose();
        }
      }
      return [...outcomes];
    },
    {
      url: "/dist/index.js",
      backend,
      first: sceneFile(painted(ORANGE)),
      second: sceneFile(painted(BLUE, { terrain: terrain(9, () => 0) })),
    },
  );
  expect(outcomes).toEqual(["abort: AbortError, undefined", "load: AbortError, 9", "dispose: disposed, undefined"]);
  expect(await watched.evaluate(() => [resources.live(), resources.workers])).toEqual([0, 0]);
});

test("a device that arrives after its element has gone is destroyed", { tag: "@webgpu" }, async ({ watched }) => {
  await watched.evaluate(() => {
    // The garbage collector would get to it in the end.
    FinalizationRegistry.prototype.register = (): void => {};
    const { requestDevice } = GPUAdapter.prototype;
    GPUAdapter.prototype.requestDevice = function (wanted): Promise<GPUDevice> {
      document.querySelector("landscape-viewer")?.remove();
      return requestDevice.call(this, wanted);
    };
  });
  await embed(watched, "<landscape-viewer></landscape-viewer>");
  await expect.poll(() => watched.evaluate(() => [resources.opened, resources.live()])).toEqual([1, 0]);
});

test("a closed device's queue outlives its last work, and no more", { tag: "@webgpu" }, async ({ openStage }) => {
  const stage = await openStage();
  await stage.show(painted(ORANGE));
  const session = await stage.page.context().newCDPSession(stage.page);
  const spy = await stage.viewer.evaluateHandle(async (viewer) => {
    const { submit } = GPUQueue.prototype;
    let queue: WeakRef<GPUQueue> | undefined;
    GPUQueue.prototype.submit = function (commands): undefined {
      queue = new WeakRef(this);
      submit.call(this, commands);
    };
    await viewer.renderFrame();
    let endWork = (): void => {};
    const work = new Promise<undefined>((resolve) => (endWork = () => resolve(undefined)));
    GPUQueue.prototype.onSubmittedWorkDone = (): Promise<undefined> => work;
    viewer.dispose();
    return { endWork, isKept: () => queue?.deref() !== undefined };
  });
  await stage.viewer.dispose();
  const isKept = async (): Promise<boolean> => {
    await session.send("HeapProfiler.collectGarbage");
    return spy.evaluate(({ isKept }) => isKept());
  };
  expect([await isKept(), await isKept(), await isKept()]).toEqual([true, true, true]);
  await spy.evaluate(({ endWork }) => endWork());
  await expect.poll(isKept).toBe(false);
});

test("100 mounts and unmounts leave nothing behind", async ({ watched, backend }) => {
  await embed(watched, "");
  const session = await watched.context().newCDPSession(watched);
  const mount = (cycles: number, isCutShort = false): Promise<void> =>
    watched.evaluate(
      async ({ cycles, isCutShort, src, backend }) => {
        for (let cycle = 0; cycle < cycles; cycle++) {
          const element = document.createElement("landscape-viewer");
          Object.assign(element, { src, backend, loading: "eager", quality: "low", autoRotate: true });
          // Only every tenth draws, which is slow here.
          element.hidden = cycle % 10 !== 9;
          document.body.append(element);
          if (!isCutShort) await element.ready();
          else if (cycle % 2 === 0) await new Promise((resolve) => setTimeout(resolve, cycle));
          else await new Promise((resolve) => element.addEventListener("progress", resolve));
          element.remove();
        }
      },
      { cycles, isCutShort, src: sceneFile(painted(ORANGE)), backend },
    );
  const remains = async (): Promise<Record<string, number>> => {
    await session.send("HeapProfiler.collectGarbage");
    const { nodes, jsEventListeners } = await session.send("Memory.getDOMCounters");
    const counts = await watched.evaluate(() => ({
      live: resources.live(),
      workers: resources.workers,
      wasmBytes: resources.wasmBytes(),
    }));
    return { nodes, jsEventListeners, ...counts };
  };
  await mount(30);
  const early = await remains();
  expect(early).toMatchObject({ live: 0, workers: 0 });
  expect(early.wasmBytes).toBeGreaterThan(0);
  const grown = async (): Promise<[string, number][]> =>
    Object.entries(await remains()).filter(([name, count]) => count > (early[name] ?? 0));
  await mount(50);
  await expect.poll(grown, `beyond ${JSON.stringify(early)}`).toEqual([]);
  await mount(20, true);
  await expect.poll(grown, `beyond ${JSON.stringify(early)}`).toEqual([]);
  expect(await watched.evaluate(() => resources.opened)).toBeGreaterThanOrEqual(90);
});
