import type { Scene } from "../../www/lib/generated/scene.ts";
import type { Vec3 } from "../../www/lib/types.ts";
import { embed, ORANGE, onScreen, painted, sceneFile, set } from "./embedding.ts";
import { expect, test } from "./support/fixtures.ts";
import { fromAbove, lit, terrain } from "./support/inputs.ts";
import { vec3 } from "./support/maths.ts";
import { gap, type Picture } from "./support/picture.ts";

const PAGE: Vec3 = [255, 0, 255];

/** Trees on the skyline, and water against the cut side. A shadow past the edge would darken only a flat background. */
const island = (background: string): Scene =>
  lit(
    terrain(129, (x) => 44 + x / 10),
    {
      vegetation: [{ kind: "conifer", layer: 0 }],
      water: { level: 47 },
      wind: { speed: 0 },
      sun: { azimuth: 270, elevation: 30, shadows: false },
      camera: { position: [90, 66, 175], target: [70, 55, 64], fov: 70 },
      background,
    },
  );

const over = (picture: Picture, x: number, y: number, behind: Vec3): Vec3 => {
  const alpha = picture.alphaAt(x, y) / 255;
  return vec3((channel) => picture.at(x, y)[channel] * alpha + behind[channel] * (1 - alpha));
};

for (const antialias of [true, false]) {
  test(`over a colour, a transparent picture is that of a background of that colour, with antialias ${antialias}`, async ({
    openStage,
  }) => {
    const stage = await openStage({ antialias });
    await stage.page.evaluate((color) => document.body.style.setProperty("background", `rgb(${color})`), PAGE);
    const transparent = await stage.show(island("transparent"));
    const screen = await stage.onScreen();
    const alphas = transparent.map((_, x, y) => transparent.alphaAt(x, y));
    expect(alphas.filter((alpha) => alpha === 0).length).toBeGreaterThan(2000);
    expect(alphas.filter((alpha) => alpha === 255).length).toBeGreaterThan(2000);
    expect(alphas.filter((alpha) => alpha > 0 && alpha < 255).length > 100, "soft edges").toBe(antialias);

    const flat = await stage.change({ background: "#ff00ff" });
    const wrong = flat.count((color, x, y) => gap(color, over(transparent, x, y, PAGE)) > 2);
    expect(wrong, "the screenshot").toBe(0);
    expect(
      screen.count((color, x, y) => gap(color, over(transparent, x, y, PAGE)) > 2),
      "the canvas",
    ).toBe(0);
    expect(
      flat.count((_, x, y) => flat.alphaAt(x, y) < 255),
      "an opaque scene's alpha",
    ).toBe(0);
    expect(
      (await stage.onScreen()).count((color, x, y) => gap(color, flat.at(x, y)) > 1),
      "its canvas",
    ).toBe(0);
  });
}

test("the page shows through an element whose background attribute is transparent", async ({ openPage, backend }) => {
  const page = await openPage();
  const src = sceneFile(painted(ORANGE, { camera: fromAbove(128) }));
  const element = await embed(
    page,
    `<style>body { background: rgb(${PAGE}) }</style>
    <landscape-viewer backend="${backend}" src="${src}" background="transparent"></landscape-viewer>`,
  );
  await set(element);
  const screen = await onScreen(element);
  expect([...screen.at(32, 32), ...screen.at(96, 96)]).toBeNear([...ORANGE, ...PAGE], 1);
  await set(element, { background: null });
  expect((await onScreen(element)).at(96, 96)).toEqual([0, 0, 0]);
});
