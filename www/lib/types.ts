import type { Camera, Layer, Scene, Tour } from "./generated/scene.ts";

export type Vec3 = [number, number, number];

/** A position, or a longitude and a latitude, perhaps with metres above the ground. */
export type Place = Vec3 | { lonLat: [longitude: number, latitude: number, above?: number] };

/** A camera as a viewer takes it. It gives back a `Camera`. */
export interface CameraInput extends Omit<Camera, "position" | "target"> {
  position: Place;
  target: Place;
}

/** Likewise for a `Scene`. */
export interface SceneInput extends Omit<Scene, "camera" | "viewpoints"> {
  camera?: CameraInput;
  viewpoints?: (CameraInput & { name: string })[];
}

/** Row by row from the north-west, with the channels of a sample together. Floats are metres, as heights. */
export interface Samples {
  data: Float32Array | Uint16Array | Uint8Array | Uint8ClampedArray;
  columns: number;
  rows: number;
  channels?: 1 | 4;
}

/** It is copied when it is given. */
export type InMemory = Samples | ImageData | ImageBitmap | HTMLCanvasElement | OffscreenCanvas;
export type Source = string | URL | Blob | InMemory;
export type EditKey = "terrain.src" | `splats[${number}]` | `layers[${number}].mask`;
export type Backend = "webgpu" | "webgl2";

/** Objects merge, arrays replace, and null removes. */
export type DeepPartial<T> = T extends Source | readonly unknown[] | number | boolean
  ? T
  : { [Key in keyof T]?: DeepPartial<T[Key]> | null };

/** What the viewer takes. It never changes what it is given, so that may be `as const`. */
export type DeepReadonly<T> = T extends Source | number | boolean
  ? T
  : { readonly [Key in keyof T]: DeepReadonly<T[Key]> };

type Pair = readonly [number, number];

export interface Limits {
  maxTextureSize: number;
  maxTextureUnits: number;
  maxArrayLayers: number;
}

export interface ViewerOptions {
  backend?: "auto" | Backend;
  /** Only "auto" adapts to the frame rate. */
  quality?: "auto" | "low" | "medium" | "high";
  pixelRatio?: number;
  antialias?: boolean;
  /** 1 turns it off. The default follows `quality`, but is 1 where it is measured to be very slow. */
  anisotropy?: number;
  /** Caps below the device's own. */
  limits?: Partial<Limits>;
  /** GPU memory for terrain, layers and caches. */
  memoryBudgetMiB?: number;
  /** Where the wasm, the worker and the built-in materials are served. */
  assetBase?: string | URL;
  /** "cooperative" leaves the plain wheel and one finger's vertical drag to the page. The default is "greedy". */
  gestures?: "greedy" | "cooperative";
}

export interface TerrainInfo {
  columns: number;
  rows: number;
  cellSize: [number, number];
  /** Before exaggeration, without missing samples. */
  minHeight: number;
  maxHeight: number;
  /** False if those two come from a stream's overview, which falls short of sharp peaks. */
  isRangeExact: boolean;
  /** The coordinate reference system, as an EPSG code or a PROJ string. Null if there is none that can be read. */
  crs: string | null;
  /** Degrees clockwise from -z to true north, at the middle of the terrain. */
  north: number;
  /** For each drape of values, by its id: evenly spaced colours, and the values at their ends. */
  ramps: Record<string, { colors: string[]; range: [number, number] }>;
  /** Where automatic snow begins, before exaggeration. Null if no ground is that high. */
  snowLine: number | null;
  /** The drawn height of the scene's `water.level` or `water.height`. Null if it has neither. */
  waterLevel: number | null;
  /** Where the sun stands, in degrees from true north and above the horizon. */
  sun: { azimuth: number; elevation: number };
  /** The automatic layers, in the order of `layersAt`. One that the terrain has no use for has no material. */
  automaticLayers: { material: NonNullable<Layer["material"]> | null; tint: string | Vec3 }[];
  /** Null if the heights are streamed. */
  missingSamples: number | null;
  /** The text of a title.txt beside the scene file, in a zip or a folder. Null if there is none. */
  title: string | null;
  /** The scene keys whose sources are streamed. */
  streamed: string[];
  /** Guesses, by the scene key that overrides each. */
  assumptions: { key: string; value: unknown; message: string }[];
  /** What was ignored. For an unused file of a bundle, `key` is its path and `file` is the file, unzipped. */
  warnings: { key: string; message: string; file?: File }[];
}

export interface LoadOptions {
  signal?: AbortSignal;
  /** Keys to set before the files are read, for a heightmap that cannot be opened without them. */
  terrain?: DeepReadonly<Partial<Scene["terrain"]>>;
  /** Asked when the files have proved readable. False keeps the present scene, and the load rejects as if aborted. */
  confirm?(): boolean;
}

