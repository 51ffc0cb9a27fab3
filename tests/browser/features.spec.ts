// Lines, fills, markers and labels lie where their coordinates say. The terrain here has none, so they are x and z.
import type { Features, Scene } from "../../www/lib/generated/scene.ts";
import type { Vec3 } from "../../www/lib/types.ts";
import { expect, test } from "./support/fixtures.ts";
import { fromAbove, lit, plain, png, terrain } from "./support/inputs.ts";
import { mean, range } from "./support/maths.ts";
import { collection, feature, square } from "./support/objects.ts";
import { gap, type Picture } from "./support/picture.ts";
import { pictureOf, type Stage } from "./support/stage.ts";
import { TileServer } from "./support/tile-server.ts";

const [BLACK, RED, WHITE]: [Vec3, Vec3, Vec3] = [
  [0, 0, 0],
  [255, 0, 0],
  [255, 255, 255],
];
const isRed = (color: Vec3): boolean => gap(color, RED) < 40;
const line = (points: number[][], style: Partial<Features> = {}): Features => ({
  src: feature("LineString", points, { name: "A line" }),
  color: "#ff0000",
  ...style,
});
const ACROSS = [
  [8, 32],
  [56, 32],
];
/** Black ground, with two pixels to a metre. */
const dark = (changes: Partial<Scene>, ground = {}): Scene =>
  plain({ layers: [{ color: "#000000" }], background: "#000000", ...changes }, ground);

async function colorAt(stage: Stage, picture: Picture, x: number, z: number): Promise<Vec3> {
  const pixel = await stage.call("project", [x, Number(await stage.call("sampleHeight", x, z)), z]);
  return picture.at(...(pixel ?? [-1, -1]));
}

test("a line has its width in pixels from any height, with a casing, a round join and a marker", async ({ stage }) => {
  const src = collection(feature("LineString", [...ACROSS, [32, 56]]), feature("Point", [16, 12]));
  const near = await stage.show(dark({ features: { a: { src, color: "#ff0000", width: 6 } } }));
  const redAcross = (picture: Picture): number => picture.count(isRed, [64, 56, 1, 16]);
  expect([near.at(64, 61), near.at(64, 66), near.at(64, 60), near.at(64, 67), near.at(64, 57)]).toEqual([
    RED,
    RED,
    WHITE,
    WHITE,
    BLACK,
  ]);
  expect([near.at(113, 63), near.at(118, 61), near.at(32, 24), near.at(32, 14)]).toEqual([RED, BLACK, RED, BLACK]);
  const far = await stage.look({ ...fromAbove(64), fov: 38 });
  expect([redAcross(near), redAcross(far)]).toEqual([6, 6]);
});

test("a line stays on rough ground at any distance and exaggeration, and is faint behind a ridge", async ({
  stage,
}) => {
  const rough = terrain(257, (x, z) => 20 + 3 * Math.sin(x / 7) * Math.cos(z / 9) + Math.sin(x * 1.3));
  const features = {
    a: line(
      [
        [20, 128],
        [236, 128],
      ],
      { width: 6 },
    ),
  };
  await stage.call("load", dark({ features }, rough));
  for (const exaggeration of [1, 3]) {
    await stage.call("update", { terrain: { exaggeration } });
    for (const away of [60, 300, 700]) {
      const y = 20 * exaggeration;
      const picture = await stage.look({ position: [128, y + away, 128 + away], target: [128, y, 128], fov: 30 });
      for (const x of range(9).map((at) => 128 + (at - 4) * 4.5))
        expect(await colorAt(stage, picture, x, 128), `${exaggeration}x from ${away} m, at ${x}`).toBeNear(RED, 40);
    }
  }
  const ridge = terrain(257, (_, z) => Math.max(60 - Math.abs(z - 220) * 3, 0));
  const hidden = await stage.show(
    dark({ features, camera: { position: [128, 40, 256], target: [128, 0, 128] } }, ridge),
  );
  expect(await colorAt(stage, hidden, 128, 128)).toBeNear([0.3 * 255, 0, 0], 8);
});

test("a line lies on streamed ground, and a flight keeps its altitude @once", async ({ stage }) => {
  const server = await TileServer.start({
    height: (x, z) => 100 + 8 * Math.sin(x / 9) * Math.cos(z / 11),
    samples: 1024,
  });
  await stage.call("load", { ...dark({}), terrain: server.terrain });
  const degrees = (x: number): Promise<number[] | null> => stage.call("toLonLat", x, 500);
  const ends = [(await degrees(560)) ?? [], (await degrees(640)) ?? []];
  const features = {
    ground: line(ends),
    air: line(
      ends.map((end) => [...end, 130]),
      { altitude: "absolute", color: "#0000ff" },
    ),
  };
  const picture = await stage.change({
    features,
    camera: { position: [600, 170, 580], target: [600, 110, 500], fov: 50 },
  });
  for (const x of [580, 593, 607, 620]) expect(await colorAt(stage, picture, x, 500)).toBeNear(RED, 40);
  expect(picture.at(...((await stage.call("project", [600, 130, 500])) ?? [0, 0]))).toEqual([0, 0, 255]);
  await stage.call("load", dark({}));
  server.close();
});

