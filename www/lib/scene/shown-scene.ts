import type { Scene } from "../generated/scene.ts";
import type { SceneNotes, SceneSummary } from "../load/types.ts";
import type { Pair } from "../vector.ts";

/** The scene that the engine holds now. */
export interface ShownScene extends SceneSummary {
  scene: Scene;
  /** `scene` as far as it is decoded: each list of progressive sources ends at the one that is showing. */
  resident: Scene;
  notes: SceneNotes | undefined;
  /** The keys of `terrain` as they were before an edit of the heights rewrote them. */
  displaced?: Record<string, unknown>;
}

/** In metres east and south. */
export const terrainSize = ({ info }: Pick<ShownScene, "info">): Pair => [
  (info.columns - 1) * info.cellSize[0],
  (info.rows - 1) * info.cellSize[1],
];

/** With one change made to each of its forms of the scene. */
export function changedScene(shown: ShownScene, change: (scene: Scene) => Scene): ShownScene {
  return { ...shown, scene: change(shown.scene), resident: change(shown.resident), withIds: change(shown.withIds) };
}
