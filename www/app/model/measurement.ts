// A line between two points on the terrain, and the surface along it. All heights are before exaggeration.
import { signal } from "@preact/signals-core";
import type { Vec3 } from "fellscape";
import { crossSection, type Sample } from "./cross-section.ts";
import type { Editor } from "./editor.ts";
import type { Pair } from "./keys.ts";
import { report } from "./notices.ts";
import { waterLevelOf } from "./surface.ts";

/** The chart has the lowest and highest sample of each of this many stretches. */
const CHART_STRETCHES = 400;

export interface Profile {
  ends: [Pair, Pair];
  /** Horizontal. */
  distance: number;
  /** Of the ground, or of the water over it. Evenly spaced, and null over holes. */
  heights: (number | null)[];
  /** The ground, with its peaks, in few enough points to draw. */
  outline: Sample[];
  /** -Infinity if there is none. */
  water: number;
  /** From the first point to the second. */
  climb: number;
  ascent: number;
  descent: number;
  /** False if the line is too long for those two to count every cell. */
  isComplete: boolean;
}

function outlineOf(samples: Sample[]): Sample[] {
  const stretches: Sample[][] = [];
  for (const sample of samples) {
    const index = Math.max(Math.floor(sample[0] * CHART_STRETCHES), 0);
    stretches[index] ??= [];
    stretches[index].push(sample);
  }
  const kept = stretches.flatMap((stretch) => {
    const rising = stretch.filter(([, y]) => y !== null).sort(([, a], [, b]) => Number(a) - Number(b));
    return [rising[0], rising.at(-1), stretch.find(([, y]) => y === null)];
  });
  const wanted = new Set([samples[0], ...kept, samples.at(-1)]);
  return samples.filter((sample) => wanted.has(sample));
}

export class Measurement {
  readonly isOn = signal(false);
  readonly profile = signal<Profile | undefined>();
  readonly #editor: Editor;
  /** As fractions of the terrain's size, so that they stay in place when that is corrected. */
  readonly #marks = signal<Pair[]>([]);
  #refreshing = new AbortController();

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
    this.#refreshing.abort();
    this.#refreshing = new AbortController();
    const { signal } = this.#refreshing;
    try {
      this.profile.value = from && to ? await this.#measure([from, to], signal) : undefined;
    } catch (error) {
      if (signal.aborted || (error as Error).name === "AbortError") return;
      this.#marks.value = [];
      report(error, "The line could not be measured");
    }
  }

  async #measure(ends: [Pair, Pair], signal: AbortSignal): Promise<Profile> {
    const { viewer, info, box } = this.#editor;
    const exaggeration = box.exaggeration || 1;
    const water = waterLevelOf(this.#editor) / exaggeration;
    const { even, samples, isComplete } = await crossSection(viewer, info, ends, signal);
    const surfaceOf = ([, y]: Sample): number | null => (y === null ? null : Math.max(y / exaggeration, water));
    const surface = samples.map(surfaceOf).filter((height) => height !== null);
    const rises = surface.map((height, index) => height - (surface[index - 1] ?? height));
    const total = (sign: number): number => rises.reduce((sum, rise) => sum + Math.max(sign * rise, 0), 0);
    const [ascent, descent] = [total(1), total(-1)];
    return {
      ends,
      distance: viewer.groundDistance(...ends) ?? 0,
      heights: even.map(surfaceOf),
      outline: outlineOf(samples).map(([part, y]) => [part, y === null ? null : y / exaggeration]),
      water,
      climb: ascent - descent,
      ascent,
      descent,
      isComplete,
    };
  }
}
