// One viewer's life inside the element. It keeps the viewer in step with the attributes, and the shell with the viewer.
import { Queue } from "../async.ts";
import { asFailure, wasSurvived } from "../errors.ts";
import { DEFAULT_LABEL } from "../frame/viewport.ts";
import type { Scene } from "../generated/scene.ts";
import type { Viewer, ViewerError, ViewerOptions } from "../types.ts";
import { HostedViewer } from "../viewer.ts";
import { placeHotspots } from "./hotspots.ts";
import { Overrides, openingOf, textsOf, type Update } from "./overrides.ts";
import type { Shell } from "./shell.ts";

/** What a session hands to the next, so that the same scene comes back with the same camera. */
export interface Handover {
  src: string;
  scene: Scene;
  overrides: Overrides | undefined;
}

export class Session {
  readonly options: ViewerOptions;
  readonly #host: HTMLElement;
  readonly #shell: Shell;
  readonly #ended = new AbortController();
  readonly #changes = new Queue();
  #viewer: HostedViewer | undefined;
  /** Kept until it is on screen, in case this session ends first. */
  #handover: Handover | undefined;
  /** Half-way through an update, the scene and the overrides do not agree. */
  #beforeUpdate: Handover | undefined;
  #overrides: Overrides | undefined;
  #src: string | undefined;
  /** The element's own load, until it settles. */
  #loading: AbortController | undefined;
  #failure: ViewerError | undefined;

  constructor(host: HTMLElement, shell: Shell, options: ViewerOptions, handover: Handover | undefined) {
    this.#host = host;
    this.#shell = shell;
    this.options = options;
    this.#handover = handover;
    if (host.getAttribute("src")) shell.showProgress(0);
    void this.#changes.add(() => this.#start());
  }

