// The element's attributes. The observed list and the custom-elements manifest both come from these two tables.

export const OWN_ATTRIBUTES = {
  src: "A heightmap, a zip or a scene file.",
  alt: "The accessible name.",
  poster: "An image to show until the first frame, and wherever the landscape cannot be drawn.",
  loading: '"lazy", the default, waits until the element is near the screen. "eager" does not.',
  "auto-rotate": "Turns the camera slowly while nobody moves it.",
  gestures: '"cooperative", the default, leaves scrolling to the page. "greedy" takes the wheel and every touch.',
  backend: '"auto", "webgpu" or "webgl2".',
  quality: '"auto", "low", "medium" or "high".',
  "asset-base": "Where the wasm, the worker and the built-in materials are served.",
};

/** Text that a reader cannot make sense of passes through, so that the scene's own check says what is wrong. */
type Reader = (text: string) => unknown;

const text: Reader = (given) => given || undefined;
const number: Reader = (given) => (given && Number.isFinite(Number(given)) ? Number(given) : text(given));
const numbers: Reader = (given) => (given ? wordsOf(given).map(number) : undefined);
const pair: Reader = (given) => numbers(wordsOf(given).length === 1 ? `${given} ${given}`.trim() : given);
const flag: Reader = (given) => (given === "false" ? false : given === "" || given === "true" || given);
const offSwitch: Reader = (given) => (given === "false" ? false : text(given));

const READERS: Record<string, Reader> = {
  "terrain.cellSize": pair,
  "terrain.size": pair,
  "terrain.heightRange": numbers,
  "terrain.exaggeration": number,
  "terrain.encoding": text,
  "terrain.flipRows": flag,
  "terrain.nodata": number,
  "terrain.fillHoles": flag,
  "terrain.band": number,
  "terrain.bounds": numbers,
  "terrain.zoomRange": numbers,
  "terrain.normalMap": text,
  "terrain.normalStrength": number,
  "terrain.normalConvention": text,
  "terrain.colorMap": text,
  "terrain.occlusionMap": text,
  macroVariation: number,
  "environment.src": text,
  "environment.intensity": number,
  "environment.rotation": number,
  "environment.background": flag,
  "sun.azimuth": number,
  "sun.elevation": number,
  "sun.intensity": number,
  "sun.shadows": flag,
  exposure: number,
  fog: offSwitch,
  "fog.visibility": number,
  "fog.color": text,
  "fog.near": number,
  "fog.far": number,
  background: text,
  "water.level": number,
  "water.animate": flag,
  "contours.interval": number,
  "contours.color": text,
  "camera.position": numbers,
  "camera.target": numbers,
  "camera.fov": number,
  controls: text,
  view: text,
  attribution: text,
};

/** By name: the key's path in kebab case, without `terrain`. A reader gives undefined for an empty attribute. */
export const SCENE_ATTRIBUTES = new Map(
  Object.entries(READERS).map(([key, read]) => [
    key
      .replace("terrain.", "")
      .replace(/\.|(?=[A-Z])/g, "-")
      .toLowerCase(),
    { path: key.split("."), read },
  ]),
);

export function wordsOf(given: string): string[] {
  return given.trim().split(/[\s,]+/);
}
