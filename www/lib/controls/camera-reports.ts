// Decides when `camerachange` fires: just before the frame that shows the change. So an overlay that follows it is in
// step with the picture, and a listener can still correct the camera.
import type { FullCamera } from "./pose.ts";

/** How many viewers on the page are in the middle of a report. */
let reporting = 0;

export const isSameCamera = (a: FullCamera, b: FullCamera): boolean => JSON.stringify(a) === JSON.stringify(b);

export class CameraReports {
  isReporting = false;
  readonly #camera: () => FullCamera;
  readonly #report: () => void;
  #reported: FullCamera;

  constructor(camera: () => FullCamera, report: () => void) {
    this.#camera = camera;
    this.#report = report;
    this.#reported = camera();
  }

  /** A viewer that follows another reports at once, so that a flag in the listeners can stop the echo. */
  onMoved(): void {
    if (reporting > 0) this.flush();
  }

  /** The second round tells of a listener's correction. Any later one waits for the next frame. */
  flush(): void {
    for (let round = 0; round < 2 && !this.isReporting && !isSameCamera(this.#camera(), this.#reported); round++) {
      this.#reported = this.#camera();
      this.isReporting = true;
      reporting++;
      this.#report();
      reporting--;
      this.isReporting = false;
    }
  }
}
