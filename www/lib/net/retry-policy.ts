// When to request a stream's chunks again: backoff for each chunk, and a circuit breaker for each source.
import { RequestError } from "./request.ts";
import { backoffMs, MAX_AWAITED_RETRY_AFTER_MS, MAX_FAILURES, weightOf } from "./retry.ts";

/** The most requests that are open at once. */
export const MAX_REQUESTS = 6;
/** At this many failures in a row, all of a source's requests are given up. */
const MAX_SERVER_FAILURES = MAX_FAILURES * MAX_REQUESTS;
/** A chunk's failures are forgotten after this long. */
const FAILURE_EXPIRY_MS = 300_000;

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
    if (!(error instanceof RequestError) || ["refused", "denied"].includes(error.kind)) return;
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
