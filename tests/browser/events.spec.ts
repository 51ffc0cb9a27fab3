// The events that a script steers by, and the cursor.
import type { Route } from "@playwright/test";
import type { Camera } from "../../www/lib/generated/scene.ts";
import type { FrameDetail, Vec3, Viewer } from "../../www/lib/types.ts";
import { embed, type Landscape, sceneFile, set } from "./embedding.ts";
import { expect, test } from "./support/fixtures.ts";
import { drag, touch } from "./support/gestures.ts";
import { fromAbove, plain, solid } from "./support/inputs.ts";
import { RADIANS, range, toward } from "./support/maths.ts";

const layers = [{ color: "#808080" }];
const START: Camera = { position: [32, 30, 72], target: [32, 0, 32], fov: 50 };

/** A column-major matrix times a column. */
const times = (matrix: number[], column: number[]): number[] =>
  range(4).map((row) => column.reduce((sum, value, at) => sum + value * Number(matrix[4 * at + row]), 0));

test.describe("events", { tag: "@once" }, () => {
  test("pick is for a click or a tap, and never for a drag, another button or a pinch", async ({ stage }) => {
    await stage.call("load", plain({ layers, camera: fromAbove(128), controls: "none" }));
    const picks = await stage.viewer.evaluateHandle((viewer) => {
      const [points, listening] = [[] as (Vec3 | null)[], new AbortController()];
      viewer.addEventListener("pick", ({ detail }) => points.push(detail.point), { signal: listening.signal });
      return { points, listening };
    });
    const taken = (): Promise<(Vec3 | null)[]> => picks.evaluate(({ points }) => points.splice(0));
    const { mouse } = stage.page;
    // One pixel is one metre, and the terrain is the top left quarter.
    await mouse.click(20, 40);
    await mouse.click(100, 100);
    await drag(stage, [30, 30], [32, 31]);
    await touch(stage, [
      [50, 10],
      [50, 10],
    ]);
    const [click, sky, shaky, tap, ...others] = await taken();
    expect([click, shaky, tap].flat() as number[]).toBeNear([20, 0, 40, 32, 0, 31, 50, 0, 10], 1e-3);
    expect([sky, others]).toEqual([null, []]);

    await stage.call("update", { controls: "orbit" });
    await mouse.click(20, 40, { button: "right" });
    await mouse.down();
    await mouse.move(50, 40);
    await mouse.move(20, 40);
    await mouse.up();
    await touch(
      stage,
      [
        [20, 20],
        [20, 20],
      ],
      [
        [60, 60],
        [90, 90],
      ],
    );
    expect(await taken()).toEqual([]);
    await mouse.click(64, 64);
    expect(await taken()).toHaveLength(1);
    await picks.evaluate(({ listening }) => listening.abort());
  });

  test("frame comes with each draw, with the matrices and the sun", async ({ stage }) => {
    await stage.show(plain({ layers, sun: { azimuth: 120, elevation: 35 } }));
    type Seen = Omit<FrameDetail, "view" | "projection"> & { view: number[]; projection: number[]; drawn: number };
    const framesOf = (camera: Camera, seconds: number): Promise<Seen[]> =>
      stage.viewer.evaluate(
        async (viewer, { camera, seconds }) => {
          const [seen, before] = [[] as Seen[], viewer.stats.framesDrawn];
          const note = ({ detail }: CustomEvent<FrameDetail>): unknown =>
            seen.push({
              ...detail,
              view: [...detail.view],
              projection: [...detail.projection],
              drawn: viewer.stats.framesDrawn - before,
            });
          viewer.addEventListener("frame", note);
          await viewer.flyTo(camera, { seconds });
          await viewer.settled();
          await viewer.screenshot();
          viewer.removeEventListener("frame", note);
          if (seen.length !== viewer.stats.framesDrawn - before) throw new Error("A draw had no event.");
          return seen;
        },
        { camera, seconds },
      );
    const pixelOf = ({ view, projection }: Seen, point: Vec3): number[] => {
      const [x = 0, y = 0, z = 0, w = 0] = times(projection, times(view, [...point, 1]));
      expect(Math.abs(z / w), "between the near and far planes").toBeLessThan(1);
      return [64 + (64 * x) / w, 64 - (64 * y) / w];
    };
    const flight = await framesOf(START, 0.5);
    const landed = flight.at(-1) as Seen;
    expect(flight.map(({ drawn }) => drawn)).toEqual(range(flight.length, 1));
    expect([flight[0]?.settled, landed.settled, landed.camera]).toEqual([false, true, START]);
    // It is 50 m from the target, and looks down a slope of 3 in 4.
    const focal = 64 / Math.tan(25 * RADIANS);
    expect(pixelOf(landed, [42, 0, 32])).toBeNear([64 + focal / 5, 64], 1e-6);
    expect(pixelOf(landed, [32, 8, 26])).toBeNear([64, 64 - focal / 5], 1e-6);
    expect(landed.sun.direction).toBeNear(toward(120, 35), 1e-5);

    await stage.call("update", { sun: { intensity: 2 } });
    const above = (await framesOf(fromAbove(64), 0)).at(-1) as Seen;
    expect(pixelOf(above, [10, 0, 20]), "straight down").toBeNear([20, 40], 1e-6);
    expect(above.sun.color.map((own, channel) => own / Number(landed.sun.color[channel]))).toBeNear([2, 2, 2], 1e-4);
  });

  test("a frame is not settled while a finer source is on its way", async ({ stage }) => {
    const [coarse, fine] = [solid([200, 0, 0]), solid([0, 200, 0])];
    const request = new Promise<Route>((resolve) => void stage.page.route(`**${fine}`, resolve, { times: 1 }));
    await stage.call("load", plain({}, { colorMap: [coarse, fine] }));
    const isSettled = (): Promise<boolean> =>
      stage.viewer.evaluate(
        (viewer) =>
          new Promise((resolve) => {
            viewer.addEventListener("frame", ({ detail }) => resolve(detail.settled), { once: true });
            void viewer.renderFrame();
          }),
      );
    await stage.call("renderFrame");
    expect(await isSettled()).toBe(false);
    await (await request).continue();
    await stage.call("settled");
    expect(await isSettled()).toBe(true);
  });

  test("setCamera inside camerachange corrects the frame, and the drag goes on", async ({ stage }) => {
    await stage.call("load", plain({ layers, camera: START }));
    const watch = await stage.viewer.evaluateHandle((viewer) => {
      const [drawn, listening] = [[] as number[], new AbortController()];
      const level = ({ detail: { position, target } }: CustomEvent<Camera>): void =>
        viewer.setCamera({ position: [position[0], 30, position[2]], target });
      viewer.addEventListener("camerachange", level, listening);
      viewer.addEventListener("frame", ({ detail }) => drawn.push(detail.camera.position[1]), listening);
      return { drawn, listening };
    });
    const { position } = await drag(stage, [20, 64], [20 + 72, 70]);
    expect(Math.atan2(32 - position[0], position[2] - 32) / RADIANS).toBeNear((180 * 72) / 128, 1e-6);
    expect(await watch.evaluate(({ drawn, listening }) => listening.abort() ?? [...new Set(drawn)])).toEqual([30]);
  });

  test("an overlay that follows camerachange is in step with setCamera in every frame", async ({ stage }) => {
    await stage.show(plain({ layers, camera: START }));
    const painted = await stage.viewer.evaluate(async (viewer) => {
      const listening = new AbortController();
      const shown = { overlay: 32, picture: 32 };
      const pairs: (typeof shown)[] = [];
      viewer.addEventListener(
        "camerachange",
        ({ detail }) => Object.assign(shown, { overlay: detail.position[0] }),
        listening,
      );
      viewer.addEventListener(
        "frame",
        ({ detail }) => Object.assign(shown, { picture: detail.camera.position[0] }),
        listening,
      );
      for (let x = 0; x < 60; x++) {
        await new Promise(requestAnimationFrame);
        viewer.setCamera({ position: [x, 30, 72], target: [32, 0, 32] });
        // The next task comes after the paint.
        setTimeout(() => pairs.push({ ...shown }));
      }
      await viewer.settled();
      listening.abort();
      return pairs;
    });
    expect(new Set(painted.map(({ picture }) => picture)).size).toBeGreaterThan(2);
    expect(painted.filter(({ overlay, picture }) => overlay !== picture)).toEqual([]);
  });

  test("the element forwards them, two viewers follow each other, and CSS sets the cursor", async ({
    openPage,
    backend,
  }) => {
    const page = await openPage();
    const tag = `<landscape-viewer src="${sceneFile(plain({ layers }))}" backend="${backend}" quality="low"
      style="position: absolute; top: 0; left: LEFT; transform: scale(0.5); transform-origin: 0 0"></landscape-viewer>`;
    const element = await embed(page, tag.replace("LEFT", "0") + tag.replace("LEFT", "100px"));
    await set(element);
    await set(page.locator("landscape-viewer").last());
    const events = await element.evaluateHandle((own: Landscape) => {
      const seen: { point?: Vec3 | null; fov?: number } = {};
      own.addEventListener("pick", ({ detail }) => Object.assign(seen, detail));
      own.addEventListener("frame", ({ detail }) => Object.assign(seen, { fov: detail.camera.fov }));
      return own.viewer?.renderFrame().then(() => seen);
    });
    await page.mouse.click(10, 50);
    const seen = await events.jsonValue();
    expect([seen?.fov, seen?.point].flat() as number[]).toBeNear([20, 10, 0, 50], 1e-3);

    const cursor = async (x: number): Promise<string> => {
      await page.mouse.move(x, 30);
      return element.locator("canvas").evaluate((canvas) => getComputedStyle(canvas).cursor);
    };
    expect(await cursor(30)).toBe("grab");
    await element.evaluate(({ style }) => style.setProperty("cursor", "crosshair"));
    expect(await cursor(31)).toBe("crosshair");
    await element.evaluate(({ style }) => style.removeProperty("cursor"));
    await set(element, { controls: "none" });
    expect(await cursor(32)).toBe("auto");

    const cameras = await page.evaluate(async (goal) => {
      const viewers = [...document.querySelectorAll("landscape-viewer")].map(({ viewer }) => viewer as Viewer);
      for (const [index, viewer] of viewers.entries())
        viewer.addEventListener("camerachange", ({ detail }) => viewers[1 - index]?.setCamera(detail));
      await viewers[0]?.flyTo(goal, { seconds: 0.3 });
      return viewers.map((viewer) => viewer.getCamera());
    }, START);
    expect(cameras, "the echo does not end the flight").toEqual([START, START]);
  });

  test("a cursor on the container is shown", async ({ stage }) => {
    await stage.call("load", plain({ layers }));
    const cursor = async (css: string, x: number): Promise<string> => {
      await stage.container.evaluate(({ style }, css) => style.setProperty("cursor", css), css);
      await stage.page.mouse.move(x, 64);
      return stage.page.locator("canvas").evaluate((canvas) => getComputedStyle(canvas).cursor);
    };
    expect([await cursor("crosshair", 60), await cursor("", 61)]).toEqual(["crosshair", "grab"]);
  });
});
