// What a worker sends back to the page for one request: any number of packets, then `done` or an error.
import { isFailure, messageOf } from "../errors.ts";
import type { ErrorCode } from "../types.ts";

/** An error with no code is one that the worker did not foresee. */
export type Reply<Result> =
  { packet: Uint8Array<ArrayBuffer> } | { done: Result } | { code: ErrorCode | undefined; message: string };

export function reply<Result>(message: Reply<Result>): void {
  postMessage(message, { transfer: "packet" in message ? [message.packet.buffer] : [] });
}

export function replyWithError(error: unknown, message = messageOf(error)): void {
  reply({ code: isFailure(error) ? error.code : undefined, message });
}
