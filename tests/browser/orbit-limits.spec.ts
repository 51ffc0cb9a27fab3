import type { Camera, Scene } from "../../www/lib/generated/scene.ts";
import type { Vec3 } from "../../www/lib/types.ts";
import { embed, type Landscape, sceneFile, set } from "./embedding.ts";
import { test } from "./opening.ts";
import { expect } from "./support/fixtures.ts";
import { rested, touch } from "./support/gestures.ts";
import { file, plain, terrain } from "./support/inputs.ts";
import { length, minus, noise, plus, RADIANS, range, toward } from "./support/maths.ts";
import type { Stage } from "./support/stage.ts";
import { record } from "./support/walking.ts";

type Orbit = NonNullable<Scene["orbit"]>;

const MIDDLE: Vec3 = [32, 0, 32];
const layers = [{ color: "#808080" }];

const seenFrom = (azimuth: number, tilt: number, metres: number, target = MIDDLE): Camera => ({
  position: plus(target, toward(azimuth, tilt), metres),
  target,
  fov: 50,
});

/** The inverse of `seenFrom`. */
function placeOf({ position, target }: Camera): [azimuth: number, tilt: number, metres: number] {
  const [east, up, south] = minus(position, target);
  const metres = Math.hypot(east, up, south);
  return [(Math.atan2(east, -south) / RADIANS + 360) % 360, Math.asin(up / metres) / RADIANS, metres];
}

const limited = (orbit: Orbit, camera = seenFrom(180, 40, 50)): Scene => plain({ layers, camera, orbit });

/** A drag with a mouse button, a wheel at a point of the picture, or a key. */
type Input = { drag: [number, number]; buttons?: number } | { wheel: number; at?: [number, number] } | { key: string };

/** Gives the camera after each input. A viewer that cannot be seen ends each move at once, and is 960 by 540. */
function give(reader: Stage, ...inputs: Input[]): Promise<(Camera & { isTaken: boolean })[]> {
  return reader.viewer.evaluate((viewer, inputs) => {
    const element = document.querySelector("[role=application]") as HTMLElement;
    const send = (event: Event): boolean => !element.dispatchEvent(event);
    return inputs.map((input) => {
      let isTaken = true;
      if ("key" in input) {
        isTaken = send(new KeyboardEvent("keydown", { key: input.key, cancelable: true }));
      } else if ("wheel" in input) {
        const [clientX, clientY] = input.at ?? [480, 270];
        isTaken = send(new WheelEvent("wheel", { deltaY: input.wheel, clientX, clientY, cancelable: true }));
      } else {
        const { drag, buttons = 1 } = input;
        send(new PointerEvent("pointerdown", { clientX: 480, clientY: 270, buttons }));
        send(new PointerEvent("pointermove", { clientX: 480 + drag[0], clientY: 270 + drag[1], buttons }));
        send(new PointerEvent("pointercancel"));
      }
      return { ...viewer.getCamera(), isTaken };
    });
  }, inputs);
}

const last = async (reader: Stage, ...inputs: Input[]): Promise<Camera> =>
  (await give(reader, ...inputs)).at(-1) as Camera;

