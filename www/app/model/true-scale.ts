// A flat map is true to scale at only one place. On wide terrain, that place follows the view.
import type { Editor } from "./editor.ts";

/** How long the camera must rest first, since a new scale rebuilds the ground. */
export const REST_MS = 400;
/** Hills that are this much too flat or too steep are worth that. */
const MAX_ERROR = 0.02;
/** From further away than this fraction of the terrain's width, the view holds no one scale anyway. */
const MAX_DISTANCE = 0.05;

export function followScale(editor: Editor): void {
  const { viewer, scene, info, box } = editor;
  const isWide = scene.terrain.trueScaleAt ?? editor.guess("terrain.trueScaleAt");
  if (!isWide || scene.terrain.size || scene.terrain.cellSize || editor.isBehind) return;
  const { position, target } = viewer.getCamera();
  const [x, , z] = target;
  const place = viewer.toLonLat(x, z);
  const distance = Math.hypot(...position.map((own, axis) => own - Number(target[axis])));
  if (!place || viewer.heightAt(x, z) === null || distance > MAX_DISTANCE * Math.max(...box.size)) return;
  const [east, south] = info.cellSize;
  const scales = [
    Number(viewer.groundDistance([x, z], [x + east, z])) / east,
    Number(viewer.groundDistance([x, z], [x, z + south])) / south,
  ];
  if (scales.some((scale) => Math.abs(scale - 1) > MAX_ERROR))
    editor.adjust({ "terrain.trueScaleAt": place.map((degrees) => Number(degrees.toFixed(3))) });
}
