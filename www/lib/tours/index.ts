// From a tour to the camera, the track and the sun at each moment. This code is fetched when a tour is first asked for.

import type { Plan } from "../controls/playback.ts";
import { cameraOf, type FullCamera } from "../controls/pose.ts";
import { failure } from "../errors.ts";
import type { Scene, Tour } from "../generated/scene.ts";
import { FOV } from "../generated/scene-tables.ts";
import { type ShownScene, terrainSize } from "../scene/shown-scene.ts";
import type { Track } from "../types.ts";
import type { Pair } from "../vector.ts";
import { pathAlong } from "./along.ts";
import type { Landscape, Path } from "./path.ts";
import { sunBetween } from "./sun.ts";
import { pathThrough } from "./through.ts";
import { pathRound } from "./turntable.ts";

/** The tallest trees are 30 m high. */
const CLEARANCE_M = 50;
/** Terrain with no plants that is narrower than this gets less, in proportion. */
const SMALL_TERRAIN_M = 1000;

export interface TourOwner {
  shown: ShownScene;
  withDefaults(scene: Scene): Scene;
  track(id: string): Track | null;
  sampleHeights(points: Pair[]): Promise<(number | null)[]>;
}

/** A name is that of one of the scene's tours, or else of features to follow, or else "turntable". */
function tourNamed(name: string, { tours = {}, features = {} }: Scene): Tour {
  if (Object.hasOwn(tours, name)) return tours[name] as Tour;
  if (Object.hasOwn(features, name)) return { along: name };
  if (name === "turntable") return { turntable: true };
  throw failure("scene", `tour: the scene has no tour "${name}". Give one of the ids in its tours or its features.`);
}

function landscapeOf({ shown, sampleHeights }: TourOwner, { vegetation }: Scene): Landscape {
  const { info, yRange } = shown;
  const width = Math.max(...terrainSize(shown));
  const sizes = Array.isArray(vegetation) ? vegetation.map(({ size = 1 }) => Math.max(size, 1)) : vegetation ? [1] : [];
  const water = info.waterLevel ?? Number.NEGATIVE_INFINITY;
  return {
    width,
    clearance: CLEARANCE_M * Math.max(Math.min(width / SMALL_TERRAIN_M, 1), ...sizes),
    floorsAt: async (points) => (await sampleHeights(points)).map((y) => Math.max(y ?? yRange[0], water)),
  };
}

/** From the south, with nearly all of the terrain in the picture. */
function overviewOf(shown: ShownScene): FullCamera {
  const [east, south] = terrainSize(shown);
  const [low, high] = shown.yRange;
  const y = Math.max(low + (high - low) / 3, shown.info.waterLevel ?? low);
  const distance = 0.8 * Math.max(east, south) + high - low;
  return cameraOf({ target: [east / 2, y, south / 2], heading: 0, pitch: 0.4, distance, fov: FOV.default });
}

function pathOf({ along, through, seconds }: Tour, owner: TourOwner, landscape: Landscape): Promise<Path> {
  if (along !== undefined) {
    const track = owner.track(along);
    if (track) return pathAlong(track, landscape, seconds);
    throw failure("scene", `tour.along: the scene has no features "${along}" with a line. Give the id of a track.`);
  }
  if (!through) return pathRound(overviewOf(owner.shown), landscape, seconds);
  if (through.length < 2) throw failure("scene", "tour.through: give the names of at least two viewpoints.");
  const cameras = through.map((name): FullCamera => {
    const found = owner.shown.scene.viewpoints?.find((viewpoint) => viewpoint.name === name);
    if (!found) throw failure("scene", `tour.through: the scene has no viewpoint "${name}". Give one of their names.`);
    return { position: found.position, target: found.target, fov: found.fov ?? FOV.default };
  });
  return pathThrough(cameras, landscape, seconds);
}

export async function planTour(given: string | Tour, owner: TourOwner): Promise<Plan> {
  const { scene } = owner.shown;
  const tour = structuredClone(typeof given === "string" ? tourNamed(given, scene) : given);
  // This checks the tour too.
  const filled = owner.withDefaults({
    ...scene,
    tours: { tour: tour ?? {} },
    sun: tour?.sun ? sunBetween(tour.sun, 0) : scene.sun,
  });
  const length = owner.track(tour.along ?? "")?.length ?? 0;
  const path = await pathOf(tour, owner, landscapeOf(owner, filled));
  return {
    seconds: path.seconds,
    at(fraction) {
      const { camera, metres } = path.at(fraction);
      const head = metres === undefined ? undefined : { id: String(tour.along), metres, length };
      return { camera, head, sun: tour.sun && sunBetween(tour.sun, fraction) };
    },
  };
}
