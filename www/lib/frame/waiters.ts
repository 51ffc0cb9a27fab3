// The callers that are waiting for a frame.

/** Each includes those before it: any frame, one whose shadows are all the present sun's, and one with all its detail. */
const NEEDS = ["any", "lit", "final"] as const;

type Need = (typeof NEEDS)[number];

interface Waiter {
  needs: Need;
  resolve(): void;
  reject(error: unknown): void;
}

export class Waiters {
  readonly #all = new Set<Waiter>();

  get current(): Waiter[] {
    return [...this.#all];
  }

  /** Earlier callers stop waiting for their shadows when another asks, or a moving sun would keep them for ever. */
  add(needs: Need): Promise<void> {
    for (const earlier of this.#all) if (needs === "lit" && earlier.needs === "lit") earlier.needs = "any";
    return new Promise((resolve, reject) => this.#all.add({ needs, resolve, reject }));
  }

  /** Resolves those of `waiters` that need no more than a frame that is `given`. */
  resolve(waiters: Waiter[], given: Need): void {
    for (const waiter of waiters.filter(({ needs }) => NEEDS.indexOf(needs) <= NEEDS.indexOf(given))) {
      this.#all.delete(waiter);
      waiter.resolve();
    }
  }

  resolveAll(): void {
    this.resolve(this.current, "final");
  }

  rejectAll(error: unknown): void {
    for (const { reject } of this.#all) reject(error);
    this.#all.clear();
  }
}
