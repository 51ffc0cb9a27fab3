// Streamed terrain: what it fetches, what it holds on a long flight, and its frame time against a small file's.
import type { Camera, Scene } from "../../../www/lib/index.ts";
import { noise, range } from "../../browser/support/maths.ts";
import type { Bench } from "../bench.ts";
import { countWasmBytes } from "../instruments/wasm-bytes.ts";
import { median } from "../report.ts";
import { nudged } from "../scene/cameras.ts";
import type { Side } from "../sides.ts";
import { CROP_MIDDLE, type Place, SMALL, type Streamed, serveSources } from "../streamed/sources.ts";
import type { Tab } from "../tab.ts";
import { LARGE_SLOWDOWN, MIB, STREAMED } from "../targets.ts";

const FLIGHT_SECONDS = 600;
/** The flight is in simulated time: the camera jumps this far ahead, and the view settles. */
const STEP_SECONDS = 5;
const FLIGHT_HEIGHT_M = 150;
/** At medium quality. */
const GPU_BUDGET_MIB = 288;

type Row = Record<string, string | number>;

/** The surface matters to nothing that is fetched or held, and this one is quick to draw. */
const plain = (terrain: Scene["terrain"]): Scene => ({ terrain, layers: [{}], view: "lod" });

async function above({ page }: Tab, [x, z]: Place, height: number): Promise<Camera> {
  const y = Number(await page.evaluate(({ x, z }) => benchViewer.sampleHeight(x, z), { x, z })) + height;
  return { position: [x, y, z], target: [x - 100, y - 100, z - 1000] };
}

const settle = ({ page }: Tab, camera: Camera): Promise<void> =>
  page.evaluate((camera) => {
    benchViewer.setCamera(camera);
    return benchViewer.settled();
  }, camera);

/** Each view is fetched from nothing. */
async function measureBytes(bench: Bench, side: Side, source: Streamed): Promise<Row> {
  const { name, server, terrain, place, bytes } = source;
  const tab = await bench.open(side, { scene: plain(source.small) });
  const row: Row = { Source: name };
  let slowestStart = 0;
  for (const [view, height] of Object.entries({ overview: 0, "600 m": 600, "2 m": 2 })) {
    const camera = height ? await above(tab, place, height) : undefined;
    server.asked.length = 0;
    const loadedAt = await tab.page.evaluate(
      async (scene) => {
        await benchViewer.load(scene as Scene);
        return Date.now();
      },
      { ...plain(terrain), camera } as unknown,
    );
    await tab.page.evaluate(() => benchViewer.settled());
    const early = server.asked.filter(({ at }) => performance.timeOrigin + at < loadedAt);
    slowestStart = Math.max(
      slowestStart,
      early.reduce((sum, { bytes }) => sum + bytes, 0),
    );
    row[`Settled, ${view}, MB`] = server.bytes / 1e6;
    const share = (100 * server.bytes) / (bytes ?? Number.NaN);
    if (bytes)
      bench.report.target(`Settled, % of the COG, ${view}`, side.name, share, "at most", 100 * STREAMED.settledShare);
  }
  const [first, most] = [slowestStart / 1e6, STREAMED.firstPictureBytes / 1e6];
  bench.report.target(`MB before the first picture, ${name}`, side.name, first, "at most", most);

  const { columns, cellSize } = await tab.page.evaluate(() => benchViewer.terrain ?? Promise.reject());
  let worst = 0;
  for (const probe of range(16)) {
    const [column = 0, line = 0] = [0, 1].map((axis) => Math.floor(noise(probe, axis) * columns));
    const { position } = await above(tab, [column * cellSize[0], line * cellSize[1]], 0);
    worst = Math.max(worst, Math.abs(position[1] - source.heightOf(column, line)));
  }
  bench.report.target(`Height error at 16 cells, m, ${name}`, side.name, worst, "at most", 0);
  await tab.close();
  return { ...row, "First picture, MB": first };
}

