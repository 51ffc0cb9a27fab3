// What the user asks for, whichever device it comes from.
import { clamp } from "../../vector.ts";

/** What is held down. Each axis runs from -1 to 1. */
export interface HeldInput {
  right: number;
  ahead: number;
  up: number;
  /** To the right. */
  turn: number;
  /** Downward. */
  tilt: number;
  isFast: boolean;
}

export const NOTHING_HELD: HeldInput = { right: 0, ahead: 0, up: 0, turn: 0, tilt: 0, isFast: false };

/** What happens once. */
export interface Action {
  press?: "jump" | "view";
  /** Radians to the right, and down. */
  look?: [number, number];
  /** The logarithm of the change in distance. */
  zoom?: number;
}

/** A device calls this with all that it holds, whenever that changes. `time` is on the clock of `performance.now`. */
export type ReportInput = (time: number, held: HeldInput, press?: Action["press"]) => void;

export function combined(heldByDevice: HeldInput[]): HeldInput {
  const sum = (axis: Exclude<keyof HeldInput, "isFast">): number =>
    clamp(
      heldByDevice.reduce((total, held) => total + held[axis], 0),
      -1,
      1,
    );
  // Going diagonally is no faster.
  const length = Math.max(Math.hypot(sum("right"), sum("ahead")), 1);
  return {
    right: sum("right") / length,
    ahead: sum("ahead") / length,
    up: sum("up"),
    turn: sum("turn"),
    tilt: sum("tilt"),
    isFast: heldByDevice.some(({ isFast }) => isFast),
  };
}
