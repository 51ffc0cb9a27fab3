// A picture keeps its vertical angle, so one that grows taller loses its sides. That happens when a phone's sheet folds.
import type { Camera, Vec3, Viewer } from "fellscape";

/** A corner that is nearer to the picture's edge than this does not count as in view. */
const MARGIN_PIXELS = 2;

function isWholeInView(viewer: Viewer, { clientWidth, clientHeight }: HTMLElement): boolean {
  if (!viewer.terrain) return false;
  const { columns, rows, cellSize } = viewer.terrain;
  const isWithin = (at: number, length: number): boolean => at > MARGIN_PIXELS && at < length - MARGIN_PIXELS;
  const isInView = (x: number, z: number): boolean => {
    const pixel = viewer.project([x, viewer.heightAt(x, z) ?? viewer.getCamera().target[1], z]);
    return pixel !== null && isWithin(pixel[0], clientWidth) && isWithin(pixel[1], clientHeight);
  };
  return [0, (columns - 1) * cellSize[0]].every((x) => [0, (rows - 1) * cellSize[1]].every((z) => isInView(x, z)));
}

/** While the view holds the whole terrain, the camera backs off as the picture grows taller, and returns with it. */
export function keepWholeInView(viewer: Viewer, landscape: HTMLElement): void {
  let chosen: { camera: Required<Camera>; width: number; height: number } | undefined;
  /** The position that this has given the camera in place of the chosen one. */
  let placed: Vec3 | undefined;
  viewer.addEventListener("camerachange", ({ detail: camera }) => {
    if (String(camera.position) === String(placed)) return;
    placed = undefined;
    const { clientWidth: width, clientHeight: height } = landscape;
    chosen = isWholeInView(viewer, landscape) ? { camera, width, height } : undefined;
  });
  new ResizeObserver(() => {
    if (chosen?.width !== landscape.clientWidth) return;
    const { camera, height } = chosen;
    const growth = Math.max(landscape.clientHeight / height, 1);
    if (!placed && (growth === 1 || isWholeInView(viewer, landscape))) return;
    placed = camera.position.map((own, axis) => own + (growth - 1) * (own - Number(camera.target[axis]))) as Vec3;
    viewer.setCamera({ ...camera, position: placed });
  }).observe(landscape);
}
