// Work that users have saved must always open whole. The page of release 0.1.0 wrote tests/fixtures/v1, so never
// change or renew those files: saved.zip is from "Save scene", scene/ is that zip unpacked, and link.txt is from
// "Copy link". The constants here are the formulas and colours from which the scene's files were made.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Scene } from "../../www/lib/generated/scene.ts";
import type { Vec3 } from "../../www/lib/types.ts";
import { root } from "../../www/scripts/shell.ts";
import { site } from "../../www/scripts/site.ts";
import { expect, test } from "./support/fixtures.ts";
import { file, fromAbove } from "./support/inputs.ts";
import { linear, srgb, vec3 } from "./support/maths.ts";
import type { Stage } from "./support/stage.ts";
import { SMALL_WINDOW, Tool } from "./support/tool.ts";

const FIXTURES = join(root, "tests/fixtures/v1");
const SAVED: Scene = JSON.parse(readFileSync(join(FIXTURES, "scene/scene.json"), "utf8"));
/** The link's page and files are at this reserved name, for which the test answers. */
const HOST = "https://fellscape.example";

const EXAGGERATION = 1.5;
const drawnHeight = (x: number, z: number): number =>
  EXAGGERATION * (110 + x / 8 + z / 16 + 3 * Math.sin(x / 20) * Math.cos(z / 15));
/** The heightmap marks this sample as missing, and the scene fills it. */
const HOLE = { x: 120, z: 6 };

const tinted = (color: Vec3, tint: Vec3): Vec3 => vec3((i) => srgb(linear(color[i]) * linear(tint[i])));

/** The ground is six strips of 30 m from north to south, each coloured in another way. */
const COLORS: { from: string; x: number; z: number; color: Vec3 }[] = [
  { from: "a flat colour", x: 64, z: 15, color: [200, 50, 40] },
  { from: "a tinted texture", x: 64, z: 45, color: tinted([60, 180, 80], [255, 192, 128]) },
  { from: "a mask", x: 40, z: 105, color: [40, 70, 220] },
  { from: "the second splat", x: 40, z: 135, color: [238, 204, 51] },
  { from: "the finer colour map", x: 20, z: 165, color: [150, 110, 190] },
  { from: "a height rule", x: 124, z: 165, color: [240, 240, 250] },
];
/** The third strip is the built-in sand, with no saturation. */
const GREY_SAND = { x: 64, z: 75 };

/** The viewer's scene as its file would have it: each source is a path under files/. */
function sceneOf(stage: Stage): Promise<Scene> {
  return stage.viewer.evaluate((viewer) => {
    const json = JSON.stringify(viewer.toScene(), (_, value) => {
      const path = value instanceof File ? `/${value.name}` : value;
      return typeof path === "string" && path.includes("/") ? `files/${path.split("/").at(-1)}` : value;
    });
    return JSON.parse(json);
  });
}

async function expectWhole(stage: Stage, url: string, changes: Partial<Scene> = {}): Promise<void> {
  const info = await stage.call("load", url);
  expect(info).toMatchObject({ columns: 65, rows: 61, cellSize: [2, 3], warnings: [], assumptions: [] });
  const { camera, ...settings } = await sceneOf(stage);
  expect({ ...settings, camera: SAVED.camera }).toEqual({ ...SAVED, version: 2, ...changes });
  expect(camera?.position ?? null).toBeNear([64, 300, 320], 0.001);
  expect(camera?.target ?? null).toBeNear([64, 185, 90], 0.001);
  expect(camera?.fov).toBe(45);

  for (const { x, z } of [...COLORS, { x: 0, z: 0 }, { x: 128, z: 180 }]) {
    // One step of the 16-bit heightmap is about a millimetre.
    expect(await stage.call("heightAt", x, z), `the height at ${x}, ${z}`).toBeNear(drawnHeight(x, z), 0.002);
  }
  expect(await stage.call("heightAt", HOLE.x, HOLE.z), "the filled hole").toBeNear(drawnHeight(HOLE.x, HOLE.z), 0.5);

  const bareGround = { view: "albedo", contours: null, vegetation: null } as const;
  const picture = await stage.change({ ...bareGround, controls: "none", camera: fromAbove(190, 185) });
  const colorAt = async (x: number, z: number): Promise<Vec3> => {
    const [left, top] = (await stage.call("project", [x, drawnHeight(x, z), z])) ?? [-1, -1];
    return picture.at(left, top);
  };
  for (const { from, x, z, color } of COLORS) expect(await colorAt(x, z), `the colour from ${from}`).toBeNear(color, 2);
  const sand = await colorAt(GREY_SAND.x, GREY_SAND.z);
  expect(sand, "the sand is grey").toBeNear([sand[0], sand[0], sand[0]], 2);
}

test("a scene file of version 1 opens whole", async ({ stage }) => {
  await expectWhole(stage, "/fixtures/v1/scene/scene.json");
});

test("a saved zip of version 1 opens whole", async ({ stage }) => {
  await expectWhole(stage, "/fixtures/v1/saved.zip");
});

test("a link of version 1 opens whole", async ({ openPage, stage, allow }) => {
  // The link names no back end, so the page asks for WebGPU first.
  allow(/No available adapters/);
  const page = await openPage(SMALL_WINDOW);
  await page.context().route(`${HOST}/**`, (route) => {
    const { pathname } = new URL(route.request().url());
    const folder = pathname.startsWith("/scene/") ? FIXTURES : site;
    return route.fulfill({ path: join(folder, pathname === "/" ? "index.html" : pathname) });
  });
  await page.goto(readFileSync(join(FIXTURES, "link.txt"), "utf8").trim());
  const tool = new Tool(page);
  await tool.expectTitle("Strips & slopes #1");
  await expect(page.getByRole("alert")).toHaveText("");
  // The page does not expose its viewer, but it saves all that the viewer holds.
  const { name, buffer } = await tool.download("Save scene");
  await page.close();
  // It saves the water before the exaggeration of 1.5.
  await expectWhole(stage, file(name, buffer), { water: { height: 168 / 1.5, animate: true } });
});
