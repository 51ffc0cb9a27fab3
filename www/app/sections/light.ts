// The sun, the sky and the fog.
import type { Scene } from "fellscape";
import { ImageUp } from "lucide";
import type { Editor } from "../model/editor.ts";
import { type Changes, type Pair, read } from "../model/keys.ts";
import { DAY_HOURS, hourAt, type SunAngles, skyChanges, sunAt } from "../model/light.ts";
import { nameOf } from "../model/names.ts";
import { button, buttons, color, type Part, pair, segments, slider, toggle } from "../ui/controls.ts";
import { chooseFile } from "../ui/files.ts";
import type { Section } from "./section.ts";

type Fog = Exclude<Scene["fog"], false | undefined>;

/** With no angles, the sun goes back to its default. */
const sunChanges = (angles?: SunAngles): Changes => ({
  "sun.azimuth": angles?.azimuth,
  "sun.elevation": angles?.elevation,
});

/** The sun that is showing, to a tenth of a degree. For an HDRI that has none, the built-in sky's. */
function presentSun(editor: Editor): SunAngles {
  const { sun } = editor.filled.sun?.azimuth === undefined ? editor.defaultsFor({}) : editor.filled;
  const rounded = (degrees: number | undefined): number => Number(degrees?.toFixed(1));
  return { azimuth: rounded(sun?.azimuth), elevation: rounded(sun?.elevation) };
}

/** Linear fog, with the viewer's colour and distances. */
const linearFog = (editor: Editor): Fog => editor.defaultsFor({ fog: { near: 0 } }).fog as Fog;

/** The viewer's default depends on the terrain's size. */
const usualVisibilityKm = (editor: Editor): number => Number((editor.defaultsFor({}).fog as Fog).visibility) / 1000;

const twoDigits = (value: number): number => Number(value.toPrecision(2));

function clock(hour: number): string {
  const minutes = Math.round(hour * 60);
  return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}`;
}

function sunRows(editor: Editor): Part {
  const azimuth = editor.at<number>("sun.azimuth");
  const elevation = editor.at<number>("sun.elevation");
  const hour = hourAt(azimuth.value);
  const time = editor.bind(Math.round(hour * 60), (minutes) => sunChanges(sunAt(minutes / 60)));
  return [
    slider("Time of day", time, { from: DAY_HOURS[0] * 60, to: DAY_HOURS[1] * 60, step: 5, text: clock(hour) }),
    slider("Direction", azimuth, { from: 0, to: 360, step: 1, unit: "°", bounds: { min: 0, max: 360 } }),
    slider("Elevation", elevation, { from: -5, to: 90, step: 1, unit: "°", bounds: { min: -90, max: 90 } }),
  ];
}

export const sun: Section = {
  title: "Sun",
  rows: (editor) => {
    const { environment, sun: given } = editor.scene;
    const hasHdri = environment?.src !== undefined;
    const usesHdriSun = hasHdri && given?.azimuth === undefined && given?.elevation === undefined;
    const follows = editor.bind(usesHdriSun, (isOn) => sunChanges(isOn ? undefined : presentSun(editor)));
    return [
      hasHdri && toggle("Use the HDRI’s sun", follows),
      !usesHdriSun && sunRows(editor),
      slider("Exposure", editor.at("exposure"), { from: 0.25, to: 4, unit: "×" }),
    ];
  },
};

export const sky: Section = {
  title: "Sky",
  rows: (editor) => {
    const src = editor.scene.environment?.src;
    const choose = (): void => chooseFile((file) => editor.edit(skyChanges(file)));
    const background = editor.scene.background;
    const isTransparent = background === "transparent";
    const isPlain = background !== undefined && !isTransparent;
    // The fog's colour is one that distant ground can fade into.
    const plain = editor.bind(isPlain, (isOn) => ({ background: isOn ? linearFog(editor).color : undefined }));
    const transparent = editor.bind(isTransparent, (isOn) => ({ background: isOn ? "transparent" : undefined }));
    return [
      buttons(
        button("Built-in sky", () => src && editor.edit(skyChanges(undefined)), { pressed: !src }),
        button(src ? nameOf(src) : "HDRI…", choose, { icon: ImageUp, pressed: Boolean(src) }),
      ),
      src !== undefined && [
        slider("Rotation", editor.at("environment.rotation"), { from: 0, to: 360, step: 1, unit: "°" }),
        background === undefined && toggle("Show the HDRI behind", editor.at("environment.background")),
      ],
      toggle("Plain background", plain),
      isPlain && color("Background", editor.at("background")),
      toggle("Transparent background", transparent, "Your own page shows through"),
    ];
  },
};

export const fog: Section = {
  title: "Fog",
  isOn: (editor) => editor.bind(editor.scene.fog !== false, (isOn) => ({ fog: isOn ? undefined : false })),
  rows: (editor) => {
    const { near, far, visibility: visibilityM } = editor.filled.fog || {};
    const isLinear = visibilityM === undefined;
    const kind = editor.bind(isLinear, (isOn) => {
      const linear = linearFog(editor);
      return { fog: isOn ? { ...linear, far: twoDigits(Number(linear.far)) } : undefined };
    });
    const usualKm = usualVisibilityKm(editor);
    const givenM = read<number>(editor.scene, "fog.visibility");
    const km = givenM === undefined ? twoDigits(usualKm) : givenM / 1000;
    const visibility = editor.bind(km, (value) => ({ "fog.visibility": value * 1000 }));
    const diagonalKm = Math.hypot(...editor.box.size) / 1000;
    const distances = editor.bind([near, far] as Pair, ([from, to]) => ({ "fog.near": from, "fog.far": to }));
    return [
      segments("Kind of fog", kind, [
        [false, "Haze"],
        [true, "Flat colour"],
      ]),
      isLinear
        ? [
            color("Fog colour", editor.at("fog.color")),
            pair("Distance", ["where fog begins", "where it hides all"], distances, {
              min: 0,
              unit: "m",
              isRange: true,
            }),
          ]
        : slider("Visibility", visibility, { from: diagonalKm / 2, to: usualKm * 5, unit: "km" }),
    ];
  },
};
