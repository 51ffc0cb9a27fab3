// Browsers allow about 16 WebGL contexts, and drop the oldest without asking. So the page's viewers share eight.
import { sleep } from "../async.ts";

const MAX_CONTEXTS = 8;

export interface PoolClient {
  /** Lower is evicted first. Undefined while it is busy and must keep its context. */
  evictionPriority(): number | undefined;
  isVisible(): boolean;
  /** Gives up its context, and calls `releaseContext`. */
  evict(): void;
}

const clients = new Set<PoolClient>();

function hasFreeContext(): boolean {
  return clients.size < MAX_CONTEXTS;
}

/** Whether a context can be had without stopping a viewer that is on screen. */
export function hasSpareContext(): boolean {
  return hasFreeContext() || [...clients].some((client) => !client.isVisible());
}

export async function acquireContext(client: PoolClient, signal: AbortSignal): Promise<void> {
  for (signal.throwIfAborted(); !clients.has(client) && !hasFreeContext(); signal.throwIfAborted()) {
    const idle = [...clients].filter((other) => other.evictionPriority() !== undefined);
    const [lowest] = idle.sort((a, b) => (a.evictionPriority() ?? 0) - (b.evictionPriority() ?? 0));
    if (lowest) lowest.evict();
    else await sleep(30);
  }
  clients.add(client);
}

export function releaseContext(client: PoolClient): void {
  clients.delete(client);
}
