// Very large and very many files.
import { zipSync } from "fflate";
import type { Scene } from "../../www/lib/generated/scene.ts";
import { attempt, bytesOf, loadSet, slope, test } from "./opening.ts";
import { expect } from "./support/fixtures.ts";
import { file, plain } from "./support/inputs.ts";
import { range } from "./support/maths.ts";
import { pictureOf } from "./support/stage.ts";
import { TileServer } from "./support/tile-server.ts";

test.describe("sizes", { tag: "@once" }, () => {
  test("the load after a huge scene gives its memory back, unless a screenshot needs it", async ({
    openPage,
    openStage,
  }) => {
    const page = await openPage();
    const memories = await page.evaluateHandle(() => {
      const memories: WeakRef<WebAssembly.Memory>[] = [];
      const { instantiate } = WebAssembly;
      const watched = async (module: WebAssembly.Module, imports: WebAssembly.Imports): Promise<unknown> => {
        const instance = await instantiate(module, imports);
        memories.push(new WeakRef(instance.exports.memory as WebAssembly.Memory));
        return instance;
      };
      Object.assign(WebAssembly, { instantiate: watched });
      return memories;
    });
    const mibHeld = async (): Promise<number> => {
      await page.requestGC();
      return memories.evaluate((all) => Math.max(...all.map((each) => each.deref()?.buffer.byteLength ?? 0)) / 2 ** 20);
    };
    const stage = await openStage({}, page);
    const [orange, blue] = ["#c86432", "#3264c8"].map((color) => plain({ layers: [{ color }] })) as [Scene, Scene];
    await stage.call("load", orange);
    // As a huge scene leaves it. Pages that are never touched cost nothing.
    await memories.evaluate(([memory]) => void memory?.deref()?.grow(8192));

    const taken = await stage.viewer.evaluateHandle(async (viewer, scene) => {
      viewer.addEventListener("error", ({ detail }) => console.error(detail.message));
      // The screenshot starts just before the commit.
      let png: Promise<Blob> | undefined;
      viewer.addEventListener("progress", ({ detail }) => {
        if (detail.fraction > 0.97) png ??= viewer.screenshot();
      });
      await viewer.load(scene as Scene);
      return png as Promise<Blob>;
    }, blue as unknown);
    expect((await pictureOf(taken)).centre).toBeNear([200, 100, 50], 1);

    const outcome = await stage.viewer.evaluate(async (viewer, scene) => {
      await Promise.all([viewer.load(scene as Scene), viewer.update({ terrain: { heightRange: [7, 107] } })]);
      return [viewer.heightAt(5, 5), viewer.getCamera()];
    }, orange as unknown);
    expect(outcome).toEqual([7, orange.camera]);
    expect((await stage.picture()).centre).toBeNear([200, 100, 50], 1);
    await expect.poll(mibHeld, { timeout: 10_000 }).toBeLessThan(100);
  });

  test("a RAW that is too long is refused unread", async ({ reader }) => {
    const refusal = (name: string) => ({ code: "too-large", message: expect.stringContaining(name) });
    const outcome = await reader.viewer.evaluate((viewer) => {
      // Two bytes for each of 16,385² samples are 512.06 MiB. The parts are one Blob, so this takes no memory.
      const huge = new File(new Array(514).fill(new Blob([new Uint8Array(2 ** 20)])), "huge.r16");
      return viewer.load(huge).catch(({ code, message }) => ({ code, message }));
    });
    expect(outcome).toEqual(refusal("huge.r16: the file is 514 MiB"));

    const server = await TileServer.start({ height: () => 0 });
    server.fault = () => ({ status: 200, headers: { "content-length": String(1100 * 2 ** 20) } });
    expect(await attempt(reader, `${server.origin}/huge.raw?v=2`)).toEqual(refusal("the file is 1100 MiB"));
    server.close();
  });

  test("the files of a large set are not all sliced in one task", async ({ reader }) => {
    const counts = await reader.page.evaluateHandle(() => {
      const { slice } = Blob.prototype;
      const counts = { now: 0, most: 0, restore: () => void Object.assign(Blob.prototype, { slice }) };
      // A slice is pending until it has been read, which takes another task.
      Blob.prototype.slice = function (...given): Blob {
        const part = slice.apply(this, given);
        counts.most = Math.max(counts.most, ++counts.now);
        const { arrayBuffer, text } = Blob.prototype;
        part.arrayBuffer = () => arrayBuffer.call(part).finally(() => counts.now--);
        part.text = () => text.call(part).finally(() => counts.now--);
        return part;
      };
      return counts;
    });
    const tile = slope(9);
    const files = Object.fromEntries(range(36).map((at) => [`height_x${at % 6}_y${Math.floor(at / 6)}.png`, tile]));
    const outcome = await loadSet(reader, files).finally(() => counts.evaluate(({ restore }) => restore()));
    expect(outcome).toMatchObject({ columns: 54, rows: 54 });
    expect(await counts.evaluate(({ most }) => most)).toBeLessThan(4);
  });

  test("a scene file finds a name that Windows zipped in code page 437", async ({ reader }) => {
    const scene = Buffer.from(JSON.stringify({ terrain: { src: "Höhe.png" } }));
    // An ASCII name is written without the UTF-8 flag. In code page 437, ö is 0x94.
    const ascii = Buffer.from(zipSync({ "scene.json": scene, "H~he.png": bytesOf(slope(13)) }));
    const bytes = Buffer.from(ascii.toString("latin1").replaceAll("H~he", "H\x94he"), "latin1");
    expect(await attempt(reader, file("windows.zip", bytes))).toMatchObject({ columns: 13 });
  });
});
