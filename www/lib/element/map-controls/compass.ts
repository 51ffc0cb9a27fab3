// Points to true north, and turns the view to face it.
import type { Vec3 } from "../../types.ts";
import { make } from "../dom.ts";
import { type CreateControl, icon } from "./control.ts";

const RADIANS = Math.PI / 180;
const TURN_SECONDS = 0.8;

export const compass: CreateControl = (viewer) => {
  const dial = icon("-22 -22 44 44", {
    letter: "M-2.5-11v-6l5 6v-6",
    north: "M0-8 4.5 4h-9z",
    south: "M0 16 4.5 4h-9z",
  });
  const element = make("button", { type: "button", part: "compass", title: "Face north" }, dial);
  element.addEventListener("click", () => {
    const { position, target, fov } = viewer.getCamera();
    const north = (viewer.terrain?.north ?? 0) * RADIANS;
    // Straight down has no heading, so the camera must lean a little to have one.
    const away = Math.max(
      Math.hypot(target[0] - position[0], target[2] - position[2]),
      Math.abs(target[1] - position[1]) / 1000,
    );
    const along = (from: Vec3, y: number, metres: number): Vec3 => [
      from[0] + metres * Math.sin(north),
      y,
      from[2] - metres * Math.cos(north),
    ];
    // A flyer turns on the spot. Others circle what they look at.
    const camera =
      viewer.toScene().controls === "fly"
        ? { position, target: along(position, target[1], away), fov }
        : { position: along(target, position[1], -away), target, fov };
    void viewer.flyWithinLimits(camera, TURN_SECONDS);
  });
  return {
    element,
    show({ camera: { position, target }, shown }): void {
      const fromGrid = Math.atan2(target[0] - position[0], position[2] - target[2]) / RADIANS;
      const heading = (fromGrid - shown.info.north + 720) % 360;
      dial.style.rotate = `${-heading}deg`;
      element.setAttribute("aria-label", `Facing ${Math.round(heading) % 360}°. Face north`);
    },
  };
};
