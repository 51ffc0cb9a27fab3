// Real drags and touches on a stage. Each gives the camera once it has come to rest.
import type { Camera } from "../../../www/lib/generated/scene.ts";
import { range } from "./maths.ts";
import type { Stage } from "./stage.ts";

export type Point = [x: number, y: number];

export async function rested(stage: Stage): Promise<Camera> {
  await stage.frames(2);
  await stage.call("settled");
  return stage.call("getCamera");
}

export async function drag(stage: Stage, from: Point, to: Point, button: "left" | "right" = "left"): Promise<Camera> {
  const { mouse } = stage.page;
  await mouse.move(...from);
  await mouse.down({ button });
  await mouse.move(...to, { steps: 3 });
  await mouse.up({ button });
  return rested(stage);
}

/** Each finger goes from its first point to its second. */
export async function touch(stage: Stage, ...fingers: [Point, Point][]): Promise<Camera> {
  const session = await stage.page.context().newCDPSession(stage.page);
  for (const step of range(5)) {
    const touchPoints = fingers.map(([[x, y], [toX, toY]], id) => ({
      id,
      x: x + ((toX - x) * step) / 4,
      y: y + ((toY - y) * step) / 4,
    }));
    await session.send("Input.dispatchTouchEvent", { type: step === 0 ? "touchStart" : "touchMove", touchPoints });
  }
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await session.detach();
  return rested(stage);
}
