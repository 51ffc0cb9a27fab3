// Cuts lines into straight pieces of a few pixels, for one view. Each end takes the ground's height as it is now, so a
// line follows edits and streamed tiles, and its cost depends on its length on the screen and not on its points.
import type { Wasm } from "../../backend/wasm-instance.ts";
import type { Vec3 } from "../../types.ts";
import { clamp, mix } from "../../vector.ts";
import type { TerrainFacts } from "../ground.ts";
import type { View } from "../view.ts";
import { KINDS } from "./data.ts";
import type { Geometry, Part } from "./geometry.ts";
import type { Style } from "./style.ts";

/** All in CSS pixels: the longest piece, how far it may be from its line and the ground, and the error of the LOD. */
const MAX_PIECE = 10;
const MAX_DEVIATION = 0.35;
const MAX_SAG = 0.7;
const GROUND_ERROR = 4;
/** An outline would hide a small polygon, so it thins to nothing between these widths of the polygon. */
const OUTLINED_WIDTHS = [10, 36] as const;
const MARKER_RADIUS = 3.5;
const MIN_PIECE_M = 0.25;
/** The ground is taken to rise no more steeply than this between the ends of a run. */
const MAX_RISE = 3;
/** A line's depth is brought forward by at most this share of it, to stay in front of the ground, and of trees. */
const MAX_PULL = 0.3;
const MIN_GRAZING_SINE = 0.06;
const TREE_HEIGHT_M = 32;
const TREE_RANGE_M = 2600;
/** A slope is measured over at least this many cells. */
const SLOPE_CELLS = 1.5;

/** `Math.hypot` is several times slower. */
const lengthOf = (x: number, y: number): number => Math.sqrt(x * x + y * y);

export interface Piece {
  /** Pixels, and the depth to test. They are the same for a marker. */
  start: Vec3;
  end: Vec3;
  /** In CSS pixels. */
  radius: number;
  color: number;
  feature: number;
}

export interface Surroundings {
  engine: Wasm.Engine;
  view: View;
  terrain: TerrainFacts;
  hasTrees: boolean;
}

export class Cutter {
  readonly pieces: Piece[] = [];
  readonly #around: Surroundings;
  readonly #geometry: Geometry;
  readonly #style: Style;
  /** Multiplies the tolerances. */
  readonly #coarseness: number;
  #feature = 0;
  #radius = 0;
  /** The end of the last piece, which is usually the start of the next. */
  #last: [point: Vec3, pixel: Vec3] | undefined;

  constructor(around: Surroundings, geometry: Geometry, style: Style, coarseness: number) {
    this.#around = around;
    this.#geometry = geometry;
    this.#style = style;
    this.#coarseness = coarseness;
  }

  /** `height` is the file's. The y is NaN where there is no ground. */
  #pointAt(x: number, z: number, height: number): Vec3 {
    const ground = this.#around.engine.surfaceAt(x, z);
    if (!this.#style.isAbsolute || Number.isNaN(height)) return [x, ground, z];
    const y = height * this.#around.terrain.exaggeration;
    return [x, Number.isNaN(ground) ? y : Math.max(ground, y), z];
  }

