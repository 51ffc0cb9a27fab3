// The ground's materials, and the switches that show what each technique does.
import { signal } from "@preact/signals-core";
import type { Source } from "fellscape";
import { html, nothing } from "lit-html";
import { guard } from "lit-html/directives/guard.js";
import { ArrowDown, ArrowUp, ChevronDown, Pencil, Plus, Sparkles, Trash2 } from "lucide";
import { MATERIALS, MAX_LAYERS } from "../../lib/generated/scene-tables.ts";
import type { Editor } from "../model/editor.ts";
import type { Layer, Pair } from "../model/keys.ts";
import {
  editableLayers,
  hasNormals,
  hasSplatChannel,
  isAutomatic,
  rearranged,
  showsNormals,
  withNewLayer,
  withNormals,
} from "../model/layers.ts";
import { nameOf, type Sources } from "../model/names.ts";
import { button, buttons, color, icon, note, type Part, pair, parts, select, slider, toggle } from "../ui/controls.ts";
import { fileSelect, optionalFile } from "../ui/files.ts";
import { capital, count, roundStep } from "../ui/format.ts";
import type { Section } from "./section.ts";

type Material = NonNullable<Layer["material"]>;

/** A colour to know each built-in material by. */
const SWATCHES: Record<Material, string> = {
  grass: "#5f7a36",
  rock: "#6f6b66",
  scree: "#96918a",
  dirt: "#77604a",
  sand: "#cdb991",
  snow: "#f1f4f8",
};
const CHANNELS = ["red", "green", "blue", "alpha"];

/** The index of the layer whose settings are showing. */
const expanded = signal<number | undefined>();

export const layerName = ({ material, albedo }: Layer): string =>
  material ? capital(material) : albedo ? nameOf(albedo) : "Flat colour";

function mapPlace(editor: Editor, { mask }: Layer, index: number): string {
  if (mask) return nameOf(mask);
  if (hasSplatChannel(editor.scene, index)) return `Splat ${Math.floor(index / 4) + 1}, ${CHANNELS[index % 4]}`;
  return index === 0 && !editor.scene.terrain.colorMap ? "Base" : "Nowhere";
}

function placeOf(editor: Editor, layer: Layer, index: number): string {
  if (!layer.where) return mapPlace(editor, layer, index);
  const { height, slope } = layer.where;
  const limits = [height && `${height.map(count).join("–")} m`, slope && `${slope.map(count).join("–")}°`];
  return [layer.mask && nameOf(layer.mask), ...limits].filter(Boolean).join(", ") || "Everywhere";
}

export function textureRow(editor: Editor, index: number, label: string): Part {
  const layer = editor.scene.layers?.[index] ?? {};
  const key = `layers[${index}]`;
  const binding = editor.bind<Sources | undefined>(layer.material ?? layer.albedo, (chosen) => {
    const material = MATERIALS.find((name) => name === chosen);
    return { [`${key}.material`]: material, [`${key}.albedo`]: material ? undefined : chosen };
  });
  return fileSelect<Material | undefined>(editor, label, binding, [
    ...MATERIALS.map((name): [Material, string] => [name, `Built-in ${name}`]),
    [undefined, "Flat colour"],
  ]);
}

function swatch({ material, albedo }: Layer, flatColor: string | undefined): unknown {
  const picture = (source: Source): HTMLImageElement => {
    const image = Object.assign(new Image(), { alt: "" });
    image.src = source instanceof Blob ? URL.createObjectURL(source) : String(source);
    // A TGA or EXR, which browsers cannot show, leaves the plain swatch.
    image
      .decode()
      .catch(() => image.remove())
      .finally(() => URL.revokeObjectURL(image.src));
    return image;
  };
  return html`<span class="chip" style="background: ${material ? SWATCHES[material] : (flatColor ?? "var(--track)")}"
    >${guard([albedo], () => (albedo ? picture([albedo].flat()[0] as Source) : nothing))}</span>`;
}

function layerRows(editor: Editor, layer: Layer, index: number, all: Layer[]): Part {
  const key = `layers[${index}]`;
  const isFlat = !layer.material && !layer.albedo;
  const tileSize = editor.at<number>(`${key}.tileSize`);
  const hasRule = editor.bind(layer.where !== undefined, (isOn) => ({ [`${key}.where`]: isOn ? {} : undefined }));
  const [low, high] = editor.box.heights;
  // A rule's edges are soft, so one that ended at the summit would only half cover it.
  const margin = roundStep((high - low || 1) / 20);
  const everywhere: Pair = [(Math.floor(low / margin) - 1) * margin, (Math.ceil(high / margin) + 1) * margin];
  const heights = editor.at<Pair | undefined>(`${key}.where.height`);
  const slopes = editor.at<Pair>(`${key}.where.slope`);
  return [
    textureRow(editor, index, "Texture"),
    layer.albedo !== undefined && optionalFile(editor, "Normal map", `${key}.normal`),
    !isFlat && slider("Tile size", tileSize, { from: 0.25, to: 250, unit: "m" }),
    isFlat ? color("Colour", editor.at(`${key}.color`)) : color("Tint", editor.at(`${key}.tint`)),
    select("Placed by", hasRule, [
      [false, mapPlace(editor, layer, index)],
      [true, "Height and slope"],
    ]),
    hasRule.value && [
      pair("Height", ["from", "to"], { ...heights, value: heights.value ?? everywhere }, { unit: "m", isRange: true }),
      pair("Slope", ["from", "to"], slopes, { min: 0, max: 90, unit: "°", isRange: true }),
    ],
    optionalFile(editor, "Mask", `${key}.mask`),
    layerActions(editor, index, all),
  ];
}

