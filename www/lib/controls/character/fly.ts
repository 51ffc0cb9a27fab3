// Free flight. Speed follows the height above ground, so the land seems to pass at one pace from any height.
import { add, clamp, scale } from "../../vector.ts";
import { type FullCamera, poseOf } from "../pose.ts";
import type { Action, Intent } from "./input.ts";
import {
  cameraAt,
  forwardOf,
  type Gaze,
  isSame,
  looked,
  type Mode,
  STEP_S,
  sizeOf,
  steered,
  type TerrainQueries,
  toward,
  type View,
} from "./mode.ts";

const HEIGHTS_PER_SECOND = 0.6;
/** The height that sets the least speed, in the camera's least clearances. */
const LOWEST = 5;
const FAST = 3;
const THROTTLE_PER_SECOND = 6;
const ZOOM_SECONDS = 0.1;

/** `right`, `ahead`, `up` and `boost` are the throttle, which eases toward the intent. `surge` is the wheel's debt. */
type Flyer = Gaze & Record<"x" | "y" | "z" | "right" | "ahead" | "up" | "boost" | "surge" | "range" | "fov", number>;

export class Fly implements Mode<Flyer> {
  readonly #world: TerrainQueries;
  /** So that a camera that was set reads back exactly. */
  #given: { state: Flyer; camera: FullCamera } | undefined;

  constructor(world: TerrainQueries) {
    this.#world = world;
  }

  placed(camera: FullCamera): Flyer {
    const [[x, y, z], { heading, pitch, distance: range, fov }] = [camera.position, poseOf(camera)];
    const state = { x, y, z, heading, pitch, range, fov, right: 0, ahead: 0, up: 0, boost: 1, surge: 0 };
    this.#given = { state, camera };
    return state;
  }

  refreshed(state: Flyer): Flyer {
    return state;
  }

  isReady(): boolean {
    return true;
  }

  acted(state: Flyer, { look, zoom = 0 }: Action): Flyer {
    return { ...state, ...looked(state, look), surge: state.surge - zoom };
  }

  stepped(state: Flyer, intent: Intent): Flyer {
    const gaze = steered(state, intent);
    const eased = (axis: "right" | "ahead" | "up"): number =>
      toward(state[axis], intent[axis], THROTTLE_PER_SECOND * STEP_S);
    const [right, ahead, up] = [eased("right"), eased("ahead"), eased("up")];
    const boost = toward(state.boost, intent.isFast ? FAST : 1, THROTTLE_PER_SECOND * STEP_S);
    const surge = toward(state.surge, 0, (Math.abs(state.surge) * STEP_S) / ZOOM_SECONDS + 1e-4);
    const next = { ...state, ...gaze, right, ahead, up, boost, surge };
    if (right === 0 && ahead === 0 && up === 0 && state.surge === 0) return next;

    const [clearance, farthest] = this.#world.distanceLimits();
    const height = Math.max(state.y - this.#world.floorAt(state.x, state.z) + clearance, LOWEST * clearance);
    const pace = height * HEIGHTS_PER_SECOND * boost * STEP_S;
    const [east, rise, south] = add(
      scale(forwardOf(gaze), ahead * pace + (state.surge - surge) * height),
      scale([right * Math.cos(gaze.heading), up, right * Math.sin(gaze.heading)], pace),
    );
    // Speed grows with height, so without a limit the land would soon be lost from sight.
    const within = (from: number, by: number, centre: number): number =>
      clamp(from + by, Math.min(from, centre - farthest), Math.max(from, centre + farthest));
    const [width, depth] = sizeOf(this.#world);
    const [x, z] = [within(state.x, east, width / 2), within(state.z, south, depth / 2)];
    const y = within(state.y, rise, this.#world.shown()?.yRange[0] ?? 0);
    return { ...next, x, y: Math.max(y, this.#world.floorAt(x, z)), z };
  }

  view(state: Flyer): View {
    if (this.#given && isSame(this.#given.state, state)) return { camera: this.#given.camera, avatar: [] };
    return { camera: cameraAt([state.x, state.y, state.z], state, state.range, state.fov), avatar: [] };
  }
}
