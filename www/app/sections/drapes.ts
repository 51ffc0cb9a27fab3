// Rasters over the ground.
import { html } from "lit-html";
import { Trash2 } from "lucide";
import { MAX_DRAPES, RAMPS } from "../../lib/generated/scene-tables.ts";
import { childKey } from "../../lib/scene/scene-data.ts";
import { withNewDrape } from "../model/drapes.ts";
import type { Editor } from "../model/editor.ts";
import type { Pair } from "../model/keys.ts";
import { withDrapeFile } from "../model/memory.ts";
import type { Sources } from "../model/names.ts";
import {
  button,
  buttons,
  group,
  note,
  number,
  type Options,
  type Part,
  pair,
  select,
  slider,
  text,
  toggle,
} from "../ui/controls.ts";
import { fileSelect } from "../ui/files.ts";
import { capital } from "../ui/format.ts";
import { shadedOnlyRows } from "./inspect.ts";
import { bandRow, nodataRow, tidy } from "./land.ts";
import type { Section } from "./section.ts";

function rampRows(editor: Editor, key: string, own: Pair): Part {
  const ramp = editor.at<string | string[]>(`${key}.ramp`);
  const named: Options<string | string[]> = RAMPS.map((name) => [name, capital(name)]);
  const legend = editor.at<string | undefined>(`${key}.legend`);
  const { value: range = own, ...rangeBinding } = editor.at<Pair | undefined>(`${key}.range`);
  const shownRange = tidy(range, Math.abs(range[1] - range[0]), 4);
  return [
    select("Colours", ramp, Array.isArray(ramp.value) ? [[ramp.value, "The scene’s own"], ...named] : named),
    pair("Values", ["lowest", "highest"], { ...rangeBinding, value: shownRange }, { isRange: true }),
    text(
      "Legend",
      { value: legend.value ?? "", set: (title, isOngoing) => legend.set(title || undefined, isOngoing) },
      "None",
    ),
    nodataRow(editor, `${key}.nodata`),
  ];
}

function drapeRows(editor: Editor, id: string, count: number): Part {
  const key = childKey("drapes", id);
  const ramp = Object.hasOwn(editor.info.ramps, id) ? editor.info.ramps[id] : undefined;
  const file = editor.bindScene(editor.at<Sources>(`${key}.src`).value, (scene, src) => withDrapeFile(scene, key, src));
  const remove = (): void => editor.edit({ [count > 1 ? key : "drapes"]: undefined });
  return group(`Drape ${id}`, [
    html`<p class="name">${id}</p>`,
    fileSelect(editor, "File", file),
    slider("Opacity", editor.at(`${key}.opacity`), { from: 0, to: 1, step: 0.05, bounds: { min: 0, max: 1 } }),
    ramp && rampRows(editor, key, ramp.range),
    editor.at(`${key}.band`).value !== undefined && bandRow(editor, `${key}.band`),
    count > 1 && number("Order", editor.at(`${key}.order`)),
    toggle("Lit by the sun", editor.at(`${key}.lit`)),
    buttons(button(`Remove ${id}`, remove, { icon: Trash2 })),
  ]);
}

export const drapes: Section = {
  title: "Drapes",
  rows: (editor) => {
    const ids = Object.keys(editor.scene.drapes ?? {});
    const next = {
      value: undefined,
      set: (src: Sources | undefined) => src && editor.replace(withNewDrape(editor.scene, src)),
    };
    return [
      ids.map((id) => drapeRows(editor, id, ids.length)),
      ids.length > 0 &&
        editor.filled.view !== "albedo" &&
        shadedOnlyRows(editor, "Apart from the Colour view, drapes show"),
      ids.length === 0 && note("Lay a map, or values such as flood depth, over the ground."),
      ids.length < MAX_DRAPES && fileSelect(editor, "Add", next, [[undefined, "None"]]),
    ];
  },
};