test("a forest does not swallow a line @once", async ({ stage }) => {
  const features = {
    a: line([
      [60, 128],
      [200, 128],
    ]),
  };
  const camera = { position: [128, 150, 278], target: [128, 0, 128], fov: 30 } satisfies Scene["camera"];
  const vegetation = [{ kind: "conifer", where: { height: [-1, 1] } }] satisfies Scene["vegetation"];
  const picture = await stage.show(
    lit(
      terrain(257, () => 0),
      { features, camera, vegetation, wind: { speed: 0 } },
    ),
  );
  expect(picture.count(isRed, [8, 63, 112, 2])).toBe(224);
});

test("a polygon is filled up to its outline, and not in its hole, from near and far", async ({ stage }) => {
  const src = feature("Polygon", [square(100, 100, 48), square(116, 116, 16)]);
  const big = feature("Polygon", [square(3000, 3000, 900)]);
  const features = { a: { src: collection(src, big), fill: "#00ff00", fillOpacity: 0.5, width: 0 } };
  const camera = {
    ...fromAbove(64),
    position: [124, fromAbove(64).position[1], 124],
    target: [124, 0, 124],
  } as Scene["camera"];
  const picture = await stage.show(
    dark(
      { features, camera },
      terrain(65, () => 0, 100, 64),
    ),
  );
  const greens = [14, 17, 46, 49, 78, 81, 110, 113].map((x) => picture.at(x, 64)[1]);
  expect(greens).toBeNear([0, 128, 128, 0, 0, 128, 128, 0], 6);
  const whole = await stage.look(fromAbove(4096));
  expect([92, 95, 120, 123].map((x) => whole.at(x, 108)[1])).toBeNear([0, 128, 128, 0], 6);
  const { gpuBytes } = await stage.stats();
  await stage.change({ features: null });
  expect(gpuBytes - (await stage.stats()).gpuBytes).toBeGreaterThanOrEqual(16 * 2 ** 20);
});

test("a fill shows once over water, a drape and a forest", async ({ stage }) => {
  const features = {
    a: { src: feature("Polygon", [square(-8, -8, 272)]), fill: "#ff00ff", fillOpacity: 0.5, width: 0 },
  };
  const covers: Partial<Scene>[] = [
    { water: { level: 0.3 } },
    { drapes: { grey: { src: png(4, () => 90), opacity: 0.7 } } },
    { vegetation: [{ kind: "conifer", where: { height: [-1, 1] } }], wind: { speed: 0 }, sun: { shadows: false } },
  ];
  const camera = { position: [128, 120, 200], target: [128, 0, 128], fov: 30 } satisfies Scene["camera"];
  for (const cover of covers) {
    const flat = terrain(257, () => 0);
    const [red, green, blue] = (await stage.show(lit(flat, { ...cover, camera }))).mean();
    const filled = await stage.change({ features });
    expect(filled.mean(), Object.keys(cover)[0]).toBeNear([(red + 255) / 2, green / 2, (blue + 255) / 2], 2);
  }
});

test("lines of many thousands of strokes are all drawn, with no cracks at their joins", async ({ stage }) => {
  const radii = range(7).map((at) => 4 + 4 * at);
  const circle = (radius: number): number[][] =>
    range(201).map((at) => [
      32 + radius * Math.cos((at * Math.PI) / 100),
      32 + radius * Math.sin((at * Math.PI) / 100),
    ]);
  // Each is there ten times, and the last that is drawn is the innermost.
  const src = feature(
    "MultiLineString",
    radii.toReversed().flatMap((radius) => Array(10).fill(circle(radius))),
  );
  const picture = await stage.show(dark({ features: { a: { src, color: "#ff0000", width: 4 } } }));
  const offLine = (x: number, y: number): number =>
    Math.min(...radii.map((radius) => Math.abs(Math.hypot(x - 63.5, y - 63.5) - 2 * radius)));
  expect(picture.map((color, x, y) => offLine(x, y) < 1 && !isRed(color)).filter(Boolean)).toEqual([]);
});

test("colour follows a property or the slope, and progress draws a part @once", async ({ stage }) => {
  const ramp = ["#0000ff", "#ff0000"];
  const rows = [0, 5, 10, undefined].map((grade, at) =>
    feature(
      "LineString",
      ACROSS.map(([x]) => [x, 8 + 16 * at]),
      { grade },
    ),
  );
  const graded = await stage.show(
    dark({ features: { a: { src: collection(...rows), color: "#00ff00", colorBy: { property: "grade", ramp } } } }),
  );
  expect([16, 48, 80, 112].flatMap((y) => graded.at(64, y))).toBeNear(
    [0, 0, 255, 128, 0, 128, 255, 0, 0, 0, 255, 0],
    1,
  );

  const bent = terrain(65, (x) => Math.max(x - 32, 0) * Math.tan(Math.PI / 9));
  const features = { a: line(ACROSS, { colorBy: { property: "$slope", ramp, range: [0, 40] } }) };
  const sloped = await stage.show(dark({ features, camera: fromAbove(64, 0, 1) }, bent));
  expect([sloped.at(32, 64), sloped.at(96, 64)].flat()).toBeNear([0, 0, 255, 128, 0, 128], 3);
  const part = await stage.change({ features: { a: { progress: 0.25, casing: false } } });
  expect(Math.max(...part.map(([, , blue], x) => (blue > 127 ? x : 0)))).toBeNear(16 + 24 + 1, 1);
});

