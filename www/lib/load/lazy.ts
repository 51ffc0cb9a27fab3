// Code that most pages never need, and that is fetched on first use.
import { loadCode } from "../errors.ts";

export const loadStreamingCode = (): Promise<typeof import("../streaming/index.ts")> =>
  loadCode("streaming", import("../streaming/index.ts"));

export const loadProjectionCode = (): Promise<typeof import("../geo/for-engine.ts")> =>
  loadCode("coordinate systems", import("../geo/for-engine.ts"));

export const loadBundleCode = (): Promise<typeof import("./bundle/index.ts")> =>
  loadCode("zips and file bundles", import("./bundle/index.ts"));
