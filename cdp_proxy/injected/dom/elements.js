// Numbers for the elements of this document, and which element holds which frame.

/** @type {WeakMap<Element, number>} */
const idsByElement = new WeakMap();
/** @type {Map<unknown, WeakRef<Element>>} */
const elementsById = new Map();
const collectedElements = new FinalizationRegistry((id) => elementsById.delete(id));
/** @type {WeakMap<Element, string>} */
const frameIdsByElement = new WeakMap();
/** @type {Map<string, number>} */
const ownerIdsByFrame = new Map();
let lastElementId = 0;

/** A number that names this element for the life of the document, without keeping it alive. @param {Element} element */
export function idOf(element) {
  let id = idsByElement.get(element);
  if (id === undefined) {
    id = ++lastElementId;
    idsByElement.set(element, id);
    elementsById.set(id, new WeakRef(element));
    collectedElements.register(element, id);
  }
  return id;
}

/** The element with that number, or null when it is no longer in the document. @param {number | null | undefined} id */
export function elementOf(id) {
  const element = elementsById.get(id)?.deref();
  return element && Node.prototype.getRootNode.call(element, { composed: true }) === document ? element : null;
}

/** @param {Element} element @param {string} frameId */
export function registerFrame(element, frameId) {
  frameIdsByElement.set(element, frameId);
  ownerIdsByFrame.set(frameId, idOf(element));
}

/** @param {Element} element */
export function frameIdOf(element) {
  return frameIdsByElement.get(element) ?? null;
}

/** @param {string} frameId */
export function frameElementOf(frameId) {
  return /** @type {HTMLElement | null} */ (elementOf(ownerIdsByFrame.get(frameId)));
}

export function listFrames() {
  return [...Document.prototype.querySelectorAll.call(document, "iframe, frame")].map((element, index) => {
    const named = ["id", "name", "src"].map((name) => [name, element.getAttribute(name)]);
    return { index, frameId: frameIdOf(element), ...Object.fromEntries(named.filter(([, value]) => value)) };
  });
}
