// Folders as terrain tools and texture libraries write them, opened with no settings.
import { readdirSync } from "node:fs";
import type { Layer, Scene } from "../../www/lib/generated/scene.ts";
import type { TerrainInfo } from "../../www/lib/types.ts";
import { attempt, type FileSet, infoOf, loadSet, sceneOf, test, text } from "./opening.ts";
import { expect } from "./support/fixtures.ts";
import { raster } from "./support/gdal.ts";
import { file, fromAbove, png, realFile, solid } from "./support/inputs.ts";
import { noise, range } from "./support/maths.ts";
import type { Stage } from "./support/stage.ts";
import { exportOf, handWritten, packed, TOOLS } from "./tool-exports.ts";

const rise = (x: number, y: number): number => (Math.sin(x / 6) * Math.cos(y / 9) + y / 16 + 1) / 6;
const hills = (step = 1): string => png(64 / step + 1, (x, y) => 65535 * rise(step * x, step * y), 16);
const halves = (step = 1): string => png(64 / step + 1, (x) => (step * x < 32 ? [255, 0, 0] : [0, 255, 0]));
const normals = (green = 1, step = 1): string =>
  png(64 / step + 1, (column, row) => {
    const [x, y] = [step * column, step * row];
    return packed([10 * (rise(x - 1, y) - rise(x + 1, y)), 10 * green * (rise(x, y + 1) - rise(x, y - 1)), 1]);
  });
const speck = (x: number, y: number): number => 96 + 60 * noise(x, y);
const grain = (side = 32): string => png(side, speck);
const withGrain = (...color: number[]): string => png(32, (x, y) => [...color, speck(x, y)]);
const [GREEN, BROWN, UP] = [
  [40, 160, 60],
  [150, 90, 50],
  [128, 128, 255],
] as [number[], number[], number[]];
const r16 = (rows: number, rowAt = (row: number): number => row): string => {
  const samples = Uint16Array.from(range(65 * rows), (at) => 65535 * rise(at % 65, rowAt(Math.floor(at / 65))));
  return file("r16", new Uint8Array(samples.buffer));
};

const land = (): FileSet => ({ "heightmap.png": hills() });
const painted = (): FileSet => ({ ...land(), "splatmap.png": halves() });
const albedos = (): FileSet => ({ "grass_albedo.png": solid(GREEN), "rock_albedo.png": solid(BROWN) });
/** Grass and rock, each with its colour under the first suffix, and these other maps. */
const pair = (color: string, maps: FileSet): FileSet =>
  Object.fromEntries(
    Object.entries({ grass: solid(GREEN), rock: solid(BROWN) }).flatMap(([name, albedo]) =>
      Object.entries({ [color]: albedo, ...maps }).map(([suffix, url]) => [`${name}_${suffix}.png`, url]),
    ),
  );

/** Grass on a splat's red and rock on its green. */
const twoHalves = (maps: (name: string) => Layer = (name) => ({ albedo: `${name}_albedo.png` })): Scene => ({
  terrain: { src: "heightmap.png" },
  splats: ["splatmap.png"],
  layers: [
    { splat: { index: 0, channel: "r" }, ...maps("grass") },
    { splat: { index: 0, channel: "g" }, ...maps("rock") },
    { splat: { index: 0, channel: "b" }, material: "dirt" },
  ],
});

