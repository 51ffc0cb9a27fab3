/** The clock of a camera animation, which starts and ends slowly. */
export class Tween {
  /** Call when the animation ends or is interrupted. */
  readonly finish: () => void;
  readonly #seconds: number;
  #elapsed = 0;

  constructor(seconds: number, finish: () => void) {
    this.#seconds = seconds;
    this.finish = finish;
  }

  get isFinished(): boolean {
    return this.#elapsed >= this.#seconds;
  }

  /** Gives the eased progress, from 0 to 1. */
  protected tick(seconds: number): number {
    this.#elapsed += seconds;
    const time = this.isFinished ? 1 : this.#elapsed / this.#seconds;
    return time * time * (3 - 2 * time);
  }
}
