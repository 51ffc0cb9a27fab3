// Scene files as text.
import { failure, loadCode } from "../errors.ts";
import type { Scene } from "../generated/scene.ts";

const MAX_SCENE_BYTES = 64 * 2 ** 20;

export async function isSceneFile(name: string, blob: Blob): Promise<boolean> {
  const start = (await blob.slice(0, 4096).text()).replace(/\/\/.*|\/\*[\s\S]*?\*\//g, "");
  // A headerless heightmap may begin with a brace too, but does not go on as JSON.
  return (
    /^\s*\{\s*("[\x20-\x7e]+"\s*:|\}\s*$)/.test(start) ||
    (/\.jsonc?$/i.test(name) && /^\s*($|[[{/])/.test(await blob.slice(0, 16).text()))
  );
}

export async function readSceneFile(name: string, blob: Blob): Promise<Scene> {
  if (blob.size > MAX_SCENE_BYTES)
    throw failure("too-large", `${name}: a scene file can be 64 MiB at most. Keep images in files of their own.`);
  const text = await blob.text();
  try {
    return JSON.parse(text);
  } catch {
    return (await loadCode("scene files with comments", import("./typed-json.ts"))).parseTyped(name, text) as Scene;
  }
}
