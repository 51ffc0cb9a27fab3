// The record of what was chosen for a set, and of what was left over.
import type { TerrainInfo } from "../../types.ts";
import type { Member } from "./paths.ts";

export class Choices {
  readonly assumptions: TerrainInfo["assumptions"] = [];
  readonly #used = new Set<Blob>();

  assume(key: string, value: unknown, message: string): void {
    this.assumptions.push({ key, value, message });
  }

  /** Gives the file for `key`, and reports it as `what`. */
  take({ path, file }: Member, key: string, what: string): File {
    this.assume(key, path, `${path} is taken to be ${what}.`);
    this.use(file);
    return file;
  }

  use(file: Blob): void {
    this.#used.add(file);
  }

  unused(members: Member[], why: string): TerrainInfo["warnings"] {
    const left = members.filter(({ file }) => !this.#used.has(file));
    return left.map(({ path, file }) => ({ key: path, message: `${path} is not used. ${why}`, file }));
  }
}
