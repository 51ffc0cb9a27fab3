// What the page is doing, and what last went wrong.
import { signal } from "@preact/signals-core";

export interface Task {
  label: string;
  /** Undefined when there is no telling. */
  fraction?: number;
  cancel(): void;
}

export interface Problem {
  title: string;
  message: string;
  /** A headerless file that the viewer could open if it were told the layout. */
  rawFile?: File;
}

export const task = signal<Task | undefined>();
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

let running: AbortController | undefined;

/** Shows `work` until it ends, and reports its failure under `failure`. A later task cancels an earlier one. */
export async function run(label: string, failure: string, work: (progress: Progress) => Promise<void>): Promise<void> {
  running?.abort();
  const own = new AbortController();
  const show = (shown: Task | undefined): void => {
    if (running === own) task.value = shown;
  };
  const cancel = (): void => {
    own.abort();
    show(undefined);
  };
  running = own;
  problem.value = undefined;
  confirmation.value = "";
  show({ label, cancel });
  try {
    await work({ signal: own.signal, advance: (fraction) => own.signal.aborted || show({ label, fraction, cancel }) });
  } catch (error) {
    report(error, failure);
  } finally {
    show(undefined);
  }
}
