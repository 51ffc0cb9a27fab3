// One landscape, written by hand as a scene, and as each tool would export it.
import type { Layer, Scene } from "../../www/lib/generated/scene.ts";
import type { Vec3 } from "../../www/lib/types.ts";
import { type FileSet, text } from "./opening.ts";
import { file, png, solid, tga } from "./support/inputs.ts";
import { noise, range, unit } from "./support/maths.ts";

const SIDE = 33;
const TEXELS = 16;
const TURN = (2 * Math.PI) / TEXELS;
type Field<Value> = (column: number, row: number) => Value;

const land: Field<number> = (x, y) => Math.round(65535 * (0.3 + 0.2 * Math.sin(x / 4) * Math.cos(y / 5) + y / 80));
const weights: Field<Vec3> = (x, y) => {
  const snow = Math.max(0, Math.min(255, 30 * (y - 20)));
  const rock = Math.round((255 - snow) * Math.max(0, Math.min(1, (x - 12) / 8)));
  return [255 - snow - rock, rock, snow];
};

/** About 128, which is flat in both conventions, so that a DirectX map is the exact mirror of its OpenGL twin. */
export const packed = (normal: Vec3): number[] => unit(normal).map((part) => 128 + 127 * part);

function material(name: "grass" | "rock" | "snow", color: Vec3, index: number) {
  const [across, down] = [(x: number) => TURN * x + index, (y: number) => TURN * y + 2 * index];
  const wave: Field<number> = (x, y) => Math.sin(across(x)) * Math.sin(down(y));
  const normal =
    (green: number): Field<number[]> =>
    (x, y) =>
      packed([
        -0.5 * Math.cos(across(x)) * Math.sin(down(y)),
        green * 0.5 * Math.sin(across(x)) * Math.cos(down(y)),
        1,
      ]);
  const height: Field<number> = (x, y) => Math.round(128 + 100 * wave(x, y));
  const roughness: Field<number> = (x, y) => Math.round(70 + 60 * index + 30 * wave(y, x));
  const gloss: Field<number> = (x, y) => 255 - roughness(x, y);
  const albedo: Field<number[]> = (x, y) => color.map((level) => level + 15 * wave(x, y));
  return { name, index, albedo, openGl: normal(1), directX: normal(-1), height, roughness, gloss };
}

type Material = ReturnType<typeof material>;
const MATERIALS = [
  material("grass", [50, 140, 60], 0),
  material("rock", [150, 100, 70], 1),
  material("snow", [220, 225, 235], 2),
];

/** A tiling texture with these channels. */
const texture = (...parts: (Field<number | number[]> | number)[]): string =>
  png(TEXELS, (x, y) => parts.flatMap((part) => (typeof part === "number" ? part : part(x, y))));
const maskOf = ({ index }: Material): string => png(SIDE, (x, y) => Number(weights(x, y)[index]));
const samples = (flip = false): number[] =>
  range(SIDE * SIDE).map((at) => land(at % SIDE, flip ? SIDE - 1 - Math.floor(at / SIDE) : Math.floor(at / SIDE)));
const r16 = (flip?: boolean): string => file("r16", new Uint8Array(Uint16Array.from(samples(flip)).buffer));

export const handWritten = (): Scene => ({
  terrain: { src: png(SIDE, land, 16) },
  splats: [png(SIDE, weights)],
  layers: MATERIALS.map(({ albedo, openGl, height, roughness }) => ({
    albedo: texture(albedo),
    normal: texture(openGl),
    heightMap: texture(height),
    roughnessMap: texture(roughness),
  })),
});

/** Writes the files of one export, in the naming style of one user. */
class Writer {
  readonly files: FileSet = {};
  /** The names of the files that no scene should use. */
  readonly strays: string[] = [];
  readonly stem: string;
  readonly #seed: number;
  readonly #separator: string;
  readonly #recase: (word: string) => string;
  readonly #folders: { land: string; texture(name: string): string };
  readonly #adjective: string;
  #picks = 0;

