// Sources in memory. Each is copied into a File, behind the header of an uncompressed TIFF. It is then decoded, saved and
// published as any file is, and the script is free to change its own copy.
import { failure } from "../errors.ts";
import type { InMemory, Samples } from "../types.ts";

export const SAMPLES_NAME = "samples.tif";
/** With the summary after it, this lets the small decoder read the file. `src/import/formats/samples.rs` has the same. */
export const SAMPLES_SIGNATURE = "II*\0 \0\0\0Samples\0";
const HEADER_BYTES = 512;
const [DIRECTORY_AT, TRANSFORM_AT, UNIT_AT] = [32, 256, 384];
const IN_METRES = '<GDALMetadata><Item name="UNITTYPE" sample="0" role="unittype">m</Item></GDALMetadata>\0';
const [ASCII, LONG, DOUBLE] = [2, 4, 12];

/** It goes by the value's own tag, which holds across frames. A bare array is included so that its error can be helpful. */
export function isInMemory(value: unknown): value is InMemory {
  const { data = value, [Symbol.toStringTag]: tag = "" } = Object(value);
  return ArrayBuffer.isView(data) || /^(ImageBitmap|(HTML|Offscreen)Canvas(Element)?)$/.test(tag);
}

function pixelsOf(image: CanvasImageSource & { width: number; height: number }): ImageData | undefined {
  const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
  context?.drawImage(image, 0, 0);
  return context?.getImageData(0, 0, image.width, image.height);
}

/** `key` is for errors. An image's samples are its RGBA bytes. */
export function samplesOf(source: InMemory, key: string): Required<Samples> {
  let given: Partial<Samples & Pick<ImageData, "width" | "height">>;
  try {
    given = Object(source).width === undefined || "data" in source ? Object(source) : Object(pixelsOf(source));
  } catch {
    throw failure("format", `${key}: the image cannot be read. It is empty, closed, or from a site that forbids that.`);
  }
  const { data, width, height, columns = width ?? 0, rows = height ?? 0, channels = width ? 4 : 1 } = given;
  if (!data || !/^(Float32|Uint16|Uint8(Clamped)?)Array$/.test(data[Symbol.toStringTag]))
    throw failure("scene", `${key}: give { data, columns, rows }, with a Float32Array, a Uint16Array or a Uint8Array.`);
  const isWhole = [columns, rows].every((side) => Number.isInteger(side) && side > 0) && [1, 4].includes(channels);
  if (!isWhole || data.length !== columns * rows * channels) {
    const shape = `${columns} columns, ${rows} rows and ${channels} channels`;
    throw failure("scene", `${key}: ${data.length} values do not make ${shape}. There may be 1 channel or 4.`);
  }
  return { data, columns, rows, channels };
}

/** `mapFromPixel` is a GeoTIFF's matrix of 16 numbers. A file that has it needs the extended decoder. */
export function fileOf({ data, columns, rows, channels }: Required<Samples>, mapFromPixel?: number[]): File {
  const bits = 8 * data.BYTES_PER_ELEMENT;
  const fields: (false | undefined | [tag: number, value: number, type?: number, count?: number])[] = [
    [256, columns],
    [257, rows],
    [258, bits],
    // Grey or RGB; where the one strip starts; its channels, rows and bytes.
    [262, channels > 1 ? 2 : 1],
    [273, HEADER_BYTES],
    [277, channels],
    [278, rows],
    [279, data.byteLength],
    // Straight alpha; floats or unsigned integers.
    channels > 1 && [338, 2],
    [339, bits > 16 ? 3 : 1],
    mapFromPixel && [34264, TRANSFORM_AT, DOUBLE, 16],
    bits > 16 && [42112, UNIT_AT, ASCII, IN_METRES.length],
  ];
  const present = fields.filter((field) => !!field);
  const header = new Uint8Array(HEADER_BYTES);
  const put = (values: ArrayBufferView, at: number): void => header.set(new Uint8Array(values.buffer), at);
  put(new TextEncoder().encode(mapFromPixel ? SAMPLES_SIGNATURE.slice(0, 8) : SAMPLES_SIGNATURE), 0);
  put(Uint32Array.of(columns, rows, channels, bits), SAMPLES_SIGNATURE.length);
  header[DIRECTORY_AT] = present.length;
  const entries = present.flatMap(([tag, value, type = LONG, count = 1]) => [tag + (type << 16), count, value]);
  put(Uint32Array.from(entries), DIRECTORY_AT + 2);
  put(Float64Array.from(mapFromPixel ?? []), TRANSFORM_AT);
  put(new TextEncoder().encode(IN_METRES), UNIT_AT);
  // A Blob refuses a view of shared memory.
  const own = data.buffer instanceof ArrayBuffer ? data : data.slice();
  return new File([header, own as BlobPart], SAMPLES_NAME, { type: "image/tiff" });
}
