// Looks into files with the package's decoder, which reads formats that the browser does not, and leaves alpha alone.
import { Queue } from "../../../lib/async.ts";
import { Assets } from "../../../lib/backend/assets.ts";
import { ASSET_FILES } from "../../../lib/generated/asset-files.ts";
import { Inspector, type Survey } from "../../../lib/load/bundle/inspection.ts";
import { pathOf } from "../names.ts";

export const assets = new Assets((name) => new URL(`fellscape/${ASSET_FILES[name]}`, document.baseURI));

const surveys = new WeakMap<Blob, Promise<Survey | undefined>>();
const finished = new WeakMap<Blob, Survey | undefined>();
/** One at a time, to leave the other cores to the viewer. */
const queue = new Queue();
let running: { inspector: Inspector; ended: AbortController } | undefined;
let waiting = 0;

async function survey(file: File, sidecars: File[]): Promise<Survey | undefined> {
  const entryOf = (own: File): { path: string; file: File } => ({ path: pathOf(own), file: own });
  const ended = new AbortController();
  running ??= { inspector: new Inspector(assets, ended.signal), ended };
  // Without it there is only a thumbnail less, and the viewer reports what it cannot fetch.
  const found = await running.inspector.survey({ ...entryOf(file), sidecars: sidecars.map(entryOf) }).catch(() => {});
  finished.set(file, found ?? undefined);
  if (--waiting === 0) {
    running.ended.abort();
    running = undefined;
  }
  return finished.get(file);
}

/** Undefined for what is not an image, or is too large to be worth decoding. */
export function surveyOf(file: File, sidecars: File[] = []): Promise<Survey | undefined> {
  const known = surveys.get(file);
  if (known) return known;
  waiting++;
  const found = queue.add(() => survey(file, sidecars));
  surveys.set(file, found);
  return found;
}

export const finishedSurveyOf = (source: unknown): Survey | undefined =>
  source instanceof Blob ? finished.get(source) : undefined;

/** Alpha that is opaque everywhere holds nothing. */
export const usesAlpha = (survey: Survey | undefined): boolean => survey !== undefined && survey.low[3] < 1;
