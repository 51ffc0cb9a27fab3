// What every side needs to know of the scene. The pages import it too.
import { toward } from "../../browser/support/maths.ts";

/** Samples a side, one metre apart. */
export const SAMPLES = 1024;
export const TOP_M = 254;
export const LAYERS = [
  { name: "grass", tileSize: 4, photograph: "grass" },
  { name: "rock", tileSize: 8, photograph: "rock" },
  { name: "scree", tileSize: 4, photograph: "rock" },
  { name: "dirt", tileSize: 4, photograph: "sand" },
  { name: "sand", tileSize: 4, photograph: "sand" },
  { name: "snow", tileSize: 4, photograph: "snow" },
  { name: "heath", tileSize: 4, photograph: "grass" },
] as const;
export const FOG = { color: "#a9c4dc", near: 400, far: 3000 };
export const SUN = { azimuth: 250, elevation: 32 };
export const TO_SUN = toward(SUN.azimuth, SUN.elevation);
export const FOV = 50;

export const sceneUrl = (name: string): string => `/scene/${name}`;

/** In the folder of real files. The query makes each layer a texture of its own. */
export const photographUrl = ({ name, photograph }: (typeof LAYERS)[number], kind: "albedo" | "normal"): string =>
  `/data/materials/${photograph}/${photograph}_${kind === "albedo" ? "diff" : "nor"}.jpg?${name}`;

/** The peers' near and far planes. */
export const DEPTH_RANGE = [0.25, 4000] as const;
