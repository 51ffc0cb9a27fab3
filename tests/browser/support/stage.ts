// A viewer on a page, driven from the test.
import { expect, type JSHandle, type Page } from "@playwright/test";
import type { Camera, Scene } from "../../../www/lib/generated/scene.ts";
import type { Backend, DeepPartial, Viewer, ViewerOptions } from "../../../www/lib/types.ts";
import { Picture } from "./picture.ts";

/** The usual picture's width and height. */
export const SIDE = 128;

export interface StageOptions extends ViewerOptions {
  size?: [width: number, height: number];
  /** Shades every pixel live, without cached pages. */
  uncached?: boolean;
  /** The back end that the viewer must choose, if `backend` is "auto". */
  expected?: Backend;
}

const CHEAP: ViewerOptions = { quality: "medium", antialias: false, anisotropy: 1, pixelRatio: 1 };

/** Decodes a PNG that is in the page. */
export async function pictureOf(png: JSHandle<Blob>): Promise<Picture> {
  const text = await png.evaluate(async (png) =>
    btoa(Array.from(new Uint8Array(await png.arrayBuffer()), (byte) => String.fromCharCode(byte)).join("")),
  );
  await png.dispose();
  return new Picture(Buffer.from(text, "base64"));
}

export class Stage {
  readonly page: Page;
  readonly viewer: JSHandle<Viewer>;
  readonly container: JSHandle<HTMLElement>;

  private constructor(page: Page, viewer: JSHandle<Viewer>, container: JSHandle<HTMLElement>) {
    this.page = page;
    this.viewer = viewer;
    this.container = container;
  }

  /** Makes a viewer at the page's top left. */
  static async create(page: Page, { size = [SIDE, SIDE], expected, ...options }: StageOptions): Promise<Stage> {
    const container = await page.evaluateHandle(([width, height]): HTMLElement => {
      const element = document.body.appendChild(document.createElement("div"));
      element.style.cssText = `position:absolute;left:0;top:0;width:${width}px;height:${height}px`;
      return element;
    }, size);
    const viewer = await container.evaluateHandle(
      async (element, { url, options }): Promise<Viewer> => (await import(url)).createViewer(element, options),
      { url: "/dist/index.js", options: { ...CHEAP, ...options } },
    );
    expect(await viewer.evaluate(({ backend }) => backend), "the back end").toBe(expected ?? options.backend);
    return new Stage(page, viewer, container);
  }

  /** Calls a method of the viewer. Its arguments and result must be plain data. */
  call<Name extends keyof Viewer>(
    name: Name,
    ...given: Viewer[Name] extends (...given: infer Given) => unknown ? Given : never
  ): Promise<Viewer[Name] extends (...given: never) => infer Result ? Awaited<Result> : never> {
    const message = { name: name as string, given: given as unknown[] };
    return this.viewer.evaluate(
      (viewer, { name, given }) => Reflect.apply(Reflect.get(viewer, name), viewer, given),
      message,
    ) as never;
  }

  stats(): Promise<Viewer["stats"]> {
    return this.viewer.evaluate(({ stats }) => stats);
  }

  /** The view, once it has settled. */
  async picture(): Promise<Picture> {
    return pictureOf(await this.viewer.evaluateHandle((viewer) => viewer.settled().then(() => viewer.screenshot())));
  }

  /** What the browser shows in the container. */
  async onScreen(): Promise<Picture> {
    const clip = await this.container.evaluate((element) => element.getBoundingClientRect().toJSON());
    return new Picture(await this.page.screenshot({ clip }));
  }

  async show(scene: Scene | string): Promise<Picture> {
    await this.call("load", scene);
    return this.picture();
  }

  async change(patch: DeepPartial<Scene>): Promise<Picture> {
    await this.call("update", patch);
    return this.picture();
  }

  async look(camera: Camera): Promise<Picture> {
    await this.call("setCamera", camera);
    return this.picture();
  }

  /** Frames stop, and the picture stays as it is. */
  async expectStill(): Promise<void> {
    const drawnIn = async (frames: number): Promise<number> => {
      const { framesDrawn } = await this.stats();
      await this.call("renderFrame");
      await this.frames(frames);
      return (await this.stats()).framesDrawn - framesDrawn - 1;
    };
    await this.call("settled");
    await expect.poll(() => drawnIn(20)).toBe(0);
    expect((await this.picture()).differenceFrom(await this.picture())).toBe(0);
  }

  /** Lets the browser run some animation frames. */
  async frames(count: number): Promise<void> {
    await this.page.evaluate(async (count) => {
      for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
    }, count);
  }
}
