declare global {
  /** What is allocated now. The canvas's own drawing buffer is the browser's, and is left out. */
  function countedGpuBytes(): number;
}

/** Runs in the page, before its scripts. It wraps every call that allocates or frees GPU memory. */
export function countGpuBytes(): void {
  const owners = new Map<object, Map<string, number>>();
  const note = (owner: object, bytes: number, part = ""): void => {
    owners.set(owner, (owners.get(owner) ?? new Map()).set(part, bytes));
  };
  globalThis.countedGpuBytes = () =>
    [...owners.values()].flatMap((parts) => [...parts.values()]).reduce((sum, bytes) => sum + bytes, 0);

  function after<Self>(
    prototype: Self,
    name: keyof Self,
    watch: (self: Self, given: never, made: object) => void,
  ): void {
    const original = prototype[name] as (...given: unknown[]) => object;
    prototype[name] = function (this: Self, ...given: unknown[]): object {
      const made = original.apply(this, given);
      watch(this, given as never, made);
      return made;
    } as never;
  }
  const texels = (width: number, height: number, levels: number): number =>
    levels < 1 ? 0 : Math.max(width, 1) * Math.max(height, 1) + texels(width >> 1, height >> 1, levels - 1);

  /** From a name such as "RGBA16F" or "depth24plus". GPUs pad three channels to four, and 24 bits to 32. */
  const texelBytes = (format: string): number => {
    if (/^depth\D*16/i.test(format)) return 2;
    if (/^(depth|rg11|r11|rgb10|rgb9)/i.test(format)) return /32f.*stencil/i.test(format) ? 8 : 4;
    const [, channels = "", bits = "8"] = /^s?(rgba|bgra|rgb|rg|r)(8|16|32)?(?:$|[fius_])/i.exec(format) ?? [];
    if (channels) return ((channels.length === 3 ? 4 : channels.length) * Number(bits)) / 8;
    throw new Error(`The size of a ${format} texel is not known.`);
  };

  type Gl = WebGL2RenderingContext;
  const GL = WebGL2RenderingContext.prototype;
  const names = new Map(Object.entries(WebGL2RenderingContext).map(([name, value]) => [value, name]));
  const glBytes = (format: number): number => texelBytes(names.get(format) ?? String(format));
  const bound = (gl: Gl, target: number): object => {
    // A cube's faces share one binding, and the two copy targets share their numbers with their bindings.
    const name = (names.get(target) ?? "").replace(/_(POSITIVE_.|NEGATIVE_.|BINDING)$/, "");
    const binding = name.startsWith("TEXTURE_") ? name.replace("_", "_BINDING_") : `${name}_BINDING`;
    return gl.getParameter(Reflect.get(gl, binding));
  };
  type Numbers = [number, number, number, number, number, number];
  for (const name of ["texStorage2D", "texStorage3D"] as const) {
    after(GL, name, (gl, [target, levels, format, width, height, layers = 1]: Numbers) => {
      const faces = target === gl.TEXTURE_CUBE_MAP ? 6 : 1;
      note(bound(gl, target), texels(width, height, levels) * layers * faces * glBytes(format));
    });
  }
  for (const name of ["texImage2D", "texImage3D"] as const) {
    after(GL, name, (gl, given: Numbers) => {
      const [target, level, format, width, height, last] = given;
      const image = last as unknown as ImageBitmap;
      const count =
        given.length === 6 ? image.width * image.height : width * height * (name === "texImage3D" ? last : 1);
      note(bound(gl, target), count * glBytes(format), `${target} level ${level}`);
    });
  }
  after(GL, "generateMipmap", (gl, [target]: Numbers) => {
    const texture = bound(gl, target);
    for (const [part, bytes] of [...(owners.get(texture) ?? [])]) {
      if (part.endsWith("level 0")) note(texture, Math.round(bytes / 3), `${part} mipmaps`);
    }
  });
  after(GL, "renderbufferStorage", (gl, [target, format, width, height]: Numbers) =>
    note(bound(gl, target), width * height * glBytes(format)),
  );
  after(GL, "renderbufferStorageMultisample", (gl, [target, samples, format, width, height]: Numbers) =>
    note(bound(gl, target), Math.max(samples, 1) * width * height * glBytes(format)),
  );
  after(GL, "bufferData", (gl, [target, data]: [number, number | ArrayBufferView]) =>
    note(bound(gl, target), typeof data === "number" ? data : data.byteLength),
  );
  for (const name of ["deleteTexture", "deleteRenderbuffer", "deleteBuffer"] as const) {
    after(GL, name, (_, [owner]: [object]) => owners.delete(owner));
  }

  after(GPUDevice.prototype, "createBuffer", (_, [{ size }]: [GPUBufferDescriptor], buffer) => note(buffer, size));
  after(GPUDevice.prototype, "createTexture", (_, __, texture) => {
    const { width, height, mipLevelCount, depthOrArrayLayers, sampleCount, format } = texture as GPUTexture;
    note(texture, texels(width, height, mipLevelCount) * depthOrArrayLayers * sampleCount * texelBytes(format));
  });
  for (const { prototype } of [GPUBuffer, GPUTexture]) after(prototype, "destroy", (self) => owners.delete(self));
}
