// Between points and pixels, as `src/view.rs` has it.
import type { Vec3 } from "../types.ts";
import { add, cross, dot, type Pair, scale, subtract, unitOr } from "../vector.ts";

export class View {
  readonly eye: Vec3;
  readonly right: Vec3;
  readonly up: Vec3;
  readonly forward: Vec3;
  /** A metre at one metre's distance spans this many pixels. */
  readonly focal: number;
  readonly size: Pair;
  /** Pixels for each CSS pixel. */
  readonly scale: number;
  /** Inward normals of the frustum's left, right, top and bottom. */
  readonly #sides: Vec3[];

  /** `camera` is position, target and field of view. */
  constructor(camera: ArrayLike<number>, size: Pair, pixelScale: number) {
    const numbers = Array.from(camera);
    this.eye = numbers.slice(0, 3) as Vec3;
    this.forward = unitOr(subtract(numbers.slice(3, 6) as Vec3, this.eye), [0, 0, -1]);
    this.right = unitOr(cross(this.forward, [0, 1, 0]), [1, 0, 0]);
    this.up = cross(this.right, this.forward);
    this.focal = size[1] / 2 / Math.tan((Number(numbers[6]) * Math.PI) / 360);
    this.size = size;
    this.scale = pixelScale;
    const side = (axis: Vec3, sign: number, pixels: number): Vec3 =>
      unitOr(add(scale(axis, sign * this.focal), scale(this.forward, pixels / 2)), axis);
    this.#sides = [this.right, this.up].flatMap((axis, at) => [1, -1].map((sign) => side(axis, sign, size[at] ?? 0)));
  }

  /** The angle that a CSS pixel spans. */
  get pixelRad(): number {
    return this.scale / this.focal;
  }

  distanceTo(x: number, y: number, z: number): number {
    return Math.sqrt((x - this.eye[0]) ** 2 + (y - this.eye[1]) ** 2 + (z - this.eye[2]) ** 2);
  }

  depthOf(point: Vec3): number {
    return dot(subtract(point, this.eye), this.forward);
  }

  /** Pixels from the top left, and the distance along the line of sight, which is negative behind the eye. */
  project(point: Vec3): Vec3 {
    const offset = subtract(point, this.eye);
    const depth = dot(offset, this.forward);
    const perMetre = this.focal / depth;
    const [width, height] = this.size;
    return [width / 2 + dot(offset, this.right) * perMetre, height / 2 - dot(offset, this.up) * perMetre, depth];
  }

  rayThrough([x, y]: Pair): Vec3 {
    const [across, down] = [(x - this.size[0] / 2) / this.focal, (y - this.size[1] / 2) / this.focal];
    return add(this.forward, subtract(scale(this.right, across), scale(this.up, down)));
  }

  /** Whether a sphere is wholly out of the picture. With 2 for `sides`, only its left and right count. */
  misses(x: number, y: number, z: number, radius: number, sides = 4): boolean {
    const offset: Vec3 = [x - this.eye[0], y - this.eye[1], z - this.eye[2]];
    for (let at = 0; at < sides; at++) if (dot(offset, this.#sides[at] as Vec3) < -radius) return true;
    return false;
  }
}
