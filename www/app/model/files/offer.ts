// The ways in which dropped files could join the landscape that is showing.
import { signal } from "@preact/signals-core";
import type { Scene } from "fellscape";
import { MAX_LAYERS } from "../../../lib/generated/scene-tables.ts";
import type { Editor } from "../editor.ts";
import { omit } from "../keys.ts";
import { editableScene, withLayer, withNewLayer } from "../layers/list.ts";
import { FIRST_RULE } from "../layers/placing.ts";
import { layerName, type Surface, withSurface } from "../layers/surface.ts";
import type { Evidence, Use } from "./evidence.ts";
import { kinship } from "./hints.ts";
import { rolesIn } from "./roles.ts";

export interface Choice {
  name: string;
  take(): unknown;
}

export interface Offer {
  file: File;
  title: string;
  message: string;
  /** It tells what was done, and needs no answer. */
  isNews?: boolean;
  /** They follow the scene, which can be edited while the offer stands. */
  choices(): { likely: Choice[]; others: Choice[] };
}

export const offer = signal<Offer | undefined>();

/** A way to use the files. One of a layer's is likely only if the layer has their name. */
interface Way {
  name: string;
  give(): Scene;
  isLikely: boolean;
}

const MAX_LIKELY = 3;
const WAYS_BY_KEY: Partial<Record<Use, [key: RegExp, name?: string][]>> = {
  splat: [[/^splats\[/], [/^splat$/, "As a new splat"]],
  mask: [[/^mask$/, "As a new layer’s mask"]],
  colorMap: [[/colorMap$/, "As the colour map"]],
  normalMap: [[/normalMap$/, "As the terrain’s normal map"]],
  occlusionMap: [[/occlusionMap$/, "As the terrain’s occlusion"]],
  sky: [[/^environment/, "As the sky"]],
  drape: [[/^drape$/, "As a drape"]],
};

function layerWays(editor: Editor, { main, surface }: Evidence, use: Use): Way[] {
  const scene = editableScene(editor);
  const { layers = [] } = scene;
  const ways = layers.map((layer, place) => {
    const own = `layer ${place + 1}, ${layerName(layer)}`;
    const changed = (change: Parameters<typeof withLayer>[2]) => (): Scene => withLayer(scene, place, change);
    const kept: Surface = layer.tileSize ? { tileSize: layer.tileSize } : {};
    const way =
      use === "albedo"
        ? { name: `As the texture of ${own}`, give: changed((old) => withSurface(old, { ...kept, ...surface })) }
        : {
            name: `As ${Object.keys(omit(surface, ["normalConvention"])).length > 1 ? "maps" : "a map"} of ${own}`,
            give: changed((old) => ({ ...omit(old, surface.normal ? ["normalConvention"] : []), ...surface })),
          };
    const rank = kinship(main, layer);
    return { ...way, rank, isLikely: rank > 0 || (use !== "albedo" && layers.length === 1) };
  });
  const ranked: Way[] = ways.sort((a, b) => b.rank - a.rank);
  if (use !== "albedo" || layers.length >= MAX_LAYERS) return ranked;
  const give = (): Scene => withNewLayer(scene, surface, { where: FIRST_RULE });
  return [...ranked, { name: "As a new layer", give, isLikely: true }];
}

function waysOf(editor: Editor, evidence: Evidence, use: Use): Way[] {
  if (use === "albedo" || use === "layerNormal" || use === "layerMap") return layerWays(editor, evidence, use);
  const { normalConvention } = evidence.surface;
  return (WAYS_BY_KEY[use] ?? []).flatMap(([keys, name]) =>
    rolesIn(editor)
      .filter(({ key }) => keys.test(key))
      .map((role): Way => {
        const give = (): Scene => {
          const scene = role.give(evidence.main);
          return use === "normalMap" ? { ...scene, terrain: { ...scene.terrain, normalConvention } } : scene;
        };
        return { name: name ?? `In place of ${role.name.toLowerCase()}`, give, isLikely: true };
      }),
  );
}

/** Each choice but `openAsNew` is one step to undo, and lists all of `files`. */
export function choicesFor(
  editor: Editor,
  evidence: Evidence,
  files: File[],
  openAsNew: Choice,
): ReturnType<Offer["choices"]> {
  const choiceOf = ({ name, give }: Omit<Way, "isLikely">): Choice => ({
    name,
    take: () => {
      const scene = give();
      const sidecars = [...(scene.sidecars ?? []), ...evidence.sidecars];
      editor.replace(sidecars.length > 0 ? { ...scene, sidecars } : scene, files);
    },
  });
  const ways = [...new Set(evidence.uses)].flatMap((use) => waysOf(editor, evidence, use));
  const listOnly = { name: "Only add to the list of files", give: () => editor.scene, isLikely: ways.length === 0 };
  const likely = [...ways, listOnly].filter(({ isLikely }) => isLikely).slice(0, MAX_LIKELY);
  const others = [...ways, listOnly].filter((way) => !likely.includes(way));
  return {
    likely: likely.map(choiceOf).toSpliced(evidence.uses[0] === "landscape" ? 0 : MAX_LIKELY, 0, openAsNew),
    others: others.map(choiceOf),
  };
}
