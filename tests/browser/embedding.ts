// For the specs about the element, and about life on someone else's page.
import type { Locator, Page } from "@playwright/test";
import type { LandscapeViewerElement } from "../../www/lib/element.ts";
import type { Scene } from "../../www/lib/generated/scene.ts";
import type { Vec3 } from "../../www/lib/types.ts";
import { file, plain } from "./support/inputs.ts";
import { hex } from "./support/maths.ts";
import { Picture } from "./support/picture.ts";

export type Landscape = LandscapeViewerElement;

export const ORANGE: Vec3 = [200, 100, 50];
export const BLUE: Vec3 = [50, 100, 200];

export const sceneFile = (scene: Scene): string => file("scene.json", JSON.stringify(scene));
export const painted = (color: Vec3, changes: Partial<Scene> = {}): Scene =>
  plain({ layers: [{ color: hex(color) }], background: "#000000", ...changes });

declare global {
  /** The `load` and `error` events of every element, oldest first. */
  var heard: string[];
}

/** Fills the page with `html`, where each element is 128 pixels square, and gives the first. */
export async function embed(page: Page, html: string): Promise<Locator> {
  await page.evaluate(
    async ({ html, url }) => {
      document.body.innerHTML = `<style>landscape-viewer { width: 128px; height: 128px }</style>${html}`;
      globalThis.heard = [];
      const hear = (event: Event): unknown =>
        event instanceof CustomEvent && heard.push(event.type === "load" ? "load" : `error ${event.detail.code}`);
      for (const type of ["load", "error"]) document.addEventListener(type, hear, { capture: true });
      await import(url);
    },
    { html, url: "/dist/element.js" },
  );
  return page.locator("landscape-viewer").first();
}

export const heardOn = (page: Page): Promise<string[]> => page.evaluate(() => heard);

/** Sets or removes attributes, and gives the scene once it is drawn. */
export function set(element: Locator, attributes: Record<string, string | null> = {}): Promise<Scene> {
  return element.evaluate(async (element: Landscape, attributes) => {
    for (const [name, value] of Object.entries(attributes)) {
      if (value === null) element.removeAttribute(name);
      else element.setAttribute(name, value);
    }
    const viewer = await element.ready();
    await viewer.settled();
    return viewer.toScene();
  }, attributes);
}

export async function onScreen(element: Locator): Promise<Picture> {
  return new Picture(await element.screenshot());
}

/** Keeps a file from arriving until the result is called. */
export async function withhold(page: Page, url: string): Promise<() => void> {
  let release = (): void => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route(`**${url}`, (route) => released.then(() => route.continue()));
  return release;
}

export function framesPass(page: Page, count: number): Promise<void> {
  return page.evaluate(async (count) => {
    for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
  }, count);
}

interface Resources {
  /** WebGL2 contexts and WebGPU devices. */
  live(): number;
  opened: number;
  mostLive: number;
  workers: number;
  /** Of the wasm instances that have not been collected. */
  wasmBytes(): number;
  /** Takes every context and device away, as a driver reset does. */
  lose(): void;
}

declare global {
  var resources: Resources;
}

/** Counts what the page takes from the browser, in the global `resources`. Call it before any viewer is made. */
export async function watchResources(page: Page): Promise<void> {
  await page.addInitScript(() => {
    const [contexts, devices] = [new Set<WebGL2RenderingContext>(), new Set<GPUDevice>()];
    const memories: WeakRef<WebAssembly.Memory>[] = [];
    globalThis.resources = {
      live(): number {
        for (const gl of contexts) if (gl.isContextLost()) contexts.delete(gl);
        return contexts.size + devices.size;
      },
      opened: 0,
      mostLive: 0,
      workers: 0,
      wasmBytes: () => memories.reduce((sum, memory) => sum + (memory.deref()?.buffer.byteLength ?? 0), 0),
      lose(): void {
        for (const gl of contexts) gl.getExtension("WEBGL_lose_context")?.loseContext();
        for (const device of devices) device.destroy();
      },
    };
    const after = <Owner extends object, Result>(
      owner: Owner,
      method: string & keyof Owner,
      see: (result: Result, self: Owner) => unknown,
    ): void => {
      const original = owner[method] as (...given: unknown[]) => Result;
      Reflect.set(owner, method, function (this: Owner, ...given: unknown[]): Result {
        const result = original.apply(this, given);
        if (result instanceof Promise) result.then((value) => see(value, this)).catch(() => {});
        else see(result, this);
        return result;
      });
    };
    const open = <Kind>(kind: Set<Kind>, item: Kind): void => {
      if (!kind.has(item)) resources.opened++;
      kind.add(item);
      resources.mostLive = Math.max(resources.mostLive, resources.live());
    };
    after(
      HTMLCanvasElement.prototype,
      "getContext",
      (gl) => gl instanceof WebGL2RenderingContext && open(contexts, gl),
    );
    after(GPUAdapter.prototype, "requestDevice", (device: GPUDevice) => open(devices, device));
    after(GPUDevice.prototype, "destroy", (_, device) => devices.delete(device));
    after(WebAssembly, "instantiate", ({ exports }: WebAssembly.Instance) =>
      memories.push(new WeakRef(exports.memory as WebAssembly.Memory)),
    );
    after(Worker.prototype, "terminate", () => resources.workers--);
    globalThis.Worker = class extends Worker {
      constructor(url: string | URL, options?: WorkerOptions) {
        super(url, options);
        resources.workers++;
      }
    };
  });
  await page.reload();
}
