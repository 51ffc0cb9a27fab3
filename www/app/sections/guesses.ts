// What the viewer guessed or left unused, each with the control that corrects it.
import type { TerrainInfo } from "fellscape";
import { html } from "lit-html";
import { alternativesOf, stepsOf } from "../../lib/scene/scene-data.ts";
import type { Editor } from "../model/editor.ts";
import { type Changes, read, sourcesOf } from "../model/keys.ts";
import { withNewLayer } from "../model/layers.ts";
import { skyChanges } from "../model/light.ts";
import type { Sources } from "../model/names.ts";
import { note, number, type Part, parts, select } from "../ui/controls.ts";
import { fileSelect, mayBeMap, optionalFile } from "../ui/files.ts";
import { withNewDrape } from "./drapes.ts";
import {
  boundsRow,
  conventionRow,
  crsRow,
  encodingRow,
  flipRow,
  heightRows,
  nodataRow,
  rawRows,
  sizeRow,
  unitRow,
} from "./land.ts";
import { textureRow } from "./layers.ts";
import type { Section } from "./section.ts";

type Assumption = TerrainInfo["assumptions"][number];

const FILE_ROLES: Record<string, string> = {
  colorMap: "Colour map",
  normalMap: "Normal map",
  occlusionMap: "Occlusion",
  mask: "mask",
  normal: "normal",
  heightMap: "height",
  roughnessMap: "rough",
};

/** Choosing another role's file for the heightmap swaps the two. */
function heightmapRow(editor: Editor): Part {
  const { scene, opened } = editor;
  const binding = editor.bind<Sources>(scene.terrain.src, (file) => {
    const swapped = opened.info.assumptions.find(({ key }) => read(scene, key) === file);
    return { ...(swapped && { [swapped.key]: scene.terrain.src }), "terrain.src": file };
  });
  return fileSelect(editor, "Heightmap", binding);
}

/** In the order shown: what changes the landscape most comes first. */
const CORRECTIONS: [keys: RegExp, control: (editor: Editor, key: string, index: number) => Part][] = [
  [/^terrain\.src$/, heightmapRow],
  [/^terrain\.raw$/, rawRows],
  [/^terrain\.encoding$/, encodingRow],
  [/^terrain\.band$/, (editor, key) => number("Channel", editor.at(key), { min: 1, isWhole: true })],
  [/^terrain\.(size|cellSize)$/, sizeRow],
  [/^terrain\.heightRange$/, heightRows],
  [/^terrain\.verticalUnit$/, unitRow],
  [/^terrain\.bounds$/, boundsRow],
  [/\.nodata$/, nodataRow],
  [/^drapes.*\.src$/, (editor, key) => fileSelect(editor, "Drape", editor.at(key))],
  [/^terrain\.flipRows$/, flipRow],
  [/^terrain\.\w+Map$/, (editor, key) => optionalFile(editor, roleOf(key), key)],
  [/normalConvention$/, conventionRow],
  [/^environment\.src$/, (editor, key) => optionalFile(editor, "Sky", key)],
  [/^splats/, (editor, key, index) => optionalFile(editor, `Splat ${index + 1}`, key)],
  [/^layers.*(albedo|material)$/, (editor, _, index) => textureRow(editor, index, `Layer ${index + 1}`)],
  [/^layers/, (editor, key, index) => optionalFile(editor, `Layer ${index + 1} ${roleOf(key)}`, key)],
];

const roleOf = (key: string): string => FILE_ROLES[key.slice(key.lastIndexOf(".") + 1)] ?? key;
const rankOf = ({ key }: Assumption): number => CORRECTIONS.findIndex(([keys]) => keys.test(key));

/** Whether a guess is about which file has a role. Its menu shows that, so its message is left out. */
const isOfFile = ({ key, value, message }: Assumption): boolean =>
  key.endsWith(".material") || [value].flat().some((path) => typeof path === "string" && message.startsWith(path));

