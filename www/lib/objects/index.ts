// Features, labels and models in one viewer. This code is fetched only for a scene that has any.

import type { Assets } from "../backend/assets.ts";
import type { FrameSubject, Wasm, WasmInstance } from "../backend/wasm-instance.ts";
import type { FullCamera } from "../controls/pose.ts";
import { pointIn } from "../frame/pointer.ts";
import type { Viewport } from "../frame/viewport.ts";
import { FOV } from "../generated/scene-tables.ts";
import type { OpenedScene } from "../load/types.ts";
import { withDefaults } from "../scene/defaults.ts";
import type { ShownScene } from "../scene/shown-scene.ts";
import type { FoundFeature, Track, ViewerEvents } from "../types.ts";
import type { Pair } from "../vector.ts";
import { Arranger } from "./arranging.ts";
import { extentOf, lacksExtent } from "./extent.ts";
import type { Piece } from "./features/pieces.ts";
import { type FeatureSet, featureNear, piecesOf } from "./features/strokes.ts";
import { type TrackOwner, trackOf } from "./features/track.ts";
import { noFiles, type ObjectFiles, readFiles } from "./files.ts";
import { cameraShowing, spheresOf } from "./framing.ts";
import { hitOf, pointOf } from "./ground.ts";
import type { ShownLabel } from "./labels.ts";
import { type Sphere, standing } from "./models/placements.ts";
import { ShownObjects } from "./shown-objects.ts";
import { View } from "./view.ts";

export interface ObjectsOwner extends Pick<TrackOwner, "sampleHeights"> {
  viewport: Viewport;
  instance(): WasmInstance;
  /** Position, target and field of view. */
  camera(): Float64Array;
  invalidate(): void;
  onDownload(url: string, files: Blob[]): void;
  onHover(detail: ViewerEvents["hover"]["detail"]): void;
}

export class Objects {
  readonly #assets: Assets;
  readonly #owner: ObjectsOwner;
  readonly #arranger = new Arranger();
  readonly #labelCanvas = document.createElement("canvas");
  /** Those of the present scene, and those that were read for the next. */
  #files = noFiles();
  #nextFiles: ObjectFiles | undefined;
  #arranged: ShownObjects | undefined;
  readonly #tracks = new Map<string, Track | null>();
  #shownLabels: ShownLabel[] = [];
  /** By a set's id, the metres along its track that are marked. */
  readonly #marks = new Map<string, number>();
  #hovered: { id: string; feature: number } | undefined;
  /** Each set's pieces for one camera, so that a moving pointer does not cut them again. */
  #picked: { key: string; pieces: Piece[][] } | undefined;

  constructor(assets: Assets, owner: ObjectsOwner, signal: AbortSignal) {
    this.#assets = assets;
    this.#owner = owner;
    Object.assign(this.#labelCanvas.style, {
      position: "absolute",
      inset: "0",
      width: "100%",
      height: "100%",
      zIndex: "-1",
    });
    for (const type of ["pointermove", "pointerleave"] as const)
      owner.viewport.element.addEventListener(type, (event) => this.#follow(event), { signal });
  }

