// Lets WebGL2 compile shaders while the page goes on. wgpu asks about a program as soon as it has linked it, and each
// question would wait for the compiler. So wgpu gets placeholder answers, and WebGL2 is asked when it has finished.
import { flattenStructs } from "./flatten-structs.ts";

class DeferredLocation {
  real: WebGLUniformLocation | null = null;
}

/** What wgpu has asked of one program. Questions go first, because a setting can make the next question wait. */
interface DeferredCalls {
  questions: (() => unknown)[];
  settings: (() => void)[];
}

export class Linker {
  readonly #gl: WebGL2RenderingContext;
  readonly #completion: number | undefined;
  readonly #programs = new Map<WebGLProgram, DeferredCalls>();

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
    this.#completion = gl.getExtension("KHR_parallel_shader_compile")?.COMPLETION_STATUS_KHR;
    const { uniform1ui, deleteProgram, shaderSource } = gl;
    gl.shaderSource = (shader, source): void => shaderSource.call(gl, shader, flattenStructs(source));
    // The only location that wgpu keeps is that of a draw's first instance.
    gl.uniform1ui = (at, value): void => uniform1ui.call(gl, at instanceof DeferredLocation ? at.real : at, value);
    gl.deleteProgram = (program): void => {
      if (program) this.#programs.delete(program);
      deleteProgram.call(gl, program);
    };
  }

  /** Runs `create`, which makes one pipeline at most. That must not draw before `finish`. */
  start<T>(create: () => T): T {
    const gl = this.#gl;
    const { questions, settings }: DeferredCalls = { questions: [], settings: [] };
    const blocks: number[] = [];
    const placeholders: Partial<WebGL2RenderingContext> = {
      getShaderParameter: () => true,
      getShaderInfoLog: () => "",
      getProgramParameter: () => true,
      getProgramInfoLog: () => "",
      useProgram: (program) => program && this.#programs.set(program, { questions, settings }),
      getUniformBlockIndex: (program, name) => {
        const block = questions.length;
        questions.push(() => (blocks[block] = gl.getUniformBlockIndex(program, name)));
        return block;
      },
      getUniformLocation: (program, name) => {
        const location = new DeferredLocation();
        questions.push(() => (location.real = gl.getUniformLocation(program, name)));
        return location;
      },
      uniformBlockBinding: (program, block, slot) =>
        settings.push(() => gl.uniformBlockBinding(program, blocks[block] as number, slot)),
      uniform1i: (at, slot) => settings.push(() => gl.uniform1i((at as DeferredLocation).real, slot)),
    };
    Object.assign(gl, placeholders);
    try {
      return create();
    } finally {
      for (const name of Object.keys(placeholders)) Reflect.deleteProperty(gl, name);
    }
  }

  /** A browser that cannot tell has finished when it has passed a later fence. */
  get isCompiling(): boolean {
    const [gl, completion] = [this.#gl, this.#completion];
    return (
      !!completion && [...this.#programs.keys()].some((each) => gl.getProgramParameter(each, completion) === false)
    );
  }

  finish(): void {
    const [gl, programs] = [this.#gl, [...this.#programs]];
    this.#programs.clear();
    for (const [program, { questions }] of programs) {
      // A lost context answers null, and reports itself.
      if (gl.getProgramParameter(program, gl.LINK_STATUS) === false) {
        const logs = gl.getAttachedShaders(program)?.map((shader) => gl.getShaderInfoLog(shader)) ?? [];
        throw new Error(`a shader did not compile: ${[...logs, gl.getProgramInfoLog(program)].join(" ").trim()}`);
      }
      for (const ask of questions) ask();
    }
    for (const [program, { settings }] of programs) {
      gl.useProgram(program);
      for (const set of settings) set();
    }
  }
}
