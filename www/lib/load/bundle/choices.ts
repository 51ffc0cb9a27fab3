// Records the guesses made about a bundle's files, and which of the files are used.
import type { TerrainInfo } from "../../types.ts";
import type { BundleEntry } from "./paths.ts";

export class Choices {
  readonly assumptions: TerrainInfo["assumptions"] = [];
  readonly #used = new Set<Blob>();

  assume(key: string, value: unknown, message: string): void {
    this.assumptions.push({ key, value, message });
  }

  /** Uses the file for the scene's `key`, and records that it is assumed to be `what`. */
  take({ path, file }: BundleEntry, key: string, what: string): File {
    this.assume(key, path, `${path} is taken to be ${what}.`);
    this.use(file);
    return file;
  }

  use(file: Blob): void {
    this.#used.add(file);
  }

  unused(entries: BundleEntry[], why: string): TerrainInfo["warnings"] {
    const left = entries.filter(({ file }) => !this.#used.has(file));
    return left.map(({ path, file }) => ({ key: path, message: `${path} is not used. ${why}`, file }));
  }
}