export interface Stats {
  framesDrawn: number;
  triangles: number;
  drawCalls: number;
  gpuBytes: number;
  /** The memory of the viewer's wasm, which holds the decoded files. */
  wasmBytes: number;
  /** The tier in use. */
  quality: "low" | "medium" | "high";
  /** What "auto" has multiplied the tier's resolution and detail by, in the last frame. */
  resolutionScale: number;
  detail: number;
  /** The recent time from frame to frame while the camera moved. It is 0 until it has. */
  frameMs: number;
  /** The main thread's recent time for a frame. */
  cpuMs: number;
  /** Whether tiles or finer files that the view needs have failed to load. */
  isDetailMissing: boolean;
}

export interface ScreenshotOptions {
  /** In pixels. The default is the canvas's size, or its shape if only one side is given. */
  width?: number;
  height?: number;
  /** Stops the drawing, and rejects with the signal's reason. */
  signal?: AbortSignal;
}

export type ErrorCode =
  "unsupported-device" | "network" | "format" | "too-large" | "scene" | "device-lost" | "disposed" | "internal";

export interface ViewerError extends Error {
  code: ErrorCode;
}

export interface FrameDetail {
  camera: Required<Camera>;
  /** Column-major, as a three.js camera's `matrixWorldInverse` and `projectionMatrix`. */
  view: Float64Array;
  projection: Float64Array;
  /** The unit vector toward the sun, and the linear colour of a white surface that faces it. */
  sun: { direction: Vec3; color: Vec3 };
  /** Whether nothing is left to load, bake or move, as when `settled()` resolves. */
  settled: boolean;
}

export interface FoundFeature {
  /** The key of its entry in the scene's `features`. */
  id: string;
  properties: Record<string, unknown>;
}

/** All the lines of one entry of `features`, end to end. Gaps between them do not count. */
export interface Track {
  /** In metres, on the map. */
  readonly length: number;
  /** In metres before exaggeration. On streamed terrain they are from the finest tiles once `profile` has resolved. */
  readonly climb: number;
  readonly descent: number;
  /** With y as drawn. */
  pointAt(metres: number): Vec3;
  /** The metres along it to its nearest point. */
  nearest(x: number, z: number): number;
  /** Evenly spaced heights before exaggeration, null off the terrain. There are 256 unless `samples` is given. */
  profile(samples?: number): Promise<(number | null)[]>;
  /** Shows a marker this far along it. Null takes that away. */
  mark(metres: number | null): void;
}

export interface Playback {
  pause(): void;
  resume(): void;
  /** To a share of the tour's time, from 0 to 1. A paused tour stays paused. */
  seek(fraction: number): void;
  stop(): void;
  readonly fraction: number;
  readonly paused: boolean;
  /** False if it was interrupted. It rejects if the tour cannot be played. */
  readonly finished: Promise<boolean>;
}

export interface RecordOptions {
  tour: string | DeepReadonly<Tour>;
  /** In even numbers of pixels. The default is 1920 x 1080, or that shape if only one side is given. */
  width?: number;
  height?: number;
  /** The default is 30. */
  fps?: number;
  /** The default is "mp4" where the browser can make it, and otherwise "webm". */
  format?: "mp4" | "webm";
  /** After each frame. The time left is known from the second on. */
  onProgress?: (fraction: number, secondsLeft: number | undefined) => void;
  /** Stops the recording, and rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface ViewerEvents {
  /** A click or tap that was no drag. The point is null where there is no ground. */
  pick: CustomEvent<{ point: Vec3 | null; feature?: FoundFeature }>;
  /** The pointer has moved over a feature, or has left one. `metres` is along its track, if it is one. */
  hover: CustomEvent<{ feature: FoundFeature | null; metres: number | null }>;
  /** In the same task as each draw. */
  frame: CustomEvent<FrameDetail>;
  progress: CustomEvent<{ fraction: number }>;
  load: CustomEvent<TerrainInfo>;
  error: CustomEvent<ViewerError>;
  camerachange: CustomEvent<Required<Camera>>;
  /** The scene on show now uses these bytes for this source. A grid's template has several, named by their places. */
  download: CustomEvent<{ url: string; files: Blob[] }>;
}

export interface Viewer extends EventTarget {
  readonly backend: Backend;
  readonly limits: Limits;
  readonly terrain: TerrainInfo | null;
  readonly stats: Stats;

