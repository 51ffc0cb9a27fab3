// With anisotropy, Mesa's software renderer filters over the whole step in coordinates from one pixel to the next, and
// not over the gradient that it is given. Where layers meet, a frame then takes minutes. Safari's engine hides the
// driver's name, so this times such a draw.
import { sleep } from "../async.ts";

/** The second vertex has steps that take that renderer about 100 ms. The first has none. */
const SHADERS = [
  "out float jump; void main() { jump = 800. * float(gl_VertexID); gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 4.; }",
  `precision highp float; uniform sampler2D image; in float jump; out vec4 color;
  void main() { color = textureGrad(image, gl_FragCoord.xy * jump, vec2(.5, 0), vec2(0, .5)); }`,
];
/** A busy page can delay any one draw, so every try must be this much slower than a plain one. */
const SLOW_MS = 30;
const TRIES = 3;

async function timeDraw(gl: WebGL2RenderingContext, vertex: number): Promise<number> {
  const started = performance.now();
  gl.drawArrays(gl.POINTS, vertex, 1);
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  gl.flush();
  while (fence && gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED) await sleep(1);
  return performance.now() - started;
}

export async function isAnisotropySlow(gl: WebGL2RenderingContext): Promise<boolean> {
  const extension = gl.getExtension("EXT_texture_filter_anisotropic");
  if (!extension) return false;
  const program = gl.createProgram();
  for (const [index, source] of SHADERS.entries()) {
    const shader = gl.createShader(index === 0 ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER) as WebGLShader;
    gl.shaderSource(shader, `#version 300 es\n${source}`);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texStorage2D(gl.TEXTURE_2D, 2, gl.RGBA8, 2, 2);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
  gl.texParameterf(gl.TEXTURE_2D, extension.TEXTURE_MAX_ANISOTROPY_EXT, 4);
  // The first draw compiles the program.
  await timeDraw(gl, 0);
  for (let tries = 0; tries < TRIES; tries++)
    if ((await timeDraw(gl, 1)) < (await timeDraw(gl, 0)) + SLOW_MS) return false;
  return true;
}
