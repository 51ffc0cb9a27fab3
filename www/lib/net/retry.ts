// When to try a request again, and when to give up: exponential backoff.
import { sleep, unlessAborted } from "../async.ts";
import { RequestError } from "./request.ts";

/** At this failure count a request is given up: its error is reported, and nothing waits for it any longer. */
export const MAX_FAILURES = 4;
const FIRST_BACKOFF_MS = 250;
const MAX_BACKOFF_MS = 8000;
/** A longer Retry-After is obeyed too, but the request is given up meanwhile. */
export const MAX_AWAITED_RETRY_AFTER_MS = 10_000;
/** The errors that another try may cure. A timeout counts twice, because it has kept the user waiting already. */
const WEIGHTS: Partial<Record<RequestError["kind"], number>> = {
  unreachable: 1,
  timeout: 2,
  truncated: 1,
  "rate-limited": 1,
  server: 1,
};

/** Doubles with each failure. It is jittered, so that many viewers do not all come back together. */
export const backoffMs = (failures: number): number =>
  Math.min(FIRST_BACKOFF_MS * 2 ** (failures - 1), MAX_BACKOFF_MS) * (1 + Math.random() / 4);

/** How many failures an error counts as. One that another try would not cure counts as all that are allowed. */
export const weightOf = (error: unknown): number =>
  (error instanceof RequestError && error.retryAfterMs <= MAX_AWAITED_RETRY_AFTER_MS && WEIGHTS[error.kind]) ||
  MAX_FAILURES;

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
