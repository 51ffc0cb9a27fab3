// The sun, the sky and the air.
import type { Scene } from "fellscape";
import { ImageUp } from "lucide";
import type { Editor } from "../model/editor.ts";
import type { Pair } from "../model/keys.ts";
import { DAY_HOURS, DEFAULT_SUN, hourAt, skyChanges, sunAt } from "../model/light.ts";
import { nameOf } from "../model/names.ts";
import { button, buttons, color, type Part, pair, segments, slider, toggle } from "../ui/controls.ts";
import { chooseFile } from "../ui/files.ts";
import type { Section } from "./section.ts";

type Angles = Partial<typeof DEFAULT_SUN>;

const sunChanges = ({ azimuth, elevation }: Angles) => ({ "sun.azimuth": azimuth, "sun.elevation": elevation });

function clock(hour: number): string {
  const minutes = Math.round(hour * 60);
  return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}`;
}

function sunRows(editor: Editor): Part {
  const [azimuth, elevation] = [
    editor.at("sun.azimuth", DEFAULT_SUN.azimuth),
    editor.at("sun.elevation", DEFAULT_SUN.elevation),
  ];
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
    const hasImage = environment?.src !== undefined;
    const isImages = hasImage && given?.azimuth === undefined && given?.elevation === undefined;
    const follows = editor.bind(isImages, (isOn) => sunChanges(isOn ? {} : DEFAULT_SUN));
    return [
      hasImage && toggle("Use the HDRI’s sun", follows),
      !isImages && sunRows(editor),
      slider("Exposure", editor.at("exposure", 1), { from: 0.25, to: 4, unit: "×" }),
    ];
  },
};

export const sky: Section = {
  title: "Sky",
  rows: (editor) => {
    const src = editor.scene.environment?.src;
    const choose = (): void => chooseFile((file) => editor.edit(skyChanges(file)));
    const background = editor.scene.background;
    const flat = editor.bind(background !== undefined, (isOn) => ({ background: isOn ? "#cfd9de" : undefined }));
    return [
      buttons(
        button("Built-in sky", () => src && editor.edit(skyChanges(undefined)), { pressed: !src }),
        button(src ? nameOf(src) : "HDRI…", choose, { icon: ImageUp, pressed: Boolean(src) }),
      ),
      src !== undefined && [
        slider("Rotation", editor.at("environment.rotation", 0), { from: 0, to: 360, step: 1, unit: "°" }),
        background === undefined && toggle("Show the HDRI behind", editor.at("environment.background", true)),
      ],
      toggle("Plain background", flat),
      background !== undefined && color("Background", editor.at("background", background)),
    ];
  },
};

export const fog: Section = {
  title: "Fog",
  isOn: (editor) => editor.bind(editor.scene.fog !== false, (isOn) => ({ fog: isOn ? undefined : false })),
  rows: (editor) => {
    const given: Exclude<Scene["fog"], false> = editor.scene.fog || {};
    const across = Math.hypot(...editor.box.size);
    const isLinear = (given.color ?? given.near ?? given.far) !== undefined;
    const linear = { color: "#cfd9de", near: 0, far: Number((2 * across).toPrecision(2)) };
    const { near = 0, far = near + 2 * across } = given;
    // The viewer's own default, which thickens the air over small terrains.
    const usualKm = 48 * Math.min(Math.max(Math.sqrt(across / 1000), 0.5), 7);
    const km = given.visibility ? given.visibility / 1000 : Number(usualKm.toPrecision(2));
    const visibility = editor.bind(km, (value) => ({ "fog.visibility": value * 1000 }));
    const reach = editor.bind<Pair>([near, far], ([from, to]) => ({ "fog.near": from, "fog.far": to }));
    return [
      segments(
        "Kind of fog",
        editor.bind(isLinear, (isOn) => ({ fog: isOn ? linear : undefined })),
        [
          [false, "Haze"],
          [true, "Flat colour"],
        ],
      ),
      isLinear
        ? [
            color("Fog colour", editor.at("fog.color", linear.color)),
            pair("Distance", ["where fog begins", "where it hides all"], reach, { min: 0, unit: "m", isRange: true }),
          ]
        : slider("Visibility", visibility, { from: across / 2000, to: usualKm * 5, unit: "km" }),
    ];
  },
};
