import type { Size } from "../pages/driver.ts";

/**
 * Runs in the page, before its scripts. Every GLSL fragment shader counts the texture calls that it executes. In
 * draws of the picture's size it writes the count in place of its colour, as red + 256 * green; bakes are unchanged.
 */
export function countFetches({ width, height }: Size): void {
  const CALL = /\b(?:texture(?:2D|Cube)?(?:Proj)?(?:Lod|Grad)?|texelFetch)(?:Offset|EXT)?\s*\(/g;
  const COUNTER = [
    "highp int fetchCount = 0;",
    "uniform bool showsFetches;",
    ...["float", "vec4", "ivec4", "uvec4"].map(
      (type) => `highp ${type} countFetch(highp ${type} texel) { fetchCount++; return texel; }`,
    ),
  ].join("\n");

  function instrumented(source: string): string {
    const output = /\bout\s+(?:\w+p\s+)?vec4\s+(\w+)\s*;/.exec(source)?.[1];
    if (!output) return source;
    let text = source.replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, "");
    for (const { index, 0: call } of [...text.matchAll(CALL)].reverse()) {
      let end = index + call.length;
      for (let depth = 1; depth > 0 && end < text.length; end++) depth += { "(": 1, ")": -1 }[text.charAt(end)] ?? 0;
      text = `${text.slice(0, index)}countFetch(${text.slice(index, end)})${text.slice(end)}`;
    }
    return `${text.replace(/#version.*(\s*#extension.*)*/, `$&\n${COUNTER}`).replace(/\bvoid\s+main\b/g, "void shadeAsUsual")}
      void main() {
        shadeAsUsual();
        if (showsFetches) ${output} = vec4(fetchCount % 256, fetchCount / 256, 0, 255) / 255.0;
      }`;
  }

  const GL = WebGL2RenderingContext.prototype;
  // Fellscape replaces the context's own `getShaderParameter` while it makes a pipeline.
  const { shaderSource, getShaderParameter } = GL;
  GL.shaderSource = function (shader, source): void {
    const isFragment = getShaderParameter.call(this, shader, this.SHADER_TYPE) === this.FRAGMENT_SHADER;
    shaderSource.call(this, shader, isFragment ? instrumented(source) : source);
  };
  for (const name of ["drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced"] as const) {
    const draw = GL[name];
    GL[name] = function (this: WebGL2RenderingContext, ...given: unknown[]): void {
      const [, , across, down] = this.getParameter(this.VIEWPORT);
      const location = this.getUniformLocation(this.getParameter(this.CURRENT_PROGRAM), "showsFetches");
      this.uniform1i(location, Number(across === width && down === height));
      Reflect.apply(draw, this, given);
    };
  }
}
