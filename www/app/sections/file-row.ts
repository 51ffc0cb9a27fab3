// One file in the list: its picture, its roles, and the materials that it places.
import { html, nothing, type TemplateResult } from "lit-html";
import { MATERIALS } from "../../lib/generated/scene-tables.ts";
import { matchSidecars } from "../../lib/load/bundle/gis-sidecars.ts";
import type { Editor } from "../model/editor.ts";
import { isNeeded, type Role, roleName, shortRoleName, withoutUse, withRole } from "../model/files/roles.ts";
import { type Item, isJoined, mainFile, placeIn, type Use } from "../model/files/uses.ts";
import { CHANNEL_NAMES, CHANNELS, type Channel, type Grey, greyFrom, greyOf, isGreyKey } from "../model/grey.ts";
import { changed, read } from "../model/keys.ts";
import { knownLayers } from "../model/layers/list.ts";
import { type Ground, withLayerOn, withTextureOn } from "../model/layers/materials.ts";
import { channelOf, isSameChannel } from "../model/layers/placing.ts";
import { layerName, type Texture } from "../model/layers/surface.ts";
import { nameOf, pathOf, type Sources } from "../model/names.ts";
import { menu, type Options, type Part, parts } from "../ui/controls.ts";
import { channelMenu, chooseFile, mayBeMap } from "../ui/files.ts";
import { picture, thumbnail } from "../ui/thumbnail.ts";

/** What all the rows need, worked out once. */
export interface Listing {
  editor: Editor;
  roles: Role[];
  /** The files that could take a role. */
  spare: Sources[];
  items: Item[];
  /** A file's name, or its path if another has the same name. */
  nameOf(src: Sources): string;
  /** Called after a change, which may have moved the file's row. */
  follow(src: Sources): void;
}

/** A menu's rows stay few, however many map sheets are spare. */
const MAX_SPARE_OPTIONS = 60;

type Action = () => void;

/** The first option says how things are, and each other one is a change. */
function actionMenu(name: string, present: string, actions: Options<Action>): TemplateResult {
  const binding = { value: undefined, set: (act: Action | undefined): void => act?.() };
  return menu<Action | undefined>(name, binding, [[undefined, present], ...actions], true);
}

function heightmapActions({ editor, roles, items, spare }: Listing): Options<Action> {
  const { scene } = editor;
  const heights = roles.find(({ key }) => key === "terrain.src") as Role;
  const used = items.flatMap(({ uses }) => uses.slice(0, 1)).filter(({ key }) => key !== "terrain.src");
  const others = [...spare.slice(0, MAX_SPARE_OPTIONS).map((src) => ({ key: "", src })), ...used];
  return others
    .filter(({ src }) => !Array.isArray(src))
    .map((use) => [
      () => editor.replace(use.key ? withRole(scene, use, heights) : heights.give(use.src)),
      nameOf(use.src),
      "Use in its place",
    ]);
}

function roleActions({ editor, roles, follow }: Listing, { src, uses }: Item, use: Use | undefined): Options<Action> {
  const { scene } = editor;
  const act = (next: () => typeof scene) => (): void => {
    editor.replace(next());
    follow(src);
  };
  // A list of sheets is no list from coarse to fine, nor the other way round. A new heightmap has no size, so is sheets.
  const takesSheets = (key: string): boolean => key === "terrain.src" || isJoined(scene, key);
  const suits = ({ key }: Role): boolean =>
    !uses.some((own) => own.key === key) &&
    (!use || !Array.isArray(src) || isJoined(scene, use.key) === takesSheets(key));
  const free = roles.filter(suits);
  const layer = use && placeIn("layers", use.key);
  const packed = free.filter(({ key }) => placeIn("layers", key) === layer && /Map$/.test(key) && layer !== undefined);
  return [
    ...(use ? [[act(() => withoutUse(scene, use)), "Not used"] as [Action, string]] : []),
    ...(use?.key.endsWith(".mask") ? [] : packed).map((role): Options<Action>[number] => [
      act(() => role.give(src)),
      `Also ${role.name.toLowerCase()}`,
      "Packed in the same file",
    ]),
    ...free.map((role): Options<Action>[number] => [
      act(() => (use ? withRole(scene, use, role) : role.give(src))),
      role.name,
      role.group,
    ]),
  ];
}

