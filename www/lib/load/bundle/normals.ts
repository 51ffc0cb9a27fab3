// Works out which way a normal map's green points.
import type { Choices } from "./choices.ts";
import type { Inspector } from "./inspection.ts";
import type { Candidate } from "./roles/candidates.ts";
import type { NormalConvention } from "./roles/conventions.ts";
import { type Agreement, MIN_AGREEMENT } from "./roles/pixels.ts";

const MIN_TWIST = 0.25;

/** From the best evidence that there is. */
async function conventionOf(
  map: Candidate,
  inspector: Inspector,
  slopes: Agreement | undefined,
): Promise<[NormalConvention | undefined, string]> {
  if (slopes && slopes.red > MIN_AGREEMENT && Math.abs(slopes.green) > MIN_AGREEMENT)
    return [slopes.green > 0 ? "opengl" : "directx", `The heights' slopes show that the green of ${map.path}`];
  if (map.convention) return [map.convention, `The name of ${map.path} says that green`];
  const twist = (await inspector.survey(map.coarser[0] ?? map))?.twist ?? 0;
  if (Math.abs(twist) > MIN_TWIST)
    return [twist < 0 ? "opengl" : "directx", `The slopes in ${map.path} make a surface only if green`];
  const sibling = map.siblings.find(({ normals }) => normals);
  return [sibling?.normals, `In exports with a file like ${sibling?.path}, green`];
}

/** `holder` is the key of the terrain or of a layer. `slopes` is how the map follows the heights, if it should. */
export async function normalConvention(
  map: Candidate,
  holder: string,
  inspector: Inspector,
  choices: Choices,
  slopes?: Agreement,
): Promise<{ normalConvention?: "directx" }> {
  const [convention, evidence] = await conventionOf(map, inspector, slopes);
  if (convention !== "directx") return {};
  choices.assume(`${holder}.normalConvention`, convention, `${evidence} points down.`);
  return { normalConvention: convention };
}
