// Owns the camera, and everything that moves it: gestures, flights, the idle turn, and a pilot who walks or flies.
import { prefersReducedMotion } from "../backend/device.ts";
import { failure } from "../errors.ts";
import type { Camera, Scene } from "../generated/scene.ts";
import type { Vec3 } from "../types.ts";
import { add, distance, mix, scale } from "../vector.ts";
import type { CharacterController, TerrainQueries } from "./character/index.ts";
import { Flight } from "./flight.ts";
import type { GestureTarget, Point } from "./gestures.ts";
import { aboveGround, Orbit } from "./orbit.ts";
import { cameraOf, checkedCamera, type FullCamera, poseOf } from "./pose.ts";

const IDLE_TURN_RAD_PER_SECOND = 0.08;
const IDLE_AFTER_MS = 3000;
const RISE_SECONDS = 0.5;

export interface CameraRigOwner extends TerrainQueries {
  element: HTMLElement;
  isEnabled(): boolean;
  /** CSS pixels. */
  height(): number;
  /** The direction through a point of the picture, one unit long along the line of sight. */
  rayThrough(at: Point): Vec3;
  onMoved(): void;
  onWillMove(): void;
}

export class CameraRig implements GestureTarget {
  camera: FullCamera = { position: [0, 1, 1], target: [0, 0, 0], fov: 50 };
  /** As the engine's `setFigure` takes it. */
  avatar = new Float64Array();
  autoRotates = false;
  readonly #owner: CameraRigOwner;
  readonly #orbit: Orbit;
  #flight: Flight | undefined;
  #character: CharacterController | undefined;
  #characterClass: typeof CharacterController | undefined;
  #grabbedDistance = 1;
  #idleTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(owner: CameraRigOwner) {
    this.#owner = owner;
    this.#orbit = new Orbit(owner);
  }

  get cameraArray(): Float64Array {
    return Float64Array.of(...this.camera.position, ...this.camera.target, this.camera.fov);
  }

  get motion(): "none" | "idle" | "wanted" {
    if (this.#character) return this.#character.isMoving ? "wanted" : "none";
    if (this.#flight || this.#orbit.isMoving) return "wanted";
    return this.autoRotates && this.#idleTimer === undefined && !prefersReducedMotion() ? "idle" : "none";
  }

  /** Fetches what `setControls` will need. */
  async loadControls(controls: Scene["controls"]): Promise<void> {
    if (controls !== "walk" && controls !== "fly") return;
    try {
      this.#characterClass ??= (await import("./character/index.ts")).CharacterController;
    } catch (cause) {
      throw failure("network", `controls: the script for "${controls}" could not be fetched. Reload the page.`, cause);
    }
  }

  /** Call whenever the scene has changed. */
  setControls(controls: Scene["controls"]): void {
    const [owner, former] = [this.#owner, this.#character];
    const kind = controls === "walk" || controls === "fly" ? controls : undefined;
    former?.refresh();
    if (kind === former?.kind) return;
    this.stop();
    [this.camera, this.avatar, this.#character] = [former?.end() ?? this.camera, new Float64Array(), undefined];
    if (kind && this.#characterClass) {
      this.#character = new this.#characterClass(kind, this.camera, owner, owner.element, owner.onWillMove);
      return;
    }
    // A walker's camera can be lower than an orbit allows.
    const raised = aboveGround(this.camera, owner);
    if (controls !== "none" && raised.position[1] > this.camera.position[1]) void this.flyTo(raised, RISE_SECONDS);
    else owner.onMoved();
  }

  async walkFrom(x: number, z: number): Promise<void> {
    await this.#character?.walkFrom(x, z);
  }

  takesKey(code: string): boolean {
    return this.#character?.takesKey(code) ?? false;
  }

  dispose(): void {
    this.stop();
    this.#character?.end();
    this.#character = undefined;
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
    const { camera: placed = checked, avatar = [] } = this.#character?.set(checked) ?? {};
    this.avatar = Float64Array.from(avatar);
    this.#move(placed);
  }

  async flyTo(camera: Camera, seconds: number): Promise<void> {
    if (!(seconds > 0) || prefersReducedMotion()) return this.set(camera);
    const to = checkedCamera(camera, this.camera.fov);
    if (this.#character) return this.#character.flyTo(to, seconds);
    this.stop();
    await new Promise<void>((resolve) => {
      this.#flight = new Flight(this.camera, to, seconds, resolve);
      this.#owner.onWillMove();
    });
  }

  advance(seconds: number): void {
    if (this.#character) {
      const { camera, avatar } = this.#character.advance(seconds);
      this.avatar = Float64Array.from(avatar);
      if (JSON.stringify(camera) !== JSON.stringify(this.camera)) this.#move(camera);
    } else if (this.#flight) {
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
    if (this.#character) return;
    this.#grabbedDistance = distance(this.camera.position, this.#pointAt(at));
    this.#interrupt();
  }

  rotate([right, down]: Point): void {
    const perPixel = Math.PI / this.#owner.height();
    if (this.#character) this.#character.act({ look: [(right * perPixel) / 2, (down * perPixel) / 2] });
    else this.#orbit.rotate(right * perPixel, down * perPixel);
    this.#interrupt();
  }

  /** Slides over the land, about as fast as the ground under the pointer. */
  pan([right, down]: Point): void {
    // Shift is held to run, and the drag must go on looking.
    if (this.#character) {
      this.rotate([right, down]);
      return;
    }
    const { heading, pitch, fov } = poseOf(this.camera);
    const perPixel = (2 * this.#grabbedDistance * Math.tan((fov * Math.PI) / 360)) / this.#owner.height();
    const [across, ahead] = [-right * perPixel, (down * perPixel) / Math.max(Math.abs(Math.sin(pitch)), 0.4)];
    const [sin, cos] = [Math.sin(heading), Math.cos(heading)];
    this.#orbit.pan([across * cos + ahead * sin, 0, across * sin - ahead * cos]);
    this.#interrupt();
  }

  zoom(amount: number, at: Point): void {
    if (this.#character) {
      this.#character.act({ zoom: amount });
      return;
    }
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
