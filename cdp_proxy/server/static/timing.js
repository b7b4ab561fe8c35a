export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** However often it is asked for, `work` runs one at a time, `gapMs` apart, and once after the last request. */
export function coalesced(work, gapMs) {
  let wanted = false;
  let running = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await work();
        await sleep(gapMs);
      }
    } finally {
      running = false;
    }
  };
}

/** Calls `look` every `ms` while the page is visible, and when it becomes so. */
export function whileVisible(look, ms, signal) {
  const lookIfVisible = () => document.hidden || look();
  const timer = setInterval(lookIfVisible, ms);
  document.addEventListener("visibilitychange", lookIfVisible, { signal });
  signal?.addEventListener("abort", () => clearInterval(timer));
}
