// Writes a PNG a few rows at a time. A 2D canvas would need the whole picture at once, and phones cap one at 16.7
// million pixels. The browser does the compression.
import crc32 from "crc-32";
import { nextTask } from "../async.ts";

const SIGNATURE = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a);
/** 8 bits a channel, RGBA, and the only compression and filter methods, without interlacing. */
const FORMAT = [8, 6, 0, 0, 0];
/** Each byte is stored as its difference from the pixel to its left. */
const SUB_FILTER = 1;
/** What is compressed in one task. */
const BATCH_BYTES = 2 ** 19;

function chunk(type: string, data: Uint8Array): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(12 + data.length);
  const view = new DataView(bytes.buffer);
  view.setUint32(0, data.length);
  bytes.set(new TextEncoder().encode(type), 4);
  bytes.set(data, 8);
  view.setInt32(8 + data.length, crc32.buf(bytes.subarray(4, -4)));
  return bytes;
}

function filtered(pixels: Uint8Array, rowBytes: number): Uint8Array<ArrayBuffer> {
  const output = new Uint8Array((pixels.length / rowBytes) * (rowBytes + 1));
  for (let start = 0, next = 0; start < pixels.length; start += rowBytes) {
    output[next++] = SUB_FILTER;
    for (let at = start; at < start + rowBytes; at++)
      output[next++] = (pixels[at] as number) - (at < start + 4 ? 0 : (pixels[at - 4] as number));
  }
  return output;
}

/** `strips` are runs of whole rows from the top, as RGBA that is not premultiplied. */
export async function encodePng(
  [width, height]: [number, number],
  strips: AsyncIterable<Uint8Array>,
  signal: AbortSignal,
): Promise<Blob> {
  const header = Uint8Array.of(...new Uint8Array(8), ...FORMAT);
  new DataView(header.buffer).setUint32(0, width);
  new DataView(header.buffer).setUint32(4, height);
  const parts: BlobPart[] = [SIGNATURE, chunk("IHDR", header)];

  const deflate = new CompressionStream("deflate");
  const collected = deflate.readable.pipeTo(
    new WritableStream({ write: (bytes) => void parts.push(chunk("IDAT", bytes)) }),
  );
  const writer = deflate.writable.getWriter();
  const rowBytes = 4 * width;
  const batchBytes = Math.ceil(BATCH_BYTES / rowBytes) * rowBytes;
  try {
    for await (const strip of strips) {
      for (let start = 0; start < strip.length; start += batchBytes) {
        await writer.write(filtered(strip.subarray(start, start + batchBytes), rowBytes));
        await nextTask();
        signal.throwIfAborted();
      }
    }
  } finally {
    await writer.close();
    await collected;
  }
  return new Blob([...parts, chunk("IEND", new Uint8Array())], { type: "image/png" });
}
