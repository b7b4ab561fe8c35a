// Runs before the page's own scripts, so that its listeners come first. A later run only flips the switch.
/** @param {boolean} muted */
export default function (muted) {
  if (typeof globalThis.promptsMuted !== "boolean") {
    addEventListener("beforeunload", (event) => globalThis.promptsMuted && event.stopImmediatePropagation(), true);
    addEventListener("cdp-proxy-print", (event) => {
      if (!globalThis.promptsMuted) return;
      event.preventDefault();
      globalThis.signalDaemon?.("print");
    });
  }
  globalThis.promptsMuted = muted;
}
