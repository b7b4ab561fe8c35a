// Mutes an agent tab's prompts, and notes its last input. Runs before the page's own scripts, so that its listeners
// come first. A later connection has another isolated world, and reaches this one by events that are named after
// the tab's id, which the page does not know.
/** @param {string} tabId @param {boolean} muted */
export default function (tabId, muted) {
  if (!muted) return void dispatchEvent(new Event(`${tabId} unmute`));
  if (!dispatchEvent(new Event(`${tabId} guarded?`, { cancelable: true }))) return listenForPrint();
  let inputAt = document.readyState !== "loading" && navigator.userActivation.hasBeenActive ? Date.now() : 0;
  for (const type of ["keydown", "pointerdown", "drop"]) {
    const note = (/** @type {Event} */ event) => {
      if (event.isTrusted) inputAt = Date.now() - (performance.now() - event.timeStamp);
    };
    addEventListener(type, note, { capture: true, passive: true });
  }
  addEventListener(`${tabId} guarded?`, (event) => event.preventDefault());
  addEventListener(`${tabId} input after?`, (event) => {
    if (event instanceof CustomEvent && inputAt > event.detail * 1000) event.preventDefault();
  });
  addEventListener("beforeunload", (event) => muted && event.stopImmediatePropagation(), true);
  listenForPrint();

  function listenForPrint() {
    addEventListener(`${tabId} unmute`, () => (muted = false));
    addEventListener("cdp-proxy-print", (event) => {
      if (!muted) return;
      event.preventDefault();
      globalThis.signalDaemon?.("print");
    });
  }
}
