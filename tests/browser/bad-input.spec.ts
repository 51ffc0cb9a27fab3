import type { ErrorCode } from "../../www/lib/types.ts";
import { attempt, bytesOf, infoOf, loadSet, sceneOf, slope, test, text, zipBytes } from "./opening.ts";
import { expect } from "./support/fixtures.ts";
import { file, png, solid } from "./support/inputs.ts";
import { noise, range } from "./support/maths.ts";

const DIRECTORY = "PK\x01\x02";
const rough = (): string => png(64, (column, row) => 65535 * noise(column, row), 16);
const grid = (side: number, samples: string): string =>
  `ncols ${side}\nnrows ${side}\nxllcorner 0\nyllcorner 0\ncellsize 5\nNODATA_value -9999\n${samples}\n`;

/** A 16-bit TIFF of one strip, which holds 32 bytes whatever its size. */
function tiff(side: number, compression: number): Buffer {
  const tags = { 256: side, 257: side, 258: 16, 259: compression, 262: 1, 273: 8, 277: 1, 278: side, 279: 32 };
  const bytes = Buffer.alloc(46 + 12 * Object.keys(tags).length);
  bytes.write("II*\0\x28");
  bytes.writeUInt16LE(Object.keys(tags).length, 40);
  for (const [index, [tag, value]] of Object.entries(tags).entries()) {
    const isLong = [256, 257, 273, 278, 279].includes(Number(tag));
    bytes.set(new Uint8Array(Uint32Array.of(Number(tag) | ((isLong ? 4 : 3) << 16), 1, value).buffer), 42 + 12 * index);
  }
  return bytes;
}

/** A zip of one heightmap, with the four bytes at `offset` in its directory entry replaced. */
function alteredZip(offset: number, value: number): Buffer {
  const bytes = zipBytes({ "height.png": rough() });
  bytes.writeUInt32LE(value, bytes.lastIndexOf(DIRECTORY) + offset);
  return bytes;
}

const manyFiles = (): Buffer => zipBytes(Object.fromEntries(range(4097).map((at) => [`${at}.txt`, text("x")])));

const FILES: [name: string, make: () => Uint8Array | string, code: ErrorCode, cause: RegExp][] = [
  ["truncated.png", () => bytesOf(rough()).subarray(0, 3000), "format", /cut short|truncated|damaged/],
  ["truncated.tif", () => tiff(4, 1).subarray(0, 60), "format", /cut short|truncated|damaged/],
  ["truncated.asc", () => grid(3, "1 2 3 4"), "format", /4 values.*3 x 3/],
  ["empty.png", () => "", "format", /is empty/],
  ["letter.pdf", () => `%PDF-1.7\n${"words ".repeat(50)}`, "format", /./],
  ["error-page.raw", () => "<!DOCTYPE html><html><body>Not found</body></html>".padEnd(512), "format", /web page|HTML/],
  ["codec.tif", () => tiff(4, 34925), "format", /LZMA.*gdal_translate/s],
  ["dot.png", () => bytesOf(png(1, () => 9)), "format", /1 ?(x|×|by) ?1/],
  ["void.asc", () => grid(2, "-9999 -9999\n-9999 -9999"), "format", /nodata|no data|missing/i],
  ["vast.tif", () => tiff(100_000, 1), "too-large", /limit|at most/],
  ["vast.asc", () => grid(100_000, "1 2 3"), "too-large", /limit|at most/],
  ["truncated.zip", () => zipBytes({ "height.png": rough() }).subarray(0, 3000), "format", /damaged/],
  ["flipped.zip", () => alteredZip(16, 12345), "format", /height.png fails its checksum/],
  ["understated.zip", () => alteredZip(24, 10), "format", /longer than its stated size/],
  ["locked.zip", () => alteredZip(8, 0x80001), "format", /encrypted.*password/],
  ["lzma.zip", () => alteredZip(8, 0xe0000), "format", /method 14.*Deflate/],
  ["nothing.zip", () => zipBytes({}), "format", /is empty/],
  ["clutter.zip", () => zipBytes({ "__MACOSX/._a.png": text("x"), ".DS_Store": text("x") }), "format", /is empty/],
  ["no-heights.zip", () => zipBytes({ "normal.png": solid(9), "a.txt": text("x") }), "format", /no heightmap/],
  ["vast.zip", () => alteredZip(24, 2 ** 31), "too-large", /2048 MiB.*1536 MiB/],
  ["crowded.zip", manyFiles, "too-large", /4097.*4096/],
  ["broken.json", () => '{"terrain": {"src": "a.png",,}}', "scene", /not valid JSON at line 1, column 29/],
];

