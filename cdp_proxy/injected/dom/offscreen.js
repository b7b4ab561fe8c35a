// What lies where no scrolling brings it into view, and lists that render only the rows near the view.

import { flatContains } from "./flat_tree.js";

const SLIDE_DEPTH = 4; // slides lie close under the element that clips them, and measuring is not free
const SCROLLED_BY_SCRIPT = /scroll|(^| )ps( |$)/i;
const ROW_ROLES = /^(row|rowgroup|grid|table)$/;

/** Null unless the box hides its overflow and cannot scroll. @param {Box} box @param {DOMRect} rectangle */
export function overflowClipOf(box, rectangle) {
  const { dom, style, scrolls } = box;
  if (scrolls) return null;
  const across = /hidden|clip/.test(style.overflowX);
  const down = /hidden|clip/.test(style.overflowY) && rectangle.height < 0.9 * innerHeight;
  if ((!across && !down) || SCROLLED_BY_SCRIPT.test(dom.getAttribute("class") ?? "")) return null;
  return { owner: box, rectangle, across, down, depth: SLIDE_DEPTH };
}

// Sets `box.outside` and the `box.overflowClip` of its children. Those are measured anew: they may reach back in.
/** @param {Box} box @param {string} position */
export function placeInClip(box, position) {
  const { dom, parent, tag } = box;
  let clip = box.overflowClip;
  if (position === "fixed") clip = viewportClip(box);
  else if (position === "absolute" && clip?.owner && !flatContains(clip.owner.element, dom.offsetParent ?? null))
    clip = null;
  box.overflowClip = null;
  box.outside = false;
  if (!clip) return;
  // The head of a data grid is clipped, and scrolls along with its body.
  if (!parent?.outside && (tag === "table" || ROW_ROLES.test(dom.getAttribute("role") ?? ""))) return;
  if (liesOutside(box, clip, position)) {
    if (isSliding(box, clip)) return;
    box.outside = true;
    box.overflowClip = clip;
  } else if (clip.depth > 1) box.overflowClip = { ...clip, depth: clip.depth - 1 };
}

/** @param {Box} box */
function viewportClip(box) {
  for (let outer = box.parent; outer; outer = outer.parent) {
    const { transform, filter, willChange, contain } = outer.style;
    const holdsFixed = transform !== "none" || filter !== "none" || willChange !== "auto" || contain !== "none";
    if (holdsFixed) return box.overflowClip;
  }
  const { width, height, scale } = /** @type {VisualViewport} */ (visualViewport); // without the scroll bars
  const rectangle = new DOMRect(0, 0, width * scale, height * scale);
  return width && height ? { owner: null, rectangle, across: true, down: true, depth: 1 } : null;
}

/** @param {Box} box @param {OverflowClip} clip @param {string} position */
function liesOutside({ dom, parent }, { owner, rectangle, across, down }, position) {
  const { left, right, top, bottom, width, height } = dom.getBoundingClientRect();
  if (!width && !height) return Boolean(parent?.outside);
  if (across && (right <= rectangle.left + 1 || left >= rectangle.right - 1)) return true;
  // Text that merely runs on below a cut ("read more") is content; a slide is placed there, or fills the box.
  const isSlide = !owner || parent?.outside || position === "absolute" || Math.abs(height - rectangle.height) < 2;
  return down && isSlide && (bottom <= rectangle.top + 1 || top >= rectangle.bottom - 1);
}

/** @param {Box} box @param {OverflowClip} clip */
function isSliding(box, { owner }) {
  for (let /** @type {Box | null} */ outer = box; outer && outer !== owner; outer = outer.parent) {
    if (outer.dom.getAnimations().some(({ playState }) => playState === "running")) return true;
    if (!owner || outer.parent?.outside) break;
  }
  return false;
}

// For a box far above or left of the page. Right-to-left pages and panes grow to the left.
/** @param {Box} box @param {DOMRect} rectangle */
export function canBeScrolledTo(box, { right, bottom }) {
  for (let outer = box.parent; outer?.parent; outer = outer.parent) {
    const { dom, style, tag } = outer;
    if (dom.scrollTop || dom.scrollLeft) return true;
    const pane = tag === "body" ? document.documentElement : outer.scrolls && dom;
    const growsLeft = pane && (style.direction === "rtl" || style.writingMode === "vertical-rl");
    if (growsLeft && bottom + scrollY > 0 && right > -pane.scrollWidth) return true;
  }
  return false;
}

/** Whether a pane that scrolls is far taller than the rows in it. @param {Box} box */
export function isVirtualList({ scrolls, dom }) {
  if (!scrolls || dom.scrollHeight < Math.max(3 * dom.clientHeight, 1000)) return false;
  const inside = dom.querySelectorAll("*");
  if (inside.length > 10000) return false;
  /** @param {Element} element */
  const isFilled = (element) =>
    /^(img|canvas|video|iframe|input)$/.test(element.localName) ||
    Array.prototype.some.call(element.childNodes, (node) => node instanceof Text && node.data.trim());
  const filled = [...inside].filter(isFilled);
  if (filled.length < 5) return false;
  const rows = new Range();
  rows.setStartBefore(filled[0]);
  rows.setEndAfter(filled[filled.length - 1]);
  const { height } = rows.getBoundingClientRect();
  return height >= dom.clientHeight / 2 && height < dom.scrollHeight / 3;
}
