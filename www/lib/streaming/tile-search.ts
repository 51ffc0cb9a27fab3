// Asks for tiles that may well be missing, while a tile set is being opened.
import { failure } from "../errors.ts";
import type { InputFiles } from "../load/types.ts";
import { RequestError } from "../net/request.ts";
import { withRetries } from "../net/retry.ts";
import type { TileSet } from "./tile-sets.ts";

/** The highest zoom that is looked for. */
export const MAX_ZOOM = 22;

export class TileSearch {
  readonly #tileSet: TileSet;
  readonly #signal: AbortSignal;
  #firstError: RequestError | undefined;

  constructor(tileSet: TileSet, signal: AbortSignal) {
    this.#tileSet = tileSet;
    this.#signal = signal;
  }

  /**
   * Some hosts answer a zoom that they lack with any 4xx, or leave the CORS headers off their 404. So such an error
   * counts as a missing tile, and is reported only if no tile is found.
   */
  #ask<T>(work: () => Promise<T>): Promise<T | undefined> {
    const skip = (error: unknown): undefined => {
      if (!(error instanceof RequestError) || !["refused", "unreachable"].includes(error.kind)) throw error;
      this.#firstError ??= error;
    };
    return withRetries(() => work().catch(skip), this.#signal);
  }

  read(zoom: number, x: number, y: number): Promise<InputFiles | undefined> {
    return this.#ask(() => this.#tileSet.read(zoom, x, y, this.#signal));
  }

  async has(zoom: number, x: number, y: number): Promise<boolean> {
    return (await this.#ask(() => this.#tileSet.has(zoom, x, y, this.#signal))) ?? false;
  }

  nothingFoundError(): Error {
    const remedy = "Check the address, and that it covers the terrain. For heights, give their area as terrain.bounds.";
    const cause = this.#firstError ? ` The first request said: ${this.#firstError.message}` : "";
    return failure("network", `${this.#tileSet.name}: no tile was found. ${remedy}${cause}`);
  }
}
