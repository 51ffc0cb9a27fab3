import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../www/scripts/shell.ts";

export const readDoc = (name: string): string => readFileSync(join(root, "docs", name), "utf8");

/** The page's fenced blocks, or those in one language. */
export function examplesIn(name: string, language?: string): string[] {
  const blocks = [...readDoc(name).matchAll(/^```(\w*)\n(.*?)^```$/gms)];
  return blocks.filter(([, own]) => own === (language ?? own)).map(([, , code]) => code ?? "");
}
