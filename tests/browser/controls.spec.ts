import type { Camera } from "../../www/lib/generated/scene.ts";
import type { Vec3 } from "../../www/lib/types.ts";
import { expect, test } from "./support/fixtures.ts";
import { drag, rested, touch } from "./support/gestures.ts";
import { plain, terrain } from "./support/inputs.ts";
import { length, minus, range } from "./support/maths.ts";

/** Facing north, 50 m from the target. */
const START: Camera = { position: [32, 30, 72], target: [32, 0, 32], fov: 50 };
const layers = [{ color: "#808080" }];
const reach = ({ position, target }: Camera): number => length(minus(position, target));

test.beforeEach(({ stage }) => stage.call("load", plain({ layers, camera: START })));

test("a left drag to the right swings the camera west about the target", async ({ stage }) => {
  const camera = await drag(stage, [50, 64], [80, 64]);
  expect(camera.target).toBeNear(START.target, 1e-6);
  expect([reach(camera), camera.position[1]]).toBeNear([50, 30], 1e-6);
  expect(camera.position[0]).toBeLessThan(22);
});

test("a right drag carries the ground along with the pointer", async ({ stage }) => {
  const camera = await drag(stage, [64, 64], [94, 64], "right");
  expect(minus(camera.position, camera.target)).toBeNear([0, 30, 40], 1e-6);
  expect(await stage.call("project", START.target)).toBeNear([94, 64], 1);
});

test("the wheel zooms toward the ground under the cursor", async ({ stage }) => {
  const point = (await stage.call("pick", 90, 80)) as Vec3;
  await stage.page.mouse.move(90, 80);
  await stage.page.mouse.wheel(0, -300);
  const { position } = await rested(stage);
  expect(length(minus(position, point))).toBeLessThan(0.9 * length(minus(START.position, point)));
  expect(await stage.call("project", point)).toBeNear([90, 80], 0.5);
});

test("one finger rotates, and spreading two to twice their gap halves the distance", async ({ stage }) => {
  const turned = await touch(stage, [
    [50, 64],
    [80, 64],
  ]);
  expect(turned.position[0]).toBeLessThan(22);
  expect(reach(turned)).toBeNear(50, 1e-6);
  expect(
    reach(
      await touch(
        stage,
        [
          [44, 64],
          [24, 64],
        ],
        [
          [84, 64],
          [104, 64],
        ],
      ),
    ),
  ).toBeNear(25, 1);
});

test("arrows pan, shifted arrows rotate, and plus zooms in", async ({ stage }) => {
  const press = async (key: string): Promise<Camera> => {
    await stage.call("setCamera", START);
    await stage.page.getByRole("application").press(key);
    return rested(stage);
  };
  expect((await press("ArrowUp")).target[2]).toBeLessThan(30);
  expect((await press("ArrowRight")).target[0]).toBeGreaterThan(34);
  const turned = await press("Shift+ArrowLeft");
  expect(turned.target).toBeNear(START.target, 1e-6);
  expect(Math.abs(turned.position[0] - 32)).toBeGreaterThan(5);
  expect(reach(await press("+"))).toBeLessThan(48);
});

test("the camera never goes under the ground", async ({ stage }) => {
  const bowl = terrain(65, (x, z) => Math.hypot(x - 32, z - 32) / 2);
  await stage.call("load", plain({ layers, camera: { position: [32, 20, 45], target: [32, 0, 32] } }, bowl));
  const watch = await stage.viewer.evaluateHandle((viewer) => {
    const [positions, listening] = [[] as Vec3[], new AbortController()];
    viewer.addEventListener("camerachange", ({ detail }) => positions.push(detail.position), {
      signal: listening.signal,
    });
    return { positions, listening };
  });
  const stopped = await drag(stage, [64, 120], [64, 4]);
  expect(reach(stopped), "the ground stops the turn, and does not push the camera away").toBeNear(
    Math.hypot(20, 13),
    0.1,
  );
  await stage.page.mouse.move(64, 64);
  for (const _ of range(8)) await stage.page.mouse.wheel(0, -1000);
  await rested(stage);
  const positions = await watch.evaluate(({ positions, listening }) => {
    listening.abort();
    return positions;
  });
  const clearances = [];
  for (const [x, y, z] of positions) clearances.push(y - ((await stage.call("heightAt", x, z)) ?? Number.NaN));
  expect(Math.min(...clearances)).toBeGreaterThan(0);
  expect(Math.min(...clearances), "it was pushed against the ground").toBeLessThan(3);
});

test("with controls set to none, a drag does nothing", async ({ stage }) => {
  await stage.call("update", { controls: "none" });
  expect(await drag(stage, [50, 64], [80, 64])).toEqual(START);
});
