// Browsers allow about 16 WebGL contexts, and drop the oldest without asking. So the page's viewers share eight.
import { sleep } from "./async.ts";

const SEATS = 8;

export interface Sitter {
  /** Lower goes first. Undefined while it is busy and must keep its seat. */
  claim(): number | undefined;
  isSeen(): boolean;
  /** Gives up its context, and calls `leave`. */
  vacate(): void;
}

const seated = new Set<Sitter>();

function hasFreeSeat(): boolean {
  return seated.size < SEATS;
}

/** Whether a seat can be had without stopping a viewer that is on screen. */
export function hasSpareSeat(): boolean {
  return hasFreeSeat() || [...seated].some((sitter) => !sitter.isSeen());
}

export async function takeSeat(sitter: Sitter, signal: AbortSignal): Promise<void> {
  for (signal.throwIfAborted(); !seated.has(sitter) && !hasFreeSeat(); signal.throwIfAborted()) {
    const idle = [...seated].filter((other) => other.claim() !== undefined);
    const [weakest] = idle.sort((a, b) => (a.claim() ?? 0) - (b.claim() ?? 0));
    if (weakest) weakest.vacate();
    else await sleep(30);
  }
  seated.add(sitter);
}

export function leave(sitter: Sitter): void {
  seated.delete(sitter);
}
