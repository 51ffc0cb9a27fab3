// Asks the browser what it can do, before any wasm is fetched.
import { failure } from "../errors.ts";
import type { Backend, Limits, ViewerOptions } from "../types.ts";

export interface Device {
  limits: Limits;
  name: string;
}

const SOFTWARE = /swiftshader|llvmpipe|software|basic render/i;
/** wgpu has its own depth and multisample buffers. Alpha cannot be switched on later, so an opaque scene writes 1. */
export const GL_ATTRIBUTES: WebGLContextAttributes = { antialias: false, depth: false, alpha: true };

async function probeWebgpu(): Promise<Device> {
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) throw failure("unsupported-device", "WebGPU is not available.");
  const { maxTextureDimension2D, maxSampledTexturesPerShaderStage, maxTextureArrayLayers } = adapter.limits;
  return {
    limits: {
      maxTextureSize: maxTextureDimension2D,
      maxTextureUnits: maxSampledTexturesPerShaderStage,
      maxArrayLayers: maxTextureArrayLayers,
    },
    name: `${adapter.info?.architecture} ${adapter.info?.description}`,
  };
}

function probeWebgl2(): Device {
  const gl = document.createElement("canvas").getContext("webgl2", GL_ATTRIBUTES);
  if (!gl) throw failure("unsupported-device", "WebGL2 is not available.");
  const limits: Limits = {
    maxTextureSize: gl.getParameter(gl.MAX_TEXTURE_SIZE),
    maxTextureUnits: gl.getParameter(gl.MAX_TEXTURE_IMAGE_UNITS),
    maxArrayLayers: gl.getParameter(gl.MAX_ARRAY_TEXTURE_LAYERS),
  };
  const name = gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
  gl.getExtension("WEBGL_lose_context")?.loseContext();
  return { limits, name: String(name) };
}

export async function probe(backend: Backend, caps: Partial<Limits> = {}): Promise<Device> {
  const device = backend === "webgpu" ? await probeWebgpu() : probeWebgl2();
  for (const name of ["maxTextureSize", "maxTextureUnits", "maxArrayLayers"] as const) {
    device.limits[name] = Math.floor(Math.min(device.limits[name], caps[name] ?? Number.POSITIVE_INFINITY));
  }
  return device;
}

export function chooseQuality({ quality = "auto" }: ViewerOptions, device: Device): "low" | "medium" | "high" {
  if (quality !== "auto") return quality;
  if (matchMedia("(pointer: coarse)").matches) return "low";
  return SOFTWARE.test(device.name) || navigator.hardwareConcurrency < 8 ? "medium" : "high";
}

/** With anisotropy, Mesa's software renderer spends many minutes on one frame. `undefined` leaves it to the quality. */
export function chooseAnisotropy({ anisotropy }: ViewerOptions, device: Device): number | undefined {
  return anisotropy ?? (/llvmpipe/i.test(device.name) ? 1 : undefined);
}

export function prefersReducedMotion(): boolean {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}
