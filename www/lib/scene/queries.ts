// Questions about the ground and the picture, answered by the engine. With no scene, each answer is null.

import type { DeviceManager } from "../backend/device-manager.ts";
import type { Wasm } from "../backend/wasm-instance.ts";
import type { Trunk } from "../controls/character/trunks.ts";
import type { Point } from "../controls/gestures.ts";
import type { OrbitLimits } from "../controls/orbit.ts";
import { failure } from "../errors.ts";
import type { Vec3 } from "../types.ts";
import type { Ground, GroundQueries } from "./places.ts";
import type { SceneStore } from "./scene-store.ts";

/** About the height of a person's eyes, on terrain large enough to stand on. */
const CLEARANCE_M = 1.5;
const MAX_SAMPLES = 100_000;

export function checkSampleCount(samples: number): void {
  if (!Number.isInteger(samples) || samples < 2)
    throw failure("scene", `profile: samples is ${samples}. Give a whole number of at least 2.`);
  if (samples > MAX_SAMPLES)
    throw failure("too-large", `profile: ${samples} samples are past the limit of ${MAX_SAMPLES}. Ask for fewer.`);
}

export class Queries implements OrbitLimits, GroundQueries {
  readonly #deviceManager: DeviceManager;
  readonly #sceneStore: SceneStore;

  constructor(deviceManager: DeviceManager, sceneStore: SceneStore) {
    this.#deviceManager = deviceManager;
    this.#sceneStore = sceneStore;
  }

  #ask<T>(question: (engine: Wasm.Engine) => T | undefined): T | null {
    const { instance } = this.#deviceManager;
    return (instance.isAlive ? instance.call(question) : null) ?? null;
  }

  #numbers<T extends number[]>(question: (engine: Wasm.Engine) => Float64Array | undefined): T | null {
    const numbers = this.#ask(question);
    return numbers && ([...numbers] as T);
  }

  heightAt(x: number, z: number): number | null {
    return this.#ask((engine) => engine.heightAt(x, z));
  }

  /** The drawn heights of the water's surface and of its bed. Null where there is none at any level. */
  waterAt(x: number, z: number): [surface: number, bed: number] | null {
    return this.#numbers((engine) => engine.waterAt(x, z));
  }

  /** They are known a few frames after the first call. */
  trunksNear(x: number, z: number): Trunk[] {
    const numbers = this.#numbers<number[]>((engine) => engine.trunksNear(x, z)) ?? [];
    return Array.from({ length: numbers.length / 3 }, (_, index) => numbers.slice(3 * index, 3 * index + 3) as Trunk);
  }

  async sampleHeights(points: Point[]): Promise<(number | null)[]> {
    const read = ([x, z]: Point): number | null => this.heightAt(x, z);
    return this.#sceneStore.streaming?.sample(points, read) ?? points.map(read);
  }

  onGround<T>(place: (ground: Ground) => T, heightAt = this.heightAt.bind(this)): T {
    const lowest = this.#sceneStore.shown?.yRange[0] ?? 0;
    return place({ toWorld: this.toWorld.bind(this), heightAt: (x, z) => heightAt(x, z) ?? lowest });
  }

  /** A first call of `place` finds out where the heights are needed. */
  async onFinestGround<T>(place: (ground: Ground) => T): Promise<T | undefined> {
    const points: Point[] = [];
    this.onGround(place, (x, z) => points.push([x, z]));
    const heights = await this.sampleHeights(points).catch(() => undefined);
    return heights && this.onGround(place, () => heights.shift() ?? null);
  }

  toWorld(longitude: number, latitude: number): Point | null {
    return this.#numbers((engine) => engine.toWorld(longitude, latitude));
  }

  toLonLat(x: number, z: number): Point | null {
    return this.#numbers((engine) => engine.toLonLat(x, z));
  }

  toCrs(x: number, z: number): Point | null {
    return this.#numbers((engine) => engine.toCrs(x, z));
  }

  fromCrs(easting: number, northing: number): Point | null {
    return this.#numbers((engine) => engine.fromCrs(easting, northing));
  }

  groundDistance(from: Point, to: Point): number | null {
    return this.#ask((engine) => engine.groundDistance(...from, ...to));
  }

  async valueAt(drape: string, x: number, z: number): Promise<number | null> {
    const read = (): number | undefined => this.#deviceManager.instance.call((engine) => engine.valueAt(drape, x, z));
    if (!Object.hasOwn(this.#sceneStore.shown?.scene.drapes ?? {}, drape))
      throw failure("scene", `valueAt: the scene has no drape "${drape}". Give one of the ids in its drapes.`);
    await this.#deviceManager.liveInstance();
    const value = read() ?? (await this.#sceneStore.streaming?.fetchFor(read));
    return value === undefined || Number.isNaN(value) ? null : value;
  }

  profile(from: Point, to: Point, samples: number): Promise<(number | null)[]> {
    checkSampleCount(samples);
    const at = (part: number): Point => [from[0] * (1 - part) + to[0] * part, from[1] * (1 - part) + to[1] * part];
    return this.sampleHeights(Array.from({ length: samples }, (_, index) => at(index / (samples - 1))));
  }

  normalAt(x: number, z: number): Vec3 | null {
    return this.#numbers((engine) => engine.normalAt(x, z));
  }

  raycast([x, y, z]: Vec3, [east, up, south]: Vec3): Vec3 | null {
    return this.#numbers((engine) => engine.raycast(Float64Array.of(x, y, z, east, up, south)));
  }

  rayThrough(camera: Float64Array, size: Point, at: Point): Vec3 {
    return this.#numbers<Vec3>((engine) => engine.rayThrough(camera, ...size, ...at)) ?? [0, 0, 0];
  }

  project(camera: Float64Array, size: Point, [x, y, z]: Vec3): Point | null {
    return this.#numbers((engine) => engine.project(camera, ...size, Float64Array.of(x, y, z)));
  }

  /** The direction toward the sun, and its linear colour. */
  sunlight(): { direction: Vec3; color: Vec3 } {
    const numbers = this.#numbers((engine) => engine.sunlight()) ?? [0, 1, 0, 0, 0, 0];
    return { direction: numbers.slice(0, 3) as Vec3, color: numbers.slice(3) as Vec3 };
  }

  distanceLimits(): [number, number] {
    const { info, yRange } = this.#sceneStore.shown ?? {};
    const across =
      info && yRange
        ? Math.hypot(info.columns * info.cellSize[0], info.rows * info.cellSize[1], yRange[1] - yRange[0])
        : 1;
    return [Math.min(CLEARANCE_M, across / 100), 8 * across];
  }

  /** Beyond the edge and over holes, the floor is the lowest ground, so that the block is never seen from below. */
  floorAt(x: number, z: number): number {
    const shown = this.#sceneStore.shown;
    const ground = this.heightAt(x, z) ?? shown?.yRange[0] ?? Number.NEGATIVE_INFINITY;
    return Math.max(ground, this.waterAt(x, z)?.[0] ?? ground) + this.distanceLimits()[0];
  }
}