  #ask<T>(question: (engine: Wasm.Engine) => T): T {
    return this.#owner.instance().call(question);
  }

  /** Starts to read a scene's files, for `commit`. Only a tile set that is cropped to its features must wait for them. */
  async prepare(opened: OpenedScene, isUpdate: boolean, signal: AbortSignal): Promise<OpenedScene> {
    const { scene, notes } = opened;
    const alongside = readFiles(scene, isUpdate ? this.#files : noFiles(), this.#assets, signal).then((files) => {
      signal.throwIfAborted();
      this.#nextFiles = files;
      return files;
    });
    // The terrain may fail first, and then nobody waits for this.
    alongside.catch(() => {});
    const bounds = lacksExtent(scene) && !isUpdate && extentOf(scene, await alongside);
    if (!bounds) return { ...opened, alongside };
    const guess = {
      key: "terrain.bounds",
      value: bounds,
      message: "The tile set is cropped to the features, with a margin.",
    };
    return {
      ...opened,
      scene: { ...scene, terrain: { ...scene.terrain, bounds } },
      notes: { warnings: [], ...notes, assumptions: [...(notes?.assumptions ?? []), guess] },
    };
  }

  /** Call as the scene that was prepared last is committed. */
  commit(isUpdate: boolean): void {
    this.#files = this.#nextFiles ?? noFiles();
    this.#nextFiles = undefined;
    if (isUpdate) return;
    this.#marks.clear();
    this.#shownLabels = [];
  }

  /** Call whenever the scene has changed. */
  setScene(shown: ShownScene, keepsGround = false): void {
    const instance = this.#owner.instance();
    const before = this.#arranged?.contents.sets;
    const contents = this.#ask((engine) =>
      this.#arranger.arrange(engine, shown, this.#files, (scene) => withDefaults(instance, scene)),
    );
    this.#arranged = new ShownObjects({ ...contents, shownLabels: [] });
    // A track remembers its heights, and whoever shows its profile samples them again for a new one.
    for (const id of this.#tracks.keys()) {
      const [old, now] = [before, contents.sets].map((sets) => sets?.find((set) => set.id === id));
      if (!keepsGround || old?.geometry !== now?.geometry || old?.style.isAbsolute !== now?.style.isAbsolute)
        this.#tracks.delete(id);
    }
    this.#picked = undefined;
    const geometryOf = (sets?: FeatureSet[]): unknown => sets?.find(({ id }) => id === this.#hovered?.id)?.geometry;
    if (geometryOf(before) !== geometryOf(contents.sets)) this.#hovered = undefined;
    const downloads = [...this.#files.downloads];
    this.#files.downloads.clear();
    for (const [url, file] of downloads) this.#owner.onDownload(url, [file]);
  }

  /** What a frame would show now. */
  get shown(): ShownObjects | undefined {
    const hovered = this.#hovered;
    const sets = this.#arranged?.contents.sets.map((set) => ({
      ...set,
      markM: this.#marks.get(set.id),
      hovered: set.id === hovered?.id ? hovered.feature : undefined,
    }));
    return this.#arranged?.with({ sets, shownLabels: this.#shownLabels });
  }

  /** Call in the task that drew a frame on screen. */
  showLabels(frame: FrameSubject): void {
    const canvas = this.#labelCanvas;
    const labels = this.#arranged?.contents.labels.length ? this.#arranged : undefined;
    // Text keeps the screen's own resolution, whatever the picture's is.
    const size = this.#owner.viewport.size.map((side) => Math.round(side * devicePixelRatio)) as Pair;
    const laidOut = labels?.labelsOf(
      this.#owner.instance(),
      { ...frame, size, pixelRatio: devicePixelRatio },
      this.#shownLabels,
    );
    this.#shownLabels = laidOut?.shown ?? [];
    if (!laidOut) {
      canvas.remove();
      return;
    }
    if (!canvas.isConnected) this.#owner.viewport.element.append(canvas);
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    const pen = canvas.getContext("2d");
    pen?.clearRect(0, 0, ...size);
    if (pen) laidOut.draw(pen);
  }

  /** `at` is in CSS pixels from the picture's top left. */
  #find(at: Pair): { set: FeatureSet; feature: number } | undefined {
    const contents = this.#arranged?.contents;
    if (!contents?.sets.length || !this.#owner.instance().isAlive) return undefined;
    const { sets, terrain, hasTrees } = contents;
    const [camera, { size }] = [this.#owner.camera(), this.#owner.viewport];
    const [view, key] = [new View(camera, size, 1), `${camera} ${size}`];
    return this.#ask((engine) => {
      if (this.#picked?.key !== key)
        this.#picked = { key, pieces: sets.map((set) => piecesOf({ engine, view, terrain, hasTrees }, set)) };
      const ground = hitOf(engine, view.eye, view.rayThrough(at));
      const inPolygons = sets.map((set) => ({ set, feature: ground && set.geometry.polygonAt(ground[0], ground[2]) }));
      const onLines = sets.map((set, index) => ({ set, feature: featureNear(this.#picked?.pieces[index] ?? [], at) }));
      return [...inPolygons, ...onLines].findLast(({ feature }) => feature !== undefined) as
        | { set: FeatureSet; feature: number }
        | undefined;
    });
  }

  featureAt(at: Pair): FoundFeature | null {
    const found = this.#find(at);
    return found
      ? { id: found.set.id, properties: structuredClone(found.set.geometry.data.properties[found.feature] ?? {}) }
      : null;
  }

  #follow(event: PointerEvent): void {
    const at = pointIn(this.#owner.viewport.element, event);
    const found = event.type === "pointermove" && event.buttons === 0 ? this.#find(at) : undefined;
    const before = this.#hovered;
    if (!found && !before) return;
    this.#hovered = found && { id: found.set.id, feature: found.feature };
    if (before?.id !== found?.set.id || before?.feature !== found?.feature) this.#owner.invalidate();
    const view = new View(this.#owner.camera(), this.#owner.viewport.size, 1);
    const isOnTrack = found?.set.geometry.trackParts.some(({ feature }) => feature === found.feature);
    const ground = isOnTrack && this.#ask((engine) => hitOf(engine, view.eye, view.rayThrough(at)));
    const metres = found && ground ? this.track(found.set.id)?.nearest(ground[0], ground[2]) : undefined;
    this.#owner.onHover({ feature: found ? this.featureAt(at) : null, metres: metres ?? null });
  }

  track(id: string): Track | null {
    const contents = this.#arranged?.contents;
    const set = contents?.sets.find((own) => own.id === id);
    if (!contents || !set) return null;
    const track =
      this.#tracks.get(id) ??
      trackOf(set.geometry, set.style.isAbsolute, {
        ask: (question) => this.#ask(question),
        terrain: () => (this.#arranged as ShownObjects).contents.terrain,
        sampleHeights: this.#owner.sampleHeights,
        mark: (metres) => {
          if (metres === this.#marks.get(id)) return;
          if (metres === undefined) this.#marks.delete(id);
          else this.#marks.set(id, metres);
          this.#owner.invalidate();
        },
      });
    this.#tracks.set(id, track);
    return track;
  }

  /** Shows what has this id, or everything. Undefined if none of that is on the terrain. */
  cameraFor(id: string | undefined, aspect: number): FullCamera | undefined {
    const contents = this.#arranged?.contents;
    if (!contents) return undefined;
    const isWanted = (own: string): boolean => id === undefined || own === id;
    return this.#ask((engine) => {
      const points = contents.labels
        .filter(({ key, hasStem }) => hasStem && isWanted(key))
        .map(({ place }) => pointOf(engine, place));
      const spheres: Sphere[] = [
        ...contents.sets.filter((set) => isWanted(set.id)).flatMap((set) => spheresOf(engine, set, contents.terrain)),
        ...contents.models.filter((model) => isWanted(model.id)).flatMap((model) => standing(engine, model) ?? []),
        ...points.flatMap((centre) => (centre ? { centre, radius: 0 } : [])),
      ];
      return spheres.length > 0 ? cameraShowing(engine, spheres, contents.terrain, aspect, FOV.default) : undefined;
    });
  }
}
