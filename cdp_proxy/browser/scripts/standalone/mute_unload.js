// Runs before the page's own scripts, so that its listener comes first. A later run only flips the switch.
export default function (muted) {
  if (typeof globalThis.unloadMuted !== "boolean") {
    addEventListener("beforeunload", (event) => globalThis.unloadMuted && event.stopImmediatePropagation(), true);
  }
  globalThis.unloadMuted = muted;
}