  constructor(seed: number) {
    this.#seed = seed;
    this.stem = this.pick(["Isle", "North Ridge", "level07", "Mývatn", "Sky Island"]);
    this.#separator = this.pick(["_", "-", " ", "."]);
    this.#recase = this.pick([(word) => word, (word) => word.toLowerCase(), (word: string) => word.toUpperCase()]);
    this.#adjective = this.pick(["", "Wet", "Rough", "02"]);
    this.#folders = {
      land: this.pick(["", "Export/", "maps/hd/"]),
      texture: this.pick([() => "", () => "Textures/", (name: string) => `Assets/${name}/`]),
    };
    const strays: FileSet = {
      "readme.txt": text("Second try."),
      "Screenshot 3.png": png([24, 14], (x, y) => [90 + x, 120 + y, 60]),
      "old/color.psd": file("psd", "8BPS\0\x01"),
      "settings.json": text({ seed: 4 }),
    };
    for (const [path, url] of Object.entries(strays)) if (this.pick([true, false])) this.stray(path, url);
  }

  pick<T>(choices: T[]): T {
    return choices[Math.floor(noise(this.#seed, this.#picks++) * 997) % choices.length] as T;
  }

  /** Spaces in `name` stand for the user's separator. Returns the file's name. */
  #add(folder: string, name: string, url: string): string {
    const own = this.#recase(name.replace(/ +/g, this.#separator));
    this.files[folder + own] = url;
    return own;
  }

  map(name: string, url: string): string {
    return this.#add(this.#folders.land, name, url);
  }

  /** `%` in `name` stands for the material's name. */
  texture({ name: material }: Material, name: string, url: string, folder = this.#folders.texture(material)): string {
    return this.#add(folder, name.replace("%", `${material} ${this.#adjective}`.trim()), url);
  }

  stray(path: string, url: string): void {
    this.files[path] = url;
    this.strays.push(path.replace(/.*\//, ""));
  }
}

const bySplat = ({ index }: Material): Layer =>
  ({ splat: { index: 0, channel: (["r", "g", "b"] as const)[index] } }) as Layer;
const ball = (): string => png(TEXELS, (x, y) => (Math.hypot(x - 8, y - 8) < 6 ? [90, 90, 200] : [30, 30, 30]));

/** Each writes its files, and gives the scene that they mean. */
export const TOOLS: Record<string, (out: Writer) => Scene> = {
  "World Creator": (out) => ({
    terrain: { src: out.map("heightmap.png", png(SIDE, land, 16)) },
    splats: [out.map("splatmap 00.tga", tga(SIDE, weights))],
    layers: MATERIALS.map((m) => {
      out.strays.push(out.texture(m, "% col thumb.png", solid([1, 2, 3])));
      return {
        ...bySplat(m),
        albedo: out.texture(m, "% col.png", texture(m.albedo)),
        normal: out.texture(m, "% norm.png", texture(m.openGl)),
        heightMap: out.texture(m, "% dsp.png", texture(m.height)),
        roughnessMap: out.texture(m, "% rgh.png", texture(m.roughness)),
      };
    }),
  }),
  "Gaea with Poly Haven": (out) => {
    const floats = Float32Array.from(samples(), (sample) => sample / 65535);
    out.strays.push(
      out.map(
        "Snow Depth.png",
        png(SIDE, (x, y) => Math.max(land(x, y) - 40000, 0), 16),
      ),
      out.map(
        "Erosion2 Flow.png",
        png(SIDE, (x, y) => 900 * ((x * y) % 7), 16),
      ),
    );
    return {
      terrain: { src: out.map("Erosion2 Out.r32", file("r32", new Uint8Array(floats.buffer))) },
      layers: MATERIALS.map((m) => {
        out.strays.push(out.texture(m, "% nor dx 1k.png", texture(m.directX)));
        return {
          mask: out.map(`${m.name} Mask.png`, maskOf(m)),
          albedo: out.texture(m, "% diff 1k.png", texture(m.albedo)),
          normal: out.texture(m, "% nor gl 1k.png", texture(m.openGl)),
          heightMap: out.texture(m, "% disp 1k.png", texture(m.height)),
          roughnessMap: { src: out.texture(m, "% arm 1k.png", texture(255, m.roughness, 0)), channel: "g" },
        };
      }),
    };
  },
  "World Machine with Megascans": (out) => ({
    terrain: { src: out.map(`${out.stem} Height Output.r16`, r16()) },
    splats: [out.map(`${out.stem} Bitmap Output.png`, png(SIDE, weights))],
    layers: MATERIALS.map((m) => {
      const add = (name: string, url: string): string =>
        out.texture(m, `${["xq4mbe", "ab1ckd", "me0pfa"][m.index]} ${name}`, url, `surfaces/${m.name}_wild/`);
      out.strays.push(add("Preview.png", ball()), add("2K AO.png", texture(m.height)));
      return {
        ...bySplat(m),
        albedo: add("2K Albedo.png", texture(m.albedo)),
        normal: add("2K Normal.png", texture(m.openGl)),
        heightMap: add("2K Displacement.png", texture(m.height)),
        roughnessMap: { src: add("2K Gloss.png", texture(m.gloss)), invert: true },
      };
    }),
  }),
  Unity: (out) => ({
    terrain: { src: out.map(`${out.stem}.raw`, r16(true)), flipRows: true },
    splats: [out.map("SplatAlpha 0.png", png(SIDE, weights))],
    layers: MATERIALS.map((m) => {
      const src = out.texture(m, "% MaskMap.png", texture(0, 255, m.height, m.gloss));
      return {
        ...bySplat(m),
        albedo: out.texture(m, "% BaseColor.png", texture(m.albedo)),
        normal: out.texture(m, "% Normal.png", texture(m.openGl)),
        heightMap: { src, channel: "b" },
        roughnessMap: { src, channel: "a", invert: true },
      };
    }),
  }),
  Unreal: (out) => {
    out.map(`${out.stem}.json`, text({ width: SIDE, height: SIDE, bbp: 16 }));
    const raw = { columns: SIDE, rows: SIDE, type: "u16", byteOrder: "little" } as const;
    return {
      terrain: { src: out.map(`${out.stem}.r16`, r16()), raw },
      layers: MATERIALS.map((m) => ({
        mask: out.map(`Landscape ${m.name}.png`, maskOf(m)),
        albedo: out.texture(m, "T % D.png", texture(m.albedo)),
        normal: out.texture(m, "T % N.png", texture(m.directX)),
        normalConvention: "directx",
        heightMap: out.texture(m, "T % H.png", texture(m.height)),
        roughnessMap: { src: out.texture(m, "T % ORM.png", texture(255, m.roughness, 0)), channel: "g" },
      })),
    };
  },
  Godot: (out) => {
    const [color, normals] = out.pick([
      ["albedo bump", "normal roughness"],
      ["alb ht", "nrm rgh"],
    ]);
    out.strays.push(
      out.map(
        "color.png",
        png(SIDE, () => [255, 255, 255, 255]),
      ),
    );
    return {
      terrain: { src: out.map("height.png", png(SIDE, land, 16)) },
      splats: [
        out.map(
          "splat.png",
          png(SIDE, (x, y) => [...weights(x, y), 255]),
        ),
      ],
      layers: MATERIALS.map((m) => {
        const albedo = out.texture(m, `% ${color}.png`, texture(m.albedo, m.height));
        const normal = out.texture(m, `% ${normals}.png`, texture(m.openGl, m.roughness));
        const [heightMap, roughnessMap] = [albedo, normal].map((src) => ({ src, channel: "a" as const }));
        return { ...bySplat(m), albedo, normal, heightMap, roughnessMap };
      }),
    };
  },
};

export function exportOf(tool: string, seed: number): { files: FileSet; scene: Scene; strays: string[] } {
  const out = new Writer(seed);
  const scene = TOOLS[tool]?.(out) as Scene;
  return { files: out.files, scene, strays: out.strays };
}
