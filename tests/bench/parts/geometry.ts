// How far the drawn skyline is from the one that rays find in the full-resolution heights.
import { mean, range } from "../../browser/support/maths.ts";
import { Picture } from "../../browser/support/picture.ts";
import type { Bench } from "../bench.ts";
import { alongFlight } from "../scene/cameras.ts";
import { GEOMETRIC_ERROR_PX } from "../targets.ts";

/** Poses along the flight, among them the three cameras. */
const POSES = 9;

/** In each column, the top edge of the highest pixel of ground that has sky over it. */
function skyline(picture: Picture): [number, number][] {
  return range(picture.width).flatMap((x) => {
    const y = range(picture.height).findIndex((y) => String(picture.at(x, y)) !== "255,0,255");
    return y > 0 ? [[x + 0.5, y]] : [];
  });
}

/** Runs in the page. Widens a ring of rays round each point until some hit the ground and some miss. */
function distancesToTrueSkyline(points: [number, number][]): number[] {
  const [STEP_PX, FARTHEST_PX, RAYS] = [0.125, 32, 16];
  return points.map(([x, y]) => {
    const misses = benchViewer.pick(x, y) === null;
    for (let radius = STEP_PX; radius < FARTHEST_PX; radius += STEP_PX) {
      for (let ray = 0; ray < RAYS; ray++) {
        const angle = (2 * Math.PI * ray) / RAYS;
        if ((benchViewer.pick(x + radius * Math.sin(angle), y + radius * Math.cos(angle)) === null) !== misses)
          return radius;
      }
    }
    return FARTHEST_PX;
  });
}

export default async function (bench: Bench): Promise<void> {
  const rows = [];
  for (const side of bench.judged) {
    const tab = await bench.tab(side);
    await tab.page.evaluate(() => benchViewer.update({ view: "height", background: "#ff00ff" }));
    const distances: number[] = [];
    for (const pose of range(POSES)) {
      const picture = new Picture(await tab.picture(alongFlight(pose / (POSES - 1)), bench.options.size));
      const points = skyline(picture);
      const found = await tab.page.evaluate(distancesToTrueSkyline, points);
      const px = Math.max(...found);
      bench.report.details[`geometry, pose ${pose}, ${side.name}`] = { px, at: points[found.indexOf(px)] };
      distances.push(...found);
    }
    await tab.page.evaluate(() => benchViewer.load(benchSetup.scene).then(() => benchViewer.settled()));
    if (distances.length === 0) throw new Error(`${side.name} drew no skyline.`);
    const most = Math.max(...distances);
    rows.push({ Side: side.name, "Skyline points": distances.length, "Mean px": mean(distances), "Most px": most });
    bench.report.target("Geometric error, px", side.name, most, "at most", GEOMETRIC_ERROR_PX);
  }
  bench.report.table("Geometric error", rows);
}
