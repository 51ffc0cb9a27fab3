// When to try a request again, and when to give up: exponential backoff, with a circuit breaker for each source.
import { sleep, unlessAborted } from "../async.ts";
import { RequestError } from "./request.ts";

/** The most requests that are open at once. */
export const MAX_REQUESTS = 6;
/** At this failure count a request is given up: its error is reported, and nothing waits for it any longer. */
const MAX_FAILURES = 4;
/** At this many failures in a row, all of a source's requests are given up. */
const MAX_SERVER_FAILURES = MAX_FAILURES * MAX_REQUESTS;
const FIRST_BACKOFF_MS = 250;
const MAX_BACKOFF_MS = 8000;
/** A longer Retry-After is obeyed too, but the request is given up meanwhile. */
const MAX_AWAITED_RETRY_AFTER_MS = 10_000;
/** A chunk's failures are forgotten after this long. */
const FAILURE_EXPIRY_MS = 300_000;

/** Doubles with each failure. It is jittered, so that many viewers do not all come back together. */
const backoffMs = (failures: number): number =>
  Math.min(FIRST_BACKOFF_MS * 2 ** (failures - 1), MAX_BACKOFF_MS) * (1 + Math.random() / 4);

/** How many failures an error counts as. One that another try would not cure counts as all that are allowed. */
function weightOf(error: unknown): number {
  if (!(error instanceof RequestError) || error.retryAfterMs > MAX_AWAITED_RETRY_AFTER_MS) return MAX_FAILURES;
  if (error.kind === "refused" || error.kind === "range") return MAX_FAILURES;
  // A timeout has kept the user waiting already.
  return error.kind === "timeout" ? 2 : 1;
}

/** For a single request that something is waiting for. It rejects when the request is given up. */
export async function withRetries<T>(work: () => Promise<T>, signal: AbortSignal): Promise<T> {
  for (let failures = 0; ; ) {
    try {
      return await work();
    } catch (error) {
      failures += weightOf(error);
      if (failures >= MAX_FAILURES) throw error;
      await unlessAborted(sleep(Math.max(backoffMs(failures), (error as RequestError).retryAfterMs)), signal);
    }
  }
}

interface ChunkFailures {
  count: number;
  lastAt: number;
  retryAt: number;
}

/**
 * Schedules the retries of one source's chunks. Chunks that are given up are still requested, one at a time, to find
 * out whether the server has recovered. Such a request is a probe. Times are on the clock of `performance.now`.
 */
export class RetryPolicy {
  lastError: unknown;
  readonly #chunks = new Map<string, ChunkFailures>();
  /** Failures in a row, of any of the chunks. */
  #serverFailures = 0;
  #failedProbes = 0;
  #nextProbeAt = 0;
  /** No chunk is requested before this. */
  #pausedUntil = 0;
  /** Likewise, but the server asked for it with Retry-After, so `reset` does not shorten it. */
  #retryAfter = 0;

  #failuresOf(chunk: string): number {
    return this.#chunks.get(chunk)?.count ?? 0;
  }

  isGivenUp(chunk: string): boolean {
    return this.#serverFailures >= MAX_SERVER_FAILURES || this.#failuresOf(chunk) >= MAX_FAILURES;
  }

  /**
   * The lowest is requested first. A chunk's last try comes after the other chunks, which may show that the server
   * works. Probes come last, and the one that failed longest ago leads them.
   */
  rank(chunk: string): number {
    if (this.isGivenUp(chunk)) return 2 + (this.#chunks.get(chunk)?.lastAt ?? 0);
    return this.#failuresOf(chunk) === MAX_FAILURES - 1 ? 1 : 0;
  }

  /** The earliest time at which the chunk may be requested. */
  dueAt(chunk: string): number {
    const own = this.isGivenUp(chunk) ? this.#nextProbeAt : (this.#chunks.get(chunk)?.retryAt ?? 0);
    return Math.max(own, this.#pausedUntil, this.#retryAfter);
  }

  recordFailure(chunk: string, error: unknown, { isProbe }: { isProbe: boolean }): void {
    const now = performance.now();
    for (const [key, { lastAt }] of this.#chunks) if (now - lastAt > FAILURE_EXPIRY_MS) this.#chunks.delete(key);
    const count = this.#failuresOf(chunk) + weightOf(error);
    this.#chunks.set(chunk, { count, lastAt: now, retryAt: now + backoffMs(count) });
    this.lastError = error;
    if (isProbe) this.#failedProbes++;
    this.#nextProbeAt = now + backoffMs(MAX_FAILURES - 1 + this.#failedProbes);
    // A damaged or refused chunk says nothing about the server.
    if (!(error instanceof RequestError) || error.kind === "refused") return;
    this.#retryAfter = Math.max(this.#retryAfter, now + error.retryAfterMs);
    // Nor does a probe, which was expected to fail.
    if (isProbe) return;
    this.#serverFailures += error.retryAfterMs > MAX_AWAITED_RETRY_AFTER_MS ? MAX_SERVER_FAILURES : weightOf(error);
    // All chunks pause once a whole round of requests has failed, or at once for a rate limit.
    const failedRounds = Math.floor(this.#serverFailures / MAX_REQUESTS);
    const steps = Math.max(failedRounds, error.kind === "rate-limited" ? 1 : 0);
    if (steps > 0) this.#pausedUntil = now + backoffMs(Math.min(steps, MAX_FAILURES - 1));
  }

  recordSuccess(chunk: string): void {
    const wasOffline = this.#serverFailures > 0 && (this.lastError as RequestError).kind === "unreachable";
    if (this.isGivenUp(chunk) || wasOffline) this.reset();
    if (performance.now() >= this.#retryAfter) this.#serverFailures = 0;
    this.#chunks.delete(chunk);
  }

  /** Ends every backoff, and gives each chunk that was given up one more try. */
  reset(): void {
    if (this.#retryAfter - performance.now() > MAX_AWAITED_RETRY_AFTER_MS) return;
    for (const failures of this.#chunks.values()) {
      failures.count = Math.min(failures.count, MAX_FAILURES - 1);
      failures.retryAt = 0;
    }
    this.#serverFailures = Math.min(this.#serverFailures, MAX_SERVER_FAILURES - MAX_REQUESTS);
    this.#failedProbes = 0;
    this.#pausedUntil = 0;
  }
}
