import { PNG } from "pngjs";
import type { Vec3 } from "../../../www/lib/types.ts";
import { mean, minus, range, unit, vec3 } from "./maths.ts";

export type Region = [left: number, top: number, width: number, height: number];

/** The largest difference in any channel. */
export const gap = (a: Vec3, b: Vec3): number => Math.max(...minus(a, b).map(Math.abs));

export class Picture {
  readonly width: number;
  readonly height: number;
  readonly #data: Buffer;

  constructor(bytes: Buffer) {
    ({ width: this.width, height: this.height, data: this.#data } = PNG.sync.read(bytes));
  }

  at(x: number, y: number): Vec3 {
    if (!(x >= 0 && y >= 0 && x < this.width && y < this.height)) throw new Error(`${x}, ${y} is off the picture.`);
    return vec3((channel) => this.#data.readUInt8(4 * (Math.floor(y) * this.width + Math.floor(x)) + channel));
  }

  alphaAt(x: number, y: number): number {
    return this.#data.readUInt8(4 * (Math.floor(y) * this.width + Math.floor(x)) + 3);
  }

  get centre(): Vec3 {
    return this.at(this.width / 2, this.height / 2);
  }

  /** Decodes a pixel of the normal view. */
  normalAt(x: number, y: number): Vec3 {
    return unit(vec3((axis) => this.at(x, y)[axis] / 127.5 - 1));
  }

  map<T>(use: (color: Vec3, x: number, y: number) => T, region: Region = [0, 0, this.width, this.height]): T[] {
    const [left, top, width, height] = region;
    return range(height, top).flatMap((y) => range(width, left).map((x) => use(this.at(x, y), x, y)));
  }

  count(matches: (color: Vec3, x: number, y: number) => boolean, region?: Region): number {
    return this.map(matches, region).filter(Boolean).length;
  }

  mean(region?: Region): Vec3 {
    return vec3((channel) => mean(this.map((color) => color[channel], region)));
  }

  /** The mean `gap` between the two pictures' pixels. */
  differenceFrom(other: Picture): number {
    return mean(this.map((color, x, y) => gap(color, other.at(x, y))));
  }
}
