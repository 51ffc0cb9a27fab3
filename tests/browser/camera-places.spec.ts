// Cameras and viewpoints that are given by longitude and latitude.
import type { CameraInput, SceneInput } from "../../www/lib/types.ts";
import { embed } from "./embedding.ts";
import { attempt, test } from "./opening.ts";
import { expect } from "./support/fixtures.ts";
import { DEM, raster, transformed } from "./support/gdal.ts";
import { file, terrain } from "./support/inputs.ts";
import type { Stage } from "./support/stage.ts";
import { TileServer } from "./support/tile-server.ts";

const CAMERA = {
  position: { lonLat: [9.003, 46.955, 250] },
  target: { lonLat: [9.01, 46.958] },
} satisfies CameraInput;

/** From GDAL, and from the corner of `DEM`. */
async function expectedOf(
  reader: Stage,
  { lonLat: [longitude, latitude, above = 0] }: { lonLat: number[] },
): Promise<number[]> {
  const [[east = 0, north = 0] = []] = await transformed("OGC:CRS84", "EPSG:32632", [
    [Number(longitude), Number(latitude)],
  ]);
  const [x, z] = [east - 500005, 5200795 - north];
  return [x, Number(await reader.call("heightAt", x, z)) + above, z];
}

test.describe("a camera by longitude and latitude", { tag: "@once" }, () => {
  test("stands there in a scene, a viewpoint, an update, setCamera and flyTo", async ({ reader }) => {
    const ground = { src: await raster("dem.tif", DEM), exaggeration: 2 };
    const viewpoints = [{ name: "Top", ...CAMERA }];
    const info = await reader.call("load", { terrain: ground, view: "height", camera: CAMERA, viewpoints });
    const expected = [...(await expectedOf(reader, CAMERA.position)), ...(await expectedOf(reader, CAMERA.target))];
    const expectThere = async (how: string): Promise<void> => {
      const { position, target } = await reader.call("getCamera");
      expect([...position, ...target], how).toBeNear(expected, 1.5);
      await reader.call("setCamera", { position: [0, 900, 0], target: [9, 0, 9] });
    };
    expect(info.warnings).toEqual([]);
    await expectThere("load");
    const [saved] = (await reader.call("toScene")).viewpoints ?? [];
    expect([...(saved?.position ?? []), ...(saved?.target ?? [])]).toBeNear(expected, 1.5);
    await reader.call("update", { camera: CAMERA });
    await expectThere("update");
    await reader.call("setCamera", CAMERA);
    await expectThere("setCamera");
    await reader.call("flyTo", CAMERA, { seconds: 0.1 });
    await expectThere("flyTo");

    await reader.call("update", { terrain: { exaggeration: 3 } });
    const [moved] = (await reader.call("toScene")).viewpoints ?? [];
    expect(moved?.position ?? []).toBeNear(await expectedOf(reader, CAMERA.position), 1.5);
  });

  test("stands above the ground that the element's attributes give", async ({ openPage }) => {
    const scene = { terrain: { src: await raster("dem.tif", DEM) }, view: "height", camera: CAMERA };
    const tag = `<landscape-viewer src="${file("placed.json", JSON.stringify(scene))}" exaggeration="3"></landscape-viewer>`;
    const above = await (await embed(await openPage(), tag)).evaluate(async (element) => {
      const viewer = await element.ready();
      const [x, y, z] = viewer.getCamera().position;
      return y - Number(viewer.heightAt(x, z));
    });
    expect(above).toBeNear(250, 0.01);
  });

  test("stands on the finest heights of streamed terrain", async ({ reader }) => {
    // A pit that the coarse tiles do not show.
    const isInPit = (x: number, z: number): boolean => [500, 3000].some((at) => Math.hypot(x - at, z - at) < 3);
    const server = await TileServer.start({ height: (x, z) => (isInPit(x, z) ? 20 : 100), samples: 4096 });
    const scene: SceneInput = { terrain: server.terrain, view: "height" };
    await reader.call("load", scene);
    const over = async (metres: number): Promise<CameraInput> => {
      const [longitude = 0, latitude = 0] = (await reader.call("toLonLat", metres, metres)) ?? [];
      return { position: { lonLat: [longitude, latitude, 300] }, target: { lonLat: [longitude, latitude] } };
    };
    const heights = async (): Promise<number[]> => {
      const { position, target } = await reader.call("getCamera");
      return [position[1], target[1]];
    };
    await reader.call("load", { ...scene, camera: await over(500) });
    expect(await heights()).toBeNear([320, 20], 0.1);
    await reader.call("flyTo", await over(3000), { seconds: 0 });
    expect(await heights()).toBeNear([320, 20], 0.1);
    await reader.call("load", { terrain: terrain(9, () => 0), view: "height" });
    server.close();
  });

  test("is refused if it is wrong, and left out with a warning where the terrain has no coordinates", async ({
    reader,
  }) => {
    const scene = { terrain: terrain(9, () => 0), view: "height" } as const;
    const { warnings } = await reader.call("load", { ...scene, camera: CAMERA });
    expect(warnings).toMatchObject([
      { key: "camera", message: expect.stringMatching(/camera.position.lonLat: .*georeferenced/) },
    ]);
    await reader.call("update", { sun: { elevation: 9 }, terrain: { exaggeration: 2 } });
    expect(await reader.viewer.evaluate((viewer) => viewer.terrain?.warnings)).toEqual(warnings);
    await expect(reader.call("setCamera", CAMERA)).rejects.toThrow(/camera.position.lonLat/);
    const swapped = { ...CAMERA, target: { lonLat: [47, 109] } };
    expect(await attempt(reader, { ...scene, camera: swapped } as never)).toMatchObject({
      code: "scene",
      message: expect.stringMatching(/camera.target.lonLat: give the longitude first/),
    });
  });
});
