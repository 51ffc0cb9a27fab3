// Turns the places that a camera may be given by into positions.
import { failure } from "../errors.ts";
import type { Camera, Scene } from "../generated/scene.ts";
import type { CameraInput, DeepPartial, Place, SceneInput, TerrainInfo, Vec3 } from "../types.ts";

export interface Ground {
  toWorld(longitude: number, latitude: number): [number, number] | null;
  /** Off the terrain, it gives the lowest ground. */
  heightAt(x: number, z: number): number;
}

export interface GroundQueries {
  /** Gives `place` the ground as it is known now. */
  onGround<T>(place: (ground: Ground) => T): T;
  /** Gives it the finest heights, which streamed terrain must fetch. Undefined if they cannot be had. */
  onFinestGround<T>(place: (ground: Ground) => T): Promise<T | undefined>;
}

export type Cameras = Pick<SceneInput, "camera" | "viewpoints">;
type Warnings = TerrainInfo["warnings"];

const isOnMap = (point: Place | undefined): point is Exclude<Place, Vec3> => "lonLat" in Object(point);

export const isPlaced = (camera: CameraInput | undefined): boolean =>
  isOnMap(camera?.position) || isOnMap(camera?.target);

export function placedCamera<View extends CameraInput>(camera: View, key: string, ground: Ground): View & Camera {
  const positionOf = (name: "position" | "target"): Vec3 => {
    const point = camera?.[name];
    if (!isOnMap(point)) return point;
    const [longitude, latitude, above = 0] = Array.isArray(point.lonLat) ? point.lonLat : [];
    const place = [longitude, latitude, above].every(Number.isFinite) && ground.toWorld(longitude ?? 0, latitude ?? 0);
    if (place) return [place[0], ground.heightAt(...place) + above, place[1]];
    throw failure("scene", `${key}.${name}.lonLat: give a longitude and a latitude, on terrain that is georeferenced.`);
  };
  const [position, target] = [positionOf("position"), positionOf("target")];
  if (isPlaced(camera) && `${position}` === `${target}`)
    throw failure("scene", `${key}.target: must differ from the position.`);
  return { ...camera, position, target };
}

/** A patch that gives them as positions. It leaves out, with a warning, those that the terrain has no place for. */
export function placedCameras(
  { camera, viewpoints }: Cameras,
  ground: Ground,
  warnings: Warnings = [],
): DeepPartial<Scene> {
  const placed = <View extends CameraInput>(view: View, key: string): (View & Camera)[] => {
    try {
      return [placedCamera(view, key, ground)];
    } catch (error) {
      warnings.push({ key, message: (error as Error).message });
      return [];
    }
  };
  return {
    ...(camera && { camera: placed(camera, "camera")[0] ?? null }),
    ...(viewpoints && { viewpoints: viewpoints.flatMap((view, at) => placed(view, `viewpoints[${at}]`)) }),
  };
}

/** Remembers the cameras that a scene gave by places, so that they can be placed again on other ground. */
export class Places {
  given: Cameras = {};
  warnings: Warnings = [];

  /** Takes the keys that a change has set, and gives back those of them that have places. */
  replace(cameras: Cameras): Cameras {
    const found: Cameras = {};
    for (const [key, value] of Object.entries(cameras)) {
      delete this.given[key as keyof Cameras];
      this.warnings = this.warnings.filter((warning) => !warning.key?.startsWith(key));
      if ([value].flat().some(isPlaced)) Object.assign(found, { [key]: value });
    }
    Object.assign(this.given, found);
    return found;
  }
}
