// A camera that goes once round what another looks at, at one height.

import { cameraOf, type FullCamera, poseOf } from "../controls/pose.ts";
import type { Pair } from "../vector.ts";
import { eased, type Landscape, type Path, range } from "./path.ts";

const SAMPLES = 720;
const DEFAULT_SECONDS = 24;

export async function pathRound(start: FullCamera, landscape: Landscape, seconds = DEFAULT_SECONDS): Promise<Path> {
  const pose = poseOf(start);
  const turnedBy = (share: number): FullCamera => cameraOf({ ...pose, heading: pose.heading + 2 * Math.PI * share });
  const circle = range(SAMPLES).map((at) => turnedBy(at / SAMPLES).position);
  const floors = await landscape.floorsAt(circle.map(([x, , z]): Pair => [x, z]));
  const height = Math.max(start.position[1], Math.max(...floors) + landscape.clearance);
  return {
    seconds,
    at(fraction) {
      const camera = turnedBy(eased(fraction, seconds));
      camera.position[1] = height;
      return { camera };
    },
  };
}
