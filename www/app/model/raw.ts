// The layout of a heightmap that has no header.
import type { Scene } from "fellscape";

export type Raw = NonNullable<Scene["terrain"]["raw"]>;
type SampleType = NonNullable<Raw["type"]>;

export const SAMPLE_NAMES: Record<SampleType, string> = {
  u16: "16-bit",
  i16: "16-bit signed",
  u8: "8-bit",
  f32: "32-bit float",
  f16: "16-bit float",
};

const bytesOf = (type: SampleType = "u16"): number => Number(type.slice(1)) / 8;

/** In a few words. */
export function layoutName({ columns, rows, type = "u16", byteOrder }: Raw): string {
  return `${columns} × ${rows}, ${SAMPLE_NAMES[type]}${byteOrder === "big" ? ", big-endian" : ""}`;
}

/** The grid stays if the new samples are as long as the old. Otherwise a square stays square, or one side stays. */
export function withSampleType({ columns = 1, rows = 1, type: old, offset }: Raw, type: Raw["type"]): Raw {
  const samples = (columns * rows * bytesOf(old)) / bytesOf(type);
  const sizes = [
    ...(columns === rows ? [[Math.sqrt(samples), Math.sqrt(samples)]] : []),
    [columns, samples / columns],
    [samples / rows, rows],
  ];
  const [newColumns = columns, newRows] = sizes.find((size) => size.every(Number.isInteger)) ?? [];
  return { columns: newColumns, rows: newRows, type, offset };
}

/** The layouts that a failure suggests, likeliest first. Undefined if no layout would help. */
export function layoutsIn(failure: unknown): Raw[] | undefined {
  const [advice] = /(set|in) terrain\.raw[:.].*/.exec(failure instanceof Error ? failure.message : "") ?? [];
  return advice ? [...advice.matchAll(/\{"columns.*?\}/g)].map(([json]) => JSON.parse(json)) : undefined;
}
