// WebGL2 makes the page wait if it is asked about a program that it is still compiling.
import type { Page } from "@playwright/test";
import type { Scene } from "../../www/lib/generated/scene.ts";
import { BLUE, ORANGE, painted, watchResources } from "./embedding.ts";
import { expect, test } from "./support/fixtures.ts";
import { lit, png, terrain } from "./support/inputs.ts";
import type { Stage } from "./support/stage.ts";

declare global {
  var compiler: {
    /** While set, no program finishes. */
    isHeld: boolean;
    /** Makes the shaders from now on invalid. */
    isBroken: boolean;
    linked: number;
    /** The calls that would have waited for the compiler. */
    waits: string[];
  };
}

/** A program is finished once the extension has said so or, without it, once a later fence has been passed. */
function watchCompiler(hasExtension: boolean): void {
  const COMPLETION_STATUS_KHR = 0x91b1;
  const gl = WebGL2RenderingContext.prototype;
  const unfinished = new Set<unknown>();
  const fenced = new Map<unknown, unknown[]>();
  globalThis.compiler = { isHeld: false, isBroken: false, linked: 0, waits: [] };
  const wrap = (name: string, handle: (given: unknown[], proceed: () => unknown) => unknown): void => {
    const original = Reflect.get(gl, name);
    Reflect.set(gl, name, function (this: unknown, ...given: unknown[]): unknown {
      return handle(given, () => original.apply(this, given));
    });
  };
  wrap("getExtension", ([name], proceed) =>
    name === "KHR_parallel_shader_compile" ? (hasExtension ? { COMPLETION_STATUS_KHR } : null) : proceed(),
  );
  wrap("shaderSource", (given, proceed) => {
    if (compiler.isBroken) given[1] += "\nnonsense";
    return proceed();
  });
  wrap("linkProgram", ([program], proceed) => {
    compiler.linked++;
    unfinished.add(program);
    return proceed();
  });
  wrap("fenceSync", (_, proceed) => {
    const fence = proceed();
    if (!hasExtension) fenced.set(fence, [...unfinished]);
    return fence;
  });
  wrap("getSyncParameter", ([fence], proceed) => {
    const status = proceed();
    if (status === gl.SIGNALED) for (const program of fenced.get(fence) ?? []) unfinished.delete(program);
    return status;
  });
  for (const name of Object.keys(gl).filter((key) => /^(get(Shader|Program|Uniform|Active)|useProgram)/.test(key))) {
    wrap(name, ([subject, question], proceed) => {
      if (question === COMPLETION_STATUS_KHR) {
        if (!compiler.isHeld) unfinished.delete(subject);
        return !unfinished.has(subject);
      }
      if (unfinished.has(subject) || subject instanceof WebGLShader) compiler.waits.push(name);
      return proceed();
    });
  }
}

async function watch(page: Page, hasExtension = true): Promise<Page> {
  await page.addInitScript(watchCompiler, hasExtension);
  await watchResources(page);
  return page;
}

/** Starts a load, and returns when its first shaders are with the compiler. The load's outcome is "shown" or a name. */
async function holdLoad(stage: Stage, scene: Scene): Promise<() => Promise<string>> {
  const load = await stage.viewer.evaluateHandle((viewer, scene) => {
    Object.assign(compiler, { isHeld: true, linked: 0 });
    const outcome = viewer.load(scene as Scene).then(
      () => "shown",
      (error) => (error.name === "AbortError" ? error.name : error.code),
    );
    return { outcome };
  }, scene as unknown);
  await stage.page.waitForFunction(() => compiler.linked > 0);
  await stage.frames(10);
  return () => load.evaluate(({ outcome }) => outcome);
}

const release = (stage: Stage): Promise<unknown> => stage.page.evaluate("compiler.isHeld = false");

test.describe("compiling shaders", { tag: "@webgl2" }, () => {
  for (const hasExtension of [true, false]) {
    test(`never waits, ${hasExtension ? "with" : "without"} the extension`, async ({ openPage, openStage }) => {
      const stage = await openStage({}, await watch(await openPage(), hasExtension));
      // wgpu links a tiny program of its own when it opens the context.
      await stage.page.evaluate(() => Object.assign(compiler, { linked: 0, waits: [] }));
      const shore = terrain(129, (x) => x / 8);
      await stage.show(
        lit(shore, {
          layers: [{ albedo: png(8, (x) => 32 * x) }],
          water: { level: 2, animate: false },
          vegetation: [{ kind: "conifer" }, { kind: "grass" }],
          wind: { speed: 0 },
          camera: { position: [64, 10, 120], target: [64, 8, 0] },
        }),
      );
      await stage.look({ position: [64, 900, 600], target: [64, 8, 64] });
      await stage.container.evaluate((container) => container.toggleAttribute("hidden"));
      await stage.change({ view: "normal" });

      const { linked, waits } = await stage.page.evaluate(() => compiler);
      expect(linked, "ground, sky, water, pages and plants").toBeGreaterThan(10);
      expect(waits).toEqual([]);
    });
  }

  test("leaves the last frame on screen, and a newer scene wins", async ({ openPage, openStage }) => {
    const stage = await openStage({}, await watch(await openPage()));
    await stage.show(painted(ORANGE));
    const outcome = await holdLoad(stage, painted(BLUE, { view: "normal" }));
    expect((await stage.onScreen()).centre).toBeNear(ORANGE, 1);

    const newer = stage.call("load", painted(BLUE, { terrain: terrain(9, () => 0, 100, 8) }));
    await expect.poll(() => stage.viewer.evaluate(({ terrain }) => terrain?.columns)).toBe(9);
    await release(stage);
    await Promise.all([newer, outcome()]);
    expect((await stage.onScreen()).centre).toBeNear(BLUE, 1);
  });

  test("survives a lost context", async ({ openPage, openStage, allow }) => {
    allow(/CONTEXT_LOST_WEBGL/);
    const stage = await openStage({}, await watch(await openPage()));
    const outcome = await holdLoad(stage, painted(ORANGE));
    const before = await stage.page.evaluate(() => resources.opened);
    await stage.page.evaluate(() => resources.lose());
    await expect.poll(() => stage.page.evaluate(() => resources.opened)).toBe(before + 1);
    await release(stage);
    expect(await outcome()).toBe("shown");
    expect((await stage.onScreen()).centre).toBeNear(ORANGE, 1);
  });

  test("stops with dispose()", async ({ openPage, openStage, allow }) => {
    allow(/CONTEXT_LOST_WEBGL/);
    const stage = await openStage({}, await watch(await openPage()));
    const outcome = await holdLoad(stage, painted(ORANGE));
    await stage.call("dispose");
    expect(await outcome()).toBe("disposed");
    expect(await stage.page.evaluate(() => resources.live())).toBe(0);
  });

  test("reports a shader that does not compile, with the driver's words", async ({ openPage, openStage }) => {
    const stage = await openStage({}, await watch(await openPage()));
    const error = await stage.viewer.evaluate((viewer, scene) => {
      compiler.isBroken = true;
      // A new context compiles wgpu's own program, which must still work.
      viewer.addEventListener("error", () => Object.assign(compiler, { isBroken: false }));
      const heard = new Promise((resolve) =>
        viewer.addEventListener("error", ({ detail: { code, message } }) => resolve({ code, message })),
      );
      return viewer.load(scene as Scene).then(() => heard);
    }, painted(ORANGE) as unknown);
    expect(error).toEqual({ code: "internal", message: expect.stringMatching(/shader did not compile.*nonsense/s) });
    expect((await stage.onScreen()).centre, "the next try").toBeNear(ORANGE, 1);
  });
});
