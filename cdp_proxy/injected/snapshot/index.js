// The page as lines of text and controls.

export { learnListenerKeys, noteListeners, ownDocument } from "./clickable.js";
export { takeSnapshot } from "./snapshot.js";