  #point(index: number): Vec3 {
    const geometry = this.#geometry;
    return this.#pointAt(geometry.x(index), geometry.z(index), geometry.height(index));
  }

  #between(from: Vec3, to: Vec3, share: number): Vec3 {
    const [x, y, z] = mix(from, to, share);
    return this.#pointAt(x, z, y / this.#around.terrain.exaggeration);
  }

  /** The ground beside a line is nearer than the line, by more as it is seen more nearly edge on. */
  #pull([x, y, z]: Vec3, radius: number): number {
    const { engine, view, hasTrees } = this.#around;
    const distance = view.distanceTo(x, y, z);
    const step = (radius + GROUND_ERROR) * view.pixelRad * distance;
    const east = this.#style.isAbsolute ? 0 : (engine.surfaceAt(x + step, z) - y) / step || 0;
    const south = this.#style.isAbsolute ? 0 : (engine.surfaceAt(x, z + step) - y) / step || 0;
    const above = view.eye[1] - y;
    const facing =
      Math.abs(above - east * (view.eye[0] - x) - south * (view.eye[2] - z)) / lengthOf(lengthOf(east, south), 1);
    const pastGround = step / Math.max(facing, MIN_GRAZING_SINE * distance);
    const pastTrees = hasTrees && distance < TREE_RANGE_M ? TREE_HEIGHT_M / Math.max(above, 0.3 * distance) : 0;
    return Math.min(Math.max(pastGround, pastTrees), MAX_PULL);
  }

  #pixelOf(point: Vec3, radius: number): Vec3 {
    if (this.#last?.[0] === point) return this.#last[1];
    const pixel = this.#around.view.project(point);
    pixel[2] *= 1 - this.#pull(point, radius);
    this.#last = [point, pixel];
    return pixel;
  }

  #colorBetween(from: Vec3, to: Vec3): number {
    const { engine, terrain } = this.#around;
    const length = lengthOf(to[0] - from[0], to[2] - from[2]);
    if (!this.#style.colorOfSlope || length === 0) return this.#style.colorOf(this.#feature);
    const reach = this.#style.isAbsolute ? 1 : Math.max((SLOPE_CELLS * terrain.cellM) / length, 1);
    const heightAt = (share: number): number => {
      const [x, y, z] = mix(from, to, share);
      return reach === 1 ? y : engine.surfaceAt(x, z);
    };
    const rise = (heightAt(0.5 + reach / 2) - heightAt(0.5 - reach / 2)) / reach || to[1] - from[1];
    return this.#style.colorOfSlope((Math.atan2(Math.abs(rise), length * terrain.exaggeration) * 180) / Math.PI);
  }

  #emit(from: Vec3, to: Vec3): void {
    const [start, end] = [this.#pixelOf(from, this.#radius), this.#pixelOf(to, this.#radius)];
    if (!(start[2] > 0 && end[2] > 0)) return;
    this.pieces.push({ start, end, radius: this.#radius, color: this.#colorBetween(from, to), feature: this.#feature });
  }

  /** The metres in a CSS pixel at the nearest point of a run. NaN if it cannot be seen. */
  #pixelMetres(from: Vec3, to: Vec3, reach: number): number {
    const { view, terrain } = this.#around;
    const x = (from[0] + to[0]) / 2;
    const z = (from[2] + to[2]) / 2;
    const isOff = Math.min(x, z) < -reach || x - reach > terrain.size[0] || z - reach > terrain.size[1];
    if (isOff && !this.#style.isAbsolute) return Number.NaN;
    const relief = terrain.yRange[1] - terrain.yRange[0];
    const known = Number.isNaN(from[1]) ? to[1] : Number.isNaN(to[1]) ? from[1] : (from[1] + to[1]) / 2;
    const hasGround = !Number.isNaN(known);
    const y = hasGround ? known : terrain.yRange[0] + relief / 2;
    const rise = Math.abs(to[1] - from[1]) / 2 || 0;
    const span = this.#style.isAbsolute ? Number.POSITIVE_INFINITY : relief;
    const radius = lengthOf(reach, hasGround ? Math.min(MAX_RISE * reach, span) + rise : relief);
    const distance = view.distanceTo(x, y, z);
    if (view.misses(x, y, z, radius + 2 * this.#radius * view.pixelRad * distance)) return Number.NaN;
    // With no ground at either end, there is nothing to be exact about.
    const nearest = hasGround ? distance - radius : distance;
    return Math.max(nearest * view.pixelRad, Math.min(MIN_PIECE_M, terrain.cellM / 2) / MAX_PIECE) * this.#coarseness;
  }

  /** `first` and `last` are the same for a part of one segment. */
  #cut(from: Vec3, to: Vec3, first: number, last: number): void {
    const middle = (first + last) >> 1;
    const deviation = last - first > 1 ? (this.#geometry.deviations[middle] as number) : 0;
    const length = lengthOf(to[0] - from[0], to[2] - from[2]);
    const pixel = this.#pixelMetres(from, to, length / 2 + deviation);
    if (Number.isNaN(pixel)) return;
    const endsOnGround = Number(!Number.isNaN(from[1])) + Number(!Number.isNaN(to[1]));
    if (deviation <= MAX_DEVIATION * pixel && length <= (endsOnGround === 1 ? 1 : MAX_PIECE) * pixel) {
      const mayBend = length > Math.max(this.#around.terrain.cellM, (MAX_PIECE / 3) * pixel);
      const sag = mayBend ? Math.abs(this.#between(from, to, 0.5)[1] - (from[1] + to[1]) / 2) : 0;
      if (!(sag > MAX_SAG * pixel)) {
        if (endsOnGround === 2) this.#emit(from, to);
        return;
      }
    }
    const point = last - first > 1 ? this.#point(middle) : this.#between(from, to, 0.5);
    this.#cut(from, point, first, middle);
    this.#cut(point, to, last - first > 1 ? middle : last, last);
  }

  /** As far as `metres`, by the same halves as `#cut` takes, so that their deviations hold. */
  #cutUpTo(metres: number, along: Float64Array, first: number, last: number): void {
    const [start, end, middle] = [along[first] as number, along[last] as number, (first + last) >> 1];
    if (start >= metres) return;
    const [from, to] = [this.#point(first), this.#point(last)];
    if (end <= metres) this.#cut(from, to, first, last);
    else if (last - first === 1)
      this.#cut(from, this.#between(from, to, (metres - start) / (end - start)), first, first);
    else {
      this.#cutUpTo(metres, along, first, middle);
      this.#cutUpTo(metres, along, middle, last);
    }
  }

  addMarker([x, z]: [number, number], height: number, feature: number): void {
    const point = this.#pointAt(x, z, height);
    const { view } = this.#around;
    const radius = MARKER_RADIUS + this.#style.width / 2;
    if (Number.isNaN(point[1]) || view.misses(...point, 2 * radius * view.pixelRad * view.distanceTo(...point))) return;
    const pixel = this.#pixelOf(point, radius);
    if (pixel[2] > 0)
      this.pieces.push({ start: pixel, end: pixel, radius, color: this.#style.colorOf(feature), feature });
  }

  /** How much of its width the outline of a filled ring keeps. */
  #outlineShare(first: number, last: number): number {
    const [{ engine, view, terrain }, geometry] = [this.#around, this.#geometry];
    const middle = (first + last) >> 1;
    const x = geometry.x(first);
    const z = geometry.z(first);
    const across = Math.sqrt((geometry.x(middle) - x) ** 2 + (geometry.z(middle) - z) ** 2);
    const atOneMetre = Math.max(across, Number(geometry.deviations[middle]) / 2) / view.pixelRad;
    const [least, most] = OUTLINED_WIDTHS;
    // Most rings are too small wherever the ground is, and asking for it is slow.
    const nearestY = clamp(view.eye[1], terrain.yRange[0], terrain.yRange[1]);
    if (atOneMetre < least * view.distanceTo(x, nearestY, z)) return 0;
    const y = engine.surfaceAt(x, z);
    return Number.isNaN(y) ? 1 : clamp((atOneMetre / view.distanceTo(x, y, z) - least) / (most - least), 0, 1);
  }

  /** `drawnM` is how much of the track is drawn, if that is not all of it. */
  add({ feature, kind, first, last, isTrack }: Part, drawnM: number | undefined): void {
    const { engine } = this.#around;
    const geometry = this.#geometry;
    if (kind === KINDS.point) {
      this.addMarker([geometry.x(first), geometry.z(first)], geometry.height(first), feature);
      return;
    }
    this.#feature = feature;
    this.#radius = this.#style.width / 2;
    if (kind === KINDS.ring && this.#style.fillOpacity > 0) this.#radius *= this.#outlineShare(first, last);
    if (this.#radius === 0) return;
    if (isTrack && drawnM !== undefined) this.#cutUpTo(drawnM, geometry.along(engine), first, last);
    else this.#cut(this.#point(first), this.#point(last), first, last);
  }
}
