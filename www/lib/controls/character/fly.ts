// Flying. Speed follows the height above ground, so the land seems to pass at one pace from any height.
import { add, clamp, scale } from "../../vector.ts";
import { type FullCamera, forwardOf, type Orientation, poseOf } from "../pose.ts";
import type { Action, HeldInput } from "./input.ts";
import {
  type CameraAndAvatar,
  cameraAt,
  isSame,
  type Mode,
  moveToward,
  STEP_S,
  sizeOf,
  type TerrainQueries,
  turnedBy,
  turnedByInput,
} from "./mode.ts";

const HEIGHTS_PER_SECOND = 0.6;
/** Below this height, in multiples of the camera's minimum clearance, the speed falls no further. */
const MIN_SPEED_CLEARANCES = 5;
const FAST_FACTOR = 3;
const THROTTLE_PER_SECOND = 6;
const ZOOM_SECONDS = 0.1;

type FlyState = Orientation & {
  x: number;
  y: number;
  z: number;
  /** The throttle on each axis, and the factor for going fast. All four ease toward what is held. */
  right: number;
  ahead: number;
  up: number;
  boost: number;
  /** Forward distance from the wheel that is still to be travelled, in multiples of the height above ground. */
  wheelDistance: number;
  /** To the camera's target. */
  range: number;
  fov: number;
};

export class Fly implements Mode<FlyState> {
  readonly #terrain: TerrainQueries;
  /** So that a camera that was set reads back exactly. */
  #given: { state: FlyState; camera: FullCamera } | undefined;

  constructor(terrain: TerrainQueries) {
    this.#terrain = terrain;
  }

  fromCamera(camera: FullCamera): FlyState {
    const [x, y, z] = camera.position;
    const { heading, pitch, distance: range, fov } = poseOf(camera);
    const state = { x, y, z, heading, pitch, range, fov, right: 0, ahead: 0, up: 0, boost: 1, wheelDistance: 0 };
    this.#given = { state, camera };
    return state;
  }

  onSceneChange(state: FlyState): FlyState {
    return state;
  }

  isReady(): boolean {
    return true;
  }

  applyAction(state: FlyState, { look, zoom = 0 }: Action): FlyState {
    return { ...state, ...turnedBy(state, look), wheelDistance: state.wheelDistance - zoom };
  }

  step(state: FlyState, held: HeldInput): FlyState {
    const orientation = turnedByInput(state, held);
    const eased = (axis: "right" | "ahead" | "up"): number =>
      moveToward(state[axis], held[axis], THROTTLE_PER_SECOND * STEP_S);
    const [right, ahead, up] = [eased("right"), eased("ahead"), eased("up")];
    const boost = moveToward(state.boost, held.isFast ? FAST_FACTOR : 1, THROTTLE_PER_SECOND * STEP_S);
    const wheelDistance = moveToward(
      state.wheelDistance,
      0,
      (Math.abs(state.wheelDistance) * STEP_S) / ZOOM_SECONDS + 1e-4,
    );
    const next = { ...state, ...orientation, right, ahead, up, boost, wheelDistance };
    if (right === 0 && ahead === 0 && up === 0 && state.wheelDistance === 0) return next;

    const [clearance, farthest] = this.#terrain.distanceLimits();
    const height = Math.max(
      state.y - this.#terrain.floorAt(state.x, state.z) + clearance,
      MIN_SPEED_CLEARANCES * clearance,
    );
    const pace = height * HEIGHTS_PER_SECOND * boost * STEP_S;
    const [east, rise, south] = add(
      scale(forwardOf(orientation), ahead * pace + (state.wheelDistance - wheelDistance) * height),
      scale([right * Math.cos(orientation.heading), up, right * Math.sin(orientation.heading)], pace),
    );
    // Speed grows with height, so without a limit the land would soon be lost from sight.
    const within = (from: number, by: number, centre: number): number =>
      clamp(from + by, Math.min(from, centre - farthest), Math.max(from, centre + farthest));
    const [width, depth] = sizeOf(this.#terrain);
    const [x, z] = [within(state.x, east, width / 2), within(state.z, south, depth / 2)];
    const y = within(state.y, rise, this.#terrain.shown()?.yRange[0] ?? 0);
    return { ...next, x, y: Math.max(y, this.#terrain.floorAt(x, z)), z };
  }

  output(state: FlyState): CameraAndAvatar {
    if (this.#given && isSame(this.#given.state, state)) return { camera: this.#given.camera, avatar: [] };
    return { camera: cameraAt([state.x, state.y, state.z], state, state.range, state.fov), avatar: [] };
  }
}
