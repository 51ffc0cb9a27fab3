// Saving a picture of the view.
import { signal } from "@preact/signals-core";
import { Camera } from "lucide";
import { loadCode } from "../../lib/errors.ts";
import { annotationsOnScreen } from "../keep/annotations.ts";
import { download } from "../keep/archive.ts";
import { runOnce } from "../keep/save.ts";
import type { Editor } from "../model/editor.ts";
import type { Pair } from "../model/keys.ts";
import { fileStem } from "../model/names.ts";
import { announce } from "../model/notices.ts";
import { button, type Options, pair, select } from "../ui/controls.ts";
import { caution, singleClicks } from "./keep.ts";
import type { Section } from "./section.ts";

const MAX_SIDE = 8192;
const SIZES: Options<Pair> = [
  [[1920, 1080], "Full HD"],
  [[3840, 2160], "4K"],
  [[7680, 4320], "8K"],
  [[2048, 2048], "Square"],
];
/** As typed, so that one that cannot be drawn is refused, and not replaced by the last. */
const size = signal<Pair>([1920, 1080]);

function setSize(value: Pair): void {
  size.value = value;
}

function take(editor: Editor, [width, height]: Pair): Promise<void> {
  const name = `${fileStem(editor.title.value)}.png`;
  return runOnce(`Drawing ${width} × ${height} pixels`, "The screenshot could not be made", async ({ signal }) => {
    // A value that the click itself committed belongs in the picture.
    if (editor.isBehind) await editor.caughtUp();
    const annotations = annotationsOnScreen();
    let png = await editor.viewer.screenshot({ width, height, signal });
    if (annotations) {
      const { annotated } = await loadCode("screenshots", import("../keep/annotate.ts"));
      png = await annotated(png, annotations, signal);
    }
    download(png, name);
    announce(`Saved ${name}`);
  });
}

export const picture: Section = {
  title: "Screenshot",
  rows: (editor) => {
    const { value } = size;
    const preset = SIZES.find(([own]) => String(own) === String(value))?.[0];
    const canDraw = value.every((side) => Number.isInteger(side) && side >= 1 && side <= MAX_SIDE);
    return [
      select("Format", { value: preset ?? value, set: setSize }, preset ? SIZES : [...SIZES, [value, "Custom"]]),
      pair("Pixels", ["width", "height"], { value, set: setSize }, {}),
      singleClicks(button("Save screenshot", () => take(editor, value), { icon: Camera, disabled: !canDraw })),
      !canDraw && caution(`Each side must be a whole number of pixels, from 1 to ${MAX_SIDE}.`),
    ];
  },
};
