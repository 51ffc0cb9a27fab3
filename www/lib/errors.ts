import type { ErrorCode, ViewerError } from "./types.ts";

export function failure(code: ErrorCode, message: string, cause?: unknown): ViewerError {
  return Object.assign(new Error(message, { cause }), { code });
}

export function isFailure(thrown: unknown): thrown is ViewerError {
  return thrown instanceof Error && "code" in thrown && typeof thrown.code === "string";
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

export function asFailure(thrown: unknown): ViewerError {
  return isFailure(thrown)
    ? thrown
    : failure("internal", `Fellscape failed: ${messageOf(thrown)}. Please report this.`, thrown);
}

export function aborted(why: string): DOMException {
  return new DOMException(why, "AbortError");
}

export function isAbort(thrown: unknown): boolean {
  return thrown instanceof DOMException && thrown.name === "AbortError";
}

export function disposed(): ViewerError {
  return failure("disposed", "The viewer has been disposed. Create a new one.");
}
