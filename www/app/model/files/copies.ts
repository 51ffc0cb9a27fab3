// A browser cannot read a chosen file once it has changed on disk, as it does when it is exported again. So the page
// works on copies, which Undo and Save can always read.
import { signal } from "@preact/signals-core";
import { pathOf } from "../names.ts";

/** Of the files that are given together. Those that do not fit are read from the disk. */
const MAX_COPIED_BYTES = 2 ** 29;

/** How many sets of files are being read or looked at. */
export const reads = signal(0);

async function copyOf(file: File): Promise<File> {
  try {
    const { type, lastModified } = file;
    const copy = new File([await file.arrayBuffer()], pathOf(file), { type, lastModified });
    // A browser that has no room for the copy says so only when it is read.
    await copy.slice(-1).arrayBuffer();
    return copy;
  } catch {
    return file;
  }
}

export async function withCopies(files: File[], use: (copies: File[]) => unknown): Promise<void> {
  reads.value++;
  try {
    const copies: File[] = [];
    let room = MAX_COPIED_BYTES;
    for (const file of files) {
      const fits = file.size <= room;
      if (fits) room -= file.size;
      copies.push(fits ? await copyOf(file) : file);
    }
    await use(copies);
  } finally {
    reads.value--;
  }
}
