// Gets a click or a hover ready: its point, through every frame, and what to expect of it. Also clicks by script.

import { describe } from "../aria/describe.js";
import { nameOf } from "../aria/names.js";
import { elementOf, frameElementOf } from "../dom/elements.js";
import { flatParent, unclobbered } from "../dom/flat_tree.js";
import { elementAt, frameAt, isFrameOnTop, isInViewport, pointOutsideFrame } from "../dom/geometry.js";
import { wasJustRestyled, watchShadowTreesAround } from "../dom/page_activity.js";
import { oneLine } from "../dom/text.js";
import { bringWithinReach, enteredByUs, isDisabled, nearest, whyUnreachable } from "./actionability.js";
import { rectanglesOf } from "./hit_targets.js";
import { expectInput } from "./input_receipt.js";

const MOVING_PROPERTY = /^(transform|translate|scale|rotate|left|right|top|bottom|inset|margin|width|height)/;
const HOLDS_OTHER_CONTENT = "iframe, frame, embed, object";

/** A styled checkbox is hidden, and clicked through its label. @param {Element} element */
function hitTargetOf(element) {
  const roomy = (/** @type {Element} */ each) =>
    rectanglesOf(each).some(({ width, height }) => width > 2 && height > 2);
  const shown = (/** @type {Element} */ each) => getComputedStyle(each).visibility === "visible" && roomy(each);
  const labels = element instanceof HTMLInputElement ? [...(element.labels ?? [])] : [];
  const offPage = labels.length && element.getBoundingClientRect().right + scrollX < 0;
  return shown(element) && !offPage ? element : (labels.find(shown) ?? element);
}

/** @param {Element} element */
function motionOf(element) {
  let motion = "none";
  for (let outer = /** @type {Element | null} */ (element); outer; outer = flatParent(outer)) {
    const dom = unclobbered(outer);
    for (const { playState, effect } of dom.getAnimations()) {
      if (playState !== "running" || !(effect instanceof KeyframeEffect)) continue;
      const moves = effect.getKeyframes().some((frame) => Object.keys(frame).some((key) => MOVING_PROPERTY.test(key)));
      if (moves && Number(effect.getComputedTiming().endTime) < Infinity) return "animated";
    }
    const placedInline = [...(dom.style ?? [])].some((property) => MOVING_PROPERTY.test(property));
    if (placedInline && (wasJustRestyled() || dom.getRootNode() !== document)) motion = "possible";
  }
  return motion;
}

/** @param {Element | null} hit */
function opensAnotherTab(hit) {
  const link = nearest(hit, (outer) => outer instanceof HTMLAnchorElement && outer.href);
  if (!(link instanceof HTMLAnchorElement)) return false;
  const target = link.target || Document.prototype.querySelector.call(document, "base[target]")?.getAttribute("target");
  return target === "_blank" && /^https?:/.test(link.href) && !link.hasAttribute("download");
}

/** @param {Element} element */
function summaryOf(element) {
  const dom = unclobbered(element);
  const written = element instanceof HTMLTextAreaElement || element instanceof HTMLSelectElement ? "" : dom.innerText;
  return { tag: dom.tagName, text: oneLine(written || nameOf(element) || "").slice(0, 100) };
}

// Null when the element has left the page.
/** @param {number} id @param {"press" | "move"} kind @param {boolean} recentre */
export function findClickPoint(id, kind, recentre) {
  const named = elementOf(id);
  if (!named) return null;
  if (kind === "press" && isDisabled(named)) return { problem: `${describe(named)} is disabled.` };
  if (named instanceof HTMLOptionElement && !rectanglesOf(named).length) {
    return { problem: `${describe(named)} is in a native list; choose it with /fill on its select.`, final: true };
  }
  const element = hitTargetOf(named);
  const found = bringWithinReach(element, kind === "press", recentre);
  if (!found.point) return whyUnreachable(element, found.cover);
  const confirmable = !unclobbered(found.hit).matches(HOLDS_OTHER_CONTENT);
  if (confirmable) expectInput(kind, [element, found.hit]);
  if (kind === "press") enteredByUs.add(found.hit);
  watchShadowTreesAround(element);
  const motion = motionOf(element);
  return {
    ...found.point,
    ...summaryOf(named),
    motion: motion === "none" && found.scrolled ? "possible" : motion,
    opensTab: opensAnotherTab(found.hit),
    confirmable,
  };
}

/** The next step outwards from a point in a child frame. @param {string} frameId @param {number} x @param {number} y */
export function hitTestFrame(frameId, x, y) {
  const element = frameElementOf(frameId);
  const point = pointOutsideFrame(frameId, x, y);
  if (!element || !point) return { problem: "Its frame has left the page." };
  if (isFrameOnTop(element, point.x, point.y)) return { ...point, motion: motionOf(element) };
  const { top, bottom } = element.getBoundingClientRect();
  if (bottom <= 0 || top >= innerHeight) element.scrollIntoView({ block: "nearest", behavior: "instant" });
  return whyUnreachable(element, elementAt(point.x, point.y));
}

// For a bare point: the child frame to go on into, or else an input receipt here.
/** @param {string[]} frameIds @param {number} x @param {number} y */
export function hitTestPoint(frameIds, x, y) {
  if (!isInViewport(x, y)) return { viewport: [innerWidth, innerHeight] };
  const inner = frameAt(frameIds, x, y);
  if (inner) return { inner };
  const hit = elementAt(x, y);
  expectInput("press");
  const onFrameEdge = frameIds.some((frameId) => frameElementOf(frameId) === hit);
  return {
    opensTab: opensAnotherTab(hit),
    confirmable: hit !== null && (onFrameEdge || !unclobbered(hit).matches(HOLDS_OTHER_CONTENT)),
  };
}

/** @param {number} id */
export function prepareScriptClick(id) {
  const element = elementOf(id);
  if (!element) return null;
  if (isDisabled(element)) return { problem: `${describe(element)} is disabled.` };
  unclobbered(element).scrollIntoView({ block: "nearest", behavior: "instant" });
  watchShadowTreesAround(element);
  return summaryOf(element);
}

/** @param {number} id */
export function scriptClick(id) {
  const element = elementOf(id);
  if (element instanceof HTMLElement) unclobbered(element).click();
  else element?.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true, composed: true }));
  return element !== null;
}
