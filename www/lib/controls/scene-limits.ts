// The scene's `orbit` limits. This code is fetched only for a scene that has them.
//
// They cut short the motion that is still to be applied, and not the camera itself. So the camera slows down into a
// stop, never passes it, and leaves it as soon as the gesture turns back.
import type { Scene } from "../generated/scene.ts";
import { type ShownScene, terrainSize } from "../scene/shown-scene.ts";
import type { Vec3 } from "../types.ts";
import { add, clamp, distance, subtract } from "../vector.ts";
import { aboveGround, MAX_PITCH, type OrbitLimits, type OrbitMotion, stoppedByGround } from "./orbit.ts";
import { cameraOf, type FullCamera, type Pose, poseOf, shortestTurn } from "./pose.ts";

type Range = readonly [min: number, max: number];

const RADIANS = Math.PI / 180;
const UNLIMITED: Range = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
/** Auto-rotation slows down over this angle before it turns back, to this share of its speed. */
const BRAKING_RAD = 0.1;
const SLOWEST_SHARE = 0.1;
/** Less motion than this, in radians or shares of the distance, is only rounding. */
const ROUNDING = 1e-9;

/** From outside the range, a value may come nearer to it, and go no farther. */
const held = (value: number, from: number, [min, max]: Range): number =>
  clamp(value, Math.min(min, from), Math.max(max, from));
const clamped = (value: number, _from: number, range: Range): number => clamp(value, ...range);

export class SceneLimits {
  readonly #terrain: OrbitLimits;
  #orbit: NonNullable<Scene["orbit"]> = {};
  #distance = UNLIMITED;
  #pitch = UNLIMITED;
  /** The middle of the headings that are allowed, and the turns from it that are. */
  #middle = 0;
  #turn = UNLIMITED;
  /** Where the target may be, along each axis. */
  #box: Range[] = [];
  /** Of auto-rotation: 1 is clockwise. */
  #direction = 1;

  constructor(terrain: OrbitLimits) {
    this.#terrain = terrain;
  }

  /** Returns whether the scene's limits differ from the last one's. */
  setScene({ scene, info, yRange }: ShownScene): boolean {
    const orbit = scene.orbit ?? {};
    const isNew = JSON.stringify(orbit) !== JSON.stringify(this.#orbit);
    const [from, to] = orbit.azimuth ?? [0, 360];
    const half = ((((to - from) % 360) + 360) % 360) * (RADIANS / 2);
    const [width, depth] = terrainSize({ info });
    this.#orbit = orbit;
    // The camera can never be at its target, nor so far away that the terrain is lost.
    const [nearest, farthest] = this.#terrain.distanceLimits();
    const [near, far] = orbit.distance ?? [0, Number.POSITIVE_INFINITY];
    this.#distance = [Math.min(near, farthest), Math.max(far, nearest)];
    this.#pitch = orbit.tilt ? [orbit.tilt[0] * RADIANS, orbit.tilt[1] * RADIANS] : UNLIMITED;
    // An azimuth says where the camera is, and a heading where it faces.
    this.#middle = (from + info.north + 180) * RADIANS + half;
    this.#turn = Math.abs(to - from) >= 360 ? UNLIMITED : [-half, half];
    const heights: Range = [yRange[0], Math.max(yRange[1], info.waterLevel ?? yRange[1])];
    this.#box = orbit.pan === "terrain" ? [[0, width], heights, [0, depth]] : [];
    return isNew;
  }

  allows(gesture: "pan" | "zoom" | "turn"): boolean {
    return gesture === "turn" ? this.#turn[1] > 0 : this.#orbit[gesture] !== false;
  }

  #inBox(point: Vec3, from: Vec3, limit: typeof held): Vec3 {
    return point.map((own, axis) => limit(own, from[axis] as number, this.#box[axis] ?? UNLIMITED)) as Vec3;
  }

  /** The motion, as far as it stays inside. With `returns`, it also brings back a camera that is outside. */
  confined(motion: OrbitMotion, { target, distance, heading, pitch }: Pose, returns: boolean): OrbitMotion {
    const limit = returns ? clamped : held;
    const change = (from: number, by: number, range: Range): number => {
      const goal = limit(from + by, from, range);
      return goal === from + by ? by : goal - from;
    };
    const [near, far] = this.#distance;
    return {
      heading: change(shortestTurn(this.#middle, heading), motion.heading, this.#turn),
      pitch: change(pitch, motion.pitch, this.#pitch),
      zoom: change(0, motion.zoom, [Math.log(near / distance), Math.log(far / distance)]),
      shift: subtract(this.#inBox(add(target, motion.shift), target, limit), target),
    };
  }

  /** Where the target may go from `from`. A zoom toward the cursor moves it too. */
  heldTarget(target: Vec3, from: Vec3): Vec3 {
    return this.#inBox(target, from, held);
  }

  heldDistance(metres: number, from: number): number {
    return this.allows("zoom") ? held(metres, from, this.#distance) : from;
  }

  /** Where lifting the camera would take it past a limit of distance, it swings up about the target instead. */
  aboveGround(camera: FullCamera): FullCamera {
    const lifted = aboveGround(camera, this.#terrain);
    const pose = poseOf(camera);
    const metres = distance(lifted.position, lifted.target);
    if (this.heldDistance(metres, pose.distance) === metres) return lifted;
    const swung = stoppedByGround(pose, MAX_PITCH, this.#terrain);
    return swung.pitch < MAX_PITCH ? cameraOf(swung) : lifted;
  }

  /** The nearest camera that is inside, which may be this very one. */
  inside(camera: FullCamera): FullCamera {
    const pose = poseOf(camera);
    const { heading, pitch, zoom, shift } = this.confined(
      { heading: 0, pitch: 0, zoom: 0, shift: [0, 0, 0] },
      pose,
      true,
    );
    if (Math.hypot(heading, pitch, zoom, Math.hypot(...shift) / pose.distance) < ROUNDING) return camera;
    return this.aboveGround(
      cameraOf({
        target: add(pose.target, shift),
        distance: pose.distance * Math.exp(zoom),
        heading: pose.heading + heading,
        pitch: Math.min(pose.pitch + pitch, MAX_PITCH),
        fov: pose.fov,
      }),
    );
  }

  /** The heading after a step of auto-rotation, which swings to and fro between the ends. */
  autoRotated(heading: number, step: number): number {
    const from = shortestTurn(this.#middle, heading);
    const room = this.#turn[1] - Math.abs(from);
    if (room < ROUNDING) this.#direction = -Math.sign(from);
    const share = clamp(Math.sqrt(Math.abs(room) / BRAKING_RAD), SLOWEST_SHARE, 1);
    return this.#middle + held(from + this.#direction * share * step, from, this.#turn);
  }
}
