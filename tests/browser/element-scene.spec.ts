// The element's `scene` property.
import type { Locator, Page } from "@playwright/test";
import type { Scene } from "../../www/lib/index.ts";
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
  withhold,
} from "./embedding.ts";
import { expect, test } from "./support/fixtures.ts";
import { fromAbove, solid, terrain } from "./support/inputs.ts";
import { hex } from "./support/maths.ts";

const HIDDEN = "<landscape-viewer hidden></landscape-viewer>";

/** Each call makes new objects and lists in the page, as a render does. */
async function assign(element: Locator, scene: Scene | null): Promise<void> {
  await element.evaluate((own: Landscape, scene) => void Object.assign(own, { scene }), scene as unknown);
}

/** Gives the viewer's scene once it is drawn. */
async function give(element: Locator, scene: Scene | null): Promise<Scene> {
  await assign(element, scene);
  return set(element);
}

function requestsOf(page: Page): string[] {
  const paths: string[] = [];
  page.on("request", (request) => request.url().includes("/inputs/") && paths.push(new URL(request.url()).pathname));
  return paths;
}

const topOf = (element: Locator): Promise<number | null> =>
  element.evaluate(({ viewer }: Landscape) => viewer?.heightAt(1, 1) ?? null);
const level = (height: number): Scene["terrain"] => terrain(9, () => height, 65535);

