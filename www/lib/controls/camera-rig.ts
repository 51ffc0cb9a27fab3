// Owns the camera, and everything that moves it: orbiting, `flyTo`, auto-rotation, and the character controller.
import { prefersReducedMotion } from "../backend/device.ts";
import { failure, loadCode } from "../errors.ts";
import type { Camera, Scene } from "../generated/scene.ts";
import { FOV } from "../generated/scene-tables.ts";
import type { ShownScene } from "../scene/shown-scene.ts";
import type { Vec3 } from "../types.ts";
import { add, distance, mix, scale, subtract } from "../vector.ts";
import { CameraReports, isSameCamera } from "./camera-reports.ts";
import type { CharacterController, TerrainQueries } from "./character/index.ts";
import { FlyToAnimation } from "./fly-to.ts";
import type { GestureTarget, Point } from "./gestures.ts";
import { aboveGround, Orbit } from "./orbit.ts";
import type { TourPlayback } from "./playback.ts";
import { cameraOf, checkedCamera, type FullCamera, poseOf } from "./pose.ts";
import type { SceneLimits } from "./scene-limits.ts";

const AUTO_ROTATE_RAD_PER_SECOND = 0.08;
/** Auto-rotation starts again this long after the last gesture. */
const AUTO_ROTATE_DELAY_MS = 3000;
/** The time that the camera takes to rise from a walker to the height that an orbit needs. */
const RISE_SECONDS = 0.5;

export interface CameraRigOwner extends TerrainQueries {
  element: HTMLElement;
  isEnabled(): boolean;
  /** The picture's, in CSS pixels. */
  size(): Point;
  leavesToPage(event: KeyboardEvent): boolean;
  /** The direction through a point of the picture, one unit long along the line of sight. */
  rayThrough(at: Point): Vec3;
  isDragging(): boolean;
  onMoved(): void;
  /** It is time to tell listeners of the camera. */
  onReport(): void;
  /** `advance` has something to do, and should be called in the next frame. */
  onWillMove(): void;
}

