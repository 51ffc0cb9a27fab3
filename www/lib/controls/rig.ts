// Owns the camera, and everything that moves it: gestures, flights and the idle turn.
import { prefersReducedMotion } from "../device.ts";
import type { Camera } from "../generated/scene.ts";
import type { Vec3 } from "../types.ts";
import { add, distance, mix, scale } from "../vector.ts";
import { Flight } from "./flight.ts";
import type { GestureTarget, Point } from "./gestures.ts";
import { aboveGround, type Land, Orbit } from "./orbit.ts";
import { cameraOf, checkedCamera, type FullCamera, poseOf } from "./pose.ts";

const IDLE_TURN_RAD_PER_SECOND = 0.08;
const IDLE_AFTER_MS = 3000;

export interface RigOwner extends Land {
  isEnabled(): boolean;
  /** CSS pixels. */
  height(): number;
  /** The direction through a point of the picture, one unit long along the line of sight. */
  rayThrough(at: Point): Vec3;
  raycast(origin: Vec3, direction: Vec3): Vec3 | null;
  onMoved(): void;
  onWillMove(): void;
}

export class Rig implements GestureTarget {
  camera: FullCamera = { position: [0, 1, 1], target: [0, 0, 0], fov: 50 };
  autoRotates = false;
  readonly #owner: RigOwner;
  readonly #orbit: Orbit;
  #flight: Flight | undefined;
  #grabbedDistance = 1;
  #idleTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(owner: RigOwner) {
    this.#owner = owner;
    this.#orbit = new Orbit(owner);
  }

  get numbers(): Float64Array {
    return Float64Array.of(...this.camera.position, ...this.camera.target, this.camera.fov);
  }

  get motion(): "none" | "idle" | "wanted" {
    if (this.#flight || this.#orbit.isMoving) return "wanted";
    return this.autoRotates && this.#idleTimer === undefined && !prefersReducedMotion() ? "idle" : "none";
  }

  stop(): void {
    this.#orbit.stop();
    this.#land();
    clearTimeout(this.#idleTimer);
    this.#idleTimer = undefined;
  }

  #land(): void {
    this.#flight?.finish();
    this.#flight = undefined;
  }

  #move(camera: FullCamera): void {
    this.camera = camera;
    this.#owner.onMoved();
  }

  set(camera: Camera): void {
    const checked = checkedCamera(camera, this.camera.fov);
    this.stop();
    this.#move(checked);
  }

  async flyTo(camera: Camera, seconds: number): Promise<void> {
    if (!(seconds > 0) || prefersReducedMotion()) return this.set(camera);
    const to = checkedCamera(camera, this.camera.fov);
    this.stop();
    await new Promise<void>((resolve) => {
      this.#flight = new Flight(this.camera, to, seconds, resolve);
      this.#owner.onWillMove();
    });
  }

  advance(seconds: number): void {
    if (this.#flight) {
      const camera = this.#flight.advance(seconds);
      const { hasLanded } = this.#flight;
      if (hasLanded) this.#land();
      this.#move(hasLanded ? camera : aboveGround(camera, this.#owner));
    } else if (this.#orbit.isMoving) {
      const moved = this.#orbit.advance(this.camera, prefersReducedMotion() ? Number.POSITIVE_INFINITY : seconds);
      this.#move(aboveGround(moved, this.#owner));
    } else if (this.motion === "idle") {
      const pose = poseOf(this.camera);
      const heading = pose.heading + IDLE_TURN_RAD_PER_SECOND * Math.min(seconds, 0.5);
      this.#move(aboveGround(cameraOf({ ...pose, heading }), this.#owner));
    }
  }

  isEnabled(): boolean {
    return this.#owner.isEnabled();
  }

  /** The ground under a point of the picture, or failing that, a point as far away as the target. */
  #pointAt(at: Point): Vec3 {
    const { position, target } = this.camera;
    const ray = this.#owner.rayThrough(at);
    return this.#owner.raycast(position, ray) ?? add(position, scale(ray, distance(position, target)));
  }

  #interrupt(): void {
    this.#land();
    if (this.autoRotates) {
      clearTimeout(this.#idleTimer);
      this.#idleTimer = setTimeout(() => {
        this.#idleTimer = undefined;
        this.#owner.onWillMove();
      }, IDLE_AFTER_MS);
    }
    this.#owner.onWillMove();
  }

  begin(at: Point): void {
    this.#grabbedDistance = distance(this.camera.position, this.#pointAt(at));
    this.#interrupt();
  }

  rotate([right, down]: Point): void {
    const perPixel = Math.PI / this.#owner.height();
    this.#orbit.rotate(right * perPixel, down * perPixel);
    this.#interrupt();
  }

  /** Slides over the land, about as fast as the ground under the pointer. */
  pan([right, down]: Point): void {
    const { heading, pitch, fov } = poseOf(this.camera);
    const perPixel = (2 * this.#grabbedDistance * Math.tan((fov * Math.PI) / 360)) / this.#owner.height();
    const [across, ahead] = [-right * perPixel, (down * perPixel) / Math.max(Math.abs(Math.sin(pitch)), 0.4)];
    const [sin, cos] = [Math.sin(heading), Math.cos(heading)];
    this.#orbit.pan([across * cos + ahead * sin, 0, across * sin - ahead * cos]);
    this.#interrupt();
  }

  zoom(amount: number, at: Point): void {
    // Zooming toward the cursor drags the target off the ground. Sliding it along the line of sight changes nothing on
    // screen, and keeps the next rotation about what is being looked at.
    const { position, target } = this.camera;
    const seen = this.#owner.raycast(position, add(target, scale(position, -1)));
    const ratio = seen ? distance(position, seen) / distance(position, target) : 0;
    if (ratio > 0) this.camera = { ...this.camera, target: mix(position, target, ratio) };
    this.#orbit.zoom(amount, this.#pointAt(at));
    this.#interrupt();
  }
}