  get viewer(): Viewer | null {
    return (this.#viewer as Viewer | undefined) ?? null;
  }

  get hasSrc(): boolean {
    return Boolean(this.#src);
  }

  /** Whether only a new viewer can help. */
  get isBroken(): boolean {
    return this.#viewer ? this.#viewer.isBroken : this.#failure !== undefined;
  }

  async #start(): Promise<void> {
    const { signal } = this.#ended;
    try {
      this.#viewer = await HostedViewer.create(this.#shell.stage, this.options, signal);
    } catch (error) {
      return this.#fail(asFailure(error));
    }
    const viewer = this.#viewer as Viewer;
    this.#viewer.onPresented = (): void => this.#onPresented();
    viewer.addEventListener("progress", ({ detail }) => this.#onProgress(detail), { signal });
    viewer.addEventListener("load", ({ detail }) => this.#onLoad(detail), { signal });
    viewer.addEventListener("error", ({ detail }) => this.#onError(detail), { signal });
    viewer.addEventListener("camerachange", ({ detail }) => this.#emit("camerachange", detail), { signal });
    this.follow();
  }

  #emit(type: string, detail: unknown): void {
    if (!this.#ended.signal.aborted) this.#host.dispatchEvent(new CustomEvent(type, { detail }));
  }

  #showError(): void {
    if (!this.#ended.signal.aborted)
      this.#shell.showError(this.#failure ?? this.#overrides?.refusals.values().next().value);
  }

  /** The error panel would cover a picture that lacks only some detail. */
  #onError(error: ViewerError): void {
    if (wasSurvived(error)) this.#emit("error", error);
    else this.#fail(error);
  }

  #fail(error: ViewerError): void {
    if (this.#ended.signal.aborted) return;
    this.#failure = error;
    this.#showError();
    this.#shell.showProgress(null);
    if (this.isBroken) this.#shell.showLandscape(false);
    this.placeHotspots();
    this.#emit("error", error);
  }

  #onProgress(detail: { fraction: number }): void {
    this.#shell.showProgress(detail.fraction);
    if (detail.fraction === 0) {
      this.#failure = undefined;
      this.#showError();
      // A load that a script aborts ends with no event.
      const hide = (): unknown => this.#ended.signal.aborted || this.#shell.showProgress(null);
      this.#viewer?.settled().then(hide, hide);
    }
    this.#emit("progress", detail);
  }

  #onLoad(detail: unknown): void {
    this.#handover = undefined;
    if (!this.#loading) this.#overrides = new Overrides((this.#viewer as HostedViewer).toScene(), textsOf(this.#host));
    this.#showError();
    this.#shell.showProgress(null);
    this.#shell.showLandscape(true);
    this.placeHotspots();
    this.#emit("load", detail);
  }

  #onPresented(): void {
    // The viewer has recovered from a panic.
    if (this.#failure?.code === "internal") {
      this.#failure = undefined;
      this.#showError();
    }
    this.placeHotspots();
  }

  placeHotspots(): void {
    placeHotspots(this.#shell.hotspots, this.#shell.stage.inert ? null : this.viewer);
  }

  /** Lets the same `src` be tried again, if it failed. */
  forgetFailedSrc(): void {
    if (this.#failure) this.#src = undefined;
  }

  /** Brings the viewer up to date with the attributes. */
  follow(): void {
    const [host, viewer] = [this.#host, this.#viewer];
    if (!viewer || viewer.isBroken) return;
    viewer.adjust({
      label: host.getAttribute("alt") || DEFAULT_LABEL,
      autoRotates: host.hasAttribute("auto-rotate"),
      isCooperative: host.getAttribute("gestures") !== "greedy",
    });
    const src = host.getAttribute("src") ?? "";
    if (src !== this.#src) {
      this.#src = src;
      if (this.#handover?.src !== src) this.#handover = undefined;
      if (src || this.#handover) this.#load(viewer, src, this.#handover);
    }
    this.#changes.add(() => this.#update(viewer)).catch(() => {});
  }

  async #update(viewer: HostedViewer): Promise<void> {
    // A load reads the attributes itself.
    if (this.#loading) return;
    this.#beforeUpdate = this.#snapshot();
    try {
      await this.#override((patch) => viewer.update(patch));
    } finally {
      this.#beforeUpdate = undefined;
    }
  }

  #load(viewer: HostedViewer, src: string, resumed: Handover | undefined): void {
    this.#loading?.abort();
    const loading = new AbortController();
    this.#loading = loading;
    const amend = (scene: Scene, update: Update): Promise<void> => {
      this.#overrides = resumed?.overrides?.copy() ?? new Overrides(scene);
      return this.#override(update, !resumed);
    };
    const loaded = viewer
      .load(resumed?.scene ?? openingOf(src, textsOf(this.#host)), { signal: loading.signal }, amend)
      // A failure has come as an event.
      .catch(() => {})
      .finally(() => {
        if (this.#loading === loading) this.#loading = undefined;
      });
    void this.#changes.add(() => loaded);
  }

  async #override(update: Update, reframes = false): Promise<void> {
    const refusals = (await this.#overrides?.apply(textsOf(this.#host), update, reframes)) ?? [];
    this.#showError();
    for (const error of refusals) this.#emit("error", error);
  }

  /** Resolves when every attribute so far has been dealt with. */
  async caughtUp(): Promise<ViewerError | undefined> {
    await this.#changes.drained();
    return this.#failure;
  }

  #snapshot(): Handover | undefined {
    const viewer = this.#viewer;
    if (!viewer?.terrain || this.#loading || (this.#failure && !viewer.isBroken)) return undefined;
    return { src: this.#src ?? "", scene: viewer.toScene(), overrides: this.#overrides?.copy() };
  }

  end(): Handover | undefined {
    const handover = this.#beforeUpdate ?? this.#snapshot() ?? this.#handover;
    this.#ended.abort();
    this.#shell.showLandscape(false);
    this.#shell.showProgress(null);
    this.#shell.showError(undefined);
    this.placeHotspots();
    return handover;
  }
}
