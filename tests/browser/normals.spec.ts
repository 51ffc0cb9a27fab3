import type { Vec3 } from "../../www/lib/types.ts";
import { expect, test } from "./support/fixtures.ts";
import { fromAbove, plain, png, solid, terrain } from "./support/inputs.ts";
import { degreesBetween, range, turn, unit, vec3 } from "./support/maths.ts";

// A normal map's axes are east, north and up.
const UP: Vec3 = [0, 0, 1];
const inWorld = ([east, north, up]: Vec3): Vec3 => [east, up, -north];
const mapOf = (normal: Vec3): string => solid(vec3((axis) => (normal[axis] + 1) * 127.5));

const [BASE, LAYER, DETAIL] = [unit([-0.4, 0.25, 1]), unit([0.2, 0.6, 1]), unit([0.5, -0.3, 1])];
const ALL_THREE = inWorld(turn(DETAIL, UP, turn(LAYER, UP, BASE)));
const layers = [{ color: "#808080", normal: mapOf(LAYER), detailNormal: { src: mapOf(DETAIL) }, triplanar: false }];

test("the heights' normal, a layer's and its detail's combine as quaternion rotations", async ({ stage }) => {
  const slope = terrain(65, (x, z) => 0.4 * x + 0.25 * z);
  const picture = await stage.show(plain({ view: "normal", layers }, slope));
  expect(degreesBetween(picture.normalAt(64, 64), ALL_THREE)).toBeLessThan(1.5);
});

test("a whole-terrain normal map takes the place of the heights' normal", async ({ stage }) => {
  const picture = await stage.show(plain({ view: "normal", layers }, { normalMap: mapOf(BASE) }));
  expect(degreesBetween(picture.normalAt(64, 64), ALL_THREE)).toBeLessThan(1.5);
});

test("DirectX maps have green pointing south", async ({ stage }) => {
  const flipped = ([x, y, z]: Vec3): string => mapOf([x, -y, z]);
  const layer = { color: "#808080", normal: flipped(LAYER), normalConvention: "directx", triplanar: false } as const;
  const maps = { normalMap: flipped(BASE), normalConvention: "directx" } as const;
  const picture = await stage.show(plain({ view: "normal", layers: [layer] }, maps));
  expect(degreesBetween(picture.normalAt(64, 64), inWorld(turn(LAYER, UP, BASE)))).toBeLessThan(1.5);
});

test("an 8-bit ramp is shaded without rings, while queries return the file's steps", async ({ stage }) => {
  const src = png(129, (x) => Math.floor(x / 6));
  const scene = plain({ view: "normal", layers: [{ color: "#808080" }], camera: fromAbove(128, 10) });
  const picture = await stage.show({ ...scene, terrain: { src, cellSize: [1, 1], heightRange: [0, 255] } });
  // The steps themselves are level, then 45° steep.
  const errors = range(80, 24).map((x) => degreesBetween(picture.normalAt(x, 64), unit([-1 / 6, 1, 0])));
  expect(Math.max(...errors)).toBeLessThan(3);
  for (const x of [59, 60, 63, 65, 66]) expect(await stage.call("heightAt", x, 64)).toBeNear(Math.floor(x / 6), 1e-3);
});
