declare global {
  /** The main thread's longest task since the last call. The browser reports none under 50 ms, so that is the least. */
  function takeLongestTaskMs(): Promise<number>;
}

/** Runs in the page, before its scripts. */
export function watchLongTasks(): void {
  const tasks: PerformanceEntry[] = [];
  const observer = new PerformanceObserver((list) => tasks.push(...list.getEntries()));
  observer.observe({ type: "longtask" });
  globalThis.takeLongestTaskMs = async () => {
    // The task that is running now is reported only once it ends.
    await new Promise((resolve) => setTimeout(resolve));
    return Math.max(50, ...[...tasks.splice(0), ...observer.takeRecords()].map(({ duration }) => duration));
  };
}
