import { type Unzipped, unzip } from "fflate";
import type { Editor } from "./editor.ts";

/** Unpacks what the viewer left unused in the opened zips, so that the user can give those files a role. */
export async function addSpareFiles({ files, info }: Editor): Promise<void> {
  if (info.warnings.length === 0) return;
  const filter = ({ name }: { name: string }): boolean =>
    info.warnings.some(({ key }) => `/${name}`.endsWith(`/${key}`));
  for (const zip of files.value.filter(({ name }) => /\.zip$/i.test(name))) {
    const packed = new Uint8Array(await zip.arrayBuffer());
    const entries = await new Promise<Unzipped>((resolve, reject) =>
      unzip(packed, { filter }, (error, unzipped) => (error ? reject(error) : resolve(unzipped))),
    );
    const spares = Object.entries(entries).map(([path, bytes]) => new File([bytes as Uint8Array<ArrayBuffer>], path));
    files.value = [...files.value, ...spares];
  }
}
