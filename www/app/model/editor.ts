// One opened scene and its undo history. The controls change the scene here at once. The viewer catches up, and skips
// the intermediate states of a dragged slider.
import { batch, computed, type Signal, signal } from "@preact/signals-core";
import type { Camera, Scene, TerrainInfo, Viewer } from "fellscape";
import { hasProgressiveHeights, patchBetween, withoutNulls, withRankedDrapes } from "../../lib/scene/scene-data.ts";
import { type Box, boxOf, exaggerationOf, fittedCamera, fittedScene, heightmapOf, isSameBox } from "./fit.ts";
import { type Changes, changed, type Pair, read, sourcesOf } from "./keys.ts";
import { withLayerIds } from "./layers/identity.ts";
import { firstFile, isOfHeightmap, keptGuesses, withHeightmap } from "./memory.ts";
import { offerLayouts, report, withdraw } from "./notices.ts";
import { keepAboveWater, withWaterHeight } from "./water.ts";

const REFUSAL = "That change could not be made";

/** A value that a control shows and changes. A run of `isOngoing` changes and the one after it undo as one. */
export interface Binding<Value> {
  value: Value;
  set(value: Value, isOngoing?: boolean): void;
  /** Goes back to the default, or to what the file says. Undefined while that is showing. */
  reset?(): void;
}

/** A scene as it was first shown, and what the viewer made of it. */
interface Beginning {
  scene: Scene;
  info: TerrainInfo;
}

interface State {
  /** Without a camera or controls, since moving is not an edit. */
  scene: Scene;
  /** The box that the scene's positions and heights are written for. */
  box: Box;
  /** Every file that has been opened or chosen, used or not. */
  files: (Blob | string)[];
  /** How many times the files have been exported again. */
  revision: number;
}

interface History {
  past: State[];
  present: State;
  future: State[];
}

const filesOf = (scene: Scene, others: State["files"]): State["files"] => [
  ...new Set([...others, ...sourcesOf(scene)]),
];

export class Editor {
  readonly viewer: Viewer;
  readonly title: Signal<string>;
  readonly opened: { scene: Scene; info: TerrainInfo; title: string; files: File[] };
  readonly #history: Signal<History>;
  readonly #shown: Signal<{ history: History; info: TerrainInfo; filled: Scene; box: Box }>;
  /** For each heightmap, a point in the map's own coordinates, by which a crop is followed. */
  readonly #anchors = new Map<string, Pair | null>();
  /** By the first file of each heightmap that has been shown. */
  readonly #beginnings = new Map<unknown, Beginning>();
  /** The scene that the viewer has. */
  #given: Scene;
  readonly #saved: Signal<Scene>;
  /** Undefined for work that has been restored, and never saved. */
  readonly savedTitle: Signal<string | undefined>;
  readonly #filled = computed(() => this.withDefaults(this.scene));
  /** The boxes since the one that is showing. A crop and a new scale move the camera differently, so each counts. */
  #passed: Box[] = [];
  /** By box, until the user moves from `#placedCamera`. Heights on flat ground could not be fitted back. */
  readonly #cameras = new Map<string, Required<Camera>>();
  #placedCamera = "";
  #isMidGesture = false;
  #catchingUp: Promise<void> | undefined;

  constructor(viewer: Viewer, info: TerrainInfo, title: string, files: File[]) {
    const { camera: _camera, controls: _controls, ...given } = withLayerIds(withoutNulls(viewer.toScene()));
    const scene = withWaterHeight(given);
    const filled = viewer.withDefaults(scene);
    this.viewer = viewer;
    this.#given = given;
    this.#beginnings.set(firstFile(scene.terrain.src), { scene, info });
    const box = this.#boxOf(info, filled, 0);
    const listed = [...files, ...info.warnings.flatMap(({ file }) => file ?? [])];
    const history = { past: [], present: { scene, box, files: filesOf(scene, listed), revision: 0 }, future: [] };
    this.title = signal(title);
    this.savedTitle = signal(title);
    this.opened = { scene, info, title, files };
    this.#history = signal(history);
    this.#shown = signal({ history, info, filled, box });
    this.#saved = signal(scene);
  }

  get scene(): Scene {
    return this.#history.value.present.scene;
  }

  get files(): State["files"] {
    return this.#history.value.present.files;
  }

  /** Whether any of them came from the user's device, and not from an address. */
  get hasOwnFiles(): boolean {
    return this.files.some((file) => file instanceof File);
  }

  /** `scene`, with the viewer's defaults filled in. */
  get filled(): Scene {
    return this.#filled.value;
  }

  get info(): TerrainInfo {
    return this.#shown.value.info;
  }

  /** What `info` and `box` describe, with its defaults filled in. It lags `scene` while the viewer is catching up. */
  get shownScene(): Scene {
    return this.#shown.value.filled;
  }

  get box(): Box {
    return this.#shown.value.box;
  }

  get isBehind(): boolean {
    return this.#shown.value.history !== this.#history.value;
  }

  get isUnsaved(): boolean {
    return this.scene !== this.#saved.value || this.title.value !== this.savedTitle.value;
  }

