// The files of a grid, from a template with {x} and {y}. Any of them may be missing, so the search widens until it has
// an empty margin to the right of all that it has found, and below it.

import { failure } from "../errors.ts";
import type { InputFiles } from "../load/types.ts";
import { FileSeries, mayMeanMissing } from "../net/file-series.ts";
import { checkFileSize } from "../net/file-size.ts";
import { notFoundError } from "../net/request.ts";
import { withRetries } from "../net/retry.ts";
import { nameOf } from "../net/urls.ts";
import { mapLimited } from "./map-limited.ts";

type Place = [x: number, y: number];

/** Stops the search of a server that answers every address. */
const MAX_ACROSS = 64;
/** The first file is looked for among this many columns and rows. */
const START_ACROSS = 4;
/** The grid ends at this many empty columns or rows in a row. */
const MARGIN = 2;

const placesWithin = (columns: number, rows: number): Place[] =>
  Array.from({ length: columns * rows }, (_, index) => [index % columns, Math.floor(index / columns)]);

class GridSearch {
  readonly files: InputFiles = [];
  readonly #template: string;
  readonly #signal: AbortSignal;
  readonly #series = new FileSeries();
  readonly #asked = new Set<string>();
  #first: Place = [Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY];
  #last: Place = [0, 0];
  #bytes = 0;

  constructor(template: string, signal: AbortSignal) {
    this.#template = template;
    this.#signal = signal;
  }

  #urlOf([x, y]: Place): string {
    return this.#template.replaceAll("{x}", `${x}`).replaceAll("{y}", `${y}`);
  }

  async #fetch(place: Place): Promise<boolean> {
    const [template, url, [x, y]] = [this.#template, this.#urlOf(place), place];
    this.#asked.add(String(place));
    const blob = await withRetries(() => this.#series.read(url, this.#signal), this.#signal);
    if (!blob) return false;
    this.#bytes += blob.size;
    checkFileSize(`${template}, in all`, this.#bytes);
    this.#first = [Math.min(this.#first[0], x), Math.min(this.#first[1], y)];
    this.#last = [Math.max(this.#last[0], x), Math.max(this.#last[1], y)];
    if (Math.max(this.#last[0] - this.#first[0], this.#last[1] - this.#first[1]) >= MAX_ACROSS)
      throw failure("too-large", `${template}: a grid can be ${MAX_ACROSS} files across at most. Make a COG of it.`);
    // The decoder places each file by its name.
    const isNamed = /^[^?]*x\{x\}[_-]?y\{y\}/i.test(template);
    const name = isNamed ? nameOf(url) : nameOf(url).replace(/(\.\w+)?$/, ` x${x}_y${y}$1`);
    this.files.push({ name, blob: new File([blob], name) });
    return true;
  }

  async findFirst(): Promise<Place> {
    let firstError: Error | undefined;
    // Until one file has come, there is no telling a missing file from a refused one.
    const skip = (error: unknown): false => {
      if (!mayMeanMissing(error)) throw error;
      firstError ??= error;
      return false;
    };
    // Numbers start at 0 or 1, so the diagonal comes first.
    const rank = ([x, y]: Place): number => 2 * Math.max(x, y) + Number(x !== y);
    for (const place of placesWithin(START_ACROSS, START_ACROSS).sort((a, b) => rank(a) - rank(b)))
      if (await this.#fetch(place).catch(skip)) return place;
    throw firstError ?? notFoundError(this.#urlOf([0, 0]));
  }

  /** Follows a row and a column to their first gaps. That gives most grids' size, which progress is measured by. */
  async followFrom([x, y]: Place): Promise<void> {
    const follow = async (placeAt: (step: number) => Place): Promise<void> => {
      for (let step = 1; await this.#fetch(placeAt(step)); ) step++;
    };
    await Promise.all([follow((step) => [x + step, y]), follow((step) => [x, y + step])]);
  }

  async fetchRest(onProgress: (fraction: number) => void): Promise<void> {
    for (;;) {
      const all = placesWithin(this.#last[0] + 1 + MARGIN, this.#last[1] + 1 + MARGIN);
      const rest = all.filter((place) => !this.#asked.has(String(place)));
      if (rest.length === 0) return;
      let done = all.length - rest.length;
      await mapLimited(rest, (place) => this.#fetch(place).then(() => onProgress(++done / all.length)));
    }
  }
}

export async function downloadGrid(
  template: string,
  signal: AbortSignal,
  onProgress: (fraction: number) => void,
): Promise<InputFiles> {
  if (!template.includes("{y}"))
    throw failure(
      "format",
      `${template}: a grid's address needs {x} and {y}, and a tile set's needs {z} too. Add them.`,
    );
  const search = new GridSearch(template, signal);
  await search.followFrom(await search.findFirst());
  await search.fetchRest(onProgress);
  return search.files;
}
