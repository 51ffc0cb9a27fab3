// Saves each side's pictures, and measures how far they are from its own supersampled, uncached ones.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import type { Bench } from "../bench.ts";
import { VIEWS } from "../scene/cameras.ts";
import { outFolder } from "../scene/files.ts";
import { isOurs } from "../sides.ts";
import { SPEED_UP } from "../targets.ts";

type Image = ReturnType<typeof PNG.sync.read>;

function shrunk(large: Image, factor: number): Image {
  const [width, height] = [large.width / factor, large.height / factor];
  const data = Buffer.alloc(4 * width * height);
  for (let index = 0; index < data.length; index++) {
    const [x, y] = [((index >> 2) % width) * factor, Math.floor((index >> 2) / width) * factor];
    let sum = 0;
    for (let tap = 0; tap < factor ** 2; tap++) {
      sum += large.data[4 * ((y + Math.floor(tap / factor)) * large.width + x + (tap % factor)) + (index & 3)] ?? 0;
    }
    data[index] = Math.round(sum / factor ** 2);
  }
  return { width, height, data };
}

/** The root mean square over red, green and blue, in levels of 255. Both are opaque. */
function distance(a: Image, b: Image): number {
  const sum = a.data.reduce((sum, value, index) => sum + (value - (b.data[index] ?? 0)) ** 2, 0);
  return Math.sqrt(sum / (3 * a.width * a.height));
}

export default async function (bench: Bench): Promise<void> {
  const { sides, size, supersample } = bench.options;
  const folder = join(outFolder, "pictures");
  mkdirSync(folder, { recursive: true });
  const large = { width: size.width * supersample, height: size.height * supersample };
  const pairs = new Map<string, { drawn: Image; reference: Image }>();
  for (const side of sides) {
    const tab = await bench.tab(side);
    // An antialiased side shares the plain side's references, which cost far less than its own would.
    const plain = side.setup.viewer?.backend;
    const viewer = { ...side.setup.viewer, antialias: false, anisotropy: 1, uncached: true };
    const isShared = pairs.has(`${plain} overview`);
    const live = isOurs(side) && !isShared ? await bench.open(side, { viewer }) : tab;
    for (const [view, camera] of VIEWS) {
      const path = join(folder, `${view.replace(" ", "")}-${side.name}`);
      const drawn = await tab.picture(camera, size);
      const reference =
        pairs.get(`${plain} ${view}`)?.reference ??
        shrunk(PNG.sync.read(await live.picture(camera, large)), supersample);
      writeFileSync(`${path}.png`, drawn);
      writeFileSync(`${path}-reference.png`, PNG.sync.write(reference, {}));
      pairs.set(`${side.name} ${view}`, { drawn: PNG.sync.read(drawn), reference });
    }
    if (live !== tab) await live.close();
  }

  const between = (name: string, referenceName: string, view: string): number => {
    const [own, other] = [pairs.get(`${name} ${view}`), pairs.get(`${referenceName} ${view}`)];
    return own && other ? distance(own.drawn, other.reference) : Number.NaN;
  };
  const row = (label: string, name: string, referenceName = name): Record<string, string | number> => ({
    Side: label,
    ...Object.fromEntries(VIEWS.map(([view]) => [view, between(name, referenceName, view)])),
  });
  const rows = sides.map(({ name }) => row(name, name));
  if (between("fastest", "full", "overview")) rows.push(row("fastest, from full's reference", "fastest", "full"));
  bench.report.table("Distance from its own supersampled render (RMS, of 255)", rows);
  for (const { name } of bench.judged) {
    for (const peer of Object.keys(SPEED_UP).filter((peer) => sides.some(({ name }) => name === peer))) {
      for (const [view] of VIEWS) {
        const [ours, theirs] = [between(name, name, view), between(peer, peer, view)];
        bench.report.target(`Picture's distance against ${peer}'s, ${view}`, name, ours, "at most", theirs);
      }
    }
  }
}