  get canUndo(): boolean {
    return this.#history.value.past.length > 0;
  }

  get canRedo(): boolean {
    return this.#history.value.future.length > 0;
  }

  /** The value that the viewer guessed for a key, while it is still a guess. */
  guess<Value>(key: string): Value | undefined {
    return this.info.assumptions.find((assumption) => assumption.key === key)?.value as Value | undefined;
  }

  /** When a key was first guessed: as the scene opened, or as the heightmap that it describes was chosen. */
  beginningOf(key: string): Beginning {
    const heightmap = firstFile(this.#shown.value.history.present.scene.terrain.src);
    return (isOfHeightmap(key) && this.#beginnings.get(heightmap)) || this.opened;
  }

  /** What a key goes back to. That is nothing, unless the files cannot be read rightly without it. */
  ownValue(key: string): unknown {
    const { scene, info } = this.beginningOf(key);
    // A layer's key names its place, which another layer may have taken.
    const isFromFiles = !key.startsWith("layers") && info.assumptions.some((guess) => guess.key === key);
    const isNeeded = key === "terrain.raw" || (key === "terrain.size" && hasProgressiveHeights(this.scene));
    return isFromFiles || isNeeded ? read(scene, key) : undefined;
  }

  /** A binding's `reset`, which gives keys these values. */
  resetTo(values: Changes): Binding<never>["reset"] {
    const differs = (key: string): boolean => JSON.stringify(read(this.scene, key)) !== JSON.stringify(values[key]);
    return Object.keys(values).some(differs) ? () => this.edit(values) : undefined;
  }

  resetOf(...keys: string[]): Binding<never>["reset"] {
    return this.resetTo(Object.fromEntries(keys.map((key) => [key, this.ownValue(key)])));
  }

  /** A scene with the viewer's defaults for the terrain and HDRI that are showing. */
  withDefaults(scene: Scene): Scene {
    // Reading it first makes whatever depends on the result follow the viewer's data too.
    const { shownScene } = this;
    try {
      return this.viewer.withDefaults(scene);
    } catch {
      // The viewer will refuse this scene again as an update, which reports why and undoes the edit.
      return shownScene;
    }
  }

  /** The viewer's defaults for a scene of this terrain that has only these keys. */
  defaultsFor(keys: Partial<Scene>): Scene {
    return this.withDefaults({ terrain: this.scene.terrain, ...keys });
  }

  /** Shows the scene's value, else the viewer's default or guess. `Value` must allow undefined if there may be none. */
  at<Value>(key: string): Binding<Value> {
    const value = read(this.scene, key) ?? read(this.filled, key) ?? this.guess(key);
    return this.bind(value as Value, (next) => ({ [key]: next }), this.resetOf(key));
  }

  bind<Value>(value: Value, changesFor: (value: Value) => Changes, reset?: () => void): Binding<Value> {
    return { value, set: (next, isOngoing) => this.edit(changesFor(next), isOngoing), reset };
  }

  /** Like `bind`, for a change that gives the whole scene. */
  bindScene<Value>(value: Value, sceneFor: (scene: Scene, value: Value) => Scene): Binding<Value> {
    return { value, set: (next) => this.replace(sceneFor(this.scene, next)) };
  }

  edit(changes: Changes, isOngoing = false): void {
    const scene = changed(this.scene, changes);
    const isStep = patchBetween(this.scene, scene) !== undefined;
    if (isStep) this.#step({ scene });
    if (isStep || !isOngoing) this.#isMidGesture = isOngoing;
  }

  /** An edit that gives the whole scene. `added` are files that came with it, whether or not it uses them. */
  replace(scene: Scene, added: File[] = []): void {
    this.#step({ scene, files: [...this.files, ...added] });
  }

  /** An edit to new versions of the files. The ground may change, but nothing moves with it. */
  revise(scene: Scene, files: State["files"]): void {
    this.#step({ scene, files, revision: this.#history.value.present.revision + 1 });
  }

  #step(changes: Partial<State>): void {
    this.refresh();
    const { past, present } = this.#history.value;
    const next = { ...present, ...changes };
    const box = { ...present.box, exaggeration: exaggerationOf(this.withDefaults(next.scene)) };
    const scene = fittedScene(withWaterHeight(withLayerIds(next.scene)), present.box, box);
    const before = this.#isMidGesture ? past : [...past, present];
    this.#go({ past: before, present: { ...next, scene, box, files: filesOf(scene, next.files) }, future: [] });
  }

  /** A change that the page makes by itself, which is no step to undo and nothing to save. */
  adjust(changes: Changes): void {
    const history = this.#history.value;
    const scene = changed(history.present.scene, changes);
    if (!this.isUnsaved) this.#saved.value = scene;
    this.#go({ ...history, present: { ...history.present, scene } });
  }

  undo(): void {
    const { past, present, future } = this.#history.value;
    const last = past.at(-1);
    if (last) this.#go({ past: past.slice(0, -1), present: last, future: [present, ...future] });
  }

  redo(): void {
    const { past, present, future } = this.#history.value;
    const [next, ...later] = future;
    if (next) this.#go({ past: [...past, present], present: next, future: later });
  }

  /** As it is saved: with its version, its camera and its way of moving. */
  get sceneWithView(): Scene {
    const { camera, controls } = this.viewer.toScene();
    return { version: this.filled.version, ...this.scene, camera, ...(controls && { controls }) };
  }

  /** Gives `keep` the scene on screen, with its camera, and counts it as saved if that succeeds. */
  async save(keep: (scene: Scene) => Promise<void>): Promise<void> {
    await this.caughtUp();
    this.refresh();
    const [scene, title] = [this.scene, this.title.value];
    await keep(this.sceneWithView);
    this.#saved.value = scene;
    this.savedTitle.value = title;
  }

  async caughtUp(): Promise<void> {
    await this.#catchingUp;
  }

  /** Takes note of the finer sources of lists, which the viewer shows by itself. Nothing in the scene moves. */
  refresh(): void {
    if (this.#catchingUp || !this.viewer.terrain) return;
    const { past, present, future } = this.#history.value;
    const info = this.#infoOf(present.scene);
    if (JSON.stringify(info) === JSON.stringify(this.info)) return;
    const filled = this.withDefaults(present.scene);
    const box = this.#boxOf(info, filled, present.revision);
    const history = { past, present: { ...present, box }, future };
    batch(() => {
      this.#history.value = history;
      this.#shown.value = { history, info, filled, box };
    });
  }

  /** `scene` is the one that the viewer has. */
  #infoOf(scene: Scene): TerrainInfo {
    const info = this.viewer.terrain as TerrainInfo;
    return { ...info, assumptions: [...info.assumptions, ...keptGuesses(scene)] };
  }

  #boxOf(info: TerrainInfo, filled: Scene, revision: number): Box {
    const anchor = this.#anchors.get(heightmapOf(filled)) ?? this.viewer.toCrs(0, 0);
    this.#anchors.set(heightmapOf(filled), anchor);
    return boxOf(info, filled, anchor && this.viewer.fromCrs(...anchor), revision);
  }

