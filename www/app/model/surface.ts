// The surface that is seen: the ground, or the water that covers it. The viewer's own queries see only the ground.
import type { Camera, Vec3 } from "fellscape";
import type { Editor } from "./editor.ts";
import type { Pair } from "./keys.ts";

/** As drawn, or -Infinity if there is none. Only the shaded view draws water. */
export const waterLevelOf = ({ info, shownScene }: Editor): number =>
  (shownScene.view === "shaded" ? info.waterLevel : null) ?? Number.NEGATIVE_INFINITY;

/** Null outside the terrain and over holes, where there is no water either. */
export function surfaceAt(editor: Editor, x: number, z: number): number | null {
  const ground = editor.viewer.heightAt(x, z);
  return ground === null ? null : Math.max(ground, waterLevelOf(editor));
}

/** The direction through a pixel of a picture of this size. */
function rayThrough({ position, target, fov }: Camera, [x, y]: Pair, [width, height]: Pair): Vec3 {
  const [east, north] = [target[0] - position[0], position[2] - target[2]];
  const heading = Math.atan2(east, north);
  const pitch = Math.atan2(position[1] - target[1], Math.hypot(east, north));
  const perPixel = (2 * Math.tan((Number(fov) * Math.PI) / 360)) / height;
  const [right, up] = [(x - width / 2) * perPixel, (height / 2 - y) * perPixel];
  const ahead = Math.cos(pitch) + up * Math.sin(pitch);
  return [
    ahead * Math.sin(heading) + right * Math.cos(heading),
    up * Math.cos(pitch) - Math.sin(pitch),
    right * Math.sin(heading) - ahead * Math.cos(heading),
  ];
}

/** Like the viewer's `pick`, but it stops at the water. */
export function pickSurface(editor: Editor, pixel: Pair, size: Pair): Vec3 | null {
  const { viewer } = editor;
  const [ground, level, camera] = [viewer.pick(...pixel), waterLevelOf(editor), viewer.getCamera()];
  const [x, y, z] = camera.position;
  // A ray may cross the water and leave by the terrain's side, so there need be no ground behind it.
  const [east, up, south] = rayThrough(camera, pixel, size);
  if (!Number.isFinite(level) || y <= level || up >= 0 || (ground && ground[1] >= level)) return ground;
  const reach = (level - y) / up;
  const point: Vec3 = [x + east * reach, level, z + south * reach];
  return surfaceAt(editor, point[0], point[2]) === level ? point : ground;
}
