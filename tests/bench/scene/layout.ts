// What every side needs to know of the scene. The pages import it too.
import { toward } from "../../browser/support/maths.ts";

/** Samples a side, one metre apart. */
export const SAMPLES = 1024;
export const TOP_M = 254;
export const LAYERS = [
  { name: "grass", tileSize: 4 },
  { name: "rock", tileSize: 8 },
  { name: "scree", tileSize: 4 },
  { name: "dirt", tileSize: 4 },
  { name: "sand", tileSize: 4 },
  { name: "snow", tileSize: 4 },
  { name: "heath", tileSize: 4 },
] as const;
export const FOG = { color: "#a9c4dc", near: 400, far: 3000 };
export const SUN = { azimuth: 250, elevation: 32 };
export const TO_SUN = toward(SUN.azimuth, SUN.elevation);
export const FOV = 50;

export const sceneUrl = (name: string): string => `/scene/${name}`;

/** The peers' near and far planes. */
export const DEPTH_RANGE = [0.25, 4000] as const;
