// Walking: a body, where it looks, and how the camera follows.
import { prefersReducedMotion } from "../../backend/device.ts";
import type { Vec3 } from "../../types.ts";
import { clamp, subtract } from "../../vector.ts";
import type { Point } from "../gestures.ts";
import { type FullCamera, type Orientation, type Pose, poseOf } from "../pose.ts";
import { type Body, SPEEDS, standingBody, stepBody } from "./body.ts";
import { followCamera } from "./follow-camera.ts";
import { contactAt, findStandingPlace, footingAt, MAX_WATER_DEPTH_M } from "./ground-contact.ts";
import { GroundPrefetch } from "./ground-prefetch.ts";
import type { Action, HeldInput } from "./input.ts";
import {
  type CameraAndAvatar,
  cameraAt,
  type Mode,
  moveToward,
  STEP_S,
  surfaceAt,
  type TerrainQueries,
  turnedBy,
  turnedByInput,
} from "./mode.ts";

const EYE_HEIGHT_M = 1.62;
/** The length of the boom, which holds the camera behind the head in the third person. */
const BOOM_M = { min: 1.5, initial: 4.5, max: 20 };
const BOOM_SECONDS = 0.1;
const DEFAULT_PITCH = 0.06;
/** The avatar is hidden if the camera is nearer than this, because it would see the inside of the head. */
const HIDDEN_WITHIN_M = 0.6;
/** A camera's target is this far ahead in the first person, and at the head in the third. */
export const FIRST_PERSON_RANGE_M = 0.1;
/** Walking starts under a camera that is lower than this, and otherwise at the ground that the camera looks at. */
const LOW_CAMERA_M = 100;

type WalkState = Body &
  Orientation & {
    fov: number;
    /** The boom's length now, and the one chosen for the third person. */
    boom: number;
    chosenBoom: number;
    /** These three are 0 or 1. */
    firstPerson: number;
    jumps: number;
    /** A place to stand is still to be found, once the heights there are final. */
    needsPlacing: number;
  };

export class Walk implements Mode<WalkState> {
  readonly #terrain: TerrainQueries;
  readonly #onHeightsArrived: () => void;
  #prefetch: GroundPrefetch;

  constructor(terrain: TerrainQueries, onHeightsArrived: () => void) {
    this.#terrain = terrain;
    this.#onHeightsArrived = onHeightsArrived;
    this.#prefetch = new GroundPrefetch(terrain, onHeightsArrived);
  }

  #groundAt(x: number, z: number): number {
    return footingAt(this.#terrain, x, z) ?? this.#terrain.shown()?.yRange[0] ?? 0;
  }

  #place(state: WalkState): WalkState {
    if (!state.needsPlacing || !this.isReady(state)) return state;
    const [x, z] = findStandingPlace(this.#terrain, [state.x, state.z]);
    return { ...state, ...standingBody(x, this.#groundAt(x, z), z, state.facing), needsPlacing: 0 };
  }

  /** At or near a point, with the default camera. */
  atPoint([x, z]: Point, { heading, fov }: Pose, before?: WalkState): WalkState {
    const { firstPerson = 0, chosenBoom = BOOM_M.initial } = before ?? {};
    return this.#place({
      ...standingBody(x, this.#groundAt(x, z), z, heading),
      ...{ heading, fov, firstPerson, chosenBoom, jumps: 0, needsPlacing: 1 },
      ...(firstPerson ? { pitch: 0, boom: 0 } : { pitch: DEFAULT_PITCH, boom: chosenBoom }),
    });
  }

  /** The inverse of `output`, for a camera that came from there. */
  fromCamera(camera: FullCamera, before?: WalkState): WalkState {
    const terrain = this.#terrain;
    const { position, target } = camera;
    const pose = poseOf(camera);
    const { pitch, distance } = pose;
    const at = ([x, , z]: Vec3): WalkState => this.atPoint([x, z], pose, before);
    const isLow = position[1] - surfaceAt(terrain, position[0], position[2]) < LOW_CAMERA_M;
    // A first-person camera has its target just ahead. A third-person one has it at eye height.
    if (distance < 3 * FIRST_PERSON_RANGE_M) return { ...at(position), pitch, firstPerson: 1, boom: 0 };
    if (
      Math.abs(target[1] - this.#groundAt(target[0], target[2]) - EYE_HEIGHT_M) < 0.01 &&
      distance < BOOM_M.max + 0.01
    ) {
      const chosenBoom = clamp(distance, BOOM_M.min, BOOM_M.max);
      return { ...at(target), pitch, firstPerson: 0, chosenBoom, boom: chosenBoom };
    }
    if (distance < BOOM_M.max) return at(target);
    return at(isLow ? position : (terrain.raycast(position, subtract(target, position)) ?? target));
  }

  onSceneChange(state: WalkState): WalkState {
    this.#prefetch = new GroundPrefetch(this.#terrain, this.#onHeightsArrived);
    const contact = contactAt(this.#terrain, state.x, state.z);
    return this.#place(contact && contact.depth <= MAX_WATER_DEPTH_M ? state : { ...state, needsPlacing: 1 });
  }

  isReady({ x, z }: WalkState): boolean {
    return this.#prefetch.isFinalAt(x, z);
  }

  applyAction(state: WalkState, { press, look, zoom = 0 }: Action): WalkState {
    const firstPerson = press === "view" ? 1 - state.firstPerson : state.firstPerson;
    const chosenBoom = clamp(state.chosenBoom * Math.exp(firstPerson ? 0 : zoom), BOOM_M.min, BOOM_M.max);
    return {
      ...state,
      ...turnedBy(state, look),
      ...{ firstPerson, chosenBoom },
      ...(press === "jump" && { jumps: 1 }),
      ...((press === "view" || zoom !== 0) && prefersReducedMotion() && { boom: firstPerson ? 0 : chosenBoom }),
    };
  }

  step(before: WalkState, held: HeldInput): WalkState {
    const state = this.#place(before);
    const orientation = turnedByInput(state, held);
    const speed = held.isFast ? SPEEDS.run : SPEEDS.walk;
    const [sin, cos] = [speed * Math.sin(orientation.heading), speed * Math.cos(orientation.heading)];
    const velocity: Point = [held.right * cos + held.ahead * sin, held.right * sin - held.ahead * cos];
    const goal = state.firstPerson ? 0 : state.chosenBoom;
    const boom = moveToward(state.boom, goal, (Math.abs(goal - state.boom) * STEP_S) / BOOM_SECONDS + 0.002);
    return {
      ...state,
      ...stepBody(this.#terrain, state, { velocity, jumps: state.jumps === 1 }),
      ...orientation,
      boom,
      jumps: 0,
    };
  }

  output(state: WalkState): CameraAndAvatar {
    const { x, z, fov } = state;
    // The ground is read again: a state blended between two steps may be off it, and streamed heights may have changed.
    const ground = footingAt(this.#terrain, x, z) ?? state.y;
    const y = state.inAir ? Math.max(state.y, ground) : ground;
    const { eye, length, ...orientation } = followCamera(this.#terrain, [x, y + EYE_HEIGHT_M, z], state, state.boom);
    const facing = ((((state.facing * 180) / Math.PI) % 360) + 360) % 360;
    return {
      camera: cameraAt(eye, orientation, Math.max(length, FIRST_PERSON_RANGE_M), fov),
      avatar: length < HIDDEN_WITHIN_M ? [] : [x, y, z, facing, state.gaitCycles % 1, state.pace, state.airBlend],
    };
  }
}
