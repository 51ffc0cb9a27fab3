// A line between two points on the terrain, and the ground along it. All heights are before exaggeration.
import { signal } from "@preact/signals-core";
import type { Vec3 } from "fellscape";
import type { Editor } from "./editor.ts";
import type { Pair } from "./keys.ts";

export interface Profile {
  ends: [Pair, Pair];
  /** Horizontal. */
  distance: number;
  /** Evenly spaced, and null over holes. */
  heights: (number | null)[];
  /** From the first point to the second. */
  climb: number;
  ascent: number;
  descent: number;
}

export class Measurement {
  readonly isOn = signal(false);
  readonly profile = signal<Profile | undefined>();
  readonly #editor: Editor;
  /** As fractions of the terrain's size, so that they stay in place when that is corrected. */
  readonly #marks = signal<Pair[]>([]);

  constructor(editor: Editor) {
    this.#editor = editor;
  }

  /** The x and z of each point so far. */
  get points(): Pair[] {
    const [east, south] = this.#editor.box.size;
    return this.#marks.value.map(([across, down]) => [across * east, down * south]);
  }

  turn(isOn: boolean): void {
    this.isOn.value = isOn;
    this.#marks.value = [];
  }

  /** A third point starts a new line. */
  mark([x, , z]: Vec3): void {
    const [east, south] = this.#editor.box.size;
    const marks = this.#marks.value;
    this.#marks.value = [...(marks.length === 1 ? marks : []), [x / east, z / south]];
  }

  /** Run as an effect, this follows both the points and the terrain. */
  async refresh(): Promise<void> {
    const [from, to] = this.points;
    const { exaggeration } = this.#editor.box;
    const marks = this.#marks.value;
    if (!from || !to) {
      this.profile.value = undefined;
      return;
    }
    const drawn = await this.#editor.viewer.profile(from, to);
    if (marks !== this.#marks.value) return;
    const heights = drawn.map((y) => (y === null ? null : y / (exaggeration || 1)));
    const ground = heights.filter((height) => height !== null);
    const rises = ground.map((height, index) => height - (ground[index - 1] ?? height));
    const total = (sign: number): number => rises.reduce((sum, rise) => sum + Math.max(sign * rise, 0), 0);
    const [ascent, descent] = [total(1), total(-1)];
    const distance = this.#editor.viewer.groundDistance(from, to) ?? 0;
    this.profile.value = { ends: [from, to], distance, heights, climb: ascent - descent, ascent, descent };
  }
}