test("features are found under the pointer, hovered, clicked and framed @once", async ({ stage }) => {
  const zone = feature("Polygon", [square(8, 8, 48), square(12, 40, 12)], { name: "<b>Zone</b>" });
  await stage.show(dark({ features: { zone: { src: zone }, walk: line(ACROSS) } }));
  const found = await Promise.all(
    [
      [64, 65],
      [64, 40],
      [36, 92],
      [2, 2],
    ].map(([x, y]) => stage.call("featureAt", Number(x), Number(y))),
  );
  expect(found).toEqual([
    { id: "walk", properties: { name: "A line" } },
    { id: "zone", properties: { name: "<b>Zone</b>" } },
    null,
    null,
  ]);

  const heard = await stage.viewer.evaluateHandle((viewer) => {
    const events: unknown[] = [];
    viewer.addEventListener("hover", ({ detail }) => events.push([detail.feature?.id, detail.metres]));
    viewer.addEventListener("pick", ({ detail }) => events.push(["pick", detail.feature?.id]));
    return events;
  });
  await stage.page.mouse.click(64, 64);
  await stage.page.mouse.move(2, 2);
  expect(await heard.jsonValue()).toEqual([
    ["walk", expect.closeTo(24, 1)],
    ["pick", "walk"],
    [undefined, null],
  ]);

  await stage.call("setCamera", await stage.call("cameraFor", "walk"));
  const ends = await Promise.all(ACROSS.map(([x, z]) => stage.call("project", [Number(x), 0, Number(z)])));
  expect(ends.flat()).toBeNear([64, 64, 64, 64], 54);
  expect(
    Math.hypot(Number(ends[0]?.[0]) - Number(ends[1]?.[0]), Number(ends[0]?.[1]) - Number(ends[1]?.[1])),
  ).toBeGreaterThan(64);
  await expect(stage.call("cameraFor", "nothing")).rejects.toThrow(/nothing with the id/);
});

test("a label stands over its place, on screen and in a screenshot", async ({ stage }) => {
  const picture = await stage.show(dark({ labels: { a: { text: "HIH", position: [20, 40] } } }));
  for (const own of [picture, await stage.onScreen()]) {
    const lit = (axis: 1 | 2, top: number): number[] =>
      own.map((...pixel) => (pixel[0][0] > 128 ? [pixel[axis] + 0.5] : []), [0, top, 128, 18]).flat();
    expect(mean(lit(1, 42)), "the text's middle").toBeNear(40, 1);
    expect(Math.max(...lit(2, 72)), "the foot of its stem").toBeNear(82, 1);
  }
  expect((await stage.change({ labels: null })).mean()).toEqual(BLACK);
  expect((await stage.onScreen()).mean()).toEqual(BLACK);
});

test("labels give way to each other without flicker, and hide behind a ridge @once", async ({ stage }) => {
  const first = { text: "HHH", position: [32, 32] } satisfies NonNullable<Scene["labels"]>[string];
  const alone = await stage.show(dark({ labels: { first } }));
  expect(
    (await stage.change({ labels: { second: { text: "جبل 山", position: [38, 33] } } })).differenceFrom(alone),
  ).toBe(0);

  // As the two move apart and together again, the second comes later than it goes.
  const shows: boolean[] = [];
  for (const z of [38, 41.5, 46, 41.5, 38]) {
    const picture = await stage.change({ labels: { second: { position: [38, z] } } });
    shows.push(picture.differenceFrom(alone) > 0);
  }
  expect(shows).toEqual([false, false, true, true, false]);

  const ridge = terrain(65, (_, z) => Math.max(20 - 4 * Math.abs(z - 48), 0));
  const camera = { position: [32, 10, 64], target: [32, 0, 32] } satisfies Scene["camera"];
  expect((await stage.show(dark({ labels: { first }, camera }, ridge))).mean()).toEqual(BLACK);
});

test("a screenshot keeps the features and the terrain that it was asked for with @once", async ({ stage }) => {
  const before = await stage.show(dark({ features: { a: line(ACROSS) } }));
  const png = await stage.viewer.evaluateHandle(
    async (viewer, next) => (await Promise.all([viewer.screenshot(), viewer.load(next)]))[0],
    dark(
      {},
      terrain(9, () => 90),
    ),
  );
  expect((await pictureOf(png)).differenceFrom(before)).toBe(0);
});
