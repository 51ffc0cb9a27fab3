import type { Camera } from "../../www/lib/generated/scene.ts";
import type { Vec3 } from "../../www/lib/types.ts";
import { expect, test } from "./support/fixtures.ts";
import { lit, terrain } from "./support/inputs.ts";
import { hex, luminance, range, rayThrough, vec3 } from "./support/maths.ts";

test("linear fog mixes by distance after tone mapping, and the background is exactly as given", async ({ stage }) => {
  const [fog, background]: [Vec3, Vec3] = [
    [250, 20, 200],
    [116, 187, 208],
  ];
  const camera: Camera = { position: [32, 8, 63], target: [32, 0, 40] };
  const clear = await stage.show(
    lit(
      terrain(65, () => 0),
      { camera, background: hex(background) },
    ),
  );
  const foggy = await stage.change({ fog: { color: hex(fog), near: 14, far: 40 } });
  for (const y of range(11).map((step) => 40 + 8 * step)) {
    const distance = -8 / rayThrough(camera, 128, 80.5, y + 0.5)[1];
    const share = Math.min(Math.max((distance - 14) / (40 - 14), 0), 1);
    const expected = vec3((i) => clear.at(80, y)[i] * (1 - share) + fog[i] * share);
    expect(foggy.at(80, y), `at ${distance} m`).toBeNear(expected, 1.5);
  }
  expect(foggy.at(64, 38)).toEqual(fog);
  expect([clear.at(64, 4), foggy.at(64, 4)]).toEqual([background, background]);
});

test("haze depends on distance over visibility, and leaves almost no contrast at the visibility", async ({ stage }) => {
  const contrast = async (distance: number, visibility: number): Promise<number> => {
    const camera: Camera = { position: [2048, distance / 50, 4000], target: [2048, 0, 4000 - distance], fov: 1 };
    const seen = async (color: string): Promise<number> =>
      luminance((await stage.change({ camera, fog: { visibility }, layers: [{ color, roughness: 1 }] })).centre);
    return (await seen("#a0a0a0")) - (await seen("#000000"));
  };
  await stage.call(
    "load",
    lit(
      terrain(65, () => 0, 100, 64),
      { sun: { azimuth: 180, elevation: 40 } },
    ),
  );
  const [clear, hazy] = [await contrast(500, 1e6), await contrast(500, 2000)];
  expect(hazy / clear).toBeNear(0.45, 0.35);
  expect((await contrast(1000, 4000)) / hazy).toBeNear(1, 0.1);
  // Visibility is defined by a contrast of 2% or 5%, and the tone curve changes that a little.
  expect((await contrast(1000, 1000)) / clear).toBeNear(0.04, 0.04);
});
