// The viewer writes its messages for programs. This puts them in the words of the page's controls.
import schema from "../../lib/generated/scene.schema.json" with { type: "json" };
import { stepsOf } from "../../lib/scene/scene-data.ts";
import { capital } from "../ui/format.ts";
import { type Raw, SAMPLE_NAMES } from "./raw.ts";

const PROPERTIES = new Set(
  [schema, ...Object.values(schema.definitions)].flatMap((own) =>
    Object.keys("properties" in own ? own.properties : {}),
  ),
);

/** The keys of the terrain are named alone. Any key that is not here is named by its own words. */
const NAMES: Record<string, string> = {
  "terrain.src": "heightmap",
  "terrain.raw": "layout",
  "terrain.cellSize": "size",
  "terrain.heightRange": "file’s range",
  "terrain.verticalUnit": "unit of the heights",
  "terrain.crs": "coordinate system",
  "terrain.bounds": "crop",
  "terrain.fillHoles": "filling of holes",
  albedo: "texture",
  azimuth: "direction",
  band: "channel",
  color: "colour",
  colorMap: "colour map",
  environment: "sky",
  far: "far distance",
  near: "near distance",
  nodata: "no-data value",
  normal: "normal map",
  ramp: "choice of colours",
  src: "file",
  where: "rule",
};
const ITEM_NAMES: Record<string, string> = {
  layers: "layer",
  splats: "splat",
  sidecars: "sidecar",
  viewpoints: "viewpoint",
  vegetation: "vegetation",
};

const wordsOf = (name: string): string => NAMES[name] ?? name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

/** Such as "layer 3’s tile size". Undefined if it is no key, but perhaps the name of a file. */
function nameOfKey(key: string): string | undefined {
  const [root = "", ...rest] = stepsOf(key);
  const item = root === "drapes" || (ITEM_NAMES[root] && /^\d+$/.test(rest[0] ?? "")) ? rest.shift() : undefined;
  const names = rest.filter((step) => !/^\d+$/.test(step));
  if (!Object.hasOwn(schema.properties, root) || !names.every((name) => PROPERTIES.has(name))) return undefined;
  if (root === "terrain" && names[0]) {
    const first = NAMES[`terrain.${names[0]}`] ?? wordsOf(names[0]);
    return `the ${[first, ...names.slice(1).map(wordsOf)].join("’s ")}`;
  }
  const numbered = root === "drapes" ? `the drape “${item}”` : `${ITEM_NAMES[root]} ${Number(item) + 1}`;
  const owner = item === undefined ? `the ${wordsOf(root)}` : numbered;
  return names.length > 0 ? `${owner}’s ${names.map(wordsOf).join(" ")}` : owner;
}

const CHANNELS: Record<string, string> = { r: "red", g: "green", b: "blue", a: "alpha" };

/** Advice that names a key, and what to do on the page in its place. */
const PHRASES: [RegExp, string | ((...found: string[]) => string)][] = [
  [/set terrain\.raw: the likeliest are .*/, "choose its layout."],
  [/give its columns, rows and type in terrain\.raw/, "describe its layout"],
  [/describe a headerless file in terrain\.raw/, "describe its layout if it has no header"],
  [/of the stated or a square size/, "of a known size"],
  [
    /(\d+) x (\d+) samples of ([uif]\d+)/,
    (_, x, y, type) => `${x} × ${y} samples, ${SAMPLE_NAMES[type as Raw["type"] & string]}`,
  ],
  [/set terrain\.nodata to false/, "turn on “Keep every value”"],
  [/set terrain\.nodata/, "type that value under “No data”"],
  [/every sample is nodata(.*), or type that value/, "every sample is marked as missing$1, or correct the value"],
  [/([Ss])et terrain\.verticalUnit/, "$1et “Heights in”"],
  [/([Ss])et terrain\.crs/, "$1et the terrain’s “System”"],
  [/give their area as terrain\.bounds/, "open a scene file that gives their area"],
  [/terrain\.encoding needs (.*) Remove that key\./, "that encoding needs $1 Choose Grey."],
  [/set splatAlpha/, "set “Splat alpha” on the Land tab"],
  [/put it in drapes/, "make it a drape"],
  [/Set its zoomRange/, "Give its zooms in a scene file"],
  [/Lower memoryBudgetMiB/, "Close other graphics-heavy pages"],
  [/Serve the package's dist folder, and set assetBase.*/, "Check the connection, and reload the page."],
  [/serve the whole of the package's dist folder/, "reload the page"],
  [/Its channel "([rgba])"/, (_, letter) => `Its ${CHANNELS[letter]} channel`],
  [/give size or cellSize/, "give the whole size or that of a cell"],
  [/give visibility, or color, near and far/, "give a visibility, or a colour and distances"],
  [/^(?:screenshot|load|update|profile|walkFrom|controls): (.)/, (_, letter) => letter.toUpperCase()],
  [/^terrain\.crs: (?=The )/, ""],
  [/: invalid (?:value|type): (.*), expected (.*)\.$/s, " must be $2, and not $1."],
  [/: (?=must |makes |holds |is )/, " "],
  [/\b1e12\b/g, "a trillion"],
  [/\b1e10 m\b/, "ten million km"],
  [/\b1 (file|byte|sample|layer|splat|tile)s\b/g, "1 $1"],
];

/** A dotted or indexed key that is no part of a path, or a drape, whose id may be any text. */
const keyPattern = (): RegExp =>
  /(?<![\w/.“"-])(?:drapes(?:\.[^.[:]+?|\[".*?"\])(?=\.\w| is )|(?!drapes)[a-z]\w*(?=\.\w|\[\d))(?:\.\w+|\[\d+\])*(?![\w/-])/g;

export function inPlainWords(message: string): string {
  // Only its own spelling finds an unknown key in the user's file.
  const [, unknown, advice] = /^(.*) is not a scene key, and is ignored\.(.*)/s.exec(message) ?? [];
  if (unknown)
    return `The scene file has a setting “${stepsOf(unknown).at(-1)}” that is not known, and is ignored.${advice}`;
  const named = (key: string, at: number, text: string): string => {
    // Unity gives this name to its heightmaps.
    const name = key === "terrain.raw" ? undefined : nameOfKey(key);
    return name && /(^|\. )$/.test(text.slice(0, at)) ? capital(name) : (name ?? key);
  };
  const advised = PHRASES.reduce((text, [phrase, words]) => text.replace(phrase, words as string), message);
  return advised
    .replace(keyPattern(), named)
    .replace(/^[a-z]\w*(?=: | is | must )/, named)
    .replace(/^(?:the|that) /, capital);
}
