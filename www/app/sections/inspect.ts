// Ways to read the terrain, and the device that draws it.
import { color, facts, note, number, segments } from "../ui/controls.ts";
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
    ]),
  ],
};

export const contours: Section = {
  title: "Contour lines",
  isOn: (editor) => {
    const [low, high] = editor.box.heights;
    const interval = roundStep((high - low || 1) / 30);
    return editor.bind(editor.scene.contours !== undefined, (isOn) => ({ contours: isOn ? { interval } : undefined }));
  },
  rows: (editor) => [
    number("Interval", editor.at("contours.interval"), { min: 0.001, unit: "m" }),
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
