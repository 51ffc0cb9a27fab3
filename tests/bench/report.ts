// Prints Markdown as the figures come in, and keeps them for the files.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { outFolder } from "./scene/files.ts";

type Cell = string | number;
type Row = Record<string, Cell>;

const shown = (cell: Cell = ""): string =>
  typeof cell === "string"
    ? cell
    : cell.toLocaleString("en", Math.abs(cell) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? Number.NaN) + (sorted[sorted.length >> 1] ?? Number.NaN)) / 2;
}

export class Report {
  /** Raw samples and breakdowns, for the JSON file only. */
  readonly details: Record<string, unknown> = {};
  readonly #tables: Record<string, Row[]> = {};
  readonly #targets: Row[] = [];
  #markdown = "";

  text(text: string): void {
    console.log(`${text}\n`);
    this.#markdown += `${text}\n\n`;
  }

  table(title: string, rows: Row[]): void {
    if (rows.length === 0) return;
    this.#tables[title] = rows;
    const columns = [...new Set(rows.flatMap(Object.keys))];
    const rule = columns.map((column) => (rows.some((row) => typeof row[column] === "number") ? "--:" : "---"));
    const lines = [columns, rule, ...rows.map((row) => columns.map((column) => shown(row[column])))];
    this.text(`## ${title}\n\n${lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}`);
  }

  target(what: string, side: string, measured: number, bound: "at most" | "at least", limit: number): void {
    const isMet = bound === "at most" ? measured <= limit : measured >= limit;
    const Result = isMet ? "met" : "**missed**";
    this.#targets.push({ Target: what, Side: side, Measured: measured, Wanted: `${bound} ${shown(limit)}`, Result });
  }

  finish(): void {
    this.table("Targets", this.#targets);
    writeFileSync(join(outFolder, "results.md"), this.#markdown);
    const results = { tables: this.#tables, details: this.details };
    writeFileSync(join(outFolder, "results.json"), JSON.stringify(results, null, 2));
  }
}