async function measureFlight(bench: Bench, side: Side, source: Streamed): Promise<Row> {
  const { name, server, terrain, metresPerSecond } = source;
  const tab = await bench.open(side, { scene: plain(terrain) }, (page) => page.addInitScript(countWasmBytes));
  const session = await tab.page.context().newCDPSession(tab.page);
  const minutes: { cpu: number; gpu: number }[] = [];
  server.asked.length = 0;
  for (const step of range(FLIGHT_SECONDS / STEP_SECONDS, 1)) {
    const flown = step * STEP_SECONDS * metresPerSecond;
    await settle(tab, await above(tab, [0.6 * source.side - flown / 10, 0.97 * source.side - flown], FLIGHT_HEIGHT_M));
    if ((step * STEP_SECONDS) % 60 !== 0) continue;
    await session.send("HeapProfiler.collectGarbage");
    const { usedSize } = await session.send("Runtime.getHeapUsage");
    const { wasm, gpu } = await tab.page.evaluate(() => ({ wasm: wasmBytes(), gpu: countedGpuBytes() }));
    minutes.push({ cpu: (wasm + usedSize) / MIB, gpu: gpu / MIB });
  }
  await tab.close();
  bench.report.details[`flight's MiB by the minute, ${name}, ${side.name}`] = minutes;
  const [half = 0, end = 0] = [minutes[4]?.cpu, minutes[9]?.cpu];
  const gpu = Math.max(...minutes.map(({ gpu }) => gpu));
  bench.report.target(`Memory at minute 10 / 5, ${name}`, side.name, end / half, "at most", STREAMED.lateGrowth);
  bench.report.target(`GPU MiB in flight, ${name}`, side.name, gpu, "at most", GPU_BUDGET_MIB);
  return {
    Source: name,
    "Flown, km": (FLIGHT_SECONDS * metresPerSecond) / 1000,
    "Fetched, MB": server.bytes / 1e6,
    "Wasm and heap at minute 5, MiB": half,
    "At minute 10": end,
    "GPU, MiB": gpu,
  };
}

/** Near the ground there are two files to compare with: the coarse one shows other shapes, and the crop no distance. */
async function measureFrames(bench: Bench, side: Side, source: Streamed): Promise<Row[]> {
  const open = (terrain: Scene["terrain"]): Promise<Tab> => bench.open(side, { scene: { terrain } });
  const [streamed, whole, crop] = [await open(source.terrain), await open(source.small), await open(source.crop)];
  const middle = CROP_MIDDLE * (await crop.page.evaluate(() => Number(benchViewer.terrain?.cellSize[0])));
  const rows = [];
  for (const [view, height, other, against] of [
    ["overview", 0, whole, "all the ground"],
    ["600 m", 600, whole, "all the ground"],
    ["2 m", 2, whole, "all the ground"],
    ["2 m", 2, crop, "a crop"],
  ] as const) {
    const runs = [];
    for (const tab of [other, streamed]) {
      const place: Place = tab === crop ? [middle, middle] : source.place;
      const camera = await (height ? above(tab, place, height) : tab.page.evaluate(() => benchViewer.getCamera()));
      await settle(tab, camera);
      runs.push({ tab, camera, samples: [] as number[] });
    }
    for (const round of range(bench.options.rounds)) {
      for (const { tab, camera, samples } of runs) samples.push(await tab.time(nudged(camera, round)));
    }
    const [small = 0, large = 0] = runs.map(({ samples }) => median(samples));
    const times = { [`${SMALL}², ms`]: small, "Streamed, ms": large, Ratio: large / small };
    rows.push({ Source: source.name, Camera: view, [`${SMALL}² of`]: against, ...times });
    const what = `Frame time, ${source.name} / ${SMALL}² of ${against}, ${view}`;
    bench.report.target(what, side.name, large / small, "at most", LARGE_SLOWDOWN);
  }
  for (const tab of [streamed, whole, crop]) await tab.close();
  return rows;
}

export default async function (bench: Bench): Promise<void> {
  const sources = await serveSources();
  const tables = {
    "Streaming: bytes fetched": measureBytes,
    "Streaming: a ten-minute flight, in simulated time": measureFlight,
    [`Streaming: frame time against the same ground at ${SMALL}²`]: measureFrames,
  };
  for (const [title, measure] of Object.entries(tables)) {
    const rows: Row[] = [];
    for (const side of bench.judged) {
      for (const source of sources)
        rows.push(...[await measure(bench, side, source)].flat().map((row) => ({ Side: side.name, ...row })));
    }
    bench.report.table(title, rows);
  }
  sources[0]?.server.close();
}
