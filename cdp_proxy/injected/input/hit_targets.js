// The area that an element takes up, and points on it.

import { flatChildren, flatParent, unclobbered } from "../dom/flat_tree.js";

const SPOTS = [0.5, 0.2, 0.8];
const SPARE_SPOTS = [0.5, 0.35, 0.65, 0.08, 0.92, 0.02, 0.98];
const ALONG_STROKE = [0.5, 0.3, 0.7, 0.1, 0.9];
const MOST_TEXTS = 30;

/** @param {Iterable<DOMRect>} rectangles */
const withArea = (rectangles) => [...rectangles].filter(({ width, height }) => width > 0 && height > 0);

/** An `<area>` has no box of its own: it is a part of an image. @param {Element} element */
export function drawnBy(element) {
  const map = element instanceof HTMLAreaElement && element.closest("map");
  if (!map) return element;
  const root = /** @type {ParentNode} */ (element.getRootNode());
  const images = /** @type {HTMLImageElement[]} */ ([...root.querySelectorAll("img[usemap]")]);
  return images.find((image) => image.useMap === `#${map.name || map.id}` && image.checkVisibility()) ?? element;
}

/** @param {HTMLAreaElement} area */
function rectangleOfArea(area) {
  const image = drawnBy(area).getBoundingClientRect();
  const numbers = area.coords.match(/-?[\d.]+/g)?.map(Number) ?? [];
  if (area.shape === "default" || numbers.length < 3 || !image.width) return image;
  const [x, y, radius] = numbers;
  const corners = /^circ/i.test(area.shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const [xs, ys] = [0, 1].map((axis) => corners.filter((_, index) => index % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return new DOMRect(image.x + left, image.y + top, Math.max(...xs) - left, Math.max(...ys) - top);
}

/** @param {Element} element @returns {element is SVGGeometryElement} */
const isStroked = (element) => element instanceof SVGGeometryElement && getComputedStyle(element).stroke !== "none";

/** @param {Node} node */
function rectanglesOfContent(node) {
  const content = new Range();
  content.selectNodeContents(node);
  return withArea(content.getClientRects());
}

/** @param {Element} element */
export function rectanglesOf(element) {
  if (element instanceof HTMLAreaElement) return withArea([rectangleOfArea(element)]);
  const boxes = [...unclobbered(element).getClientRects()];
  const own = withArea(boxes);
  if (own.length) return own;
  if (isStroked(element)) return boxes.map((box) => new DOMRect(box.x - 1, box.y - 1, box.width + 2, box.height + 2));
  if (getComputedStyle(element).overflow !== "visible") return [];
  return rectanglesOfContent(unclobbered(element).shadowRoot ?? element);
}

/** @param {DOMRect[]} rectangles @param {number[]} spots */
function* pointsIn(rectangles, spots) {
  for (const across of spots) {
    for (const down of spots) {
      for (const rectangle of rectangles.slice(0, 4)) {
        const [left, top] = [Math.max(rectangle.left, 0), Math.max(rectangle.top, 0)];
        const [right, bottom] = [Math.min(rectangle.right, innerWidth), Math.min(rectangle.bottom, innerHeight)];
        if (right > left && bottom > top) yield { x: left + (right - left) * across, y: top + (bottom - top) * down };
      }
    }
  }
}

/** Points to try, the centre first. @param {Element} element */
export function* pointsOn(element) {
  yield* pointsIn(rectanglesOf(element), SPOTS);
  if (!isStroked(element) || !rectanglesOf(element).length) return;
  for (const share of ALONG_STROKE) {
    const point = element.getPointAtLength(element.getTotalLength() * share);
    const { x, y } = point.matrixTransform(element.getScreenCTM() ?? undefined);
    yield { x, y };
  }
}

/** For when other controls take the usual points: its own words, then its margins. @param {Element} element */
export function* sparePointsOn(element) {
  let texts = 0;
  for (const pending = /** @type {Node[]} */ ([element]); pending.length && texts < MOST_TEXTS;) {
    const node = pending.shift();
    if (node instanceof Element) pending.push(...flatChildren(node).slice(0, MOST_TEXTS));
    else if (node instanceof Text && node.data.trim() && ++texts) yield* pointsIn(rectanglesOfContent(node), [0.5]);
  }
  yield* pointsIn(rectanglesOf(element), SPARE_SPOTS);
}

/** What the panels and the frame around an element leave of a box. @param {Element} element @param {Edges} edges */
export function unclippedPart(element, { left, top, right, bottom }) {
  /** @param {number} from @param {number} size */
  const clipAcross = (from, size) => ([left, right] = [Math.max(left, from), Math.min(right, from + size)]);
  /** @param {number} from @param {number} size */
  const clipDown = (from, size) => ([top, bottom] = [Math.max(top, from), Math.min(bottom, from + size)]);
  let { position } = getComputedStyle(element);
  for (let outer = flatParent(element), up; outer && (up = flatParent(outer)) && position !== "fixed"; outer = up) {
    const style = getComputedStyle(outer);
    if (position === "absolute" && style.position === "static" && style.transform === "none") continue;
    position = style.position;
    const scrollsWindow = outer instanceof HTMLBodyElement && getComputedStyle(up).overflow === "visible";
    if (scrollsWindow || /^(inline|contents)$/.test(style.display)) continue;
    const box = unclobbered(outer).getBoundingClientRect();
    if (style.overflowX !== "visible") clipAcross(box.left, box.width);
    if (style.overflowY !== "visible") clipDown(box.top, box.height);
  }
  if (window !== window.top) {
    clipAcross(0, innerWidth);
    clipDown(0, innerHeight);
  }
  return { left, top, right, bottom };
}
