// Derives from the scene's JSON Schema all that scripts know of scenes: the types, and a few small tables. The schema
// itself is too large to bundle.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { compile } from "json-schema-to-typescript";

interface Schema {
  $ref?: string;
  type?: string;
  allOf?: Schema[];
  anyOf?: Schema[];
  const?: unknown;
  enum?: string[];
  default?: unknown;
  minimum?: number;
  maximum?: number;
  items?: Schema;
  minItems?: number;
  maxItems?: number;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema;
  maxProperties?: number;
  definitions?: Record<string, Schema>;
  "x-source"?: string;
  "x-alternatives"?: string[][];
}

/**
 * Each key of a scene and its schema, parents first. `[]` stands for any index of a list, as in `layers[].tint`, and `*`
 * for any id, as in `drapes.*.src`.
 */
type Keys = Map<string, Schema>;

function keysOf(root: Schema): Keys {
  const keys: Keys = new Map();
  // A required key with a description has its reference in an `allOf`.
  const resolved = ({ allOf, $ref = allOf?.[0]?.$ref, ...node }: Schema): Schema => ({
    ...root.definitions?.[$ref?.split("/").at(-1) ?? ""],
    ...node,
  });
  const visit = (given: Schema, key: string): void => {
    // A section that can also be false is a choice, of which the first is the object.
    const node = { ...resolved(given.anyOf?.[0] ?? {}), ...resolved(given) };
    if (key) keys.set(key, node);
    if (node.items) visit(node.items, `${key}[]`);
    if (node.additionalProperties) visit(node.additionalProperties, `${key}.*`);
    // In the order of their alternatives, so that of two attributes that clash, the later alternative wins.
    const group = (name: string): number => node["x-alternatives"]?.findIndex((names) => names.includes(name)) ?? 0;
    // A grey input is a choice too, of which the last is the object.
    const properties = node.properties ?? resolved(given.anyOf?.at(-1) ?? {}).properties;
    const children = Object.entries(properties ?? {}).sort(([a], [b]) => group(a) - group(b));
    for (const [name, child] of children) visit(child, key ? `${key}.${name}` : name);
  };
  visit(root, "");
  return keys;
}

/** How an attribute's text is read for a key, or undefined if text cannot hold its value. */
function valueKind({ type, items, minItems, anyOf }: Schema): string | undefined {
  if (anyOf?.some((choice) => choice.const === true)) return "flag";
  if (anyOf?.some((choice) => choice.const === false)) return "offSwitch";
  if (anyOf?.some((choice) => choice.const === "auto")) return "autoList";
  // Two lengths, east and south, for which one number will do.
  if (minItems === 2 && Number(items?.minimum) > 0) return "lengths";
  if (minItems) return "numbers";
  return { string: "text", number: "number", integer: "number", boolean: "flag" }[type ?? ""];
}

/** These describe the file, or have an attribute of the element's own. */
const NOT_ATTRIBUTES = ["$schema", "version", "terrain.src"];

/** The top-level keys and those of its sections, without what is nested deeper or in a list. */
function attributeKinds(keys: Keys): Record<string, string | undefined> {
  const shallow = [...keys].filter(([key]) => /^\w+(\.\w+)?$/.test(key) && !NOT_ATTRIBUTES.includes(key));
  return Object.fromEntries(shallow.map(([key, node]) => [key, valueKind(node)]));
}

const constant = (name: string, comment: string, value: unknown, type?: string): string =>
  `/** ${comment} */\nexport const ${name}${type ? `: ${type}` : ""} = ${JSON.stringify(value)}${type ? "" : " as const"};\n`;

function tables(keys: Keys): string {
  const at = (key: string): Schema => {
    const node = keys.get(key);
    if (!node) throw new Error(`The scene's schema has no ${key}.`);
    return node;
  };
  const sources = [...keys.keys()].filter((key) => at(key)["x-source"]);
  const progressive = sources.filter((key) => at(key)["x-source"] === "progressive");
  const alternatives = Object.fromEntries([...keys].map(([key, node]) => [key, node["x-alternatives"]]));
  const fov = at("camera.fov");
  return [
    constant(
      "SOURCE_KEYS",
      "The keys that name files. `[]` stands for any index, and `*` for any id.",
      sources,
      "string[]",
    ),
    constant("PROGRESSIVE_KEYS", "Those of them whose list runs from coarse to fine.", progressive, "string[]"),
    constant(
      "ALTERNATIVES",
      "By object: groups of keys that exclude each other.",
      alternatives,
      "Record<string, string[][]>",
    ),
    constant("MAX_LAYERS", "The most layers that a scene can have.", at("layers").maxItems),
    constant("MAX_SPLATS", "The most splats.", at("splats").maxItems),
    constant("MAX_VEGETATION", "The most entries of vegetation.", at("vegetation").maxItems),
    constant("MAX_DRAPES", "The most drapes.", at("drapes").maxProperties),
    constant("RAMPS", "The names of the colour ramps.", at("drapes.*.ramp").enum),
    constant("MAX_COORDINATE", "The farthest that a camera can be along an axis.", at("camera.position[]").maximum),
    constant("MATERIALS", "The built-in materials.", at("layers[].material").enum),
    constant("BIOMES", "The kinds of landscape.", at("climate.biome").enum),
    constant("SEASONS", "The seasons.", at("climate.season").enum),
    constant("PLANT_KINDS", "The kinds of vegetation.", at("vegetation[].kind").enum),
    constant("FOV", "The field of view, in degrees.", { min: fov.minimum, max: fov.maximum, default: fov.default }),
    constant("DEFAULT_CONTROLS", "The controls of a scene that names none.", at("controls").default),
  ].join("");
}

/** As in `types.ts`, which cannot be imported because it imports these types. */
const SOURCE_TYPE = `string | URL | Blob | ImageData | ImageBitmap | HTMLCanvasElement | OffscreenCanvas
  | { data: Float32Array | Uint16Array | Uint8Array | Uint8ClampedArray; columns: number; rows: number; channels?: 1 | 4 }`;

const GEOJSON_TYPE = `{ type: string } & Partial<Record<
  "features" | "geometry" | "geometries" | "coordinates" | "properties" | "id" | "bbox" | "crs", object | string | number | null>>`;

/** `json` is the schema. */
export async function writeSceneTypes(json: string, directory: string): Promise<void> {
  const write = (name: string, text: string): void => writeFileSync(join(directory, name), text);
  const keys = keysOf(JSON.parse(json));
  write("scene.schema.json", `${json}\n`);
  write("scene-tables.ts", tables(keys));
  // In a file of its own, so that only the element's bundle has it.
  write("scene-attributes.ts", constant("VALUE_KINDS", "The keys that attributes can set.", attributeKinds(keys)));

  const forScripts = JSON.parse(json);
  forScripts.definitions.Source = { description: "A URL, a file, or data in memory.", tsType: SOURCE_TYPE };
  forScripts.definitions.Features.properties.src = {
    description: "A file, or a GeoJSON object.",
    tsType: `Source | ${GEOJSON_TYPE}`,
  };
  // A viewer gives back only positions. `SceneInput` in `types.ts` has the places that it also takes.
  for (const { properties } of [forScripts.definitions.Camera, forScripts.definitions.Viewpoint])
    for (const key of ["position", "target"]) properties[key] = properties[key].anyOf[0];
  const options = { additionalProperties: false, bannerComment: "", maxItems: 3, format: false };
  write("scene.ts", await compile(forScripts, "Scene", options));
}
