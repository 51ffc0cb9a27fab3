// Fixed steps with interpolation (Fiedler, "Fix Your Timestep!"). Reading the keys once a frame would still tie the
// path to the frame rate, so each input waits in a queue for the step that its own time falls on.
import { clamp } from "../../vector.ts";
import { type Action, type HeldInput, NOTHING_HELD } from "./input.ts";
import { isSame, type Mode, type NumericState, STEP_MS } from "./mode.ts";

/** A longer frame, or a longer wait for the ground, is not made up for. */
const MAX_BACKLOG_MS = 1000;
/** Time for any jump or slide to end. */
const MAX_SETTLING_STEPS = 4000;

interface Input extends Action {
  time: number;
  held?: HeldInput;
}

export class FixedStepper<State extends NumericState> {
  readonly #mode: Mode<State>;
  readonly #inputs: Input[] = [];
  #held = NOTHING_HELD;
  #before: State;
  #state: State;
  /** When `#state` is due on screen. */
  #time = 0;
  /** A step changed nothing, and neither will the next, until there is an input. */
  #isResting = true;

  constructor(mode: Mode<State>, state: State) {
    this.#mode = mode;
    this.#before = this.#state = state;
  }

  get state(): State {
    return this.#state;
  }

  set state(state: State) {
    this.#before = this.#state = state;
    this.add({ time: performance.now() });
  }

  /** Call when the scene has changed. */
  refresh(): void {
    const state = this.#mode.onSceneChange(this.#state);
    if (state === this.#state) this.add({ time: performance.now() });
    else this.state = state;
  }

  get isMoving(): boolean {
    return (!this.#isResting || this.#inputs.length > 0) && this.#mode.isReady(this.#state);
  }

  add(input: Input): void {
    this.#inputs.push(input);
  }

  #applyInputs(until: number): void {
    const later = this.#inputs.findIndex(({ time }) => time > until);
    for (const input of this.#inputs.splice(0, later < 0 ? this.#inputs.length : later)) {
      this.#held = input.held ?? this.#held;
      this.#state = this.#mode.applyAction(this.#state, input);
      this.#isResting = false;
    }
    this.#before = this.#state;
  }

  /** False if it must wait for the ground. */
  #step(): boolean {
    if (!this.#mode.isReady(this.#state)) return false;
    this.#before = this.#state;
    this.#state = this.#mode.step(this.#state, this.#held);
    this.#isResting = isSame(this.#before, this.#state);
    return true;
  }

  /** The state to show at `now`. */
  advance(now: number): State {
    for (;;) {
      const start = this.#isResting ? this.#inputs[0]?.time : this.#time;
      if (start === undefined || Math.max(start, this.#time) >= now) break;
      this.#time = Math.max(this.#time, start, now - MAX_BACKLOG_MS);
      this.#applyInputs(this.#time);
      if (!this.#step()) break;
      this.#time += STEP_MS;
    }
    const before = this.#before;
    const share = clamp((this.#time - now) / STEP_MS, 0, 1);
    const blend = ([key, value]: [string, number]) => [key, value + ((before[key] ?? value) - value) * share];
    const blended = Object.fromEntries(Object.entries(this.#state).map(blend)) as State;
    // Looking around is applied at once, even from inputs whose step has not come yet.
    return this.#inputs.reduce((state, { look }) => (look ? this.#mode.applyAction(state, { look }) : state), blended);
  }

  /** Releases all that is held, and steps until the state comes to rest. */
  settle(): State {
    this.#applyInputs(Number.POSITIVE_INFINITY);
    this.#held = NOTHING_HELD;
    for (let left = MAX_SETTLING_STEPS; !this.#isResting && this.#step(); left--) this.#isResting ||= left === 0;
    this.#before = this.#state;
    return this.#state;
  }
}
