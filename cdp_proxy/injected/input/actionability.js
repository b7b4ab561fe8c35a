// Finds a point at which real mouse input would reach an element, or says why there is none.

import { describe } from "../aria/describe.js";
import { isCheckableRole, isControlRole, isValueRole, roleOf } from "../aria/roles.js";
import { elementOf } from "../dom/elements.js";
import { flatChildren, flatContains, flatParent, unclobbered } from "../dom/flat_tree.js";
import { elementAt } from "../dom/geometry.js";
import { drawnBy, pointsOn, rectanglesOf, sparePointsOn, unclippedPart } from "./hit_targets.js";

/** Fields that have the focus, if they do, from us and not from the page. */
export const enteredByUs = new WeakSet();

/** @param {Element | null} element @param {(element: Element) => unknown} test */
export function nearest(element, test) {
  while (element && !test(element)) element = flatParent(element);
  return element;
}

const isControlElement = (/** @type {Element} */ element) => isControlRole(roleOf(unclobbered(element)));

/** @param {Element} element */
export function isDisabled(element) {
  const control = element instanceof HTMLLabelElement ? element.control : nearest(element, isControlElement);
  if (unclobbered(control ?? element).matches(":disabled")) return true;
  return Boolean(nearest(element, (outer) => unclobbered(outer).matches("[aria-disabled=true]")));
}

// Whether a person who clicked on `hit` would take it for a click on `element`.
/** @param {Element} hit @param {Element} element */
function standsFor(hit, element) {
  if (flatContains(element, hit)) return true;
  const label = /** @type {HTMLLabelElement | null} */ (nearest(hit, (outer) => outer instanceof HTMLLabelElement));
  if (label?.control === element) return true;
  const dom = unclobbered(element);
  const { host } = /** @type {Partial<ShadowRoot>} */ (dom.getRootNode());
  if (hit === host && dom.querySelector("slot")) return true; // slotted text is the host's
  const control = nearest(element, isControlElement);
  if (control) return control !== element && flatContains(control, hit);
  // A placeholder under the see-through input of its own widget.
  const { position, backgroundColor } = getComputedStyle(hit);
  const seeThrough = !/absolute|fixed|sticky/.test(position) && backgroundColor === "rgba(0, 0, 0, 0)";
  const holdsInput = hit instanceof HTMLInputElement || unclobbered(hit).querySelector(":scope > input");
  return Boolean(seeThrough && holdsInput) && hit !== dom.parentNode && flatContains(flatParent(element), hit);
}

// The control that would take a click on `hit` for itself, before it reached `element`.
/** @param {Element} hit @param {Element} element */
function controlBetween(hit, element) {
  const arrived = (/** @type {Element} */ outer) =>
    flatContains(outer, element) || (outer instanceof HTMLLabelElement && outer.control === element);
  const takesClicks = (/** @type {Element} */ outer) =>
    isControlElement(outer) ||
    unclobbered(outer).hasAttribute("onclick") ||
    (outer instanceof HTMLLabelElement && outer.control);
  const first = nearest(hit, (outer) => arrived(outer) || takesClicks(outer));
  return !first || arrived(first) || (element instanceof HTMLLabelElement && element.control === first) ? null : first;
}

/** @param {Node} node @param {Element} control @returns {boolean} */
function showsOnly(node, control) {
  if (node instanceof Text) return !node.data.trim();
  if (node === control || !(node instanceof Element) || getComputedStyle(node).display === "none") return true;
  if (!flatContains(node, control) && (isControlElement(node) || node instanceof HTMLImageElement)) return false;
  return flatChildren(node).every((child) => showsOnly(child, control));
}

// With `pressing`, a point on another control is taken only if the element is no more than its wrapper.
/** @param {Element} element @param {boolean} pressing @returns {HitTest} */
function reachablePoint(element, pressing) {
  const toggles = element instanceof HTMLLabelElement || isCheckableRole(roleOf(unclobbered(element)));
  const taken = /** @type {TakenPoint[]} */ ([]);
  let cover = null;
  function* candidates() {
    yield* pointsOn(element);
    if (taken.length) yield* sparePointsOn(element);
  }
  for (const point of candidates()) {
    const hit = elementAt(point.x, point.y);
    if (!hit || !standsFor(hit, element)) {
      cover ??= hit;
      continue;
    }
    const control = pressing && controlBetween(hit, element);
    if (!control) return { point, hit };
    const role = roleOf(unclobbered(control));
    const barred = toggles && role === "link";
    if (!barred && showsOnly(element, control)) return { point, hit };
    taken.push({ point, hit, control, barred, harmless: isValueRole(role) });
  }
  const sole = !cover && taken.every(({ control, barred }) => !barred && control === taken[0].control);
  return (sole ? taken[0] : taken.find(({ harmless }) => harmless)) ?? { cover: cover ?? taken[0]?.control };
}

/** Scrolls only if it has to. @param {Element} element */
export function bringWithinReach(element, pressing = false, recentre = false) {
  let found = recentre ? {} : reachablePoint(element, pressing);
  const scrolled = !found.point;
  for (const block of /** @type {const} */ (["center", "end", "start"])) {
    if (found.point) break;
    unclobbered(drawnBy(element)).scrollIntoView({ block, inline: "center", behavior: "instant" });
    const next = reachablePoint(element, pressing);
    found = next.point || !found.cover ? next : found;
  }
  return { ...found, scrolled };
}

/** @param {Element} element @param {Element | null | undefined} cover */
export function whyUnreachable(element, cover) {
  const what = describe(element);
  const style = getComputedStyle(element);
  const rendered = style.display === "contents" || unclobbered(drawnBy(element)).checkVisibility();
  if (style.visibility !== "visible" || !rendered) return { problem: `${what} is hidden.` };
  if (!rectanglesOf(element).length) return { problem: `${what} has zero size.` };
  if (!cover) return { problem: `${what} is outside the viewport, and scrolling does not bring it in.` };
  if (style.pointerEvents === "none" && flatContains(cover, element)) {
    return { problem: `${what} takes no mouse input (pointer-events: none).` };
  }
  if (flatContains(element, cover)) {
    const problem = `A click anywhere on ${what} would go to another control in it, such as ${describe(cover)}.`;
    return { problem, covered: true, next: "Name the control that you mean, or use /click." };
  }
  // The banner says more than the paragraph in it that happens to be in the way.
  const layer = nearest(cover, (outer) => /fixed|sticky|absolute/.test(getComputedStyle(outer).position));
  const culprit = layer && !flatContains(layer, element) ? layer : cover;
  return { problem: `${what} is covered by ${describe(culprit)}.`, covered: true };
}

// Where an element is once scrolled into view, covered or not, less what a panel or frame cuts off.
/** @param {number} id */
export function boundsOf(id) {
  const element = elementOf(id);
  if (!element) return null;
  if (!rectanglesOf(element).length) return whyUnreachable(element, null);
  const dom = unclobbered(element);
  unclobbered(drawnBy(element)).scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const own = dom.getBoundingClientRect();
  const part = unclippedPart(element, own.width && own.height ? own : rectanglesOf(element)[0]);
  return part.right > part.left && part.bottom > part.top ? part : whyUnreachable(element, null);
}
