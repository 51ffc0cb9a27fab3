// Tells of the viewer's own faults, for as long as they last.
import type { Viewer } from "fellscape";
import { problem, report, withdraw } from "./notices.ts";

const MISSING_DETAIL = "Some detail is missing";
const CHECK_EVERY_MS = 500;

/** A load reports its own failure, so faults are left out while `isLoading`. */
export function watchFaults(viewer: Viewer, isLoading: () => boolean): void {
  let streamFault: Error | undefined;
  let wasMissing = false;
  viewer.addEventListener("error", ({ detail }) => {
    if (isLoading()) return;
    const isOfStream = detail.code === "network" || detail.code === "format";
    report(detail, isOfStream ? MISSING_DETAIL : "The picture stopped");
    if (isOfStream && viewer.stats.isDetailMissing) [streamFault, wasMissing] = [detail, true];
  });
  viewer.addEventListener("load", () => {
    streamFault = undefined;
  });
  // The viewer does not repeat an error that it has just reported, even if the stream recovered in between.
  setInterval(() => {
    const { isDetailMissing } = viewer.stats;
    if (!streamFault || isDetailMissing === wasMissing) return;
    wasMissing = isDetailMissing;
    if (!isDetailMissing) withdraw(MISSING_DETAIL);
    else if (!problem.value && !isLoading()) report(streamFault, MISSING_DETAIL);
  }, CHECK_EVERY_MS);
}