/** Opens a layer's settings and moves the focus there, since the button that was pressed has gone. */
function expand(index: number | undefined, focus = index): void {
  expanded.value = index;
  document.querySelectorAll<HTMLElement>(".layer > button")[focus ?? 0]?.focus();
}

function layerActions(editor: Editor, index: number, all: Layer[]): Part {
  const others = [...all.keys()].toSpliced(index, 1);
  const moveTo = (place: number) => (): void => {
    editor.edit(rearranged(editor.scene, others.toSpliced(place, 0, index)));
    expand(place);
  };
  const remove = (): void => {
    editor.edit(rearranged(editor.scene, others));
    expand(undefined, Math.max(index - 1, 0));
  };
  return buttons(
    button("Up", moveTo(index - 1), { icon: ArrowUp, disabled: index === 0 }),
    button("Down", moveTo(index + 1), { icon: ArrowDown, disabled: index === others.length }),
    button("Remove", remove, { icon: Trash2 }),
  );
}

function layerItem(editor: Editor, layer: Layer, index: number, all: Layer[]): Part {
  const isOpen = expanded.value === index;
  return html`<li class="layer">
    <button type="button" aria-expanded=${isOpen} @click=${() => expand(isOpen ? undefined : index, index)}>
      ${swatch(layer, editor.filled.layers?.[index]?.color)}<span class="name">${layerName(layer)}</span>
      <small>${placeOf(editor, layer, index)}</small>${icon(ChevronDown)}
    </button>
    ${isOpen ? html`<div class="rows">${parts(layerRows(editor, layer, index, all))}</div>` : nothing}
  </li>`;
}

export const layers: Section = {
  title: "Layers",
  rows: (editor) => {
    const { layers: all = [], splats, terrain } = editor.scene;
    if (isAutomatic(editor.scene)) {
      const edit = (): void => {
        editor.edit({ layers: editableLayers(editor) });
        expand(undefined);
      };
      return [
        note("Grass, rock, scree, sand and snow are placed automatically, by height, slope and shape."),
        button("Edit as layers", edit, { icon: Pencil }),
      ];
    }
    const add = (): void => {
      editor.edit({ layers: withNewLayer(editor, { material: "dirt" }) });
      expand(all.length);
    };
    const automate = (): void => editor.edit({ ...rearranged(editor.scene, []), splats: undefined });
    return [
      all.length > 0 &&
        html`<ol class="layers">${all.map((layer, index) => layerItem(editor, layer, index, all))}</ol>`,
      buttons(
        button("Add a layer", add, { icon: Plus, disabled: all.length >= MAX_LAYERS }),
        !terrain.colorMap && button("Automatic", automate, { icon: Sparkles }),
      ),
      note(
        splats?.length
          ? "Splat channels go by a layer’s place in the list."
          : all.length > 0
            ? "Each layer paints over those before it."
            : "The colour map covers the ground. Layers paint over it.",
      ),
    ];
  },
};

export const techniques: Section = {
  title: "Techniques",
  rows: (editor) => {
    const all = editableLayers(editor);
    const filled = editor.defaultsFor({ layers: all }).layers ?? [];
    const forAll = (isOn: boolean, change: (layer: Layer, isOn: boolean) => Layer) =>
      editor.bind(isOn, (next) => ({ layers: all.map((layer) => change(layer, next)) }));
    const flag = (name: "noTile" | "triplanar") =>
      forAll(
        filled.some((layer) => layer[name]),
        (layer, isOn) => ({ ...layer, [name]: isOn }),
      );
    return [
      all.length > 0 && [
        toggle("No-tile", flag("noTile"), "Hides the textures’ repetition"),
        toggle("Triplanar", flag("triplanar"), "Stops textures stretching on cliffs"),
      ],
      all.some(hasNormals) &&
        toggle("Detail normals", forAll(all.some(showsNormals), withNormals), "Lights the bumps in each material"),
      toggle("Shadows", editor.at("sun.shadows"), "Ridges shade the ground behind them"),
      isAutomatic(editor.scene) && note("The first three turn the automatic materials into layers."),
    ];
  },
};
