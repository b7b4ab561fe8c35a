/** @param {number} ms */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// However often it is asked for, `work` runs one at a time, `gapMs` apart, and once after the last request.
/** @param {() => Promise<void>} work @param {number} gapMs */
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

// Calls `poll` every `ms` while the page is visible, and when it becomes so.
/** @param {() => void} poll @param {number} ms @param {AbortSignal} [signal] */
export function whileVisible(poll, ms, signal) {
  const pollIfVisible = () => document.hidden || poll();
  const timer = setInterval(pollIfVisible, ms);
  document.addEventListener("visibilitychange", pollIfVisible, { signal });
  signal?.addEventListener("abort", () => clearInterval(timer));
}
