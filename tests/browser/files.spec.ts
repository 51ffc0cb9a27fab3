// Decoding does not depend on the back end, so these run on one.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Scene } from "../../www/lib/generated/scene.ts";
import { bytesOf, infoOf, sceneOf, slope, test, text, zip } from "./opening.ts";
import { expect } from "./support/fixtures.ts";
import { file, solid } from "./support/inputs.ts";
import { withoutHash } from "./support/package-files.ts";

interface Expected {
  width: number;
  height: number;
  units: "m" | "raw";
  min: number;
  max: number;
  nodata_count: number;
  cell_size_x_m: number | null;
  cell_size_y_m: number | null;
  probes: [column: number, row: number, value: number][];
  nodata_probe?: [column: number, row: number];
  tile_zxy?: number[];
}

const data = process.env.FELLSCAPE_TEST_DATA;
const expected: Record<string, Expected> = data ? JSON.parse(readFileSync(join(data, "expected.json"), "utf8")) : {};

const GRID = "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 0\ncellsize 10\nNODATA_value -9999\n1 2 3\n4 5 -9999\n";

test.describe("real files", { tag: "@once" }, () => {
  if (!data) test.skip("skipped, because FELLSCAPE_TEST_DATA does not name their folder", () => {});

  for (const [path, wanted] of Object.entries(expected)) {
    test(path, async ({ reader }) => {
      const src = `/data/${path}`;
      let info = await reader.call("load", src);
      if (wanted.units === "raw" && info.assumptions.some(({ key }) => key === "terrain.heightRange")) {
        // With the sample type's own range, heights are the samples as stored.
        const full = wanted.probes.some(([, , value]) => !Number.isInteger(value)) ? 1 : wanted.max > 255 ? 65535 : 255;
        await reader.call("update", { terrain: { heightRange: [0, full] } });
        info = await infoOf(reader);
      }
      // JPEG decoders may differ by a level or two.
      const tolerance = path.endsWith(".jpg") ? 2 : 0.01;
      expect([info.columns, info.rows, info.missingSamples]).toEqual([
        wanted.width,
        wanted.height,
        wanted.nodata_count,
      ]);
      expect([info.minHeight, info.maxHeight]).toBeNear([wanted.min, wanted.max], tolerance);

      const [east, south] = info.cellSize;
      for (const [column, row, value] of wanted.probes)
        expect(await reader.call("heightAt", column * east, row * south)).toBeNear(value, tolerance);
      const hole = wanted.nodata_probe;
      if (hole) expect(await reader.call("heightAt", hole[0] * east, hole[1] * south)).toBeNull();

      const isTileWithoutNumbers = wanted.tile_zxy && !path.includes(wanted.tile_zxy.join("/"));
      if (wanted.cell_size_x_m && wanted.cell_size_y_m && !isTileWithoutNumbers)
        expect([east / wanted.cell_size_x_m, south / wanted.cell_size_y_m]).toBeNear([1, 1], 0.005);
      else expect(info.assumptions.map(({ key }) => key)).toContain("terrain.cellSize");
    });
  }
});

test.describe("formats", { tag: "@once" }, () => {
  test("the content decides the format", async ({ reader }) => {
    expect(await reader.call("load", file("slope.TIF", bytesOf(slope(11))))).toMatchObject({ columns: 11 });
    expect(await reader.call("load", file("grid.png", GRID))).toMatchObject({ columns: 3, missingSamples: 1 });
    expect(await reader.call("load", file("zip.png", bytesOf(zip({ h: slope(12) }))))).toMatchObject({ columns: 12 });
  });

  test("code for extended formats and for zips is fetched only when needed", async ({ openPage, openStage }) => {
    const page = await openPage();
    const fetched: string[] = [];
    page.on("request", (request) => fetched.push(request.url()));
    const stage = await openStage({ size: [0, 0] }, page);
    const fetchedFor = async (src: string): Promise<string[]> => {
      const before = new Set(fetched);
      await stage.call("load", src);
      return fetched
        .filter((url) => !before.has(url) && /\.(js|wasm)$/.test(url))
        .map((url) => withoutHash(url.replace(/.*\//, "")));
    };
    await fetchedFor(slope(9));
    expect(fetched.filter((url) => /rare|zip-|bundle-|streaming-|character-/.test(url))).toEqual([]);
    expect(await fetchedFor(file("grid.asc", GRID))).toEqual(["decoder-rare.wasm"]);
    const forZip = await fetchedFor(zip({ "h.png": slope(9) }));
    expect(forZip.filter((name) => !name.startsWith("chunk-")).sort()).toEqual([
      expect.stringMatching(/^bundle-/),
      "zip-worker.js",
    ]);
  });

  test("an ASCII grid reads the same however it is written", async ({ reader }) => {
    const plain = await reader.call("load", file("grid.asc", GRID));
    expect(plain).toMatchObject({ cellSize: [10, 10], minHeight: 1, maxHeight: 5, missingSamples: 1 });
    for (const grid of [`\ufeff${GRID}`, GRID.replaceAll("\n", "\r\n"), GRID.toUpperCase().replaceAll(" ", " \t ")])
      expect(await reader.call("load", file("grid.asc", grid))).toEqual(plain);
  });
});

test.describe("scene files", { tag: "@once" }, () => {
  const scene = (): Scene => ({
    version: 1,
    terrain: { src: slope(9).replace("/inputs/", "./"), cellSize: [2, 3], heightRange: [10, 500] },
    splats: [solid([255, 0, 0])],
    layers: [{ color: "#336699" }, { albedo: solid([9, 99, 9]), tileSize: 3 }],
    sun: { azimuth: 100, elevation: 30 },
  });

  test("read the same with CRLF, a BOM and other spacing", async ({ reader }) => {
    const compact = [await reader.call("load", text(scene())), await sceneOf(reader)];
    const spaced = JSON.stringify(scene(), null, "\t");
    const loose = `\n\n  ${spaced.replaceAll('":', '"  :  ')}\n\n`;
    for (const json of [spaced.replaceAll("\n", "\r\n"), `\ufeff${spaced}`, loose, `${" ".repeat(2000)}${spaced}`])
      expect([await reader.call("load", text(json)), await sceneOf(reader)]).toEqual(compact);
  });

  test("toScene round-trips, through JSON too", async ({ reader, origin }) => {
    const info = await reader.call("load", text(scene()));
    await reader.call("setCamera", { position: [5, 300, 40], target: [8, 20, 12], fov: 40 });
    const saved = await reader.call("toScene");
    expect(saved.terrain).toEqual({ ...scene().terrain, src: origin + slope(9) });
    await reader.call("load", slope(12));
    expect(await reader.call("load", text(saved))).toEqual(info);
    const { camera, ...again } = await reader.call("toScene");
    expect({ ...again, camera: saved.camera }).toEqual(saved);
    expect([...(camera?.position ?? []), ...(camera?.target ?? [])]).toBeNear([5, 300, 40, 8, 20, 12], 1e-6);
  });

  test("an unknown key is a warning that names the nearest", async ({ reader }) => {
    const { warnings } = await reader.call("load", text({ terrain: { src: slope(9), cellsize: [1, 1] } }));
    expect(warnings).toEqual([{ key: "terrain.cellsize", message: expect.stringContaining("cellSize") }]);
  });
});
