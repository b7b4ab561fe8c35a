// What lies where no scrolling brings it into view, and lists that render only the rows near the view.

import { flatContains } from "./dom.js";

const SLIDE_DEPTH = 4; // slides lie close under the element that clips them, and measuring is not free
const SCROLLED_BY_SCRIPT = /scroll|(^| )ps( |$)/i;
const ROW_ROLES = /^(row|rowgroup|grid|table)$/;

/** The opening through which the content of a box that hides its overflow is seen, or null. */
export function openingOf(box, rectangle) {
  const { dom, style, scrolls } = box;
  if (scrolls) return null;
  const across = /hidden|clip/.test(style.overflowX);
  const down = /hidden|clip/.test(style.overflowY) && rectangle.height < 0.9 * innerHeight;
  if ((!across && !down) || SCROLLED_BY_SCRIPT.test(dom.getAttribute("class") ?? "")) return null;
  return { owner: box, rectangle, across, down, depth: SLIDE_DEPTH };
}

/** Sets `box.outside` and the `box.opening` of its children. Those are measured anew: they may reach back in. */
export function placeInOpening(box, position) {
  const { dom, parent, tag } = box;
  let { opening } = box;
  if (position === "fixed") opening = viewportOpening(box);
  else if (position === "absolute" && opening?.owner && !flatContains(opening.owner.element, dom.offsetParent ?? null))
    opening = null;
  box.opening = null;
  box.outside = false;
  if (!opening) return;
  // The head of a data grid is clipped, and scrolls along with its body.
  if (!parent?.outside && (tag === "table" || ROW_ROLES.test(dom.getAttribute("role")))) return;
  if (liesOutside(box, opening, position)) {
    if (isSliding(box, opening)) return;
    box.outside = true;
    box.opening = opening;
  } else if (opening.depth > 1) box.opening = { ...opening, depth: opening.depth - 1 };
}

function viewportOpening(box) {
  for (let outer = box.parent; outer; outer = outer.parent) {
    const { transform, filter, willChange, contain } = outer.style;
    const holdsFixed = transform !== "none" || filter !== "none" || willChange !== "auto" || contain !== "none";
    if (holdsFixed) return box.opening;
  }
  const { width, height, scale } = visualViewport; // without the scroll bars
  const rectangle = new DOMRect(0, 0, width * scale, height * scale);
  return width && height ? { owner: null, rectangle, across: true, down: true, depth: 1 } : null;
}

function liesOutside({ dom, parent }, { owner, rectangle, across, down }, position) {
  const { left, right, top, bottom, width, height } = dom.getBoundingClientRect();
  if (!width && !height) return Boolean(parent?.outside);
  if (across && (right <= rectangle.left + 1 || left >= rectangle.right - 1)) return true;
  // Text that merely runs on below a cut ("read more") is content; a slide is placed there, or fills the opening.
  const isSlide = !owner || parent.outside || position === "absolute" || Math.abs(height - rectangle.height) < 2;
  return down && isSlide && (bottom <= rectangle.top + 1 || top >= rectangle.bottom - 1);
}

function isSliding(box, { owner }) {
  for (let outer = box; outer && outer !== owner; outer = outer.parent) {
    if (outer.dom.getAnimations().some(({ playState }) => playState === "running")) return true;
    if (!owner || outer.parent?.outside) break;
  }
  return false;
}

/** For a box far above or left of the page. Right-to-left pages and panes grow to the left. */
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

/** Whether a pane that scrolls is far taller than the rows in it. */
export function isVirtualList({ scrolls, dom }) {
  if (!scrolls || dom.scrollHeight < Math.max(3 * dom.clientHeight, 1000)) return false;
  const inside = dom.querySelectorAll("*");
  if (inside.length > 10000) return false;
  const isFilled = (element) =>
    /^(img|canvas|video|iframe|input)$/.test(element.localName) ||
    Array.prototype.some.call(element.childNodes, (node) => node instanceof Text && node.data.trim());
  const filled = [...inside].filter(isFilled);
  if (filled.length < 5) return false;
  const rows = new Range();
  rows.setStartBefore(filled[0]);
  rows.setEndAfter(filled.at(-1));
  const { height } = rows.getBoundingClientRect();
  return height >= dom.clientHeight / 2 && height < dom.scrollHeight / 3;
}