test.describe("bad input is refused, and the scene stays", { tag: "@once" }, () => {
  let before: unknown;
  test.beforeEach(async ({ reader }) => {
    await reader.call("load", { terrain: { src: slope(9) }, layers: [{ color: "#808080" }] });
    before = [await infoOf(reader), await sceneOf(reader), await reader.call("heightAt", 1, 1)];
  });
  test.afterEach(async ({ reader }) => {
    expect([await infoOf(reader), await sceneOf(reader), await reader.call("heightAt", 1, 1)]).toEqual(before);
  });

  for (const [name, make, code, cause] of FILES) {
    test(name, async ({ reader }) => {
      const outcome = await attempt(reader, file(name, make()));
      expect(outcome).toEqual({ code, message: expect.stringContaining(name) });
      expect(outcome).toMatchObject({ message: expect.stringMatching(cause) });
      expect(outcome, "a cause, then a remedy").toMatchObject({ message: expect.stringMatching(/\. [A-Z]/) });
    });
  }

  for (const [key, changes] of Object.entries({
    version: { version: 3 },
    "sun.elevation": { sun: { elevation: "high" } },
    "layers[1].tileSize": { layers: [{}, { tileSize: -1 }] },
    layers: { layers: range(17).map(() => ({ color: "#808080" })) },
  })) {
    test(`a scene with a bad ${key}`, async ({ reader }) => {
      const outcome = await attempt(reader, text({ terrain: { src: slope(9) }, ...changes }));
      const code = expect.stringMatching(key === "layers" ? /scene|too-large/ : /scene/);
      expect(outcome).toEqual({ code, message: expect.stringContaining(key) });
    });
  }

  test("a file that is not there", async ({ reader }) => {
    const message = expect.stringMatching(/absent.png.*404/);
    expect(await attempt(reader, "/inputs/absent.png")).toEqual({ code: "network", message });
  });

  test("a set with no files, or with one that is damaged", async ({ reader }) => {
    expect(await loadSet(reader, {})).toEqual({ code: "format", message: expect.stringContaining("no files") });
    const files = { "height.png": slope(12), "splat.png": file("cut", bytesOf(rough()).subarray(0, 99)) };
    expect(await loadSet(reader, files)).toEqual({ code: "format", message: expect.stringContaining("splat.png") });
  });
});

test("a worker that dies fails its load, and the next works", { tag: "@once" }, async ({ openStage, allow }) => {
  allow(/out of memory/);
  const stage = await openStage({ size: [0, 0] });
  await stage.call("load", slope(9));
  const body = 'onmessage = () => { throw new Error("out of memory"); };';
  await stage.page.route("**/*worker-*.js", (route) => route.fulfill({ contentType: "text/javascript", body }));
  for (const src of [slope(10), file("set.zip", zipBytes({ "height.png": slope(10) }))]) {
    expect(await attempt(stage, src)).toEqual({ code: "format", message: expect.stringMatching(/decoder stopped/) });
    expect(await infoOf(stage)).toMatchObject({ columns: 9 });
  }
  await stage.page.unrouteAll();
  expect(await attempt(stage, slope(10))).toMatchObject({ columns: 10 });
});
