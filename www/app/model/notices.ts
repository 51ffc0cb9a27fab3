// What the page is doing, and what last went wrong.
import { type Signal, signal } from "@preact/signals-core";

export interface Task {
  label: string;
  /** Undefined if the progress is unknown. */
  fraction: Signal<number | undefined>;
  cancel(): void;
}

export interface Problem {
  title: string;
  message: string;
  /** Files that the viewer could open if it were told the layout of their headerless heightmap. */
  rawFiles?: File[];
}

export const tasks = signal<Task[]>([]);
export const problem = signal<Problem | undefined>();
export const confirmation = signal("");

const CONFIRMATION_MS = 4000;
let confirmationTimer: ReturnType<typeof setTimeout> | undefined;

export function announce(text: string): void {
  clearTimeout(confirmationTimer);
  confirmation.value = text;
  confirmationTimer = setTimeout(() => {
    confirmation.value = "";
  }, CONFIRMATION_MS);
}

export function report(error: unknown, title: string): void {
  if (error instanceof Error && error.name === "AbortError") return;
  problem.value = { title, message: error instanceof Error ? error.message : String(error) };
}

export interface Progress {
  signal: AbortSignal;
  advance(fraction: number): void;
}

/** Shows `work` until it ends or is cancelled, and reports its failure under `failure`. */
export async function run(label: string, failure: string, work: (progress: Progress) => Promise<void>): Promise<void> {
  const ended = new AbortController();
  const end = (): void => {
    tasks.value = tasks.value.filter((other) => other !== task);
  };
  const task: Task = { label, fraction: signal(), cancel: () => ended.abort() };
  const advance = (fraction: number): void => {
    task.fraction.value = fraction;
  };
  ended.signal.addEventListener("abort", end);
  problem.value = undefined;
  confirmation.value = "";
  tasks.value = [...tasks.value, task];
  try {
    await work({ signal: ended.signal, advance });
  } catch (error) {
    report(error, failure);
  } finally {
    end();
  }
}
