// Unsaved work, kept in the browser's storage so that it outlives a reload or a crash. Each tab has one draft.
import { signal } from "@preact/signals-core";
import type { Scene } from "fellscape";
import { createStore, delMany, get, getMany, keys, setMany } from "idb-keyval";
import { Queue } from "../../lib/async.ts";
import { MAX_FILE_BYTES } from "../../lib/net/file-size.ts";
import { sourcesOf, withSources } from "../model/keys.ts";
import { pathOf } from "../model/names.ts";
import { withDownloads } from "./downloads.ts";
import { hasSecret } from "./secrets.ts";

export interface Draft {
  tab: string;
  title: string;
  /** With a key of the store in place of each file, so that a file is written once however often the scene is. */
  scene: Scene;
  /** Milliseconds since 1970. */
  changedAt: number;
}

export interface Work {
  title: string;
  scene: Scene;
}

const store = createStore("fellscape", "drafts");
/** A draft's key is its tab's name, and its files' keys begin with that. */
const TAB_NAME = /^draft-\w+$/;

const keysOf = async (tab: string): Promise<string[]> =>
  (await keys<string>(store)).filter((key) => key.split("/")[0] === tab);

export async function filesOf({ tab, scene }: Draft): Promise<Map<string, File>> {
  const own = sourcesOf(scene).filter((source): source is string => String(source).startsWith(`${tab}/`));
  const files = await getMany<File | undefined>(own, store);
  if (files.includes(undefined)) throw new Error("The browser no longer has its files.");
  return new Map(own.map((key, at) => [key, files[at] as File]));
}

export class Drafts {
  /** Those of tabs that have gone, newest first. */
  readonly abandoned = signal<Draft[]>([]);
  /** False while there is work that the browser has no room for, or if it has no storage. */
  readonly isKept = signal(true);
  readonly #tab = `draft-${Date.now().toString(36)}${Math.random().toString(36).slice(2)}`;
  readonly #writes = new Queue();
  #stored: Map<Blob, string> | undefined;
  #fileCount = 0;
  #latest: (() => Promise<Work | undefined>) | undefined;

  constructor() {
    // The lock goes with the tab, however that ends. There are none without HTTPS, and all drafts are then offered.
    navigator.locks?.request(this.#tab, () => new Promise(() => {})).catch(() => {});
    this.#findAbandoned().catch(() => {});
  }

  async #findAbandoned(): Promise<void> {
    const tabs = (await keys<string>(store)).filter((key) => TAB_NAME.test(key) && key !== this.#tab);
    const open = (await navigator.locks?.query())?.held?.map(({ name }) => name) ?? [];
    const drafts = await Promise.all(tabs.filter((tab) => !open.includes(tab)).map((tab) => get<Draft>(tab, store)));
    this.abandoned.value = drafts.filter((draft) => draft !== undefined).sort((a, b) => b.changedAt - a.changedAt);
  }

  /** Stops offering it until the next visit. */
  putAside(draft: Draft): void {
    this.abandoned.value = this.abandoned.value.filter((other) => other !== draft);
  }

  async discard(draft: Draft): Promise<void> {
    await delMany(await keysOf(draft.tab), store);
    this.putAside(draft);
  }

  /** Makes this tab's draft what `read` gives when its turn comes. Of several calls that wait, the last counts. */
  keep(read: () => Promise<Work | undefined>): Promise<void> {
    this.#latest = read;
    return this.#writes.add(async () => {
      const latest = this.#latest;
      this.#latest = undefined;
      if (!latest) return;
      try {
        await this.#write(await latest());
        this.isKept.value = true;
      } catch {
        this.isKept.value = false;
      }
    });
  }

  async #write(work: Work | undefined): Promise<void> {
    const [tab, before] = [this.#tab, this.#stored];
    if (!work) {
      if (before) await delMany(await keysOf(tab), store);
      this.#stored = undefined;
      return;
    }
    // A signed address may well have expired by the time that it is wanted.
    const whole = withDownloads(work.scene, hasSecret);
    const files = sourcesOf(whole).filter((source) => source instanceof Blob);
    if (files.reduce((sum, { size }) => sum + size, 0) > MAX_FILE_BYTES) throw new RangeError("It is too large.");
    const stored = new Map(files.map((file) => [file, before?.get(file) ?? `${tab}/${this.#fileCount++}`]));
    const scene = withSources(whole, (source) => (source instanceof Blob ? String(stored.get(source)) : source));
    const draft: Draft = { tab, title: work.title, scene, changedAt: Date.now() };
    const added = [...stored].filter(([file]) => !before?.has(file));
    // In one transaction, so that a draft never lacks its files.
    await setMany(
      [[tab, draft], ...added.map(([file, key]): [string, File] => [key, new File([file], pathOf(file))])],
      store,
    );
    this.#stored = stored;
    const unused = [...(before ?? [])].filter(([file]) => !stored.has(file)).map(([, key]) => key);
    if (unused.length > 0) await delMany(unused, store);
  }
}
