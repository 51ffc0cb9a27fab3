// `readSystem` in the form that the engine calls, which `src/web/systems.rs` declares.
import { messageOf } from "../errors.ts";
import { readSystem } from "./index.ts";
import type { CoordinateSystem } from "./system.ts";

type Facts = Partial<CoordinateSystem>;

export interface EngineSystem {
  text(key: "name" | "datum" | "problem"): string | undefined;
  number(key: "unitM" | "semiMajorM" | "flattening"): number;
  /** Changes the point in place. */
  transform(point: Float64Array, isToLonLat: boolean): void;
}

/** A system that cannot be read has no name, and gives no point a position. */
function factsOf(definition: string, x: number, y: number): Facts {
  try {
    return readSystem(definition, x, y);
  } catch (error) {
    return { unitM: (error as Facts).unitM, problem: `The coordinate system cannot be read: ${messageOf(error)}.` };
  }
}

export function read(definition: string, x: number, y: number): EngineSystem {
  const system = factsOf(definition, x, y);
  return {
    text: (key) => system[key],
    number: (key) => system[key] ?? 0,
    transform(point, isToLonLat) {
      const [first = 0, second = 0] = point;
      point.set(system[isToLonLat ? "toLonLat" : "fromLonLat"]?.(first, second) ?? [Number.NaN, Number.NaN]);
    },
  };
}
