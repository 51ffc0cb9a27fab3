import type { Camera } from "../../../www/lib/index.ts";
import { mix } from "../../../www/lib/vector.ts";
import { groundAt } from "./heights.ts";
import { FOV } from "./layout.ts";

const EYE_M = 2;

export const CAMERAS = {
  overview: { position: [512, 560, 1250], target: [512, 40, 590], fov: FOV },
  middle: { position: [437, 130, 900], target: [540, 60, 500], fov: FOV },
  "2 m": { position: [578, groundAt(578, 775) + EYE_M, 775], target: [560, 20, 400], fov: FOV },
} satisfies Record<string, Camera>;

export const VIEWS = Object.entries(CAMERAS);

/** A few centimetres to the east, so that no side can show its last frame again. */
export function nudged(camera: Camera, count: number): Camera {
  const [x, y, z] = camera.position;
  return { ...camera, position: [x + 0.01 * (1 + (count % 8)), y, z] };
}

/** From the overview at 0, through the middle camera, to eye level at 1. */
export function alongFlight(fraction: number): Camera {
  const { overview, middle, "2 m": near } = CAMERAS;
  const [from, to, part] = fraction < 0.5 ? [overview, middle, 2 * fraction] : [middle, near, 2 * fraction - 1];
  const [x, y, z] = mix(from.position, to.position, part);
  return { position: [x, Math.max(y, groundAt(x, z) + EYE_M), z], target: mix(from.target, to.target, part), fov: FOV };
}
