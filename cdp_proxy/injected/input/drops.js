// Where a drag should end, and whether the page took the drop.

import { boundsOf, bringWithinReach, whyUnreachable } from "./actionability.js";
import { elementOf } from "../dom/elements.js";

let dragWatch = /** @type {AbortController | null} */ (null);
let dragEnd = /** @type {Promise<boolean> | null} */ (null);

// A cover that appears only `midDrag` is the page's own drop zone, or the thing being dragged.
/** @param {number} id @param {boolean} midDrag */
export function findDropPoint(id, midDrag) {
  const element = elementOf(id);
  if (!element) return null;
  const { point, cover } = bringWithinReach(element);
  if (point) return point;
  const why = whyUnreachable(element, cover);
  if (why.covered && !midDrag) return why;
  const box = boundsOf(id);
  return !box || "problem" in box ? box : { x: (box.left + box.right) / 2, y: (box.top + box.bottom) / 2 };
}

export function watchDrag() {
  stopWatchingDrag();
  dragWatch = new AbortController();
  const options = { capture: true, signal: dragWatch.signal };
  const begin = () => {
    dragEnd = new Promise((resolve) => {
      addEventListener("drop", () => resolve(false), options);
      addEventListener(
        "dragend",
        (end) => end.dataTransfer && resolve(end.dataTransfer.dropEffect === "none"),
        options,
      );
    });
  };
  addEventListener("dragstart", begin, options);
}

/** Whether an HTML drag began, and ended on something that takes no drop. */
export const wasDropRefused = () => dragEnd ?? false;

export function stopWatchingDrag() {
  dragWatch?.abort();
  dragEnd = null;
}
