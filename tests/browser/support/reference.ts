// Compares a picture with a stored one. Both back ends share each reference picture.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { PNG } from "pngjs";
import type { Vec3 } from "../../../www/lib/types.ts";
import { root } from "../../../www/scripts/shell.ts";
import { expect, test } from "./fixtures.ts";
import { minus, vec3 } from "./maths.ts";
import { gap, Picture } from "./picture.ts";

/** A pixel is an outlier if any channel differs by more than this many of the 255 levels. */
const TOLERANCE = 2;
/** The share of pixels that may be outliers. Rounding decides which triangle covers a pixel on an edge. */
const MAX_OUTLIER_SHARE = 0.002;
/** The most that a channel's mean may move. This catches a slight change of the whole picture. */
const MAX_MEAN_SHIFT = 0.25;
/** Makes a difference of one level visible in the difference picture. */
const DIFFERENCE_GAIN = 32;

const RENEW = "npx playwright test reference --project webgl2 --update-snapshots";

function writePng(path: string, { width, height }: Picture, pixels: Vec3[]): void {
  const image = { width, height, data: Buffer.from(pixels.flat()) };
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, PNG.sync.write(image, { colorType: 2, inputColorType: 2, inputHasAlpha: false }));
}

/** A mismatch fails the test but does not stop it, so that one run reports every picture. */
export function expectReference(name: string, actual: Picture): void {
  const info = test.info();
  const path = join(root, "tests/fixtures/reference", `${name}.png`);
  const pixels = actual.map((color) => color);
  // Playwright's default, "missing", must not write: a missing reference is a failure.
  if (["all", "changed"].includes(info.config.updateSnapshots)) writePng(path, actual, pixels);
  expect(existsSync(path), `${path} exists. To write it, run: ${RENEW}`).toBe(true);

  const expected = new Picture(readFileSync(path));
  expect([actual.width, actual.height], `the size of "${name}"`).toEqual([expected.width, expected.height]);
  const outliers = actual.count((color, x, y) => gap(color, expected.at(x, y)) > TOLERANCE);
  const errorsBefore = info.errors.length;
  expect.soft(outliers, `outliers in "${name}"`).toBeLessThanOrEqual(MAX_OUTLIER_SHARE * pixels.length);
  expect.soft(gap(actual.mean(), expected.mean()), `the mean shift of "${name}"`).toBeLessThanOrEqual(MAX_MEAN_SHIFT);
  if (info.errors.length === errorsBefore) return;

  const differences = actual.map((color, x, y) => {
    const difference = minus(color, expected.at(x, y));
    return vec3((channel) => Math.min(255, DIFFERENCE_GAIN * Math.abs(difference[channel])));
  });
  writePng(info.outputPath(`${name}-actual.png`), actual, pixels);
  writePng(info.outputPath(`${name}-difference.png`), actual, differences);
}
