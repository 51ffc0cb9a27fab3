// What a file's header says about its role in a bundle. Only the decoder checks that the file is valid.
import { headOf, type Signature, signatureOf } from "../signatures.ts";
import { type BundleEntry, extensionOf } from "./paths.ts";

export interface Header {
  /** A grid is a format that holds only heights. */
  format: "png" | "jpeg" | "webp" | "tga" | "tiff" | "exr" | "hdr" | "grid" | "zip" | "unknown";
  size?: [width: number, height: number];
  isGrey?: boolean;
  hasAlpha?: boolean;
  /** More than 8 bits a sample. */
  isHighPrecision?: boolean;
}

const HEADER_BYTES = 2 ** 16;
const GRID_EXTENSIONS = /^(raw|r8|r16|r32|f16|f32|hgt|bil|bip|bsq|flt|xyz)$/;

function png(view: DataView): Header {
  const type = view.getUint8(25);
  const size: Header["size"] = [view.getUint32(16), view.getUint32(20)];
  return {
    format: "png",
    size,
    isGrey: !(type & 2) || undefined,
    hasAlpha: type > 3,
    isHighPrecision: view.getUint8(24) > 8,
  };
}

function jpeg(view: DataView): Header {
  let at = 2;
  while (![0xffc0, 0xffc1, 0xffc2].includes(view.getUint16(at))) at += 2 + view.getUint16(at + 2);
  const size: Header["size"] = [view.getUint16(at + 7), view.getUint16(at + 5)];
  return { format: "jpeg", size, isGrey: view.getUint8(at + 9) === 1 || undefined, hasAlpha: false };
}

function tga(view: DataView): Header {
  const size: Header["size"] = [view.getUint16(12, true), view.getUint16(14, true)];
  return { format: "tga", size, isGrey: (view.getUint8(2) & 7) === 3 || undefined, hasAlpha: view.getUint8(16) === 32 };
}

function exr(view: DataView, head: string): Header {
  const attribute = "dataWindow\0box2i\0";
  const box = head.indexOf(attribute) + attribute.length + 4;
  const side = (at: number): number => view.getInt32(at + 8, true) - view.getInt32(at, true) + 1;
  return { format: "exr", size: [side(box), side(box + 4)], isHighPrecision: true };
}

function formatOf(signature: Signature | undefined, extension: string): Header["format"] {
  switch (signature) {
    case "tiff-little-endian":
    case "tiff-big-endian":
      return "tiff";
    case "pmtiles":
      return "grid";
    case "ascii-grid":
      // An ESRI .hdr file has an ASCII grid's header and no samples.
      return extension === "hdr" ? "unknown" : "grid";
    case "html":
    case undefined:
      if (GRID_EXTENSIONS.test(extension)) return "grid";
      return extension === "tga" ? "tga" : "unknown";
    default:
      return signature;
  }
}

export async function readHeader({ path, file, sidecars }: BundleEntry): Promise<Header> {
  const format = formatOf(await signatureOf(file), extensionOf(path));
  // An ENVI file may have any extension.
  if (format === "unknown" && sidecars?.some((sidecar) => extensionOf(sidecar.path) === "hdr"))
    return { format: "grid" };
  const readers: Partial<Record<Header["format"], typeof exr>> = { png, jpeg, tga, exr };
  const read = readers[format];
  if (!read) return { format };
  const view = new DataView(await file.slice(0, HEADER_BYTES).arrayBuffer());
  const head = await headOf(file);
  try {
    return read(view, head);
  } catch {
    // The header is cut short, or lies beyond a long comment.
    return { format };
  }
}
