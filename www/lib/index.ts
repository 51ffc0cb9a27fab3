export type { Camera, Scene } from "./generated/scene.ts";
export type {
  DeepPartial,
  ErrorCode,
  Limits,
  Source,
  Stats,
  TerrainInfo,
  Vec3,
  Viewer,
  ViewerError,
  ViewerOptions,
} from "./types.ts";
export { createViewer } from "./viewer.ts";
