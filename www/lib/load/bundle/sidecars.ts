// What the sidecar files of a terrain tool's export say about its heightmap.
import type { Terrain } from "../../generated/scene.ts";
import type { Choices } from "./choices.ts";
import type { BundleEntry } from "./paths.ts";

const MAX_DEFINITION_BYTES = 2 ** 20;

/** If it cannot be read, it is reported as unused. */
const readJson = ({ file }: BundleEntry): Promise<Record<string, unknown> | undefined> =>
  new Response(file.slice(0, MAX_DEFINITION_BYTES)).json().catch(() => undefined);

/** Gaea writes the world's size in metres to Definition.json. */
export async function gaeaScale(items: BundleEntry[], choices: Choices): Promise<Partial<Terrain>> {
  const definition = items.find(({ path }) => /(^|\/)definition\.json$/i.test(path));
  if (!definition) return {};
  const read = await readJson(definition);
  const [east = 0, south = 0, height = 0] = [read?.ScaleX, read?.ScaleY, read?.Height].map(Number);
  if (![east, south, height].every((metres) => metres > 0 && Number.isFinite(metres))) return {};
  choices.use(definition.file);
  choices.assume("terrain.size", [east, south], `${definition.path} gives a size of ${east} by ${south} m.`);
  choices.assume("terrain.heightRange", [0, height], `${definition.path} gives a height of ${height} m.`);
  return { size: [east, south], heightRange: [0, height] };
}

/** Unreal gives the layout of a RAW in a JSON file of the same name. It spells bits per pixel as "bbp". */
export async function unrealLayout(
  heightmap: BundleEntry,
  items: BundleEntry[],
  choices: Choices,
): Promise<Partial<Terrain>> {
  const name = heightmap.path.toLowerCase().replace(/\.(raw|r8|r16)$/, ".json");
  const sidecar = items.find(({ path }) => path !== heightmap.path && path.toLowerCase() === name);
  if (!sidecar) return {};
  const read = await readJson(sidecar);
  const [columns = 0, rows = 0, bits] = [read?.width, read?.height, read?.bbp ?? read?.bpp].map(Number);
  if (![columns, rows].every((count) => Number.isInteger(count) && count > 0) || (bits !== 8 && bits !== 16)) return {};
  if ((columns * rows * bits) / 8 !== heightmap.file.size) {
    choices.passOver(sidecar, `Its ${columns} x ${rows} samples do not match the length of ${heightmap.path}.`);
    return {};
  }
  const raw = { columns, rows, type: `u${bits}`, byteOrder: "little" } as const;
  choices.use(sidecar.file);
  choices.assume("terrain.raw", raw, `${sidecar.path} gives ${columns} x ${rows} samples of ${bits} bits.`);
  return { raw };
}
