// What the sidecar files of a terrain tool's export say about its heightmap.
import type { Terrain } from "../../generated/scene.ts";
import type { Choices } from "./choices.ts";
import type { ClassifiedFile } from "./roles.ts";

const MAX_DEFINITION_BYTES = 2 ** 20;

/** Gaea writes the world's size in metres to Definition.json. */
export async function gaeaScale(items: ClassifiedFile[], choices: Choices): Promise<Partial<Terrain>> {
  const definition = items.find(({ path }) => /(^|\/)definition\.json$/i.test(path));
  if (!definition) return {};
  // If it cannot be read, it is reported as unused.
  const read = await new Response(definition.file.slice(0, MAX_DEFINITION_BYTES)).json().catch(() => undefined);
  const [east = 0, south = 0, height = 0] = [read?.ScaleX, read?.ScaleY, read?.Height].map(Number);
  if (![east, south, height].every((metres) => metres > 0 && Number.isFinite(metres))) return {};
  choices.use(definition.file);
  choices.assume("terrain.size", [east, south], `${definition.path} gives a size of ${east} by ${south} m.`);
  choices.assume("terrain.heightRange", [0, height], `${definition.path} gives a height of ${height} m.`);
  return { size: [east, south], heightRange: [0, height] };
}

/** Unity's RAW starts with the southern row, unlike its images. */
export function unityRows(heightmap: ClassifiedFile, items: ClassifiedFile[], choices: Choices): Partial<Terrain> {
  const splat = items.find(({ path }) => /splat[ _-]?alpha[ _-]?\d/i.test(path));
  if (!splat || !/\.(raw|r16|r8|bytes)$/i.test(heightmap.path)) return {};
  const message = `${splat.path} is Unity's name for a splat, so ${heightmap.path} is read bottom row first.`;
  choices.assume("terrain.flipRows", true, message);
  return { flipRows: true };
}
