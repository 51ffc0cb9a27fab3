// A plain file server on the loopback address, for the tests and the contact sheet.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import sirv from "sirv";

export interface FileServer {
  origin: string;
  close(): void;
}

const BLANK =
  '<!doctype html><html lang="en"><title>Blank</title><link rel="icon" href="data:,"><body style="margin:0">';

/** Serves each folder under its path, and an empty page at the root. */
export async function serve(
  folders: Record<string, string>,
  headers: Record<string, string> = {},
): Promise<FileServer> {
  const mounts = Object.entries(folders).map(([path, folder]) => ({ path, handle: sirv(folder, { dev: true }) }));
  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    const url = request.url ?? "/";
    const mount = mounts.find(({ path }) => url.startsWith(`${path}/`));
    if (mount) return mount.handle(Object.assign(request, { url: url.slice(mount.path.length) }), response);
    response.writeHead(url === "/" ? 200 : 404, { "content-type": "text/html" }).end(BLANK);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
