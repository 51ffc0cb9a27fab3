// Records the guesses made about a bundle's files, and which of the files are used.
import type { TerrainInfo } from "../../types.ts";
import type { BundleEntry } from "./paths.ts";

export class Choices {
  readonly assumptions: TerrainInfo["assumptions"] = [];
  readonly #used = new Set<Blob>();
  readonly #reasons = new Map<Blob, string>();

  assume(key: string, value: unknown, message: string): void {
    this.assumptions.push({ key, value, message });
  }

  /** Uses the file for the scene's `key`, and records that it is assumed to be `what`. */
  take({ path, file }: BundleEntry, key: string, what: string): File {
    this.assume(key, path, `${path} is taken to be ${what}.`);
    this.use(file);
    return file;
  }

  /** The same for a map. If it has smaller versions, they make a list from coarse to fine. */
  takeMap(entry: BundleEntry & { coarser: BundleEntry[] }, key: string, what: string): File | File[] {
    const files = [...entry.coarser.map(({ file }) => file), this.take(entry, key, what)];
    for (const file of files) this.use(file);
    return files.length > 1 ? files : entry.file;
  }

  /** The same for one file, or for several that are joined. */
  takeAll(entries: BundleEntry[], key: string, what: string): File | File[] {
    const [first, second] = entries;
    if (first && !second) return this.take(first, key, what);
    const paths = entries.map(({ path }) => path);
    this.assume(key, paths, `${paths[0]} and ${paths.length - 1} more are joined as ${what}.`);
    for (const { file } of entries) this.use(file);
    return entries.map(({ file }) => file);
  }

  use(file: Blob): void {
    this.#used.add(file);
  }

  /** Gives the reason why a file is unused, unless it is used after all. */
  passOver({ file }: BundleEntry, why: string): void {
    this.#reasons.set(file, why);
  }

  isUsed({ file }: BundleEntry): boolean {
    return this.#used.has(file);
  }

  isFree({ file }: BundleEntry): boolean {
    return !this.#used.has(file) && !this.#reasons.has(file);
  }

  unused(entries: BundleEntry[], why: string): TerrainInfo["warnings"] {
    const left = entries.filter(({ file }) => !this.#used.has(file));
    return left.map(({ path, file }) => ({
      key: path,
      message: `${path} is not used. ${this.#reasons.get(file) ?? why}`,
      file,
    }));
  }
}
