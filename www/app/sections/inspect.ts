// Ways to read the terrain, and the device that draws it.
import type { Editor } from "../model/editor.ts";
import { switchedOff, switchedOn } from "../model/memory.ts";
import { button, color, facts, note, number, type Part, segments } from "../ui/controls.ts";
import { count, roundStep } from "../ui/format.ts";
import type { Section } from "./section.ts";

export const view: Section = {
  title: "View",
  rows: (editor) => [
    segments("View", editor.at("view"), [
      ["shaded", "Shaded"],
      ["height", "Height"],
      ["slope", "Slope"],
      ["albedo", "Colour"],
      ["normal", "Normals"],
      ["wireframe", "Mesh"],
      ...(editor.scene.view === "lod" ? [["lod", "Detail"] as [string, string]] : []),
    ]),
  ],
};

/** For controls that would seem to do nothing in another view. `subject` begins the sentence. */
export const shadedOnlyRows = (editor: Editor, subject: string): Part =>
  editor.filled.view !== "shaded" && [
    note(`${subject} only in the Shaded view.`),
    button("Go to that view", () => editor.edit({ view: undefined })),
  ];

const firstInterval = ({ box: { heights } }: Editor): number => roundStep((heights[1] - heights[0] || 1) / 30);

export const contours: Section = {
  title: "Contour lines",
  isOn: (editor) =>
    editor.bindScene(editor.scene.contours !== undefined, (scene, isOn) =>
      isOn
        ? switchedOn(scene, { contours: { interval: firstInterval(editor) } })
        : switchedOff(scene, { contours: undefined }),
    ),
  rows: (editor) => [
    number(
      "Interval",
      {
        ...editor.at<number>("contours.interval"),
        reset: editor.resetTo({ "contours.interval": firstInterval(editor) }),
      },
      { min: 0.001, unit: "m" },
    ),
    color("Line colour", editor.at("contours.color")),
  ],
};

export const measure: Section = {
  title: "Measure",
  isOn: (_, { measurement: { value: measurement } }) => ({
    value: measurement?.isOn.value ?? false,
    set: (isOn) => measurement?.turn(isOn),
  }),
  rows: () => [note("Click or tap two points on the land, or aim with the arrow keys and press Enter.")],
};

export const device: Section = {
  title: "Device and frame",
  isFolded: true,
  rows: ({ viewer: { backend, limits, stats } }, { framesDrawn }) => [
    facts({
      "Back end": backend === "webgpu" ? "WebGPU" : "WebGL2",
      "Largest texture": `${count(limits.maxTextureSize)} px`,
      "Texture units": count(limits.maxTextureUnits),
      "Array layers": count(limits.maxArrayLayers),
      Triangles: count(stats.triangles),
      "Draw calls": count(stats.drawCalls),
      "GPU memory": `${count(stats.gpuBytes / 2 ** 20)} MiB`,
      "Frames drawn": count(framesDrawn.value),
    }),
  ],
};