  /** A heightmap, a scene file, a zip, a set of files, or a scene. Replaces the whole scene; resolves at its first frame. */
  load(what: Source | readonly File[] | DeepReadonly<SceneInput>, options?: LoadOptions): Promise<TerrainInfo>;
  update(patch: DeepReadonly<DeepPartial<SceneInput>>): Promise<void>;
  /** Replaces a rectangle of samples, from a column and a row on. Queries see it at once. Resolves when it is drawn. */
  edit(key: EditKey, at: readonly [column: number, row: number], data: Samples | ImageData): Promise<void>;
  /** The keys given, with absolute URLs or the same Blobs, and today's camera. Data from memory and edits are Files. */
  toScene(): Scene;
  /** A scene, `toScene()` unless given, with its defaults filled in from the loaded data. Sources stay as they are. */
  withDefaults(scene?: DeepReadonly<Scene>): Scene;
  getCamera(): Required<Camera>;
  setCamera(camera: DeepReadonly<CameraInput>): void;
  /** Also resolves if the user, or another move, interrupts it. */
  flyTo(camera: DeepReadonly<CameraInput>, options?: { seconds?: number }): Promise<void>;
  /** Sets `controls` to "walk", and stands the avatar at this point or the nearest that will do. Resolves on arrival. */
  walkFrom(x: number, z: number): Promise<void>;

  /** Null outside the terrain and over holes. */
  heightAt(x: number, z: number): number | null;
  /** Like `heightAt`, but on streamed terrain it fetches the finest tile first. */
  sampleHeight(x: number, z: number): Promise<number | null>;
  /** Evenly spaced heights along a straight line, both ends included. There are 256 unless `samples` is given. */
  profile(from: Pair, to: Pair, samples?: number): Promise<(number | null)[]>;
  normalAt(x: number, z: number): Vec3 | null;
  raycast(origin: Readonly<Vec3>, direction: Readonly<Vec3>): Vec3 | null;
  /** Takes CSS pixels from the container's top left. */
  pick(x: number, y: number): Vec3 | null;
  /** The inverse of `pick`. Null behind the camera. */
  project(point: Readonly<Vec3>): [number, number] | null;
  /** From degrees to x and z. Null without georeferencing. */
  toWorld(longitude: number, latitude: number): [number, number] | null;
  /** The inverse of `toWorld`. */
  toLonLat(x: number, z: number): [number, number] | null;
  /** Easting and northing in the terrain's own system and unit. Null if its file has no coordinates. */
  toCrs(x: number, z: number): [number, number] | null;
  /** The inverse of `toCrs`. */
  fromCrs(easting: number, northing: number): [number, number] | null;
  /** Metres along the straight line between two x and z, on the map. It is true however wide the terrain is. */
  groundDistance(from: Pair, to: Pair): number | null;
  /** The value of the drape's own pixel at a point. Null where it has none, and for a picture. */
  valueAt(drape: string, x: number, z: number): Promise<number | null>;
  /** Each layer's weight, from 0 to 1. The colour map has what they leave. Null outside the terrain and over holes. */
  layersAt(x: number, z: number): Promise<number[] | null>;

  /** Null unless the features with this id have a line. */
  track(id: string): Track | null;
  /** Takes CSS pixels from the container's top left. */
  featureAt(x: number, y: number): FoundFeature | null;
  /** One that shows the features, the model or the label with this id, or else all of them. */
  cameraFor(id?: string): Required<Camera>;
  /** Takes a tour, or the id of one of the scene's tours or features, or "turntable". */
  play(tour: string | DeepReadonly<Tour>): Playback;
  /** A film of a tour, over the scene as it is at this call. */
  record(options: RecordOptions): Promise<Blob>;

  /** Resolves when loading, streaming and baking for this view are done and drawn. */
  settled(): Promise<void>;
  /** Draws one whole frame now, and resolves when the GPU has finished it. */
  renderFrame(): Promise<void>;
  /** A PNG of the scene and the camera as they are at this call. */
  screenshot(options?: ScreenshotOptions): Promise<Blob>;
  dispose(): void;

  addEventListener<Type extends keyof ViewerEvents>(
    type: Type,
    listener: (event: ViewerEvents[Type]) => void,
    options?: boolean | AddEventListenerOptions,
  ): void;
  addEventListener(
    type: string,
    listener: EventListenerOrEventListenerObject | null,
    options?: boolean | AddEventListenerOptions,
  ): void;
  removeEventListener<Type extends keyof ViewerEvents>(
    type: Type,
    listener: (event: ViewerEvents[Type]) => void,
    options?: boolean | EventListenerOptions,
  ): void;
  removeEventListener(
    type: string,
    listener: EventListenerOrEventListenerObject | null,
    options?: boolean | EventListenerOptions,
  ): void;
}