const unusedOf = ({ warnings }: TerrainInfo): Record<string, string> =>
  Object.fromEntries(warnings.map(({ key, message }) => [key.replace(/.*\//, ""), message]));

/** `unused` has a part of each unused file's reason. */
async function expectScene(
  reader: Stage,
  files: FileSet,
  scene: object,
  unused: Record<string, string> = {},
): Promise<void> {
  const label = Object.keys(files).join(", ");
  const info = (await loadSet(reader, files)) as TerrainInfo;
  expect(info, label).toHaveProperty("columns");
  expect.soft(await sceneOf(reader), label).toEqual(scene);
  const reasons = Object.entries(unused).map(([name, part]) => [name, expect.stringContaining(part)]);
  expect.soft(unusedOf(info), label).toEqual(Object.fromEntries(reasons));
}

test.describe("artists' folders", { tag: "@once" }, () => {
  test("a material's maps stay with it, however they are named and packed", async ({ reader }) => {
    const arm = png(32, (x, y) => [255, speck(x, y) / 4, 0]);
    const cases: [FileSet, (name: string) => Layer][] = [
      [
        pair("col", { nrm: solid(UP), dsp: grain(), rgh: grain() }),
        (name) => ({
          albedo: `${name}_col.png`,
          normal: `${name}_nrm.png`,
          heightMap: `${name}_dsp.png`,
          roughnessMap: `${name}_rgh.png`,
        }),
      ],
      [
        pair("BaseColor", { MaskMap: png(32, (x, y) => [0, 255, speck(x, y), speck(y, x)]) }),
        (name) => ({
          albedo: `${name}_BaseColor.png`,
          heightMap: { src: `${name}_MaskMap.png`, channel: "b" },
          roughnessMap: { src: `${name}_MaskMap.png`, channel: "a", invert: true },
        }),
      ],
      [
        pair("alb_ht", { alb_ht: withGrain(...GREEN), nrm_rgh: withGrain(...UP) }),
        (name) => ({
          albedo: `${name}_alb_ht.png`,
          normal: `${name}_nrm_rgh.png`,
          heightMap: { src: `${name}_alb_ht.png`, channel: "a" },
          roughnessMap: { src: `${name}_nrm_rgh.png`, channel: "a" },
        }),
      ],
      ...(
        [
          ["diff_1k", "nor_dx_1k", "arm_1k"],
          ["BaseColor", "NormalDX", "OcclusionRoughnessMetallic"],
        ] as const
      ).map(([color, normal, pack]): [FileSet, (name: string) => Layer] => [
        pair(color, { [normal]: solid(UP), [pack]: arm }),
        (name) => ({
          albedo: `${name}_${color}.png`,
          normal: `${name}_${normal}.png`,
          normalConvention: "directx",
          roughnessMap: { src: `${name}_${pack}.png`, channel: "g" },
        }),
      ]),
    ];
    for (const [textures, maps] of cases) await expectScene(reader, { ...painted(), ...textures }, twoHalves(maps));
  });

  test("one map at two sizes is a list from coarse to fine, and previews are left out", async ({ reader }) => {
    const files = {
      ...painted(),
      ...albedos(),
      "splatmap@0.5.png": halves(2),
      "heightmap@0.5.png": hills(2),
      "normalmap_y.png": normals(),
      "normalmap_y@0.5.png": normals(1, 2),
      "grass_PREVIEW.png": solid([90, 90, 200]),
      "grass_sphere.png": solid([90, 90, 200]),
      "rock_ball.png": solid([90, 90, 200]),
    };
    const scene = {
      ...twoHalves(),
      terrain: { src: "heightmap.png", normalMap: ["normalmap_y@0.5.png", "normalmap_y.png"] },
      splats: [["splatmap@0.5.png", "splatmap.png"]],
    };
    await expectScene(reader, files, scene, {
      "heightmap@0.5.png": "smaller version of heightmap.png. Heights go from coarse to fine only if",
      "grass_PREVIEW.png": "preview",
      "grass_sphere.png": "preview",
      "rock_ball.png": "preview",
    });
    const definition = text({ ScaleX: 640, ScaleY: 640, Height: 80 });
    const terrain = { src: ["heightmap@0.5.png", "heightmap.png"], size: [640, 640], heightRange: [0, 80] };
    await expectScene(reader, { ...land(), "heightmap@0.5.png": hills(2), "Definition.json": definition }, { terrain });
  });

  test("a splat is told from a colour map, a density map and an unpainted one", async ({ reader }) => {
    const [src, splat] = ["Height Output-513.png", "Bitmap Output-513.png"];
    const machine = { [src]: hills(), [splat]: png(65, (x) => [200 - 2 * x, 30 + 2 * x, 25]), ...albedos() };
    await expectScene(reader, machine, { ...twoHalves(), terrain: { src }, splats: [splat] });

    const weights = range(65 * 65).flatMap((at) => (at % 65 < 32 ? [255, 0, 0, 0] : [0, 255, 0, 0]));
    await loadSet(reader, { ...land(), ...albedos(), "splat.raw": file("raw", Uint8Array.from(weights)) });
    expect(await sceneOf(reader)).toMatchObject({ splats: ["splat.raw"], layers: { length: 4 } });

    const detail = png(65, (_, y) => [y < 32 ? 255 : 0, 0, 0]);
    const vegetation = [{ kind: "grass", mask: "detail.png" }];
    await expectScene(reader, { ...painted(), ...albedos(), "detail.png": detail }, { ...twoHalves(), vegetation });

    const blank = { ...land(), "color.png": solid([200, 170, 110]), "splat.png": solid([255, 0, 0, 0]) };
    const terrain = { src: "heightmap.png", colorMap: "color.png" };
    await expectScene(reader, blank, { terrain }, { "splat.png": "Nothing is painted" });
  });

  test("the terrain is told from a material's displacement and from the depth of snow", async ({ reader }) => {
    const code = (map: string): string => `abcd1ef_2K_${map}.png`;
    const [albedo, normal, heightMap, roughnessMap] = [
      code("Albedo"),
      code("Normal"),
      code("Displacement"),
      code("Roughness"),
    ];
    const pack = { [albedo]: solid(BROWN), [normal]: solid(UP), [heightMap]: grain(128), [roughnessMap]: grain() };
    const layers = [{ albedo, normal, heightMap, roughnessMap }];
    await expectScene(reader, { "Island.png": hills(), ...pack }, { terrain: { src: "Island.png" }, layers });

    const snow = png(65, (x, y) => 65535 * Math.max(rise(x, y) - 0.7, 0), 16);
    const gaea = { "Erosion2_Out.png": hills(), "Snow_Depth.png": snow };
    await expectScene(reader, gaea, { terrain: { src: "Erosion2_Out.png" } }, { "Snow_Depth.png": "is the heightmap" });
  });

  test("a JPEG panorama is the environment, whatever its name", async ({ reader }) => {
    const sky = await raster("sky.jpg", { size: [128, 64], pixel: (_, y) => [60 + 2 * y, 110 + y, 230] });
    for (const src of ["sky.jpg", "kloofendal_puresky.jpg", "noon.jpg"])
      await expectScene(reader, { ...land(), [src]: sky }, { terrain: { src: "heightmap.png" }, environment: { src } });
  });

  test("the heights' slopes show where green points, and which row of a RAW is first", async ({ reader }) => {
    const terrain = { src: "heightmap.png", normalMap: "normal.png", normalConvention: "directx" };
    await expectScene(reader, { ...land(), "normal.png": normals(-1) }, { terrain });
    expect((await infoOf(reader)).assumptions).toContainEqual({
      key: "terrain.normalConvention",
      value: "directx",
      message: expect.stringContaining("heights' slopes"),
    });
    const flipped = { "terrain.raw": r16(65, (row) => 64 - row), "normal.png": normals() };
    await expectScene(reader, flipped, { terrain: { src: "terrain.raw", flipRows: true, normalMap: "normal.png" } });
  });

  test("Unreal's sidecar gives a RAW's size, and its row order stays an assumption", async ({ reader }) => {
    const files = { "land.r16": r16(40), "land.json": text({ width: 65, height: 40, bbp: 16 }) };
    expect(await loadSet(reader, files)).toMatchObject({
      columns: 65,
      rows: 40,
      warnings: [],
      assumptions: expect.arrayContaining([expect.objectContaining({ key: "terrain.flipRows", value: false })]),
    });
  });

  test("a map in a format that is not read is named, with what to export", async ({ reader }) => {
    const files = {
      ...land(),
      "normal.raw": file(
        "raw",
        Uint8Array.from(range(4 * 65 * 65), (at) => (at % 4 ? 0 : 255)),
      ),
      "color.dds": file("dds", `DDS |${"\0".repeat(200)}`),
      "color.avif": file("avif", `\0\0\0\x1cftypavif${"\0".repeat(200)}`),
    };
    await expectScene(
      reader,
      files,
      { terrain: { src: "heightmap.png" } },
      {
        "normal.raw": "splat or mask. Export it as PNG",
        "color.dds": "DDS files. Export it as PNG",
        "color.avif": "AVIF files. Export it as PNG",
      },
    );
  });

  test("a scene file may have comments and trailing commas, and a mistake has its line and column", async ({
    reader,
  }) => {
    const typed =
      '/* Hills */ {\n  // The land\n  "terrain": { "src": "heightmap.png" },\n  "layers": [{ "material": "rock" },],\n}\n';
    for (const name of ["scene.json", "hills.jsonc", "hills"])
      await expectScene(
        reader,
        { ...land(), [name]: text(typed) },
        { terrain: { src: "heightmap.png" }, layers: [{ material: "rock" }] },
      );
    const message = expect.stringMatching(/line 4, column 3: a comma is missing/);
    expect(await attempt(reader, file("scene.json", typed.replace("},\n", "}\n")))).toEqual({ code: "scene", message });
  });

  test("three-landscape's example folder", async ({ reader }) => {
    const [cliffs, grass, mud, rock] = [
      "Cliffs_02/Rock_DarkCrackyCliffs",
      "Grass_020/ground_Grass1",
      "Mud_03/Ground_WetBumpyMud",
      "Rock_04/Rock_sobermanRockWall",
    ];
    const files: FileSet = {
      "simplex-noise.png": png(32, (x, y) => [speck(x, y), speck(y, x), 9]),
      "T_MacroVariation_sm.png": grain(),
    };
    const second = (step: number): string => png(64 / step + 1, (_, y) => [step * y < 32 ? 0 : 255, 0, 0]);
    for (const [name, make] of Object.entries({
      heightmap: hills,
      normalmap: (step: number) => normals(1, step),
      splatmap_00: halves,
      splatmap_01: second,
    }))
      Object.assign(files, {
        [`hd/${name}.png`]: make(1),
        [`hd/${name}@0.5.png`]: make(2),
        [`hd/${name}_y.png`]: make(1),
      });
    for (const stem of [cliffs, grass, mud, rock])
      for (const [suffix, url] of Object.entries({
        col: solid(BROWN),
        norm: solid(UP),
        dsp: grain(),
        col_thumb: solid(BROWN),
        "col/0/0/0": solid(BROWN),
      }))
        files[`Assets/${stem}_${suffix}.${suffix === "dsp" ? "png" : "jpg"}`] = url;
    files["Assets/Detail_10/GrassFrond01AlbedoAlpha.png"] = withGrain(...GREEN);
    await loadSet(reader, files);
    const { terrain, splats, layers = [] } = await sceneOf(reader);
    expect(terrain).toEqual({ src: "heightmap.png", normalMap: ["normalmap@0.5.png", "normalmap.png"] });
    expect(splats).toEqual(["00", "01"].map((number) => [`splatmap_${number}@0.5.png`, `splatmap_${number}.png`]));
    expect(layers.filter(({ albedo }) => albedo)).toMatchObject(
      [cliffs, grass, mud, rock]
        .map((path) => path.replace(/.*\//, ""))
        .map((stem) => ({ albedo: `${stem}_col.jpg`, normal: `${stem}_norm.jpg`, heightMap: `${stem}_dsp.png` })),
    );
  });
});

test.describe("one landscape in each tool's conventions", { tag: "@once" }, () => {
  const SEEDS = 4;

  for (const [index, tool] of Object.keys(TOOLS).entries()) {
    test(`${tool}: its files get their roles, whatever the naming style`, async ({ reader }) => {
      for (const seed of range(SEEDS, 1000 * index)) {
        const { files, scene, strays } = exportOf(tool, seed);
        await expectScene(reader, files, scene, Object.fromEntries(strays.map((name) => [name, "is not used"])));
      }
    });
  }

  test("each gives the picture of the hand-written scene", async ({ stage }) => {
    const settings = {
      terrain: { size: [32, 32], heightRange: [0, 12] },
      camera: fromAbove(30, 6),
      fog: false,
    } as const;
    await stage.call("load", handWritten());
    const expected = await stage.change(settings as never);
    for (const [index, tool] of Object.keys(TOOLS).entries()) {
      await loadSet(stage, exportOf(tool, 1000 * index).files);
      expect.soft((await stage.change(settings as never)).differenceFrom(expected), tool).toBeLessThan(0.5);
    }
  });
});

test("real scenes, dropped whole, get the roles that their demos give them @once", async ({ reader }) => {
  test.skip(!realFile(""), "FELLSCAPE_TEST_DATA is not set");
  const folder = (name: string): FileSet =>
    Object.fromEntries(
      readdirSync(`${process.env.FELLSCAPE_TEST_DATA}/scenes/${name}`, { recursive: true, encoding: "utf8" })
        .filter((path) => path.includes("."))
        .map((path) => [`${name}/${path}`, String(realFile(`scenes/${name}/${path}`))]),
    );
  const on = (channel: string): object => ({ splat: { index: 0, channel } });
  await expectScene(reader, folder("away3d-lakes"), {
    terrain: { src: "terrain_heights.jpg", colorMap: "terrain_diffuse.jpg", normalMap: "terrain_normals.jpg" },
    splats: ["terrain_splats.png"],
    layers: [
      { ...on("r"), albedo: "beach.jpg" },
      { ...on("g"), albedo: "grass.jpg" },
      { ...on("b"), albedo: "rock.jpg" },
    ],
  });
  await loadSet(reader, folder("hterrain-demo"));
  const inAlpha = (src: string): object => ({ src, channel: "a" });
  expect(await sceneOf(reader)).toMatchObject({
    terrain: { src: "height.bin", normalMap: "normal.png" },
    splats: ["splat.png"],
    layers: [
      { ...on("r"), albedo: "grass_albedo.png", heightMap: inAlpha("grass_normal_bump.png") },
      { ...on("g"), albedo: "leaves_albedo.png", heightMap: "leaves_depth.png", roughnessMap: "leaves_roughness.png" },
      { ...on("b"), albedo: "sand_albedo.png", normal: "sand_normal.png" },
      {
        ...on("a"),
        heightMap: inAlpha("bricks_normal_bump.png"),
        roughnessMap: inAlpha("bricks_albedo_roughness.png"),
      },
    ],
  });
  expect((await infoOf(reader)).warnings).toEqual([]);
});
