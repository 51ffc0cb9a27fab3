import { expect } from "./support/fixtures.ts";
import { length, minus } from "./support/maths.ts";
import { ramp, sceneIn, sceneUrl, test } from "./support/tool.ts";

test("orbit limits are set on the page, follow a rescale, and are saved and published @once", async ({ openTool }) => {
  // It is seen from the west, from 50 m.
  const tool = await openTool(sceneUrl(ramp({ camera: { position: [-8, 46, 32], target: [32, 16, 32] } })));
  await tool.tab("Land");
  await tool.control("heading", "Orbit limits").click();
  for (const name of ["distance", "tilt", "bearing"]) await tool.press(`Limit the ${name}`, "switch");
  await tool.type("Distance, farthest", 40);
  await tool.type("Distance, nearest", 20);
  await tool.type("Clockwise to", 10);
  await tool.type("Tilt, lowest", 5);
  await tool.press("Limit the tilt", "switch");
  await tool.press("Limit the tilt", "switch");
  await tool.select("Panning", "Over the land");
  await tool.press("Zooming", "switch");
  const orbit = { distance: [20, 40], tilt: [5, 80], azimuth: [210, 10], pan: "terrain", zoom: false };
  const { camera, ...saved } = sceneIn((await tool.download("Save scene")).buffer);
  expect(saved.orbit).toEqual(orbit);
  expect(camera ? length(minus(camera.position, camera.target)) : null, "the view came inside").toBeNear(40, 1e-6);

  await tool.tab("Land");
  await tool.type("Size, west to east", 128);
  expect(sceneIn((await tool.download("Publish")).buffer).orbit).toEqual({ ...orbit, distance: [40, 80] });
});
