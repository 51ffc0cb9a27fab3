// Walking: a body, where it looks, and how the camera follows.
import { prefersReducedMotion } from "../../backend/device.ts";
import type { Vec3 } from "../../types.ts";
import { clamp, subtract } from "../../vector.ts";
import type { Point } from "../gestures.ts";
import { type FullCamera, type Pose, poseOf } from "../pose.ts";
import { type Body, SPEEDS, standing, walked } from "./body.ts";
import { followed } from "./follow.ts";
import { DEEPEST_M, footingAt, standingPlace } from "./footing.ts";
import type { Action, Intent } from "./input.ts";
import {
  cameraAt,
  type Gaze,
  looked,
  type Mode,
  STEP_S,
  steered,
  surfaceAt,
  type TerrainQueries,
  toward,
  type View,
} from "./mode.ts";
import { Survey } from "./survey.ts";

const EYES_M = 1.62;
const BOOM_M = { least: 1.5, usual: 4.5, most: 20 };
const BOOM_SECONDS = 0.1;
const USUAL_PITCH = 0.06;
/** Any nearer, and the camera would see the inside of the head. */
const HIDDEN_WITHIN_M = 0.6;
/** A camera's target is this far ahead in the first person, and at the head in the third. */
export const FIRST_PERSON_RANGE_M = 0.1;
/** A higher camera is looking at a place, rather than being in one. */
const LOW_CAMERA_M = 100;

type Walker = Body &
  Gaze & {
    fov: number;
    /** The boom's length now, and the one chosen for the third person. */
    boom: number;
    chosenBoom: number;
    /** These three are 0 or 1. */
    firstPerson: number;
    jumps: number;
    /** It has yet to find a standing place. */
    lost: number;
  };

export class Walk implements Mode<Walker> {
  readonly #world: TerrainQueries;
  readonly #onGround: () => void;
  #survey: Survey;

  constructor(world: TerrainQueries, onGround: () => void) {
    this.#world = world;
    this.#onGround = onGround;
    this.#survey = new Survey(world, onGround);
  }

  #groundAt(x: number, z: number): number {
    return this.#world.heightAt(x, z) ?? this.#world.shown()?.yRange[0] ?? 0;
  }

  #found(state: Walker): Walker {
    if (!state.lost || !this.isReady(state)) return state;
    const [x, z] = standingPlace(this.#world, [state.x, state.z]);
    return { ...state, ...standing(x, this.#groundAt(x, z), z, state.facing), lost: 0 };
  }

  /** At or near a point, with the usual view. */
  placedAt([x, z]: Point, { heading, fov }: Pose, before?: Walker): Walker {
    const { firstPerson = 0, chosenBoom = BOOM_M.usual } = before ?? {};
    return this.#found({
      ...standing(x, this.#groundAt(x, z), z, heading),
      ...{ heading, fov, firstPerson, chosenBoom, jumps: 0, lost: 1 },
      ...(firstPerson ? { pitch: 0, boom: 0 } : { pitch: USUAL_PITCH, boom: chosenBoom }),
    });
  }

  /** The inverse of `view`, for a camera that came from there. */
  placed(camera: FullCamera, before?: Walker): Walker {
    const [world, { position, target }, pose] = [this.#world, camera, poseOf(camera)];
    const { pitch, distance } = pose;
    const at = ([x, , z]: Vec3): Walker => this.placedAt([x, z], pose, before);
    const isLow = position[1] - surfaceAt(world, position[0], position[2]) < LOW_CAMERA_M;
    if (distance < 3 * FIRST_PERSON_RANGE_M) return { ...at(position), pitch, firstPerson: 1, boom: 0 };
    if (Math.abs(target[1] - this.#groundAt(target[0], target[2]) - EYES_M) < 0.01 && distance < BOOM_M.most + 0.01) {
      const chosenBoom = clamp(distance, BOOM_M.least, BOOM_M.most);
      return { ...at(target), pitch, firstPerson: 0, chosenBoom, boom: chosenBoom };
    }
    if (distance < BOOM_M.most) return at(target);
    return at(isLow ? position : (world.raycast(position, subtract(target, position)) ?? target));
  }

  refreshed(state: Walker): Walker {
    this.#survey = new Survey(this.#world, this.#onGround);
    const footing = footingAt(this.#world, state.x, state.z);
    return this.#found(footing && footing.depth <= DEEPEST_M ? state : { ...state, lost: 1 });
  }

  isReady({ x, z }: Walker): boolean {
    return this.#survey.isFinalAt(x, z);
  }

  acted(state: Walker, { press, look, zoom = 0 }: Action): Walker {
    const firstPerson = press === "view" ? 1 - state.firstPerson : state.firstPerson;
    const chosenBoom = clamp(state.chosenBoom * Math.exp(firstPerson ? 0 : zoom), BOOM_M.least, BOOM_M.most);
    return {
      ...state,
      ...looked(state, look),
      ...{ firstPerson, chosenBoom },
      ...(press === "jump" && { jumps: 1 }),
      ...((press === "view" || zoom !== 0) && prefersReducedMotion() && { boom: firstPerson ? 0 : chosenBoom }),
    };
  }

  stepped(before: Walker, intent: Intent): Walker {
    const state = this.#found(before);
    const gaze = steered(state, intent);
    const speed = intent.isFast ? SPEEDS.run : SPEEDS.walk;
    const [sin, cos] = [speed * Math.sin(gaze.heading), speed * Math.cos(gaze.heading)];
    const wanted: Point = [intent.right * cos + intent.ahead * sin, intent.right * sin - intent.ahead * cos];
    const goal = state.firstPerson ? 0 : state.chosenBoom;
    const boom = toward(state.boom, goal, (Math.abs(goal - state.boom) * STEP_S) / BOOM_SECONDS + 0.002);
    return { ...state, ...walked(this.#world, state, wanted, state.jumps === 1), ...gaze, boom, jumps: 0 };
  }

  view(state: Walker): View {
    const { x, z, fov } = state;
    // Between two steps the ground may bend, and before they start it may not be final.
    const ground = this.#world.heightAt(x, z) ?? state.y;
    const y = state.aloft ? Math.max(state.y, ground) : ground;
    const { eye, length, ...gaze } = followed(this.#world, [x, y + EYES_M, z], state, state.boom);
    const facing = ((((state.facing * 180) / Math.PI) % 360) + 360) % 360;
    return {
      camera: cameraAt(eye, gaze, Math.max(length, FIRST_PERSON_RANGE_M), fov),
      avatar: length < HIDDEN_WITHIN_M ? [] : [x, y, z, facing, state.cycles % 1, state.pace, state.airborne],
    };
  }
}
