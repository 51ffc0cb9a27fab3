export type { Camera, Drape, Scene } from "./generated/scene.ts";
export type {
  DeepPartial,
  EditKey,
  ErrorCode,
  Limits,
  LoadOptions,
  Samples,
  Source,
  Stats,
  TerrainInfo,
  Vec3,
  Viewer,
  ViewerError,
  ViewerOptions,
} from "./types.ts";
export { createViewer } from "./viewer.ts";
