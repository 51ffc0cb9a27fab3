// Mistakes in the element's own attributes and hotspots. Each is reported once, and shown until it is put right.
import { failure } from "../errors.ts";
import type { ViewerError } from "../types.ts";

export interface Fault {
  message: string;
  /** Whether it may be no mistake, so that visitors should not see it. */
  isMild?: boolean;
}

export class Faults {
  readonly #bySubject = new Map<string, Fault[]>();

  isKnown(subject: string, faults: Fault[]): boolean {
    return JSON.stringify(faults) === JSON.stringify(this.#bySubject.get(subject) ?? []);
  }

  /** Replaces a subject's faults, and gives an error for each that is new. */
  set(subject: string, faults: Fault[]): ViewerError[] {
    const known = new Set(this.#bySubject.get(subject)?.map(({ message }) => message));
    this.#bySubject.set(subject, faults);
    const added = faults.filter(({ message }) => !known.has(message));
    // An author who writes only HTML hears no event.
    for (const { message, isMild } of added) if (isMild) console.warn(message);
    return added.map(({ message }) => failure("scene", message));
  }

  /** The one for the error panel. */
  get shown(): Fault | undefined {
    return [...this.#bySubject.values()].flat().find(({ isMild }) => !isMild);
  }
}
