// Walking and flying against a controlled clock, with real key presses.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Scene } from "../../www/lib/generated/scene.ts";
import type { Vec3 } from "../../www/lib/types.ts";
import { root } from "../../www/scripts/shell.ts";
import { land } from "./streaming.ts";
import { Clock } from "./support/clock.ts";
import { test as base, expect } from "./support/fixtures.ts";
import { terrain } from "./support/inputs.ts";
import { length, minus, range } from "./support/maths.ts";
import type { Stage } from "./support/stage.ts";
import { TileServer } from "./support/tile-server.ts";
import { EYES_M, feetOf, field, type Moment, record, rested } from "./support/walking.ts";

/** Keys to hold, for how many milliseconds, and what to do once they are down. */
type Script = [keys: string[], milliseconds: number, meanwhile?: () => Promise<void>][];

interface Player {
  stage: Stage;
  /** Gives every frame's camera, down to where it comes to rest. */
  play(script: Script, framesPerSecond: number): Promise<Moment[]>;
}

const test = base.extend<{ server: TileServer; player: Player }>({
  server: async ({ backend: _ }, use) => {
    const server = await TileServer.start({ height: land, samples: 2048 });
    await use(server);
    server.close();
  },
  // After the server, so that the viewer has gone before that closes.
  player: async ({ openPage, openStage, server: _ }, use) => {
    const page = await openPage({ reducedMotion: "reduce" });
    const clock = await Clock.install(page);
    const stage = await openStage({ size: [16, 16], quality: "low" }, page);
    const play: Player["play"] = async (script, framesPerSecond) => {
      await page.getByRole("application").focus();
      await clock.stop();
      const stop = await record(stage);
      let held: string[] = [];
      for (const [keys, milliseconds, meanwhile] of [...script, [[], 0]] as Script) {
        for (const key of held.filter((own) => !keys.includes(own))) await page.keyboard.up(key);
        for (const key of keys.filter((own) => !held.includes(own))) await page.keyboard.down(key);
        held = keys;
        await meanwhile?.();
        await clock.run(milliseconds, framesPerSecond);
      }
      await clock.start();
      await rested(stage);
      return stop();
    };
    await use({ stage, play });
    await stage.call("dispose");
  },
});

const at = (moments: Moment[], time: number): Moment => moments.find((own) => own.time === time) as Moment;
const last = (moments: Moment[]): Moment => moments.at(-1) as Moment;

/** The keys change between frames. It takes 1.5 s, and each half second is a frame at all three rates. */
const STROLL: Script = [
  [["KeyW"], 230],
  [["KeyW", "Shift", "ArrowRight"], 425],
  [["KeyW", "Shift", "Space"], 270],
  [["KeyA", "KeyW", "PageUp"], 312],
  [["KeyS", "Shift", "ArrowLeft"], 263],
];

const sample: Scene = JSON.parse(readFileSync(join(root, "assets/sample/scene.json"), "utf8"));
/** Just short of the corner where four tiles meet. */
const STREAMED_START: [number, number] = [916, 917];
const TERRAINS: Record<string, { scene(server: TileServer): Scene; start: [number, number] }> = {
  "the sample": { scene: () => field({ ...sample.terrain, src: "/assets/sample/height.png" }), start: [1750, 4500] },
  "a streamed terrain": { scene: ({ terrain }) => ({ ...field(), terrain }), start: STREAMED_START },
};

