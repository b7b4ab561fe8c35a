// Where real input should go, and whether it arrived.

export { pointOutsideFrame, viewportSize } from "../dom/geometry.js";
export { boundsOf } from "./actionability.js";
export { findClickPoint, hitTestFrame, hitTestPoint, prepareScriptClick, scriptClick } from "./clicks.js";
export { findDropPoint, stopWatchingDrag, wasDropRefused, watchDrag } from "./drops.js";
export { stopExpectingInput } from "./input_receipt.js";
export { findScroller, scrollElement, scrollPosition } from "./scrolling.js";
