// Signs that an element with no role answers to the mouse. An isolated world cannot see the page's
// listeners, so the daemon asks the debugger and passes on what it learns.

const listenerKeys = new WeakMap();
let keysWithListeners = new Set();

export function ownDocument() {
  return document;
}

/** `keys` name every node that now has a listener; `elements` are those of `newKeys`, in order. */
export function noteListeners(keys, newKeys, ...elements) {
  keysWithListeners = new Set(keys);
  elements.forEach((element, index) => element && listenerKeys.set(element, newKeys[index]));
}

export function hasMouseListener({ element, dom }) {
  return keysWithListeners.has(listenerKeys.get(element)) || dom.hasAttribute("onclick");
}
