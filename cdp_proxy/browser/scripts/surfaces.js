// The area that an element takes up, and points on it.

import { flatChildren, flatParent, unclobbered } from "./dom.js";

const SPOTS = [0.5, 0.2, 0.8];
const SPARE_SPOTS = [0.5, 0.35, 0.65, 0.08, 0.92, 0.02, 0.98];
const ALONG_STROKE = [0.5, 0.3, 0.7, 0.1, 0.9];
const MOST_TEXTS = 30;

const withArea = (rectangles) => [...rectangles].filter(({ width, height }) => width > 0 && height > 0);

/** An `<area>` has no box of its own: it is a part of an image. */
export function drawnBy(element) {
  const map = element instanceof HTMLAreaElement && element.closest("map");
  if (!map) return element;
  const images = [...element.getRootNode().querySelectorAll("img[usemap]")];
  return images.find((image) => image.useMap === `#${map.name || map.id}` && image.checkVisibility()) ?? element;
}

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

const isStroked = (element) => element instanceof SVGGeometryElement && getComputedStyle(element).stroke !== "none";

function rectanglesOfContent(node) {
  const content = new Range();
  content.selectNodeContents(node);
  return withArea(content.getClientRects());
}

export function rectanglesOf(element) {
  if (element instanceof HTMLAreaElement) return withArea([rectangleOfArea(element)]);
  const boxes = [...unclobbered(element).getClientRects()];
  const own = withArea(boxes);
  if (own.length) return own;
  if (isStroked(element)) return boxes.map(({ x, y, width, height }) => new DOMRect(x - 1, y - 1, width + 2, height + 2));
  return getComputedStyle(element).overflow === "visible" ? rectanglesOfContent(unclobbered(element).shadowRoot ?? element) : [];
}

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

function* pointsInOrder(element) {
  yield* pointsIn(rectanglesOf(element), SPOTS);
  if (!isStroked(element) || !rectanglesOf(element).length) return;
  for (const share of ALONG_STROKE) {
    const { x, y } = element.getPointAtLength(element.getTotalLength() * share).matrixTransform(element.getScreenCTM());
    yield { x, y };
  }
}

function* sparePoints(element) {
  let texts = 0;
  for (const pending = [element]; pending.length && texts < MOST_TEXTS; ) {
    const node = pending.shift();
    if (node instanceof Element) pending.push(...flatChildren(node).slice(0, MOST_TEXTS));
    else if (node instanceof Text && node.data.trim() && ++texts) yield* pointsIn(rectanglesOfContent(node), [0.5]);
  }
  yield* pointsIn(rectanglesOf(element), SPARE_SPOTS);
}

/** Points to try, the centre first. */
export const pointsOn = (element) => pointsInOrder(element);

/** For when other controls take the usual points: the element's own words, then its margins. */
export const sparePointsOn = (element) => sparePoints(element);

/** What the panels around an element, and its frame, leave of a rectangle. */
export function unclippedPart(element, { left, top, right, bottom }) {
  const clipAcross = (from, size) => ([left, right] = [Math.max(left, from), Math.min(right, from + size)]);
  const clipDown = (from, size) => ([top, bottom] = [Math.max(top, from), Math.min(bottom, from + size)]);
  let { position } = getComputedStyle(element);
  for (let outer = flatParent(element); outer && flatParent(outer) && position !== "fixed"; outer = flatParent(outer)) {
    const style = getComputedStyle(outer);
    if (position === "absolute" && style.position === "static" && style.transform === "none") continue;
    position = style.position;
    const scrollsWindow = outer instanceof HTMLBodyElement && getComputedStyle(flatParent(outer)).overflow === "visible";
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
