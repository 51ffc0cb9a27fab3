import { MAX_REQUESTS } from "../net/retry-policy.ts";

/** Like `Promise.all` of a map, with only a few requests open at once. */
export async function mapLimited<Item, Result>(
  items: Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  // The loops share one iterator, so each item is taken once.
  const remaining = items.entries();
  const loop = async (): Promise<void> => {
    for (const [index, item] of remaining) results[index] = await work(item);
  };
  await Promise.all(Array.from({ length: MAX_REQUESTS }, loop));
  return results;
}
