// Scrolls whatever a person's wheel would: the window, or the panel that an app scrolls in its place.

import { nearest } from "./actionability.js";
import { flatChildren, flatParent, unclobbered } from "../dom/flat_tree.js";
import { elementOf, frameIdOf, idOf } from "../dom/elements.js";
import { elementAt } from "../dom/geometry.js";

const SLACK = 40; // px of overflow that a layout has by accident

const windowScroller = () =>
  Reflect.get(Document.prototype, "scrollingElement", document) ??
  Reflect.get(Document.prototype, "documentElement", document);

/** @param {Element} element */
function roomToScroll(element) {
  const dom = unclobbered(element);
  return dom.scrollHeight - dom.clientHeight;
}

/** @param {Element} element */
function isPanel(element) {
  if (frameIdOf(element)) return true;
  return roomToScroll(element) > 1 && /auto|scroll/.test(getComputedStyle(element).overflowY);
}

/** @param {Element} root */
function largestPanelIn(root) {
  let best = null;
  let bestArea = 0;
  for (let pending = [root], element; (element = pending.pop());) {
    const dom = unclobbered(element);
    const area = dom.clientWidth * dom.clientHeight;
    if (area > bestArea && element !== windowScroller() && isPanel(element)) [best, bestArea] = [element, area];
    else for (const child of flatChildren(element)) if (child instanceof Element) pending.push(child);
  }
  return best;
}

function mainScroller() {
  const page = windowScroller();
  const locked = [page, ...Document.prototype.getElementsByTagName.call(document, "body")].some(
    (element) => getComputedStyle(element).overflowY === "hidden",
  );
  if (roomToScroll(page) > SLACK && !locked) return page;
  // The outermost: a textarea or a list that happens to lie at the centre is not the app's panel.
  let central = null;
  for (let outer = elementAt(innerWidth / 2, innerHeight / 2); outer && outer !== page; outer = flatParent(outer)) {
    if (isPanel(outer) && (!central || roomToScroll(outer) > SLACK)) central = outer;
    if (central && getComputedStyle(outer).position === "fixed") break;
  }
  return central ?? largestPanelIn(page) ?? page;
}

/** What to scroll: an element here, or a child frame. @param {number | null} withinId */
export function findScroller(withinId) {
  const within = withinId === null ? null : elementOf(withinId);
  if (withinId !== null && !within) return null;
  const scroller = within ? (largestPanelIn(within) ?? nearest(within, isPanel) ?? windowScroller()) : mainScroller();
  return { id: idOf(scroller), frameId: frameIdOf(scroller) };
}

// Returns how far it went.
/** @param {number} id @param {"down" | "up" | "top" | "bottom"} direction @param {number} distance */
export function scrollElement(id, direction, distance) {
  const dom = unclobbered(elementOf(id) ?? windowScroller());
  const before = dom.scrollTop;
  const step = { down: distance, up: -distance, top: -dom.scrollHeight, bottom: dom.scrollHeight }[direction];
  dom.scrollBy({ top: step, behavior: "instant" });
  return Math.round(dom.scrollTop - before);
}

/** @param {number} id */
export function scrollPosition(id) {
  const element = elementOf(id) ?? windowScroller();
  const { scrollTop } = unclobbered(element);
  const reversed = getComputedStyle(element).flexDirection === "column-reverse"; // counts up from the bottom
  const y = Math.round(reversed ? roomToScroll(element) + scrollTop : scrollTop);
  return { y, atEnd: y >= roomToScroll(element) - 1 };
}
