// Whole pictures of the sample, compared with stored ones. They catch a change of look that no other test measures.
// docs/development.md says how to renew them.
import type { Camera } from "../../www/lib/generated/scene.ts";
import type { Vec3 } from "../../www/lib/types.ts";
import { test } from "./support/fixtures.ts";
import { panorama } from "./support/inputs.ts";
import { degreesBetween, toward, vec3 } from "./support/maths.ts";
import type { Picture } from "./support/picture.ts";
import { expectReference } from "./support/reference.ts";
import type { Stage } from "./support/stage.ts";

const SIZE: [number, number] = [224, 126];

/** An evening sky: orange at the horizon and blue overhead, with bands of cloud and a low sun in the west. */
function eveningSky(azimuth: number, elevation: number): Vec3 {
  if (elevation < 0) return [0.1, 0.08, 0.06];
  if (degreesBetween(toward(azimuth, elevation), toward(-80, 22)) < 2) return [900, 620, 380];
  const horizon: Vec3 = [1.1, 0.6, 0.35];
  const zenith: Vec3 = [0.12, 0.22, 0.55];
  const height = 1 - Math.exp(-elevation / 14);
  const cloud = 0.35 * Math.max(0, Math.sin(elevation / 2 + 2 * Math.sin(azimuth / 9)));
  return vec3((channel) => horizon[channel] * (1 - height) + zenith[channel] * height + cloud);
}

/** Loads the sample and stops the wind. Its water does not move. */
async function showStillSample(stage: Stage, camera: Camera): Promise<Picture> {
  await stage.call("load", "/assets/sample/scene.json");
  return stage.change({ wind: { speed: 0 }, camera });
}

// These pictures share a viewer, because loading and compiling shaders take longer than drawing.
test("the sample looks as it should from afar, at 2 m, by the water and under an HDRI", async ({ openStage }) => {
  const stage = await openStage({ size: SIZE });
  const far: Camera = { position: [300, 3300, 9600], target: [3000, 2300, 3600] };
  expectReference("far", await showStillSample(stage, far));
  expectReference("2m", await stage.look({ position: [3498, 1609.4, 4902], target: [3500, 1607.4, 4897] }));
  expectReference("water", await stage.look({ position: [2780, 1604, 4822], target: [2960, 1580, 4600] }));

  const environment = { src: panorama(eveningSky, 256), rotation: 20 };
  const camera: Camera = { position: [2620, 1800, 5500], target: [3250, 2100, 3000] };
  expectReference("hdri", await stage.change({ environment, sun: null, camera }));
});

test("the sample's forest looks as it should, with antialiasing", async ({ openStage }) => {
  const stage = await openStage({ size: SIZE, antialias: true });
  const camera: Camera = { position: [3516, 1611, 4845], target: [3545, 1617, 4780] };
  expectReference("forest", await showStillSample(stage, camera));
});