export class CameraRig implements GestureTarget {
  camera: FullCamera = { position: [0, 1, 1], target: [0, 0, 0], fov: FOV.default };
  /** As a `FrameRequest` takes it. */
  avatar = new Float64Array();
  autoRotates = false;
  /** In a picture of less width over height than this, the view widens to show all that one of this shape would. */
  fitAspect = 0;
  /** The tour that has the camera, playing or paused. Any other move stops it. */
  playback: TourPlayback | undefined;
  readonly reports: CameraReports;
  readonly #owner: CameraRigOwner;
  readonly #orbit: Orbit;
  /** Absent until a scene has had some. */
  #limits: SceneLimits | undefined;
  #flyToAnimation: FlyToAnimation | undefined;
  #character: CharacterController | undefined;
  #characterClass: typeof CharacterController | undefined;
  /** To the ground under the pointer when the drag began. */
  #grabbedDistance = 1;
  #autoRotateTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(owner: CameraRigOwner) {
    this.#owner = owner;
    this.#orbit = new Orbit(owner);
    this.reports = new CameraReports(() => this.camera, owner.onReport);
  }

  /** Position, target and field of view. */
  get cameraArray(): Float64Array {
    return Float64Array.of(...this.camera.position, ...this.camera.target, this.#drawnFov);
  }

  get #drawnFov(): number {
    const [width, height] = this.#owner.size();
    const widening = (this.fitAspect * height) / width;
    if (widening <= 1) return this.camera.fov;
    return Math.min((Math.atan(widening * Math.tan((this.camera.fov * Math.PI) / 360)) * 360) / Math.PI, FOV.max);
  }

  /** "moving" is any motion but auto-rotation, and so comes to an end by itself. */
  get motion(): "none" | "auto-rotating" | "moving" {
    if (this.playback) return this.playback.isMoving ? "moving" : "none";
    if (this.#character) return this.#character.isMoving ? "moving" : "none";
    if (this.#flyToAnimation || this.#orbit.isMoving) return "moving";
    return this.autoRotates && this.#autoRotateTimer === undefined && this.allows("turn") && !prefersReducedMotion()
      ? "auto-rotating"
      : "none";
  }

  /** Fetches the code that `setScene` will need. */
  async loadControls({ controls, orbit }: Partial<Scene>): Promise<void> {
    if (orbit && !this.#limits) {
      const { SceneLimits } = await loadCode("orbit limits", import("./scene-limits.ts"));
      this.#limits ??= new SceneLimits(this.#owner);
    }
    if (controls !== "walk" && controls !== "fly") return;
    try {
      this.#characterClass ??= (await import("./character/index.ts")).CharacterController;
    } catch (cause) {
      throw failure("network", `controls: the script for "${controls}" could not be fetched. Reload the page.`, cause);
    }
  }

  /** Call whenever the scene has changed, with the camera that it opens on if that is to be shown. */
  setScene(shown: ShownScene, opening?: Camera): void {
    const hasNewLimits = this.#limits?.setScene(shown);
    this.#setControls(shown.scene.controls);
    if (opening) this.set(shown.scene.camera ? opening : this.inside(opening));
    else if (hasNewLimits && !this.#flyToAnimation) this.#move(this.inside(this.camera));
  }

  /** The nearest camera that the scene's limits allow. */
  inside(given: Camera): FullCamera {
    const camera = { ...given, fov: given.fov ?? this.camera.fov };
    return (!this.#character && this.#limits?.inside(camera)) || camera;
  }

  #aboveGround(camera: FullCamera): FullCamera {
    return this.#limits?.aboveGround(camera) ?? aboveGround(camera, this.#owner);
  }

  allows(gesture: "pan" | "zoom" | "turn"): boolean {
    return this.#character !== undefined || (this.#limits?.allows(gesture) ?? true);
  }

  #setControls(controls: Scene["controls"]): void {
    const owner = this.#owner;
    const previous = this.#character;
    const kind = controls === "walk" || controls === "fly" ? controls : undefined;
    previous?.refresh();
    if (kind === previous?.kind) return;
    this.stop();
    this.camera = previous?.end() ?? this.camera;
    this.avatar = new Float64Array();
    this.#character = undefined;
    if (kind && this.#characterClass) {
      this.#character = new this.#characterClass(kind, this.camera, owner, owner, owner.onWillMove);
      return;
    }
    // A walker's camera can be lower than an orbit allows.
    const raised = aboveGround(this.camera, owner);
    const allowed = this.inside(raised);
    if (controls !== "none" && !isSameCamera(allowed, this.camera)) void this.flyTo(allowed, RISE_SECONDS);
    else owner.onMoved();
  }

  async walkFrom(x: number, z: number): Promise<void> {
    await this.#character?.walkFrom(x, z);
  }

  handlesKey(code: string): boolean {
    return this.#character?.handlesKey(code) ?? false;
  }

  dispose(): void {
    this.stop();
    this.#character?.end();
    this.#character = undefined;
  }

  stop(): void {
    this.#orbit.stop();
    this.#endFlyTo();
    clearTimeout(this.#autoRotateTimer);
    this.#autoRotateTimer = undefined;
  }

  /** With no camera, the tour is over. */
  showTour(camera?: FullCamera): void {
    if (camera) this.avatar = new Float64Array();
    else this.playback = undefined;
    if (camera || !this.#character) this.#move(camera ?? this.camera);
    else this.set(this.camera);
  }

  #endFlyTo(): void {
    this.playback?.stop();
    this.#flyToAnimation?.finish();
    this.#flyToAnimation = undefined;
  }

  #move(camera: FullCamera): void {
    this.camera = camera;
    this.#owner.onMoved();
    this.reports.onMoved();
  }

  set(camera: Camera): void {
    const checked = checkedCamera(camera, this.camera.fov);
    const { isReporting } = this.reports;
    if (isReporting && isSameCamera(checked, this.camera)) return;
    // A script that corrects the camera during a gesture does not mean to end the gesture.
    if (isReporting || this.#owner.isDragging()) this.#endFlyTo();
    else this.stop();
    const { camera: placed = checked, avatar = [] } = this.#character?.set(checked) ?? {};
    this.avatar = Float64Array.from(avatar);
    this.#move(placed);
  }

  async flyTo(camera: Camera, seconds: number): Promise<void> {
    if (!(seconds > 0) || prefersReducedMotion()) return this.set(camera);
    const to = checkedCamera(camera, this.camera.fov);
    this.playback?.stop();
    if (this.#character) return this.#character.flyTo(to, seconds);
    this.stop();
    await new Promise<void>((resolve) => {
      this.#flyToAnimation = new FlyToAnimation(this.camera, to, seconds, resolve);
      this.#owner.onWillMove();
    });
  }

  /** Moves the view as far as its destination has moved, unless it has gone elsewhere since. */
  async correct(rough: Camera, exact: Camera, seconds: number): Promise<void> {
    const { position, target } = this.camera;
    if (this.#flyToAnimation || this.playback || distance(target, rough.target) > 0) return;
    await this.flyTo(
      { position: add(position, subtract(exact.position, rough.position)), target: exact.target },
      seconds,
    );
  }

  advance(seconds: number): void {
    if (this.playback) {
      if (this.playback.isMoving) this.playback.advance(seconds);
    } else if (this.#character) {
      const { camera, avatar } = this.#character.advance(seconds);
      this.avatar = Float64Array.from(avatar);
      if (!isSameCamera(camera, this.camera)) this.#move(camera);
    } else if (this.#flyToAnimation) {
      const camera = this.#flyToAnimation.advance(seconds);
      const { isFinished } = this.#flyToAnimation;
      if (isFinished) this.#endFlyTo();
      this.#move(isFinished ? camera : aboveGround(camera, this.#owner));
    } else if (this.#orbit.isMoving) {
      const elapsed = prefersReducedMotion() ? Number.POSITIVE_INFINITY : seconds;
      this.#move(this.#aboveGround(this.#orbit.advance(this.camera, elapsed, this.#limits)));
    } else if (this.motion === "auto-rotating") {
      const pose = poseOf(this.camera);
      const step = AUTO_ROTATE_RAD_PER_SECOND * Math.min(seconds, 0.5);
      const heading = this.#limits?.autoRotated(pose.heading, step) ?? pose.heading + step;
      this.#move(this.#aboveGround(cameraOf({ ...pose, heading })));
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
    this.#endFlyTo();
    if (this.autoRotates) {
      clearTimeout(this.#autoRotateTimer);
      this.#autoRotateTimer = setTimeout(() => {
        this.#autoRotateTimer = undefined;
        this.#owner.onWillMove();
      }, AUTO_ROTATE_DELAY_MS);
    }
    this.#owner.onWillMove();
  }

  begin(at: Point): void {
    this.playback?.stop();
    if (this.#character) return;
    this.#grabbedDistance = distance(this.camera.position, this.#pointAt(at));
    this.#interrupt();
  }

  rotate([right, down]: Point): void {
    const perPixel = Math.PI / this.#owner.size()[1];
    if (this.#character) this.#character.act({ look: [(right * perPixel) / 2, (down * perPixel) / 2] });
    else this.#orbit.rotate(right * perPixel, down * perPixel);
    this.#interrupt();
  }

  /** Moves horizontally, about as fast as the ground under the pointer. */
  pan([right, down]: Point): void {
    // A drag with Shift pans. But a character runs with Shift, and its drag must still turn the view.
    if (this.#character) {
      this.rotate([right, down]);
      return;
    }
    if (!this.allows("pan")) return;
    const { heading, pitch } = poseOf(this.camera);
    const perPixel = (2 * this.#grabbedDistance * Math.tan((this.#drawnFov * Math.PI) / 360)) / this.#owner.size()[1];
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
    if (!this.allows("zoom")) return;
    // Zooming toward the cursor would pan.
    const movesTarget = this.allows("pan");
    if (movesTarget) this.#slideTarget();
    this.#orbit.zoom(amount, movesTarget ? this.#pointAt(at) : undefined);
    this.#interrupt();
  }

  /**
   * Zooming toward the cursor drags the target off the ground. Sliding it along the line of sight changes nothing on
   * screen, and keeps the next rotation about what is being looked at.
   */
  #slideTarget(): void {
    const { position, target } = this.camera;
    const seen = this.#owner.raycast(position, add(target, scale(position, -1)));
    const [from, to] = [distance(position, target), seen ? distance(position, seen) : 0];
    if (to === 0) return;
    const ratio = (this.#limits?.heldDistance(to, from) ?? to) / from;
    this.camera = { ...this.camera, target: mix(position, target, ratio) };
  }
}
