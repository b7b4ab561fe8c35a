// The browser acknowledges input that it drops. A receipt from the page tells the daemon what really arrived.

import { signal } from "../dom/page_activity.js";

const EVENTS_OF_INPUT = {
  press: ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"],
  move: ["pointermove", "mousemove"],
  key: ["keydown", "keyup", "beforeinput", "input"],
};
const RECEIPT_TIMEOUT_MS = 10000;
let pendingReceipt = /** @type {AbortController | null} */ (null);

// With `targets`, a press that lands on none of them is withheld from the page and reported as missed.
/** @param {keyof typeof EVENTS_OF_INPUT} kind @param {EventTarget[] | null} targets */
export function expectInput(kind, targets = null) {
  stopExpectingInput();
  const receipt = (pendingReceipt = new AbortController());
  const options = { capture: true, signal: receipt.signal };
  const began = performance.now();
  let report = /** @type {"landed" | "missed" | null} */ (null);
  const observe = (/** @type {Event} */ event) => {
    if (!event.isTrusted || event.timeStamp - began > RECEIPT_TIMEOUT_MS) return;
    if (report === null) {
      report = !targets || event.composedPath().some((node) => targets.includes(node)) ? "landed" : "missed";
      signal(report);
    }
    if (report === "missed" && kind === "press") {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (event.type === "contextmenu") {
      withholdNativeMenu(event, receipt.signal);
    }
  };
  for (const type of EVENTS_OF_INPUT[kind]) addEventListener(type, observe, options);
}

// The browser's own menu would take the person's focus. The page's handlers run first, and see no difference.
/** @param {Event} event @param {AbortSignal} abortSignal */
function withholdNativeMenu(event, abortSignal) {
  for (const node of event.composedPath()) {
    const last = () => (node === window || event.cancelBubble) && event.preventDefault();
    EventTarget.prototype.addEventListener.call(node, "contextmenu", last, { signal: abortSignal });
  }
}

export function stopExpectingInput() {
  pendingReceipt?.abort();
}
