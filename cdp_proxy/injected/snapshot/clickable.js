// Signs that an element with no role answers to the mouse. An isolated world cannot see the page's
// listeners, so the daemon asks the debugger and passes on what it learns.

const listenerKeys = new WeakMap();
let keysWithListeners = new Set();

export function ownDocument() {
  return document;
}

/** @param {number[]} keys @param {(Element | null)[]} elements */
export function learnListenerKeys(keys, ...elements) {
  elements.forEach((element, index) => element && listenerKeys.set(element, keys[index]));
}

/** `keys` name every element that has a listener now. @param {number[]} keys */
export function noteListeners(keys) {
  keysWithListeners = new Set(keys);
}

/** @param {Pick<Box, "element" | "dom">} box */
export function hasMouseListener({ element, dom }) {
  return keysWithListeners.has(listenerKeys.get(element)) || dom.hasAttribute("onclick");
}