function materialMenu({ editor, spare }: Listing, name: string, ground: Ground): TemplateResult {
  const { scene } = editor;
  const { layers = [] } = scene;
  const onLayer = (place: number | undefined) => (): void => editor.replace(withLayerOn(scene, ground, place));
  const give = (texture: Texture): void =>
    editor.replace(withTextureOn(editor.scene, ground, texture, knownLayers(editor)));
  const textures: [Texture, string][] = [
    ...spare.slice(0, MAX_SPARE_OPTIONS).map((file): [Texture, string] => [file, nameOf(file)]),
    ...MATERIALS.map((material): [Texture, string] => [material, `Built-in ${material}`]),
  ];
  const others = [...layers.entries()].filter(([place]) => place !== ground.holder);
  const isBare = ground.holder === undefined;
  return actionMenu(name, isBare ? "Nothing" : layerName(layers[ground.holder ?? 0] ?? {}), [
    ...(isBare ? [] : [[onLayer(undefined), "Nothing"] as [Action, string]]),
    ...others.map(([place, layer]): Options<Action>[number] => [
      onLayer(place),
      layerName(layer),
      isBare ? "The same as" : "Change places with",
    ]),
    ...textures.map(([texture, text]): Options<Action>[number] => [() => give(texture), text, "Another texture"]),
    [() => chooseFile(give), "Choose a file…", "Another texture"],
  ]);
}

const materialLine = (label: string, src: Sources, channel: Channel | undefined, control: unknown): TemplateResult =>
  html`<div class="control"><span class="chip ${channel ?? ""}" aria-hidden="true">${picture(src, { channel })}</span>
    <span class="label" aria-hidden="true">${label}</span>${control}</div>`;

function splatLines(listing: Listing, src: Sources, index: number): Part {
  const { scene } = listing.editor;
  return CHANNELS.map((channel) => {
    const splat = { index, channel };
    const holders = [...(scene.layers ?? []).keys()].filter((place) => isSameChannel(channelOf(scene, place), splat));
    const name = `${CHANNEL_NAMES[channel]} of ${listing.nameOf(src)}`;
    return (holders.length > 0 ? holders : [undefined]).map((holder) =>
      materialLine(CHANNEL_NAMES[channel], src, channel, materialMenu(listing, name, { placing: { splat }, holder })),
    );
  });
}

/** How the file is read in this role: a packed file's channel, or the way that a normal map's green points. */
function readingMenu({ editor }: Listing, { key }: Use, name: string): Part {
  if (isGreyKey(key)) {
    const grey = greyOf(read(editor.scene, key) as Grey);
    const set = (next: typeof grey): void => editor.replace(changed(editor.scene, { [key]: greyFrom(next) }));
    return channelMenu(`Channel of ${name}`, { value: grey, set });
  }
  if (!/\.normal(Map)?$/.test(key)) return undefined;
  const options: Options<string> = [
    ["opengl", "OpenGL"],
    ["directx", "DirectX"],
  ];
  return menu(`Convention of ${name}`, editor.at<string>(key.replace(/(Map)?$/, "Convention")), options);
}

function useLines(listing: Listing, item: Item, use: Use, count: number, isPart: boolean): Part {
  const { scene } = listing.editor;
  const name = listing.nameOf(item.src) + (count > 0 ? `, use ${count + 1}` : "");
  const actions = isNeeded(scene, use) ? heightmapActions(listing) : roleActions(listing, item, use);
  const isOfOneLayer = item.uses.every(({ key }) => placeIn("layers", key) === placeIn("layers", use.key));
  const role = actionMenu(`Role of ${name}`, (isOfOneLayer ? shortRoleName : roleName)(use.key), actions);
  if (isPart) return html`<div class="control">${role}</div>`;
  const [splat, holder] = [placeIn("splats", use.key), placeIn("layers", use.key)];
  const material = (): TemplateResult => materialMenu(listing, `Material of ${name}`, { placing: {}, holder });
  return [
    html`<div class="control">${role}${parts(readingMenu(listing, use, name))}</div>`,
    splat !== undefined && splatLines(listing, item.src, splat),
    holder !== undefined &&
      use.key.endsWith(".mask") &&
      html`<div class="control"><span class="label" aria-hidden="true">Material</span>${material()}</div>`,
  ];
}

interface RowOptions {
  /** Why it has no role. */
  reason?: string;
  /** It is one file of a list. */
  isPart?: boolean;
  /** It only describes other files, and can have no role. */
  isFixed?: boolean;
  /** Shown under its roles. */
  more?: Part;
}

export function fileRow(
  listing: Listing,
  item: Item,
  { reason, isPart = false, isFixed, more }: RowOptions = {},
): unknown {
  const { src, uses } = item;
  const name = listing.nameOf(src);
  const sidecars = (file: File): File[] =>
    matchSidecars(listing.editor.scene)(file).filter((own) => own instanceof File);
  const canBeUsed = uses.length === 0 && !isFixed && mayBeMap(mainFile(src));
  return html`<li class="file" .file=${mainFile(src)}>${thumbnail(src, { sidecars })}<div role="group" aria-label=${name}>
    <p class="name" title=${pathOf(mainFile(src))}>${name}</p>
    ${reason ? html`<p class="note">${reason}</p>` : nothing}
    ${parts(uses.map((use, count) => useLines(listing, item, use, count, isPart)))}
    ${canBeUsed ? html`<div class="control">${actionMenu(`Role of ${name}`, "Not used", roleActions(listing, item, undefined))}</div>` : nothing}
  </div>${parts(more)}</li>`;
}
