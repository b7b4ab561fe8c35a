// Numbers for the elements of this document, and which element holds which frame.

const idsByElement = new WeakMap();
const elementsById = new Map();
const collectedElements = new FinalizationRegistry((id) => elementsById.delete(id));
const frameIdsByElement = new WeakMap();
const ownerIdsByFrame = new Map();
let lastElementId = 0;

/** A number that names this element for the life of the document, without keeping it alive. */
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

/** The element with that number, or null when it is no longer in the document. */
export function elementOf(id) {
  const element = elementsById.get(id)?.deref();
  return element && Node.prototype.getRootNode.call(element, { composed: true }) === document ? element : null;
}

export function registerFrame(element, frameId) {
  frameIdsByElement.set(element, frameId);
  ownerIdsByFrame.set(frameId, idOf(element));
}

export function frameIdOf(element) {
  return frameIdsByElement.get(element) ?? null;
}

export function frameElementOf(frameId) {
  return elementOf(ownerIdsByFrame.get(frameId));
}