test.describe("orbit limits", { tag: "@once" }, () => {
  test("each gesture stops exactly at its limit", async ({ reader }) => {
    await reader.call("load", limited({ distance: [30, 70], tilt: [20, 60], azimuth: [120, 200], pan: "terrain" }));
    // A drag of 3 pixels is one degree.
    expect(placeOf(await last(reader, { drag: [30, 30] }))).toBeNear([190, 50, 50], 1e-6);
    expect(placeOf(await last(reader, { drag: [1000, 500] }))).toBeNear([200, 60, 50], 1e-6);
    expect(placeOf(await last(reader, { drag: [-1000, -500] }))).toBeNear([120, 20, 50], 1e-6);
    expect(placeOf(await last(reader, { wheel: -600 }))).toBeNear([120, 20, 30], 1e-6);
    expect(placeOf(await last(reader, { drag: [0, 900], buttons: 4 }))).toBeNear([120, 20, 70], 1e-6);
    await reader.call("setCamera", seenFrom(180, 40, 50));
    expect((await last(reader, { drag: [9000, 9000], buttons: 2 })).target).toBeNear([0, 0, 0], 1e-6);
    expect((await last(reader, { drag: [-9000, -9000], buttons: 2 })).target).toBeNear([64, 0, 64], 1e-6);

    await reader.call("load", limited({ azimuth: [330, 40] }, seenFrom(350, 40, 50)));
    const turns = await give(reader, { drag: [60, 0] }, { drag: [900, 0] }, { drag: [-900, 0] });
    expect(
      turns.map((camera) => placeOf(camera)[0]),
      "through north",
    ).toBeNear([10, 40, 330], 1e-6);
    await reader.call("update", { orbit: { azimuth: [0, 360] } });
    expect(placeOf(await last(reader, { drag: [600, 0] }))[0], "a whole circle has no stop").toBeNear(170, 1e-6);
  });

  test("they hold through any run of gestures over hills", async ({ reader }) => {
    const hills = terrain(65, (x, z) => 6 + 6 * Math.sin(x / 7) * Math.cos(z / 9));
    const orbit: Orbit = { distance: [25, 70], tilt: [5, 60], azimuth: [100, 260], pan: "terrain" };
    await reader.call("load", { ...limited(orbit, seenFrom(180, 40, 50, [32, 6, 32])), terrain: hills });
    const keys = ["ArrowUp", "ArrowLeft", "ArrowRight", "ArrowDown", "+", "-"];
    const inputs = range(600).map((step): Input => {
      const [a, b, c] = range(3).map((part) => 2 * noise(step, part) - 1) as Vec3;
      const kinds: Input[] = [
        { drag: [400 * a, 150 * b] },
        { drag: [600 * a, 600 * b], buttons: 2 },
        { wheel: 700 * c, at: [480 + 470 * a, 270 + 260 * b] },
        { key: keys[Math.floor(3 + 3 * a)] as string },
      ];
      return kinds[Math.floor(4 * noise(step, 3))] as Input;
    });
    const stop = await record(reader);
    await give(reader, ...inputs);
    const moments = await stop();
    const extent = (values: number[]): number[] => [Math.min(...values), Math.max(...values)];
    expect(extent(moments.map((own) => placeOf(own)[0]))).toBeNear([100, 260], 1e-6);
    expect(extent(moments.map((own) => placeOf(own)[1]))).toBeNear([5, 60], 1e-6);
    expect(extent(moments.map((own) => placeOf(own)[2]))).toBeNear([25, 70], 1e-6);
    expect(extent(moments.flatMap(({ target }) => [target[0], target[2]]))).toBeNear([0, 64], 1e-6);
    expect(moments.filter(({ target }) => target[1] < -0.01 || target[1] > 12.01)).toEqual([]);
    expect(Math.min(...moments.map(({ clearance }) => clearance)), "it met the ground").toBeNear(1, 0.2);
  });

  test("without panning the target stays, and without zooming the page keeps its wheel", async ({ reader }) => {
    await reader.call("load", limited({ pan: false }));
    const zoomed = await last(reader, { drag: [99, 99], buttons: 2 }, { wheel: -200, at: [100, 400] });
    expect(zoomed.target).toBeNear(MIDDLE, 1e-9);
    expect(placeOf(zoomed)).toBeNear([180, 40, 50 * Math.exp(-0.3)], 1e-6);
    expect(placeOf(await last(reader, { key: "ArrowLeft" }))[0], "the arrows turn").toBeNear(188, 1e-6);

    await reader.call("load", limited({ zoom: false }));
    const tries = await give(reader, { wheel: 300 }, { key: "PageDown" }, { drag: [0, 99], buttons: 4 });
    expect(tries.map((own) => placeOf(own)[2])).toBeNear([50, 50, 50], 1e-9);
    expect(tries.slice(0, 2).map(({ isTaken }) => isTaken)).toEqual([false, false]);
    await reader.call("update", { orbit: null });
    expect(placeOf(await last(reader, { wheel: 200 }))[2]).toBeNear(50 * Math.exp(0.3), 1e-6);
  });

  test("a script may go outside, and a gesture, new limits or the opening view come inside", async ({ reader }) => {
    const orbit: Orbit = { distance: [30, 70], tilt: [50, 60], azimuth: [90, 150] };
    const far = seenFrom(200, 10, 200);
    await reader.call("load", limited(orbit, far));
    expect(await reader.call("getCamera")).toEqual(far);
    for (const move of ["setCamera", "flyTo"] as const) {
      expect(placeOf(await last(reader, { drag: [1, 0] }))).toBeNear([150, 50, 70], 1e-6);
      await reader.call(move, far);
      await reader.call("update", { exposure: 2 });
      expect(await reader.call("getCamera"), move).toEqual(far);
    }
    await reader.call("update", { orbit: { distance: [30, 60] } });
    expect(placeOf(await reader.call("getCamera"))).toBeNear([150, 50, 60], 1e-6);
    await reader.call("load", { ...limited({ ...orbit, distance: [20, 25] }), camera: undefined });
    expect(placeOf(await reader.call("getCamera")), "the opening view").toBeNear([150, 50, 25], 1e-6);

    await reader.call("update", { controls: "fly", camera: far, orbit });
    expect(placeOf(await reader.call("getCamera")).slice(0, 2)).toBeNear([200, 10], 1e-6);
    await reader.call("update", { controls: "orbit" });
    expect(placeOf(await reader.call("getCamera")), "back from flying").toBeNear([150, 50, 70], 1e-6);
  });

  test("the azimuth is from true north", async ({ reader }) => {
    // On a polar map, a place on the positive x axis has the pole to its left.
    const grid = `ncols 3\nnrows 3\nxllcorner 999985\nyllcorner -15\ncellsize 10\n${"0 0 0\n".repeat(3)}`;
    const ground = { src: file("polar.asc", grid), crs: "EPSG:3413" };
    await reader.call("load", { terrain: ground, layers, orbit: { azimuth: [0, 0] } });
    expect(placeOf(await reader.call("getCamera"))[0]).toBeNear(270, 0.01);
  });

  test("a real drag slows into a stop, goes on along it and leaves it at once; a pinch stops too", async ({
    stage,
  }) => {
    await stage.call("load", limited({ distance: [40, 70], azimuth: [120, 200] }));
    const { mouse } = stage.page;
    const stop = await record(stage);
    await mouse.move(10, 64);
    await mouse.down();
    await mouse.move(110, 64, { steps: 4 });
    await rested(stage);
    const azimuths = (await stop()).map((own) => placeOf(own)[0]);
    expect(Math.max(...azimuths)).toBeNear(200, 1e-6);
    expect(azimuths.filter((own) => own > 198 && own < 199.999).length, "frames in the last 2°").toBeGreaterThan(0);
    // A drag of the picture's height is half a turn.
    await mouse.move(110 - 32, 64 + 16);
    await mouse.up();
    expect(placeOf(await rested(stage))).toBeNear([200 - 45, 40 + 22.5, 50], 1e-6);
    const pinched = await touch(
      stage,
      [
        [54, 64],
        [14, 64],
      ],
      [
        [74, 64],
        [114, 64],
      ],
    );
    expect(length(minus(pinched.position, pinched.target))).toBeNear(40, 1e-6);
  });

  test("the element takes them as attributes, and auto-rotation swings between them", async ({ openPage, backend }) => {
    const src = sceneFile(plain({ layers, camera: seenFrom(180, 40, 50) }));
    const element = await embed(
      await openPage(),
      `<landscape-viewer src="${src}" backend="${backend}" quality="low" show="compass" orbit-azimuth="170 190" orbit-tilt="10 80"
        orbit-distance="20 90" orbit-pan="terrain" orbit-zoom="false"></landscape-viewer>`,
    );
    const orbit = { azimuth: [170, 190], tilt: [10, 80], distance: [20, 90], pan: "terrain", zoom: false };
    expect((await set(element)).orbit).toEqual(orbit);
    for (const pan of [true, false]) expect((await set(element, { "orbit-pan": String(pan) })).orbit?.pan).toBe(pan);
    await set(element, { "orbit-azimuth": "200 220" });
    await element.getByRole("button", { name: "Face north" }).click();
    expect(placeOf((await set(element)).camera as Camera)[0], "the compass keeps to them").toBeNear(200, 1e-6);
    await set(element, { "orbit-azimuth": "170 190" });
    const cameras = await element.evaluate(
      (own: Landscape) =>
        new Promise<Camera[]>((resolve) => {
          const [seen, start] = [[] as Camera[], performance.now()];
          // Each frame takes half a second.
          performance.now = (): number => start + 500 * seen.length;
          const request = requestAnimationFrame;
          window.requestAnimationFrame = (callback): number => request(() => callback(performance.now()));
          own.addEventListener("camerachange", ({ detail }) => seen.push(detail) === 40 && resolve([...seen]));
          own.autoRotate = true;
        }),
    );
    const azimuths = cameras.map((own) => placeOf(own)[0]);
    expect([Math.min(...azimuths), Math.max(...azimuths)]).toBeNear([170, 190], 1e-6);
    const steps = azimuths.slice(1).map((own, index) => Math.sign(own - Number(azimuths[index])));
    expect(steps.filter((sign, index) => sign !== steps[index - 1]).slice(0, 3), "to and fro").toEqual([-1, 1, -1]);
  });
});
