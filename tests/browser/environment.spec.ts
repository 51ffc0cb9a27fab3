import type { Vec3 } from "../../www/lib/types.ts";
import { expect, test } from "./support/fixtures.ts";
import { lit, panorama, terrain } from "./support/inputs.ts";
import { plus, toward } from "./support/maths.ts";

test("a white surface under a uniform environment is as bright as that environment", async ({ stage }) => {
  const scene = lit(
    terrain(65, () => 0),
    {
      environment: { src: panorama(() => [0.5, 0.375, 0.25]) },
      camera: { position: [32, 10, 60], target: [32, 5, 32] },
    },
  );
  for (const roughness of [1, 0.3]) {
    const picture = await stage.show({ ...scene, exposure: 0.4, layers: [{ color: "#ffffff", roughness }] });
    const sky = picture.mean([56, 0, 16, 16]);
    expect(sky[0], "the sky is neither black nor burnt out").toBeNear(150, 90);
    expect(picture.mean([56, 104, 16, 16]), `roughness ${roughness}`).toBeNear(sky, 2);
  }
});

test("under a sunless sky of any brightness, a grey card shows as middle grey", async ({ stage }) => {
  // 18% of white is 118 in sRGB.
  const layers = [{ color: "#767676", roughness: 1 }];
  for (const light of [0.01, 300]) {
    const environment = { src: panorama(() => [light, light, light]) };
    const picture = await stage.show(
      lit(
        terrain(65, () => 0),
        { environment, layers },
      ),
    );
    expect(picture.centre, `radiance ${light}`).toBeNear([118, 118, 118], 10);
  }
});

test("a panorama's centre is north, and rotation turns it clockwise", async ({ stage }) => {
  // Red in the north, green in the east, and blue elsewhere.
  const src = panorama((azimuth) =>
    Math.abs(azimuth) < 30 ? [1, 0.1, 0.1] : Math.abs(azimuth - 90) < 30 ? [0.1, 1, 0.1] : [0.1, 0.1, 1],
  );
  const position: Vec3 = [32, 10, 32];
  const compass = async (): Promise<string> => {
    let seen = "";
    for (const azimuth of [0, 90, 180, 270]) {
      const { centre } = await stage.look({ position, target: plus(position, toward(azimuth, 20)) });
      seen += "RGB"[centre.indexOf(Math.max(...centre))];
    }
    return seen;
  };
  await stage.call(
    "load",
    lit(
      terrain(65, () => 0),
      { environment: { src } },
    ),
  );
  expect(await compass()).toBe("RGBB");
  await stage.call("update", { environment: { rotation: 90 } });
  expect(await compass()).toBe("BRGB");
});
