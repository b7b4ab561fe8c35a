// The browser acknowledges input that it drops. A witness in the page tells the daemon what really arrived.

import { signal } from "./changes.js";

const WITNESSED_EVENTS = {
  press: ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"],
  move: ["pointermove", "mousemove"],
  key: ["keydown", "keyup", "beforeinput", "input"],
};
const WITNESS_LIFETIME_MS = 10000;
let currentWitness = null;

/** With `targets`, a press that lands on none of them is withheld from the page and reported as missed. */
export function callWitness(kind, targets = null) {
  dismissWitness();
  const witness = (currentWitness = new AbortController());
  const options = { capture: true, signal: witness.signal };
  const began = performance.now();
  let report = null;
  const observe = (event) => {
    if (!event.isTrusted || event.timeStamp - began > WITNESS_LIFETIME_MS) return;
    if (report === null) {
      report = !targets || event.composedPath().some((node) => targets.includes(node)) ? "landed" : "missed";
      signal(report);
    }
    if (report === "missed" && kind === "press") {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (event.type === "contextmenu") {
      withholdNativeMenu(event, witness.signal);
    }
  };
  for (const type of WITNESSED_EVENTS[kind]) addEventListener(type, observe, options);
}

// The browser's own menu would take the person's focus. The page's handlers run first, and see no difference.
function withholdNativeMenu(event, abortSignal) {
  for (const node of event.composedPath()) {
    const last = () => (node === window || event.cancelBubble) && event.preventDefault();
    EventTarget.prototype.addEventListener.call(node, "contextmenu", last, { signal: abortSignal });
  }
}

export function dismissWitness() {
  currentWitness?.abort();
}

export function hasPainted() {
  return performance.getEntriesByType("paint").length > 0;
}