test.describe("the scene property", { tag: "@once" }, () => {
  test("set before the definition, it is drawn, and then only what differs is applied", async ({ openPage }) => {
    const page = await openPage();
    const requests = requestsOf(page);
    const layers = (tint: string): Scene["layers"] => [{ albedo: solid([255, 255, 255]), tint }];
    const first = painted(ORANGE, { layers: layers(hex(ORANGE)), sun: { azimuth: 10 }, contours: { interval: 5 } });
    await page.evaluate(
      async ({ scene, url }) => {
        const element = Object.assign(document.createElement("landscape-viewer"), { scene });
        element.style.cssText = "width: 64px; height: 64px";
        element.addEventListener("download", ({ detail }) => element.setAttribute("data-downloaded", detail.url));
        document.body.append(element);
        await import(url);
      },
      { scene: first as unknown, url: "/dist/element.js" },
    );
    const element = page.locator("landscape-viewer");
    await set(element);
    const frames = (): Promise<unknown> => element.evaluate(({ viewer }: Landscape) => viewer?.stats.framesDrawn);
    const camera = fromAbove(40);
    await element.evaluate(({ viewer }: Landscape, camera) => viewer?.update({ camera, sun: { azimuth: 7 } }), camera);
    const [moved, drawn] = [await set(element), await frames()];
    expect(await give(element, first)).toEqual(moved);
    expect(await frames(), "an equal scene draws nothing").toBe(drawn);

    const second = { ...first, layers: layers(hex(BLUE)), sun: { azimuth: 10, elevation: 50 }, contours: undefined };
    const changed = await give(element, second);
    expect(changed).toMatchObject({ camera, sun: { azimuth: 7, elevation: 50 } });
    expect(changed.contours).toBeUndefined();
    expect((await onScreen(element)).centre).toBeNear(BLUE, 2);
    expect(requests, "the heights and the texture, once each").toHaveLength(2);

    const other = { ...second, terrain: level(3) };
    expect((await give(element, other)).camera, "new terrain keeps the camera").toEqual(camera);
    await expect(element).toHaveAttribute("data-downloaded", new RegExp(`${other.terrain.src}$`));
    const nearer = { ...fromAbove(64), position: [32, 90, 32] } satisfies Scene["camera"];
    expect((await give(element, { ...other, camera: nearer })).camera, "a new one is set whole").toEqual(nearer);
    expect((await give(element, { ...other, camera: undefined })).camera).toEqual(nearer);

    // A drape that comes back goes under the one that is listed after it.
    const [under, over] = [{ src: solid(BLUE) }, { src: solid(ORANGE) }];
    await give(element, { ...first, contours: undefined, drapes: { over } });
    await give(element, { ...first, contours: undefined, drapes: { under, over } });
    expect((await onScreen(element)).centre).toBeNear(ORANGE, 2);
  });

  test("it stands in for src, lies under the attributes, and outlasts the viewer", async ({ openPage }) => {
    const page = await openPage();
    const element = await embed(page, HIDDEN);
    const scene = painted(BLUE, { terrain: level(5), exposure: 3 });
    await set(element, { src: sceneFile(painted(ORANGE)), exposure: "2" });
    expect(await give(element, scene)).toMatchObject({ layers: scene.layers, exposure: 2 });
    expect(await give(element, { ...scene, exposure: 4, view: "slope" })).toMatchObject({ exposure: 2, view: "slope" });
    const other = sceneFile(painted([0, 255, 0]));
    expect(await set(element, { exposure: null, src: other })).toMatchObject({ layers: scene.layers, exposure: 4 });

    const camera = fromAbove(40);
    await give(element, { ...scene, terrain: level(6), view: "slope" });
    const resumed = await element.evaluate(async (own: Landscape, camera) => {
      own.viewer?.setCamera(camera);
      own.remove();
      await new Promise(requestAnimationFrame);
      own.addEventListener("load", () => own.setAttribute("alt", "Loaded"), { once: true });
      // The same object, changed in place.
      own.scene = Object.assign(own.scene as Scene, { exposure: 5 });
      document.body.append(own);
      return (await own.ready()).toScene();
    }, camera);
    expect(resumed).toMatchObject({ camera, exposure: 5, view: "slope" });

    await element.evaluate(({ viewer }: Landscape, src) => viewer?.load(src), other);
    expect((await set(element, { alt: "Hills" })).layers, "a script's load stays").toEqual([{ color: "#00ff00" }]);
    expect((await give(element, scene)).layers, "until the property changes").toEqual(scene.layers);
    expect((await give(element, null)).layers).toEqual([{ color: "#00ff00" }]);
    await assign(element, scene);
    await set(element, { src: null });
    await assign(element, null);
    await expect(page.locator("canvas")).toHaveCount(0);
  });

  test("a bad one is one error, loses nothing, and is mended by the next", async ({ openPage, allow }) => {
    allow(/404/);
    const page = await openPage();
    const element = await embed(page, HIDDEN);
    const scene = painted(BLUE, { terrain: level(5) });
    const [absent, wrong] = [
      { terrain: { src: "/inputs/absent.png" } },
      { ...scene, exposure: 2, sun: { elevation: 120 } },
    ];
    for (const _ of [1, 2]) await expect(give(element, absent)).rejects.toThrow("404");
    await give(element, scene);
    for (const _ of [1, 2]) await expect(give(element, wrong)).rejects.toThrow(/scene property.*sun\.elevation/);
    const panel = page.getByRole("alert", { includeHidden: true });
    await expect(panel).toContainText("sun.elevation");
    expect(await topOf(element)).toBeNear(5, 1e-3);
    expect(await give(element, { ...wrong, sun: { elevation: 60 } })).toMatchObject({ exposure: 2 });
    await expect(panel).toHaveText("");
    await expect(assign(element, "alps.png" as never)).rejects.toThrow("An address goes in src");
    expect((await set(element)).exposure).toBe(2);
    expect(await heardOn(page)).toEqual(["error network", "load", "error scene"]);
  });

  test("slow files hold up neither another terrain's load nor the sun", async ({ openPage }) => {
    const page = await openPage();
    const element = await embed(page, HIDDEN);
    const at = (height: number, azimuth: number): Scene => painted(BLUE, { terrain: level(height), sun: { azimuth } });
    const waitingFor = async (scene: Scene): Promise<() => void> => {
      const release = await withhold(page, scene.terrain.src as string);
      await Promise.all([page.waitForRequest(`**${scene.terrain.src}`), assign(element, scene)]);
      return release;
    };
    await element.evaluate((own: Landscape) => own.ready().then(() => {}));
    const releaseFirst = await waitingFor(at(1, 10));
    await give(element, at(2, 10));
    releaseFirst();

    const release = await waitingFor(at(3, 20));
    await assign(element, at(3, 30));
    await expect
      .poll(() => element.evaluate(({ viewer }: Landscape) => viewer?.toScene().sun))
      .toEqual({ azimuth: 30 });
    expect(await topOf(element)).toBeNear(2, 1e-3);
    release();
    expect((await set(element)).sun).toEqual({ azimuth: 30 });
    expect(await topOf(element)).toBeNear(3, 1e-3);
    expect(await heardOn(page)).toEqual(["load"]);
  });

  test("a source in memory is read once, and keeps its edits when its list changes", async ({ openPage }) => {
    const element = await embed(await openPage(), HIDDEN);
    const found = await element.evaluate(async (own: Landscape) => {
      const [heights, mask] = [new Float32Array(81).fill(5), new Uint8Array(81).fill(10)];
      const samples = (data: Float32Array | Uint8Array, side = 9) => ({ data, columns: side, rows: side });
      const render = (colors: string[], data = heights) => {
        const layers = colors.map((color) => ({ color, ...(color === "#f00" && { mask: samples(mask) }) }));
        own.scene = { terrain: { src: samples(data), size: [8, 8], flipRows: true }, layers, view: "albedo" };
        return own.ready();
      };
      const viewer = await render(["#f00"]);
      const first = viewer.toScene().layers?.[0]?.mask;
      heights.fill(99);
      mask.fill(99);
      await render(["#0f0", "#f00"]);
      const isSameFile = first instanceof File && viewer.toScene().layers?.[1]?.mask === first;
      await viewer.edit("layers[1].mask", [0, 0], samples(Uint8Array.of(200), 1));
      await viewer.edit("terrain.src", [0, 0], samples(Float32Array.of(7), 1));
      let copies = 0;
      const construct = (Made: typeof File, given: unknown[]): File => ++copies && Reflect.construct(Made, given);
      globalThis.File = new Proxy(File, { construct });
      own.scene = { ...(own.scene as Scene), sun: { azimuth: 90 } };
      const copiesForSun = await own.ready().then(() => copies);
      await render(["#00f", "#0f0", "#f00"]);
      const file = viewer.toScene().layers?.[2]?.mask as Blob;
      const edited = new Uint8Array(await file.arrayBuffer(), 512);
      const kept = [edited[0], edited.at(-1), viewer.heightAt(0, 0), viewer.heightAt(4, 4)];
      // Each row is as high as its number, and the first is the south edge.
      await render(
        ["#f00"],
        heights.map((_, at) => Math.floor(at / 9)),
      );
      return { isSameFile, copiesForSun, kept, replaced: viewer.heightAt(0, 0) };
    });
    expect(found).toEqual({ isSameFile: true, copiesForSun: 0, kept: [200, 10, 7, 5], replaced: 8 });
  });
});
