import type { Vec3 } from "./types.ts";

export type Pair = [number, number];

export const add = (a: Vec3, b: Vec3): Vec3 => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const subtract = (a: Vec3, b: Vec3): Vec3 => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const scale = (a: Vec3, factor: number): Vec3 => [a[0] * factor, a[1] * factor, a[2] * factor];
export const mix = (a: Vec3, b: Vec3, fraction: number): Vec3 => add(a, scale(subtract(b, a), fraction));
export const distance = (a: Vec3, b: Vec3): number => Math.hypot(...subtract(a, b));
export const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = ([x, y, z]: Vec3, [u, v, w]: Vec3): Vec3 => [y * w - z * v, z * u - x * w, x * v - y * u];
export const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

export function unitOr(vector: Vec3, fallback: Vec3): Vec3 {
  const length = Math.hypot(...vector);
  return length > 0 ? scale(vector, 1 / length) : fallback;
}
