// Points in a viewport, and how they map between a frame and the document that holds it.

import { flatParent, unclobbered } from "./flat_tree.js";
import { frameElementOf } from "./elements.js";

/** @param {number} x @param {number} y */
export function elementAt(x, y) {
  let hit = Document.prototype.elementFromPoint.call(document, x, y);
  for (let inner; (inner = hit && unclobbered(hit).shadowRoot?.elementFromPoint(x, y)) && inner !== hit;) hit = inner;
  return hit;
}

/** @param {number} x @param {number} y */
export function isInViewport(x, y) {
  return x >= 0 && y >= 0 && x < innerWidth && y < innerHeight;
}

/** @param {CSSStyleDeclaration} style */
function ownTransform({ transform, rotate, scale }) {
  const matrix = new DOMMatrix();
  if (/^\S+deg$/.test(rotate)) matrix.rotateSelf(parseFloat(rotate));
  if (scale !== "none") matrix.scaleSelf(...scale.split(" ").slice(0, 2).map(Number));
  return transform === "none" ? matrix : matrix.multiplySelf(new DOMMatrix(transform));
}

// Transforms keep a box's centre at the centre of its bounding rectangle, which fixes the translation.
/** @param {HTMLElement} element */
function frameToViewport(element) {
  let linear = new DOMMatrix().scale(element.currentCSSZoom);
  for (let /** @type {Element | null} */ outer = element; outer; outer = flatParent(outer)) {
    linear = ownTransform(getComputedStyle(outer)).multiply(linear);
  }
  const style = getComputedStyle(element);
  /** @param {"Left" | "Right" | "Top" | "Bottom"} side */
  const inset = (side) => parseFloat(style[`border${side}Width`]) + parseFloat(style[`padding${side}`]);
  const { x, y, width, height } = element.getBoundingClientRect();
  const matrix = new DOMMatrix([linear.a, linear.b, linear.c, linear.d, x + width / 2, y + height / 2]);
  return {
    matrix: matrix.translate(inset("Left") - element.offsetWidth / 2, inset("Top") - element.offsetHeight / 2),
    width: element.offsetWidth - inset("Left") - inset("Right"),
    height: element.offsetHeight - inset("Top") - inset("Bottom"),
  };
}

/** Also right for a frame inside a closed shadow root. @param {Element} element @param {number} x @param {number} y */
export function isFrameOnTop(element, x, y) {
  return /** @type {Document | ShadowRoot} */ (element.getRootNode()).elementFromPoint(x, y) === element;
}

/** @param {string} frameId @param {number} x @param {number} y */
export function pointOutsideFrame(frameId, x, y) {
  const element = frameElementOf(frameId);
  if (!element) return null;
  const point = frameToViewport(element).matrix.transformPoint({ x, y });
  return { x: point.x, y: point.y };
}

// The child frame whose content is at a point, and that point in the frame's own viewport.
/** @param {string[]} frameIds @param {number} x @param {number} y */
export function frameAt(frameIds, x, y) {
  for (const frameId of frameIds) {
    const element = frameElementOf(frameId);
    if (!element || !isFrameOnTop(element, x, y)) continue;
    const { matrix, width, height } = frameToViewport(element);
    const inner = matrix.inverse().transformPoint({ x, y });
    if (inner.x >= 0 && inner.y >= 0 && inner.x < width && inner.y < height) return { frameId, x: inner.x, y: inner.y };
  }
  return null;
}

export function viewportSize() {
  return [innerWidth, innerHeight];
}
