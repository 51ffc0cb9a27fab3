import type { Terrain } from "../../www/lib/generated/scene.ts";
import type { Vec3 } from "../../www/lib/types.ts";
import { expect, test } from "./support/fixtures.ts";
import { fromAbove, plain, png, solid } from "./support/inputs.ts";
import { degreesBetween, range } from "./support/maths.ts";

const SPIKE = [3001, 1003] as const;
const waves = range(4097).map((index) => Math.sin(index / 150) + 0.2 * Math.sin(index / 17));
/** Hills, with a level clearing round a spike that is one sample wide. */
function sample(column: number, row: number): number {
  const fromSpike = Math.max(Math.abs(column - SPIKE[0]), Math.abs(row - SPIKE[1]));
  if (fromSpike < 40) return fromSpike === 0 ? 30400 : 30000;
  return 30000 + 12000 * ((waves[column] ?? 0) + (waves[row] ?? 0));
}

let large: Terrain;
test.beforeAll(() => {
  large = { src: png(4097, sample, 16), cellSize: [1, 1], heightRange: [0, 655.35] };
});

test("4097 x 4097 samples draw with at most 400k triangles and 20 calls at 960 x 540", async ({
  openPage,
  openStage,
}) => {
  const stage = await openStage({ size: [960, 540] }, await openPage({ viewport: { width: 960, height: 540 } }));
  await stage.call("load", { terrain: large, layers: [{ color: "#808080" }], macroVariation: 0, view: "lod" });
  const ground = (await stage.call("heightAt", 100, 100)) ?? Number.NaN;
  const positions: Vec3[] = [
    [-1500, 3000, 5500],
    [300, 700, 3800],
    [100, ground + 2, 100],
  ];
  for (const position of positions) {
    await stage.call("setCamera", { position, target: [2048, 300, 2048] });
    await stage.call("settled");
    const { triangles, drawCalls } = await stage.stats();
    expect(triangles, `from ${position}`).toBeGreaterThan(1000);
    expect(triangles, `from ${position}`).toBeLessThanOrEqual(400_000);
    expect(drawCalls, `from ${position}`).toBeLessThanOrEqual(20);
  }
});

test("with 1024 pixels and 8 units, 4097 x 4097 samples keep their detail and 16 layers draw", async ({
  openStage,
}) => {
  const limits = { maxTextureSize: 1024, maxTextureUnits: 8 };
  const stage = await openStage({ limits });
  const color = (index: number): Vec3 => [15 * index + 10, 250 - 15 * index, (index * 97) % 256];
  const splats = range(4).map((splat) =>
    png(64, (x, y) => range(4).map((channel) => (y >> 4 === splat && x >> 4 === channel ? 255 : 0))),
  );
  const layers = range(16).map((index) => ({ albedo: solid(color(index)) }));
  const scene = plain({ splats, layers, background: "#ff00ff", camera: fromAbove(4096, 300) }, large);
  const picture = await stage.show(scene);
  expect(await stage.viewer.evaluate((viewer) => viewer.limits)).toMatchObject(limits);
  for (const index of range(16)) {
    expect(picture.at(16 + 32 * (index % 4), 16 + 32 * (index >> 2)), `layer ${index}`).toBeNear(color(index), 3);
  }

  const [x, z] = SPIKE;
  expect(await stage.call("heightAt", x, z)).toBeNear(304, 0.01);
  expect(await stage.call("heightAt", x + 1, z)).toBeNear(300, 0.01);
  await stage.call("setCamera", { position: [x, 312, z], target: [x, 300, z], fov: 40 });
  const normals = await stage.change({ view: "normal" });
  const tiltAt = async (east: number): Promise<number> => {
    const [left, top] = (await stage.call("project", [x + east, 300, z])) ?? [-1, -1];
    return degreesBetween(normals.normalAt(left, top), [0, 1, 0]);
  };
  expect(await tiltAt(1), "the spike's foot").toBeGreaterThan(30);
  expect(await tiltAt(3.5), "the clearing").toBeLessThan(3);
});
