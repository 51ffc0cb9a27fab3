// How frames are paced, with simulated displays and GPUs. Nothing here depends on the machine's speed.
import { AutoQuality } from "../../www/lib/frame/auto-quality.ts";
import { GpuQueue } from "../../www/lib/frame/gpu-queue.ts";
import { expect, test } from "./support/fixtures.ts";
import { mean } from "./support/maths.ts";

/** A GPU's time for a frame goes with its pixels and, less so, with its detail. */
const costOf = (fullMs: number, { resolutionScale, detail }: AutoQuality): number =>
  fullMs * (0.7 * resolutionScale ** 2 + 0.3 * detail);

class Device {
  readonly auto = new AutoQuality();
  now = 0;

  /** Gives the last half's frames a second, and its mean resolution and detail. A frame waits for the display. */
  run(seconds: number, hertz: number, fullMs: number, stallMs: (frame: number) => number = () => 0) {
    const [period, end] = [1000 / hertz, this.now + 1000 * seconds];
    const frames: number[][] = [];
    for (let frame = 0; this.now < end; frame++) {
      if (this.auto.needsDisplayPeriod) this.auto.setDisplayPeriod(period, this.now);
      const interval = period * Math.ceil((costOf(fullMs, this.auto) + stallMs(frame)) / period);
      this.now += interval;
      this.auto.add(interval, this.now);
      if (end - this.now < 500 * seconds) frames.push([interval, this.auto.resolutionScale, this.auto.detail]);
    }
    const [interval = 0, resolution = 0, detail = 0] = [0, 1, 2].map((at) =>
      mean(frames.map((frame) => Number(frame[at]))),
    );
    return { rate: 1000 / interval, resolution, detail };
  }
}

test.describe("auto quality", { tag: "@once" }, () => {
  for (const hertz of [30, 60, 120]) {
    const period = 1000 / hertz;
    const start = (): Device => {
      const device = new Device();
      device.auto.setDisplayPeriod(period, 0);
      return device;
    };

    test(`at ${hertz} Hz, a quick GPU gets all the detail, and stalls do not lower it`, () => {
      const stalls = (frame: number): number => (frame % 40 === 0 ? 300 : 0);
      expect(start().run(20, hertz, period / 3, stalls)).toMatchObject({ resolution: 1, detail: 1.5 });
    });

    test(`at ${hertz} Hz, a slow GPU holds the rate, with the most that it can draw`, () => {
      const { rate, resolution } = start().run(90, hertz, 1.5 * period);
      expect(rate).toBeGreaterThan(0.95 * hertz);
      // 0.7 x 0.72² + 0.3 x 0.75 is 0.59, which fits in 1 / 1.5, and the next level's 0.76 does not.
      expect(resolution).toBeNear(0.72, 0.01);
    });

    test(`at ${hertz} Hz, it recovers from any overload`, () => {
      const device = start();
      device.run(60, hertz, 1.5 * period);
      expect(device.run(4, hertz, 200).resolution).toBeNear(0.4, 1e-9);
      expect(device.run(40, hertz, period / 3)).toMatchObject({ resolution: 1, detail: 1.5 });
    });
  }

  test("a display that halves its rate costs no quality, and one that doubles it is followed", () => {
    const device = new Device();
    device.run(10, 60, 5);
    expect(device.run(4, 30, 5)).toMatchObject({ resolution: 1, detail: 1.5 });
    device.run(2, 60, 5);
    expect(device.run(90, 60, 25).rate).toBeGreaterThan(57);
  });

  test("120 Hz is not bought with a blurred picture", () => {
    const device = new Device();
    const { rate, resolution } = device.run(60, 120, 24);
    expect(resolution).toBeGreaterThan(0.7);
    expect(rate).toBeGreaterThan(57);
  });
});

/** Steps come at 60 Hz. Gives how many were made in the last of four seconds, and the most that were on the GPU. */
async function pace(gpuMs: number, reportEveryMs: number): Promise<{ steps: number; mostQueued: number }> {
  const [queue, realNow] = [new GpuQueue(), performance.now];
  let [now, steps, mostQueued, nextStepAt, hasRoom] = [0, 0, 0, 0, true];
  let work: { doneAt: number; report(): void }[] = [];
  performance.now = () => now;
  try {
    for (; now < 4000; now++) {
      for (const { doneAt, report } of now % reportEveryMs === 0 ? work : []) if (doneAt <= now) report();
      if (now % reportEveryMs === 0) work = work.filter(({ doneAt }) => doneAt > now);
      await new Promise(setImmediate);
      if (!hasRoom || now < nextStepAt) continue;
      const doneAt = Math.max(now, work.at(-1)?.doneAt ?? 0) + gpuMs;
      queue.add(new Promise((report) => work.push({ doneAt, report })));
      mostQueued = Math.max(mostQueued, work.filter((each) => each.doneAt > now).length);
      steps += Number(now >= 3000);
      [hasRoom, nextStepAt] = [false, (Math.floor(now * 0.06) + 1) / 0.06];
      void queue.room().then(() => (hasRoom = true));
    }
  } finally {
    performance.now = realNow;
  }
  return { steps, mostQueued };
}

test("reports that come every 100 ms, as Firefox's do, do not slow the steps @once", async () => {
  expect((await pace(3, 1)).steps).toBeNear(60, 1);
  expect((await pace(3, 100)).steps).toBeNear(60, 1);
});

test("a slow GPU is never more than one step behind @once", async () => {
  expect(await pace(50, 1)).toEqual({ steps: 20, mostQueued: 2 });
  expect((await pace(400, 100)).mostQueued).toBe(2);
});
