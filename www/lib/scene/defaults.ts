// Has the engine fill in a scene's defaults. The host keeps no copy of them.
import type { WasmInstance } from "../backend/wasm-instance.ts";
import { noScene } from "../errors.ts";
import type { Scene } from "../generated/scene.ts";
import type { Source } from "../types.ts";
import { mapSources, toJson, valueAt, withoutNulls } from "./scene-data.ts";

export function withDefaults(instance: WasmInstance, scene: Scene): Scene {
  // JSON cannot hold a Blob, so each source crosses as its key, and is put back afterwards.
  const json = toJson(mapSources(scene, (_, key) => key));
  const filled = instance.call((engine) => engine.withDefaults(json));
  if (filled === undefined) throw noScene();
  return mapSources(withoutNulls(JSON.parse(filled)), (_, key) => valueAt(scene, key) as Source);
}