  #go(history: History): void {
    // What the page adjusts by itself keeps the same past, and is no answer to a refusal.
    if (history.past !== this.#history.value.past) withdraw(REFUSAL);
    this.#isMidGesture = false;
    this.#passed.push(history.present.box);
    this.#history.value = history;
    this.#catchingUp ??= this.#catchUp();
  }

  async #catchUp(): Promise<void> {
    do {
      const wanted = this.#history.value;
      try {
        await this.#show(wanted);
      } catch (error) {
        this.#isMidGesture = false;
        this.#passed = [];
        this.#history.value = this.#shown.value.history;
        report(error, REFUSAL);
        const { src, raw } = wanted.present.scene.terrain;
        offerLayouts(error, raw, (own) =>
          this.replace(changed(withHeightmap(this.scene, src), { "terrain.raw": own })),
        );
      }
    } while (this.isBehind);
    this.#catchingUp = undefined;
  }

  /** The camera after the terrain has had these boxes in turn, or undefined if it need not move. */
  #cameraThrough(boxes: Box[]): Camera | undefined {
    let [camera, from] = [this.viewer.getCamera(), this.#shown.value.history.present.box];
    if (boxes.every((box) => isSameBox(from, box))) return undefined;
    if (JSON.stringify(camera) !== this.#placedCamera) this.#cameras.clear();
    for (const to of boxes) {
      this.#cameras.set(JSON.stringify(from), camera);
      camera = this.#cameras.get(JSON.stringify(to)) ?? fittedCamera(camera, from, to);
      from = to;
    }
    return camera;
  }

  async #show(history: History): Promise<void> {
    const to = history.present;
    const camera = this.#cameraThrough([...this.#passed.splice(0), to.box]);
    await this.viewer.update({ ...patchBetween(withRankedDrapes(this.#given), withRankedDrapes(to.scene)), camera });
    this.#given = to.scene;
    const info = this.#infoOf(to.scene);
    const hasNewWater = to.scene.water !== this.#shown.value.history.present.scene.water;
    if (hasNewWater && info.waterLevel !== this.info.waterLevel) keepAboveWater(this.viewer);
    if (camera) this.#placedCamera = JSON.stringify(this.viewer.getCamera());
    const heightmap = firstFile(to.scene.terrain.src);
    if (!this.#beginnings.has(heightmap)) this.#beginnings.set(heightmap, { scene: to.scene, info });
    const filled = this.viewer.withDefaults(to.scene);
    const box = this.#boxOf(info, filled, to.revision);
    this.#shown.value = { history, info, filled, box };

    // Only now is it known what a new size, range or file did to the terrain.
    const latest = this.#history.value;
    const { scene, box: before, revision } = latest.present;
    if (scene.terrain !== to.scene.terrain || revision !== to.revision || isSameBox(before, box)) return;
    const fitted = fittedScene(scene, before, box);
    if (!this.isUnsaved) this.#saved.value = fitted;
    this.#history.value = { ...latest, present: { ...latest.present, scene: fitted, box } };
  }
}
