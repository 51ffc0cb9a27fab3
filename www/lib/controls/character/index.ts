// Walking and flying, fetched only when one is chosen. A pilot joins the devices, the steps and the hand-over.
import { prefersReducedMotion } from "../../backend/device.ts";
import { add, distance, scale, subtract } from "../../vector.ts";
import { aboveGround } from "../orbit.ts";
import { type FullCamera, poseOf } from "../pose.ts";
import { Fly } from "./fly.ts";
import { watchGamepads } from "./gamepad.ts";
import { Handover, secondsBetween } from "./handover.ts";
import { type Action, combined, type Intent, NO_INTENT, type Report } from "./input.ts";
import { KEYS, watchKeyboard } from "./keyboard.ts";
import type { Mode, Numbers, TerrainQueries, View } from "./mode.ts";
import { Stepper } from "./stepper.ts";
import { type TouchButton, watchTouch } from "./touch.ts";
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
/** What is orbited afterwards, if only sky is in the middle of the view. */
const MIN_ORBIT_M = 20;

export class CharacterController {
  readonly kind: Kind;
  readonly #world: TerrainQueries;
  readonly #wake: () => void;
  readonly #mode: Mode<Numbers>;
  readonly #stepper: Stepper<Numbers>;
  readonly #ended = new AbortController();
  readonly #intents = new Map<Report, Intent>();
  /** The camera that was last given out, and the last that was given. */
  #camera: FullCamera;
  #given: FullCamera;
  #handover: Handover | undefined;
  #isStale = true;

  constructor(kind: Kind, camera: FullCamera, world: TerrainQueries, element: HTMLElement, wake: () => void) {
    this.kind = kind;
    this.#world = world;
    this.#wake = (): void => {
      this.#isStale = true;
      wake();
    };
    this.#camera = this.#given = camera;
    this.#mode = kind === "walk" ? new Walk(world, this.#wake) : new Fly(world);
    const start = this.#mode.placed(kind === "fly" ? aboveGround(camera, world) : camera);
    this.#stepper = new Stepper(this.#mode, start);
    void this.#glide(start);

    const { signal } = this.#ended;
    watchKeyboard(element, this.#newReport(), signal);
    watchGamepads(element, this.#newReport(), signal);
    watchTouch(element, TOUCH_BUTTONS[kind], () => this.#newReport(), signal);
  }

  get isMoving(): boolean {
    return this.#isStale || this.#handover !== undefined || this.#stepper.isMoving;
  }

  takesKey(code: string): boolean {
    return code in KEYS;
  }

  #newReport(): Report {
    const report: Report = (time, intent, press) => {
      if (!press && JSON.stringify(intent) === JSON.stringify(this.#intents.get(report) ?? NO_INTENT)) return;
      this.#intents.set(report, intent);
      this.act({ press }, time);
    };
    return report;
  }

  act(action: Action, time = performance.now()): void {
    // A flyer takes over in mid-air. A walker cannot, and sets off while the camera is still on its way.
    if (this.kind === "fly" && this.#handover) this.set(this.#camera);
    this.#stepper.add({ ...action, time, intent: combined([...this.#intents.values()]) });
    this.#wake();
  }

  #arrive(): void {
    this.#handover?.finish();
    this.#handover = undefined;
  }

  #glide(state: Numbers, wanted?: number): Promise<void> {
    this.#arrive();
    this.#stepper.state = state;
    const [from, to] = [this.#camera, this.#mode.view(state).camera];
    const isThere = distance(from.position, to.position) + distance(from.target, to.target) < 1e-6;
    const seconds = prefersReducedMotion() ? 0 : (wanted ?? (isThere ? 0 : secondsBetween(from, to)));
    return new Promise((resolve) => {
      this.#handover = new Handover(this.#world, from, seconds, resolve);
      this.#wake();
    });
  }

  set(camera: FullCamera): View {
    this.#arrive();
    this.#given = camera;
    this.#stepper.state = this.#mode.placed(camera, this.#stepper.state);
    return this.#show(this.#mode.view(this.#stepper.state));
  }

  flyTo(camera: FullCamera, seconds: number): Promise<void> {
    this.#given = camera;
    return this.#glide(this.#mode.placed(camera, this.#stepper.state), seconds);
  }

  async walkFrom(x: number, z: number): Promise<void> {
    const state = this.#mode.placedAt?.([x, z], poseOf(this.#camera), this.#stepper.state);
    if (state) await this.#glide(state);
  }

  /** Call when the scene has changed. */
  refresh(): void {
    this.#stepper.refresh();
    this.#wake();
  }

  /** With no limit on the seconds, whatever is moving comes to its end. */
  advance(seconds: number): View {
    this.#isStale = false;
    const view = this.#mode.view(
      Number.isFinite(seconds) ? this.#stepper.advance(performance.now()) : this.#stepper.settle(),
    );
    const camera = this.#handover?.advance(seconds, view.camera);
    if (!camera) this.#arrive();
    return this.#show({ ...view, camera: camera ?? view.camera });
  }

  #show(view: View): View {
    this.#camera = view.camera;
    return view;
  }

  /** Gives the same view, with a target that is worth orbiting. */
  end(): FullCamera {
    this.#ended.abort();
    this.#arrive();
    const [camera, { position, target }] = [this.#camera, this.#camera];
    const range = distance(position, target);
    if (camera === this.#given || (this.kind === "walk" && range > 2 * FIRST_PERSON_RANGE_M)) return camera;
    const forward = subtract(target, position);
    const seen = this.#world.raycast(position, forward);
    const isApart = seen !== null && distance(position, seen) > 0;
    return { ...camera, target: isApart ? seen : add(position, scale(forward, Math.max(MIN_ORBIT_M / range, 1))) };
  }
}
