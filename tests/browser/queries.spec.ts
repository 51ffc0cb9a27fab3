import type { Camera, Scene } from "../../www/lib/generated/scene.ts";
import type { Vec3 } from "../../www/lib/types.ts";
import { expect, test } from "./support/fixtures.ts";
import { plain, png, terrain } from "./support/inputs.ts";
import { noise, plus, range, rayThrough, unit } from "./support/maths.ts";
import { gap } from "./support/picture.ts";

const layers = [{ color: "#00ff00" }];
const camera: Camera = { position: [10, 70, 90], target: [32, 16, 32], fov: 30 };
const slope = (): Scene =>
  plain(
    { layers, camera },
    terrain(65, (x, z) => 0.3 * x + 0.2 * z),
  );

test("heights and normals are those of the exaggerated triangles", async ({ stage }) => {
  const sample = (column: number, row: number): number => Math.round(65535 * noise(column, row));
  const y = (column: number, row: number): number => 2 * (-5 + (20 * sample(column, row)) / 65535);
  const ground = { src: png([9, 7], sample, 16), exaggeration: 2 };
  await stage.call("load", plain({ layers }, { ...ground, cellSize: [4, 10], heightRange: [-5, 15] }));
  expect(await stage.call("heightAt", 32, 60)).toBeNear(y(8, 6), 1e-3);
  const [northWest, northEast, southWest, southEast] = [y(3, 2), y(4, 2), y(3, 3), y(4, 3)];
  expect(await stage.call("heightAt", 13, 25)).toBeNear(northWest / 4 + northEast / 4 + southWest / 2, 1e-3);
  expect(await stage.call("heightAt", 15, 25)).toBeNear(southEast / 4 + northEast / 2 + southWest / 4, 1e-3);
  const normal = unit([(northWest - northEast) / 4, 1, (northWest - southWest) / 10]);
  expect(await stage.call("normalAt", 13, 25)).toBeNear(normal, 1e-3);
  expect(await stage.call("heightAt", 32.1, 30)).toBeNull();
  expect(await stage.call("normalAt", -0.1, 30)).toBeNull();
});

test("raycast and pick meet a plane where algebra does, and project undoes pick", async ({ stage }) => {
  await stage.call("load", slope());
  const above = ([x, y, z]: Vec3): number => y - 0.3 * x - 0.2 * z;
  for (const [x, y] of [
    [64, 64],
    [30.5, 50],
    [100, 90.25],
  ] as const) {
    const ray = rayThrough(camera, 128, x, y);
    const point = plus(camera.position, ray, -above(camera.position) / above(ray));
    expect(await stage.call("raycast", camera.position, ray)).toBeNear(point, 0.01);
    expect(await stage.call("pick", x, y)).toBeNear(point, 0.01);
    expect(await stage.call("project", point)).toBeNear([x, y], 0.01);
  }
  expect(await stage.call("raycast", camera.position, [0, 1, 0])).toBeNull();
  expect(await stage.call("project", [0, 100, 130])).toBeNull();
});

test("pick finds ground in just the pixels that show it", async ({ stage }) => {
  const hills = terrain(17, (x, z) => 25 * noise(x, z), 25, 4);
  const low: Camera = { position: [32, 26, 60], target: [32, 20, 0] };
  const picture = await stage.show(plain({ layers, background: "#ff00ff", camera: low }, hills));
  const hits = await stage.viewer.evaluate(
    (viewer, pixels) => pixels.map((index) => viewer.pick((index % 128) + 0.5, (index >> 7) + 0.5) !== null),
    range(128 * 128),
  );
  expect(hits.filter(Boolean).length / hits.length, "the skyline is in view").toBeNear(0.5, 0.3);
  // Rasterisers round vertices to a sixteenth of a pixel.
  expect(picture.count((color, x, y) => gap(color, [255, 0, 255]) < 8 === hits[128 * y + x])).toBeLessThan(12);
});
