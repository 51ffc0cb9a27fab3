// When to try again, and when to stop waiting. Each failure earns strikes, and each strike doubles the next pause.
import { sleep, unlessAborted } from "../async.ts";
import { Fault } from "./request.ts";

export const MAX_REQUESTS = 6;
/** With this many, the cause is reported, and nothing waits for the request any longer. */
const MAX_STRIKES = 4;
/** Failures in a row that put a whole server out: a full round of requests at each strike. */
const MAX_SERVER_STRIKES = MAX_STRIKES * MAX_REQUESTS;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 8000;
/** A longer Retry-After is obeyed too, but is not waited for. */
const LONGEST_WAIT_MS = 10_000;
const FORGET_AFTER_MS = 300_000;

/** Jittered, so that a crowd of viewers does not come back together. */
const pauseMs = (strikes: number): number =>
  Math.min(FIRST_PAUSE_MS * 2 ** (strikes - 1), LONGEST_PAUSE_MS) * (1 + Math.random() / 4);

function strikesFor(error: unknown): number {
  if (!(error instanceof Fault) || error.retryAfterMs > LONGEST_WAIT_MS) return MAX_STRIKES;
  return error.kind === "refusal" || error.kind === "range" ? MAX_STRIKES : error.kind === "stall" ? 2 : 1;
}

/** For what must be read before a source can be shown. */
export async function patiently<T>(work: () => Promise<T>, signal: AbortSignal): Promise<T> {
  for (let strikes = 0; ; ) {
    try {
      return await work();
    } catch (error) {
      strikes += strikesFor(error);
      if (strikes >= MAX_STRIKES) throw error;
      await unlessAborted(sleep(Math.max(pauseMs(strikes), (error as Fault).retryAfterMs)), signal);
    }
  }
}

interface Failed {
  strikes: number;
  at: number;
  retryAt: number;
}

/** One source's failures. Chunks that are given up are still tried, but only one at a time, as a probe. */
export class Patience {
  lastError: unknown;
  readonly #chunks = new Map<string, Failed>();
  #strikes = 0;
  #failedProbes = 0;
  #probeAt = 0;
  #pausedUntil = 0;
  /** What the server itself asked for, which nothing shortens. */
  #forbiddenUntil = 0;

  #strikesOf(chunk: string): number {
    return this.#chunks.get(chunk)?.strikes ?? 0;
  }

  isGivenUp(chunk: string): boolean {
    return this.#strikes >= MAX_SERVER_STRIKES || this.#strikesOf(chunk) >= MAX_STRIKES;
  }

  /** The lowest goes first: last tries wait for fresh chunks, which may show that the server is well, and probes take turns. */
  rank(chunk: string): number {
    if (this.isGivenUp(chunk)) return 2 + (this.#chunks.get(chunk)?.at ?? 0);
    return Number(this.#strikesOf(chunk) === MAX_STRIKES - 1);
  }

  dueAt(chunk: string): number {
    const own = this.isGivenUp(chunk) ? this.#probeAt : (this.#chunks.get(chunk)?.retryAt ?? 0);
    return Math.max(own, this.#pausedUntil, this.#forbiddenUntil);
  }

  failed(chunk: string, error: unknown, wasProbe: boolean): void {
    const [now, fault] = [performance.now(), error instanceof Fault ? error : undefined];
    for (const [key, { at }] of this.#chunks) if (now - at > FORGET_AFTER_MS) this.#chunks.delete(key);
    const strikes = this.#strikesOf(chunk) + strikesFor(error);
    this.#chunks.set(chunk, { strikes, at: now, retryAt: now + pauseMs(strikes) });
    this.lastError = error;
    this.#failedProbes += Number(wasProbe);
    this.#probeAt = now + pauseMs(3 + this.#failedProbes);
    // A damaged or refused tile says nothing of the others, and nor does trying it again.
    if (!fault || fault.kind === "refusal") return;
    this.#forbiddenUntil = Math.max(this.#forbiddenUntil, now + fault.retryAfterMs);
    if (wasProbe) return;
    this.#strikes += fault.retryAfterMs > LONGEST_WAIT_MS ? MAX_SERVER_STRIKES : strikesFor(fault);
    const rounds = Math.max(Math.floor(this.#strikes / MAX_REQUESTS), Number(fault.kind === "busy"));
    if (rounds > 0) this.#pausedUntil = now + pauseMs(Math.min(rounds, MAX_STRIKES - 1));
  }

  succeeded(chunk: string): void {
    const wasCutOff = this.#strikes > 0 && (this.lastError as Fault).kind === "unreachable";
    if (this.isGivenUp(chunk) || wasCutOff) this.forgive();
    if (performance.now() >= this.#forbiddenUntil) this.#strikes = 0;
    this.#chunks.delete(chunk);
  }

  /** Gives everything one more try, now. */
  forgive(): void {
    if (this.#forbiddenUntil - performance.now() > LONGEST_WAIT_MS) return;
    for (const chunk of this.#chunks.values())
      Object.assign(chunk, { strikes: Math.min(chunk.strikes, MAX_STRIKES - 1), retryAt: 0 });
    this.#strikes = Math.min(this.#strikes, MAX_SERVER_STRIKES - MAX_REQUESTS);
    this.#failedProbes = this.#pausedUntil = 0;
  }
}