/** A guess stays listed once corrected, so that its control does not vanish from under the user. */
function guessesOf({ opened, info }: Editor, areOfFiles: boolean): Assumption[] {
  const all = [...opened.info.assumptions, ...info.assumptions].filter((guess) => isOfFile(guess) === areOfFiles);
  return [...new Map(all.map((guess) => [guess.key, guess])).values()];
}

function correction(editor: Editor, guess: Assumption): Part {
  const index = Number(/\d+/.exec(guess.key)?.[0]);
  const list = /^\w+(?=\[)/.exec(guess.key)?.[0];
  if (list && read(editor.scene, `${list}[${index}]`) === undefined) return undefined;
  if (guess.key.startsWith("drapes") && !editor.scene.drapes?.[stepsOf(guess.key)[1] ?? ""]) return undefined;
  return CORRECTIONS[rankOf(guess)]?.[1](editor, guess.key, index);
}

function guessRow(editor: Editor, guess: Assumption): Part {
  const keys = [guess.key, ...alternativesOf(guess.key)];
  const isUntouched = keys.every((key) => read(editor.scene, key) === read(editor.opened.scene, key));
  const isStillGuessed = isUntouched || editor.guess(guess.key) !== undefined;
  return html`<div class="guess">${parts([correction(editor, guess), note(isStillGuessed ? guess.message : "Set by you.")])}</div>`;
}

export const guesses: Section = {
  title: "Check these guesses",
  rows: (editor) =>
    guessesOf(editor, false)
      .sort((a, b) => rankOf(a) - rankOf(b))
      .map((guess) => guessRow(editor, guess)),
};

export const roles: Section = {
  title: "Which file is which",
  rows: (editor) => {
    // The terrain's own maps come first, then each layer with its companions.
    const layerOf = ({ key }: Assumption): number => Number(/^layers\[(\d+)/.exec(key)?.[1] ?? -1);
    return guessesOf(editor, true)
      .sort((a, b) => layerOf(a) - layerOf(b) || rankOf(a) - rankOf(b))
      .map((guess) => correction(editor, guess));
  },
};

function useRow(editor: Editor, file: File): Part {
  const { splats = [] } = editor.scene;
  const uses: [() => Changes, string][] = [
    [() => ({ "terrain.src": file }), "The heightmap"],
    [() => ({ "terrain.colorMap": file }), "The colour map"],
    [() => ({ "terrain.normalMap": file }), "The normal map"],
    [() => withNewDrape(editor, file), "A drape"],
    [() => ({ splats: [...splats, file] }), "A splat map"],
    [() => ({ layers: withNewLayer(editor, { albedo: file }) }), "A new layer’s texture"],
    [() => skyChanges(file), "The sky"],
  ];
  const binding = editor.bind<(() => Changes) | undefined>(undefined, (changes) => changes?.() ?? {});
  return select("Use as", binding, [[undefined, "Nothing"], ...uses]);
}

/** The controls that answer a warning. */
const REMEDIES: Partial<Record<string, (editor: Editor) => Part>> = {
  "terrain.crs": crsRow,
  "terrain.nodata": (editor) => nodataRow(editor, "terrain.nodata"),
  "terrain.verticalUnit": unitRow,
};

export const warnings: Section = {
  title: "Not used",
  rows: (editor) => {
    const used = sourcesOf(editor.scene);
    return editor.info.warnings.map(({ key, message, file }) => {
      if (file && used.includes(file)) return undefined;
      // The usual advice is for programs, but a file's own reason is worth reading.
      const name = message.includes("Put its role") ? html`<p class="name">${key}</p>` : note(message);
      return html`<div class="guess" role="group" aria-label=${key}>
        ${parts(file && mayBeMap(file) ? [name, useRow(editor, file)] : [note(message), REMEDIES[key]?.(editor)])}</div>`;
    });
  },
};
