import type { Backend } from "../../www/lib/types.ts";
import type { Setup } from "./pages/driver.ts";

export interface Side {
  /** As `--sides` takes it. */
  name: string;
  page: "fellscape" | "three-landscape" | "babylon";
  setup: Partial<Setup>;
  /** Whether the targets apply to it. */
  isJudged: boolean;
}

const ours = (backend: Backend, isSmooth: boolean): Side => ({
  name: isSmooth ? `${backend}-aa` : backend,
  page: "fellscape",
  setup: { viewer: { backend, quality: "medium", pixelRatio: 1, antialias: isSmooth, anisotropy: isSmooth ? 4 : 1 } },
  isJudged: !isSmooth,
});

export const SIDES: Side[] = [
  ours("webgpu", false),
  ours("webgl2", false),
  ours("webgpu", true),
  ours("webgl2", true),
  { name: "full", page: "three-landscape", setup: {}, isJudged: false },
  { name: "fastest", page: "three-landscape", setup: { isFastest: true }, isJudged: false },
  { name: "babylon", page: "babylon", setup: {}, isJudged: false },
];

export const LEGEND = `\`webgpu\` and \`webgl2\` are Fellscape at medium quality; \`-aa\` adds 4x MSAA and 4x anisotropy.
\`full\` is three-landscape with its full mesh, and \`fastest\` with a Martini mesh and baked far maps.
\`babylon\` is Babylon's TerrainMaterial, which has three layers and no no-tile.`;

export const isOurs = (side: Side): boolean => side.page === "fellscape";
