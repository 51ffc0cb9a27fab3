// A host that fails. The viewer keeps what it has, says why once, and recovers where it can.
import { flat, GROUND, heightsCog, land, over, STEP_M, test } from "./streaming.ts";
import { expect } from "./support/fixtures.ts";
import { gap } from "./support/picture.ts";
import type { Stage } from "./support/stage.ts";
import type { Fault, TileServer } from "./support/tile-server.ts";

const SAMPLE = 301;

/** Shows the overview, then goes down to the ground while the host has a fault. */
async function descend(stage: Stage, server: TileServer, fault: TileServer["fault"]): Promise<void> {
  const at = SAMPLE * server.cell;
  await stage.show(flat(server.terrain, over(at, at, 20_000)));
  server.fault = fault;
  const picture = await stage.look(over(at, at, 30));
  expect(picture.count((color) => gap(color, GROUND) > 3)).toBe(0);
}

async function isFinest(stage: Stage, { cell }: TileServer): Promise<boolean> {
  const height = await stage.call("heightAt", SAMPLE * cell, SAMPLE * cell);
  expect(height).toBeNear(land(SAMPLE * cell, SAMPLE * cell), 5);
  return Math.abs(Number(height) - land(SAMPLE * cell, SAMPLE * cell)) < STEP_M;
}

test.describe("faults", { tag: "@once" }, () => {
  test.beforeEach(({ allow }) => allow(/Failed to load resource|CORS policy/));

  for (const status of [404, 204]) {
    test(`the parent stands in for a tile that is ${status}, quietly`, async ({ stage, serve, errors }) => {
      const server = await serve({ samples: 1024 });
      await descend(stage, server, ({ zoom }) => (zoom === 17 ? { status } : undefined));
      const at = SAMPLE * server.cell;
      expect(await stage.call("sampleHeight", at, at)).toBeNear(land(at, at), 1);
      expect([await isFinest(stage, server), await errors()]).toEqual([false, []]);
      expect(server.asked.filter(({ zoom, repeats }) => zoom === 17 && repeats > 0)).toEqual([]);
    });
  }

  test("a passing fault is tried again, and not before Retry-After", async ({ stage, serve, errors }) => {
    const server = await serve({ samples: 1024 });
    const faults: Fault[] = ["cut", { status: 429, headers: { "retry-after": "1" } }];
    await descend(stage, server, ({ zoom, repeats }) => (zoom === 17 ? faults[repeats] : undefined));
    expect([await isFinest(stage, server), await errors()]).toEqual([true, []]);
    const tries = server.asked.filter(({ path }) => path === server.asked.at(-1)?.path).map(({ at }) => at);
    expect(tries).toHaveLength(3);
    expect(Number(tries[2]) - Number(tries[1])).toBeGreaterThanOrEqual(999);
  });

  const LASTING: [string, Fault, RegExp][] = [
    ["a server that keeps failing", { status: 503 }, /^network: .*heights.*503/],
    ["a damaged tile", { body: "Not a picture" }, /^format: .*heights/],
  ];
  for (const [name, fault, message] of LASTING) {
    test(`${name} is reported once, and asked again until it mends`, async ({ stage, serve, errors }) => {
      const server = await serve({ samples: 1024 });
      await descend(stage, server, () => fault);
      expect(await isFinest(stage, server)).toBe(false);
      expect(server.asked.length, "requests").toBeLessThan(45);
      await expect(stage.call("sampleHeight", 1000, 1000)).rejects.toThrow(/heights/);
      server.fault = () => undefined;
      await expect.poll(() => isFinest(stage, server), { intervals: [100] }).toBe(true);
      expect(await errors()).toEqual([expect.stringMatching(message)]);
    });
  }

  test("a stalled request is given up and made again", async ({ stage, serve }) => {
    const server = await serve({ samples: 1024 });
    // Only the stall's timer, and the idle workers', are this long.
    const restore = await stage.page.evaluateHandle(() => {
      const usual = setTimeout;
      const hasty = (run: () => void, delay = 0): unknown => usual(run, delay >= 10_000 ? delay / 10 : delay);
      Object.assign(globalThis, { setTimeout: hasty });
      return () => void Object.assign(globalThis, { setTimeout: usual });
    });
    await descend(stage, server, ({ zoom, repeats }) => (zoom === 17 && repeats === 0 ? "stall" : undefined));
    await restore.evaluate((restore) => restore());
    expect(await isFinest(stage, server)).toBe(true);
    expect(server.asked.find(({ zoom }) => zoom === 17)?.state).toBe("cancelled");
  });

  test("the network goes away and returns", async ({ stage, serve, errors }) => {
    const server = await serve({ samples: 1024 });
    const at = SAMPLE * server.cell;
    await stage.show(flat(server.terrain, over(at, at, 20_000)));
    await stage.page.context().setOffline(true);
    try {
      expect((await stage.look(over(at, at, 30))).centre).toBeNear(GROUND, 1);
      expect(await isFinest(stage, server)).toBe(false);
    } finally {
      await stage.page.context().setOffline(false);
    }
    await expect.poll(() => isFinest(stage, server), { intervals: [100] }).toBe(true);
    expect(await errors()).toEqual([expect.stringMatching(/^network: .*connection/)]);
  });

  test("a host without CORS headers fails the load, and the scene stays", async ({ stage, serve }) => {
    const server = await serve({ samples: 1024 });
    const before = await stage.show(flat(server.terrain));
    server.fault = ({ path }) => (path.endsWith(".tif") ? "no-cors" : undefined);
    await expect(stage.call("load", server.origin + heightsCog())).rejects.toThrow(/heights\.tif.*CORS/);
    expect((await stage.picture()).differenceFrom(before)).toBe(0);
    await stage.look(over(SAMPLE * server.cell, SAMPLE * server.cell, 30));
    expect(await isFinest(stage, server)).toBe(true);
  });

  test("a host that ignores Range is read whole, once, with a warning", async ({ stage, serve }) => {
    const server = await serve();
    server.fault = () => "no-range";
    const { warnings } = await stage.call("load", flat({ src: server.origin + heightsCog() }));
    expect(warnings).toEqual([{ key: "terrain.src", message: expect.stringMatching(/heights\.tif.*Range/) }]);
    expect(await stage.call("sampleHeight", 3000, 3000)).toBe(Math.fround(land(3000, 3000)));
    expect(server.asked).toHaveLength(1);
  });
});
