// How far a visitor may orbit, pan and zoom.
import type { Scene } from "fellscape";
import type { Binding, Editor } from "../model/editor.ts";
import { changed, type Pair } from "../model/keys.ts";
import { switchedOff, switchedOn } from "../model/memory.ts";
import { note, number, type Part, pair, select, toggle } from "../ui/controls.ts";
import type { Section } from "./section.ts";

type Limited = "distance" | "tilt" | "azimuth";

const DEGREES = 180 / Math.PI;
const BEARING = { min: 0, max: 360, unit: "°" };

/** Limits that leave some room around the present view. */
function rangesAround({ viewer, info }: Editor): Record<Limited, Pair> {
  const { position, target } = viewer.getCamera();
  const [east, up, south] = [position[0] - target[0], position[1] - target[1], position[2] - target[2]];
  const distance = Math.hypot(east, up, south);
  const tilt = Math.atan2(up, Math.hypot(east, south)) * DEGREES;
  const azimuth = Math.round(Math.atan2(east, -south) * DEGREES - info.north) + 720;
  return {
    distance: [Number((distance / 4).toPrecision(2)), Number((1.5 * distance).toPrecision(2))],
    tilt: [Math.min(10, Math.floor(tilt)), Math.max(80, Math.ceil(tilt))],
    azimuth: [(azimuth - 60) % 360, (azimuth + 60) % 360],
  };
}

const tidied = (scene: Scene): Scene =>
  Object.keys(scene.orbit ?? {}).length > 0 ? scene : changed(scene, { orbit: undefined });

/** A switch, and while it is on, the rows for its range. */
function limitRows(editor: Editor, label: string, name: Limited, rows: (range: Binding<Pair>) => Part): Part {
  const key = `orbit.${name}`;
  const range = editor.scene.orbit?.[name] as Pair | undefined;
  const isOn = editor.bindScene(range !== undefined, (scene, limits) =>
    limits
      ? switchedOn(scene, { [key]: rangesAround(editor)[name] })
      : tidied(switchedOff(scene, { [key]: undefined })),
  );
  return [toggle(label, isOn), range && rows(editor.bind(range, (next) => ({ [key]: next })))];
}

/** A gesture that is free is left out of the scene. */
function gesture<Value>(editor: Editor, name: "pan" | "zoom"): Binding<Value> {
  return editor.bindScene((editor.scene.orbit?.[name] ?? true) as Value, (scene, value) =>
    tidied(changed(scene, { [`orbit.${name}`]: value === true ? undefined : value })),
  );
}

export const orbit: Section = {
  title: "Orbit limits",
  isFolded: true,
  rows: (editor) => [
    limitRows(editor, "Limit the distance", "distance", (range) =>
      pair("Distance", ["nearest", "farthest"], range, { min: 0.001, unit: "m", isRange: true }),
    ),
    limitRows(editor, "Limit the tilt", "tilt", (range) =>
      pair("Tilt", ["lowest", "highest"], range, { min: -90, max: 90, unit: "°", isRange: true }),
    ),
    limitRows(editor, "Limit the bearing", "azimuth", ({ value: [from, to], set }) => [
      number("Seen from", { value: from, set: (next) => set([next, to]) }, BEARING),
      number("Clockwise to", { value: to, set: (next) => set([from, next]) }, BEARING),
    ]),
    select("Panning", gesture<boolean | "terrain">(editor, "pan"), [
      [true, "Anywhere"],
      ["terrain", "Over the land"],
      [false, "Off"],
    ]),
    toggle("Zooming", gesture(editor, "zoom")),
    note("They stop drags, the wheel and the keys, here and for visitors. Viewpoints can lie outside them."),
  ],
};
