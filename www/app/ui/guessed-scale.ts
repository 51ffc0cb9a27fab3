// Marks the figures that rest on a guess about the terrain's size or heights.
import { html } from "lit-html";
import type { Editor } from "../model/editor.ts";
import { keptGuesses } from "../model/memory.ts";
import type { Part } from "./controls.ts";

export interface GuessMarks {
  /** What follows a figure of each kind: an asterisk, or nothing. */
  across: string;
  up: string;
  slope: string;
  footnote: Part;
}

export function guessMarks(editor: Editor): GuessMarks {
  const { size, cellSize, heightRange } = editor.scene.terrain;
  const isGuessed = (key: string): boolean => editor.guess(`terrain.${key}`) !== undefined;
  const isKept = (name: string): boolean => keptGuesses(editor.scene).some(({ key }) => key === `terrain.${name}`);
  // What a sidecar or a map tile's name gave is listed with the guesses too, but is known.
  const across = isKept("size") || (isGuessed("cellSize") && !size && !cellSize && editor.info.crs === null);
  const up = isKept("heightRange") || (isGuessed("heightRange") && !heightRange) || isGuessed("verticalUnit");
  const mark = (is: boolean): string => (is ? "*" : "");
  const what = across && up ? "scale is" : across ? "size is" : "heights are";
  return {
    across: mark(across),
    up: mark(up),
    slope: mark(across || up),
    footnote: (across || up) && html`<p class="footnote">* The ${what} a guess.</p>`,
  };
}