for (const [name, { scene, start }] of Object.entries(TERRAINS)) {
  test(`a scripted walk across ${name} is the same at 10, 60 and 144 frames a second @once`, async ({
    player,
    server,
  }) => {
    const { stage, play } = player;
    await stage.call("load", scene(server));
    const home = await stage.call("getCamera");
    const paths: number[][] = [];
    for (const rate of [10, 60, 144]) {
      await stage.call("setCamera", home);
      await stage.call("walkFrom", ...start);
      await rested(stage);
      const moments = await play(STROLL, rate);
      expect(moments.filter(({ time }) => time <= 1500).length, "frames").toBe(1.5 * rate);
      expect(moments.filter(({ clearance, isBlocked }) => isBlocked || !(clearance > 0.1))).toEqual([]);
      const [x, y, z] = feetOf(last(moments));
      expect(y).toBeNear(Number(await stage.call("sampleHeight", x, z)), 1e-6);
      expect(Math.hypot(x - start[0], z - start[1])).toBeGreaterThan(3);
      const marks = [...range(3, 1).map((half) => at(moments, 500 * half)), last(moments)];
      paths.push(marks.flatMap(({ position, target }) => [...position, ...target]));
    }
    for (const path of paths.slice(1)) expect(path).toBeNear(paths[0] as number[], 1e-6);
  });
}

test("a walk waits for late tiles, and then ends where it would have @once", async ({ player, server }) => {
  const { stage, play } = player;
  let deliver = (): void => {};
  const delivered = new Promise<undefined>((resolve) => {
    deliver = () => resolve(undefined);
  });
  server.fault = ({ zoom = 0 }) => (zoom > 15 ? delivered : undefined);
  await stage.call("load", { ...field(), terrain: server.terrain });
  const home = await stage.call("getCamera");
  const walk = async (meanwhile?: () => Promise<void>): Promise<Vec3> => {
    await stage.call("setCamera", home);
    await stage.call("walkFrom", ...STREAMED_START);
    return feetOf(
      last(
        await play(
          [
            [["KeyW"], 430],
            [["KeyD", "Shift"], 570, meanwhile],
          ],
          2,
        ),
      ),
    );
  };
  const late = await walk(async () => {
    await stage.call("update", { exposure: 2 });
    const [x, , z] = feetOf(await stage.call("getCamera"));
    expect([x, z], "it has not set off").toBeNear(STREAMED_START, 1e-9);
    deliver();
    await stage.call("sampleHeight", x, z);
  });
  expect(Math.hypot(late[0] - STREAMED_START[0], late[2] - STREAMED_START[1])).toBeGreaterThan(2);
  expect(late).toBeNear(await walk(), 1e-6);
});

test("speeds, jumps and flight follow their laws @once", async ({ player: { stage, play } }) => {
  const speedOf = async (...keys: string[]): Promise<number> => {
    const moments = await play([[keys, 1000]], 10);
    return length(minus(at(moments, 1000).target, at(moments, 500).target)) / 0.5;
  };
  await stage.call("load", field({}, { controls: "walk" }));
  // A tap between two frames: 2 m/s for 160 ms. What is lost in setting off is made up in stopping.
  expect(feetOf(last(await play([[["KeyW"], 160]], 5)))).toBeNear([10.32, 0, 32], 0.02);
  expect([await speedOf("KeyW"), await speedOf("KeyW", "KeyD"), await speedOf("Shift", "KeyW")]).toBeNear(
    [2, 2, 5.5],
    1e-6,
  );

  const jump = await play([[["Space"], 800]], 10);
  const heights = range(8, 1).map((tenth) => feetOf(at(jump, 100 * tenth))[1]);
  const parabola = range(8, 1).map((tenth) => 4.2 * (tenth / 10) - (9.81 / 2) * (tenth / 10) ** 2);
  expect(heights).toBeNear(parabola, 1e-3);
  expect(last(jump).target[1]).toBeNear(EYES_M, 1e-9);

  await stage.call(
    "load",
    field(
      terrain(65, (x) => x / 2, 32),
      { controls: "walk" },
    ),
  );
  expect(await speedOf("KeyW"), "along a slope").toBeNear(2, 0.01);

  await stage.call("load", field({}, { controls: "fly" }));
  const flown = [];
  for (const height of [10, 40]) {
    await stage.call("setCamera", { position: [10, height, 32], target: [60, height, 32] });
    flown.push(await speedOf("KeyW"));
  }
  expect(flown).toBeNear([6, 24], 1e-6);
});
