// The reference maths, written from the definitions and sharing nothing with the viewer.
import type { Camera } from "../../../www/lib/generated/scene.ts";
import type { Vec3 } from "../../../www/lib/types.ts";

export const RADIANS = Math.PI / 180;

export const vec3 = (part: (axis: 0 | 1 | 2) => number): Vec3 => [part(0), part(1), part(2)];
export const plus = (a: Vec3, b: Vec3, times = 1): Vec3 => vec3((i) => a[i] + b[i] * times);
export const minus = (a: Vec3, b: Vec3): Vec3 => plus(a, b, -1);
export const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = ([x, y, z]: Vec3, [u, v, w]: Vec3): Vec3 => [y * w - z * v, z * u - x * w, x * v - y * u];
export const length = (a: Vec3): number => Math.hypot(...a);
export const unit = (a: Vec3): Vec3 => vec3((i) => a[i] / length(a));
export const degreesBetween = (a: Vec3, b: Vec3): number => Math.atan2(length(cross(a, b)), dot(a, b)) / RADIANS;
export const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
export const range = (count: number, from = 0): number[] => Array.from({ length: count }, (_, index) => from + index);

export function toward(azimuth: number, elevation: number): Vec3 {
  const level = Math.cos(elevation * RADIANS);
  return [level * Math.sin(azimuth * RADIANS), Math.sin(elevation * RADIANS), -level * Math.cos(azimuth * RADIANS)];
}

/** Turns `vector` by the quaternion of the shortest arc between two unit vectors. */
export function turn(vector: Vec3, from: Vec3, to: Vec3): Vec3 {
  const size = Math.hypot(1 + dot(from, to), ...cross(from, to));
  const [real, imaginary] = [(1 + dot(from, to)) / size, vec3((i) => cross(from, to)[i] / size)];
  return plus(vector, cross(imaginary, plus(cross(imaginary, vector), vector, real)), 2);
}

/** The direction through a point of a square picture. */
export function rayThrough({ position, target, fov = 50 }: Camera, side: number, x: number, y: number): Vec3 {
  const ahead = unit(minus(target, position));
  const right: Vec3 = ahead[0] === 0 && ahead[2] === 0 ? [1, 0, 0] : unit(cross(ahead, [0, 1, 0]));
  const half = Math.tan((fov / 2) * RADIANS);
  return unit(plus(plus(ahead, right, ((2 * x) / side - 1) * half), cross(right, ahead), (1 - (2 * y) / side) * half));
}

/** IEC 61966-2-1, between bytes and linear light. */
export const linear = (byte: number): number =>
  byte <= 10.31475 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4;
export const srgb = (light: number): number =>
  255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055);
export const luminance = (color: Vec3): number => dot(color.map(linear) as Vec3, [0.2126, 0.7152, 0.0722]);
export const hex = (color: Vec3): string => `#${Buffer.from(color).toString("hex")}`;

/** The weighted mean of sRGB colours, in linear light. */
export function blend(...parts: [color: Vec3, weight: number][]): Vec3 {
  const total = mean(parts.map(([, weight]) => weight));
  return vec3((i) => srgb(mean(parts.map(([color, weight]) => linear(color[i]) * weight)) / total));
}

/** Repeatable white noise from 0 to 1, on whole numbers. */
export function noise(x: number, y: number): number {
  let hash = Math.imul(x + 1, 0x9e3779b1) ^ Math.imul(y + 1, 0x85ebca77);
  hash = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d);
  hash = Math.imul(hash ^ (hash >>> 12), 0x297a2d39);
  return ((hash ^ (hash >>> 15)) >>> 0) / 2 ** 32;
}

export function deviation(values: number[]): number {
  const centre = mean(values);
  return Math.sqrt(mean(values.map((value) => (value - centre) ** 2)));
}

export function correlation(a: number[], b: number[]): number {
  const products = a.map((value, index) => value * (b[index] ?? Number.NaN));
  return (mean(products) - mean(a) * mean(b)) / (deviation(a) * deviation(b));
}
