// The character controller, for walking and flying. It feeds the input devices into fixed steps, and moves the camera
// smoothly to where the character is. This code is fetched on first use.
import { prefersReducedMotion } from "../../backend/device.ts";
import { add, distance, scale, subtract } from "../../vector.ts";
import { aboveGround } from "../orbit.ts";
import { type FullCamera, poseOf } from "../pose.ts";
import { FixedStepper } from "./fixed-stepper.ts";
import { Fly } from "./fly.ts";
import { watchGamepads } from "./gamepad.ts";
import { type Action, combined, type HeldInput, NOTHING_HELD, type ReportInput } from "./input.ts";
import { KEYS, type KeyboardFocus, watchKeyboard } from "./keyboard.ts";
import type { CameraAndAvatar, Mode, NumericState, TerrainQueries } from "./mode.ts";
import { type TouchButton, watchTouch } from "./touch.ts";
import { Transition, transitionSeconds } from "./transition.ts";
import { FIRST_PERSON_RANGE_M, Walk } from "./walk.ts";

export type { TerrainQueries };
export type Kind = "walk" | "fly";

const TOUCH_BUTTONS: Record<Kind, TouchButton[]> = {
  walk: [
    { label: "Jump", press: "jump" },
    { label: "View", press: "view" },
  ],
  fly: [
    { label: "Down", up: -1 },
    { label: "Up", up: 1 },
  ],
};
/** If only sky is in the middle of the view when orbiting starts, its target is at least this far away. */
const MIN_ORBIT_M = 20;

export class CharacterController {
  readonly kind: Kind;
  readonly #terrain: TerrainQueries;
  readonly #wake: () => void;
  readonly #mode: Mode<NumericState>;
  readonly #stepper: FixedStepper<NumericState>;
  readonly #ended = new AbortController();
  readonly #heldByDevice = new Map<ReportInput, HeldInput>();
  /** The last camera that this produced. */
  #camera: FullCamera;
  /** The last camera that was set from outside. */
  #given: FullCamera;
  #transition: Transition | undefined;
  #isStale = true;

  constructor(kind: Kind, camera: FullCamera, terrain: TerrainQueries, focus: KeyboardFocus, wake: () => void) {
    this.kind = kind;
    this.#terrain = terrain;
    this.#wake = (): void => {
      this.#isStale = true;
      wake();
    };
    this.#camera = this.#given = camera;
    this.#mode = kind === "walk" ? new Walk(terrain, this.#wake) : new Fly(terrain);
    const start = this.#mode.fromCamera(kind === "fly" ? aboveGround(camera, terrain) : camera);
    this.#stepper = new FixedStepper(this.#mode, start);
    void this.#startTransition(start);

    const { signal } = this.#ended;
    watchKeyboard(focus, this.#newReport(), signal);
    watchGamepads(focus.element, this.#newReport(), signal);
    watchTouch(focus.element, TOUCH_BUTTONS[kind], () => this.#newReport(), signal);
  }

  get isMoving(): boolean {
    return this.#isStale || this.#transition !== undefined || this.#stepper.isMoving;
  }

  handlesKey(code: string): boolean {
    return code in KEYS;
  }

  #newReport(): ReportInput {
    const report: ReportInput = (time, held, press) => {
      if (!press && JSON.stringify(held) === JSON.stringify(this.#heldByDevice.get(report) ?? NOTHING_HELD)) return;
      this.#heldByDevice.set(report, held);
      this.act({ press }, time);
    };
    return report;
  }

  act(action: Action, time = performance.now()): void {
    // In flying, input ends a transition where the camera is now. A walker starts to move while the transition goes on.
    if (this.kind === "fly" && this.#transition) this.set(this.#camera);
    this.#stepper.add({ ...action, time, held: combined([...this.#heldByDevice.values()]) });
    this.#wake();
  }

  #endTransition(): void {
    this.#transition?.finish();
    this.#transition = undefined;
  }

  #startTransition(state: NumericState, wantedSeconds?: number): Promise<void> {
    this.#endTransition();
    this.#stepper.state = state;
    const [from, to] = [this.#camera, this.#mode.output(state).camera];
    const isThere = distance(from.position, to.position) + distance(from.target, to.target) < 1e-6;
    const seconds = prefersReducedMotion() ? 0 : (wantedSeconds ?? (isThere ? 0 : transitionSeconds(from, to)));
    return new Promise((resolve) => {
      this.#transition = new Transition(this.#terrain, from, seconds, resolve);
      this.#wake();
    });
  }

  set(camera: FullCamera): CameraAndAvatar {
    this.#endTransition();
    this.#given = camera;
    this.#stepper.state = this.#mode.fromCamera(camera, this.#stepper.state);
    return this.#show(this.#mode.output(this.#stepper.state));
  }

  flyTo(camera: FullCamera, seconds: number): Promise<void> {
    this.#given = camera;
    return this.#startTransition(this.#mode.fromCamera(camera, this.#stepper.state), seconds);
  }

  async walkFrom(x: number, z: number): Promise<void> {
    const state = this.#mode.atPoint?.([x, z], poseOf(this.#camera), this.#stepper.state);
    if (state) await this.#startTransition(state);
  }

  /** Call when the scene has changed. */
  refresh(): void {
    this.#stepper.refresh();
    this.#wake();
  }

  /** If `seconds` is infinite, all motion runs to its end at once. */
  advance(seconds: number): CameraAndAvatar {
    this.#isStale = false;
    const output = this.#mode.output(
      Number.isFinite(seconds) ? this.#stepper.advance(performance.now()) : this.#stepper.settle(),
    );
    const camera = this.#transition?.advance(seconds, output.camera);
    if (!camera) this.#endTransition();
    return this.#show({ ...output, camera: camera ?? output.camera });
  }

  #show(output: CameraAndAvatar): CameraAndAvatar {
    this.#camera = output.camera;
    return output;
  }

  /** Stops listening, and gives the same view with a target that suits orbiting. */
  end(): FullCamera {
    this.#ended.abort();
    this.#endTransition();
    const camera = this.#camera;
    const { position, target } = camera;
    const range = distance(position, target);
    if (camera === this.#given || (this.kind === "walk" && range > 2 * FIRST_PERSON_RANGE_M)) return camera;
    const forward = subtract(target, position);
    const seen = this.#terrain.raycast(position, forward);
    const isApart = seen !== null && distance(position, seen) > 0;
    return { ...camera, target: isApart ? seen : add(position, scale(forward, Math.max(MIN_ORBIT_M / range, 1))) };
  }
}
