// Finds a point at which real mouse input would reach an element, or says why there is none.

import { wasJustRestyled, watchShadowTreesAround } from "./changes.js";
import { describe } from "./describe.js";
import { flatChildren, flatContains, flatParent, unclobbered } from "./dom.js";
import { elementOf, frameElementOf } from "./elements.js";
import { elementAt, frameAt, isFrameOnTop, isInViewport, pointOutsideFrame } from "./geometry.js";
import { nameOf } from "./names.js";
import { isCheckableRole, isControlRole, isValueRole, roleOf } from "./roles.js";
import { drawnBy, pointsOn, rectanglesOf, sparePointsOn, unclippedPart } from "./surfaces.js";
import { callWitness } from "./witness.js";
import { oneLine } from "./wording.js";

const MOVING_PROPERTY = /^(transform|translate|scale|rotate|left|right|top|bottom|inset|margin|width|height)/;
const HOLDS_OTHER_CONTENT = "iframe, frame, embed, object";

/** Fields that have the focus, if they do, from us and not from the page. */
export const enteredByUs = new WeakSet();

export function nearest(element, test) {
  while (element && !test(element)) element = flatParent(element);
  return element;
}

const isControlElement = (element) => isControlRole(roleOf(unclobbered(element)));

export function isDisabled(element) {
  const control = element instanceof HTMLLabelElement ? element.control : nearest(element, isControlElement);
  const off = (outer) => unclobbered(outer).matches("[aria-disabled=true]");
  return Boolean(unclobbered(control ?? element).matches(":disabled") || nearest(element, off));
}

/** Whether a person who clicked on `hit` would take it for a click on `element`. */
function standsFor(hit, element) {
  if (flatContains(element, hit)) return true;
  if (nearest(hit, (outer) => outer instanceof HTMLLabelElement)?.control === element) return true;
  const dom = unclobbered(element);
  if (hit === dom.getRootNode().host && dom.querySelector("slot")) return true; // slotted text is the host's
  const control = nearest(element, isControlElement);
  if (control) return control !== element && flatContains(control, hit);
  // A placeholder under the see-through input of its own widget.
  const { position, backgroundColor } = getComputedStyle(hit);
  const seeThrough = !/absolute|fixed|sticky/.test(position) && backgroundColor === "rgba(0, 0, 0, 0)";
  const holdsInput = hit instanceof HTMLInputElement || unclobbered(hit).querySelector(":scope > input");
  return Boolean(seeThrough && holdsInput) && hit !== dom.parentNode && flatContains(flatParent(element), hit);
}

/** The control that would take a click on `hit` for itself, before it reached `element`. */
function controlBetween(hit, element) {
  const arrived = (outer) => flatContains(outer, element) || (outer instanceof HTMLLabelElement && outer.control === element);
  const takesClicks = (outer) =>
    isControlElement(outer) || unclobbered(outer).hasAttribute("onclick") || (outer instanceof HTMLLabelElement && outer.control);
  const first = nearest(hit, (outer) => arrived(outer) || takesClicks(outer));
  return !first || arrived(first) || (element instanceof HTMLLabelElement && element.control === first) ? null : first;
}

function showsOnly(node, control) {
  if (node instanceof Text) return !node.data.trim();
  if (node === control || !(node instanceof Element) || getComputedStyle(node).display === "none") return true;
  if (!flatContains(node, control) && (isControlElement(node) || node instanceof HTMLImageElement)) return false;
  return flatChildren(node).every((child) => showsOnly(child, control));
}

/** With `pressing`, a point on another control is taken only if the element is no more than its wrapper. */
function reachablePoint(element, pressing) {
  const toggles = element instanceof HTMLLabelElement || isCheckableRole(roleOf(unclobbered(element)));
  const taken = [];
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

/** Scrolls only if it has to. Gives `{point, hit}`, or else the `cover` if there is one. */
export function bringWithinReach(element, pressing = false, recentre = false) {
  let found = recentre ? {} : reachablePoint(element, pressing);
  const scrolled = !found.point;
  for (const block of ["center", "end", "start"]) {
    if (found.point) break;
    unclobbered(drawnBy(element)).scrollIntoView({ block, inline: "center", behavior: "instant" });
    const next = reachablePoint(element, pressing);
    found = next.point || !found.cover ? next : found;
  }
  return { ...found, scrolled };
}

/** A styled checkbox is hidden, and clicked through its label. */
function surfaceOf(element) {
  const roomy = (each) => rectanglesOf(each).some(({ width, height }) => width > 2 && height > 2);
  const shown = (each) => getComputedStyle(each).visibility === "visible" && roomy(each);
  const labels = element instanceof HTMLInputElement ? [...(element.labels ?? [])] : [];
  const offPage = labels.length && element.getBoundingClientRect().right + scrollX < 0;
  return shown(element) && !offPage ? element : (labels.find(shown) ?? element);
}

function motionOf(element) {
  let motion = "none";
  for (let outer = element; outer; outer = flatParent(outer)) {
    const dom = unclobbered(outer);
    for (const { playState, effect } of dom.getAnimations()) {
      const moves = effect.getKeyframes().some((frame) => Object.keys(frame).some((key) => MOVING_PROPERTY.test(key)));
      if (playState === "running" && moves && effect.getComputedTiming().endTime < Infinity) return "animated";
    }
    const placedInline = [...(dom.style ?? [])].some((property) => MOVING_PROPERTY.test(property));
    if (placedInline && (wasJustRestyled() || dom.getRootNode() !== document)) motion = "possible";
  }
  return motion;
}

function opensAnotherTab(hit) {
  const link = nearest(hit, (outer) => outer instanceof HTMLAnchorElement && outer.href);
  const target = link?.target || Document.prototype.querySelector.call(document, "base[target]")?.target;
  return Boolean(link) && target === "_blank" && /^https?:/.test(link.href) && !link.hasAttribute("download");
}

export function summaryOf(element) {
  const dom = unclobbered(element);
  const written = element instanceof HTMLTextAreaElement || element instanceof HTMLSelectElement ? "" : dom.innerText;
  return { tag: dom.tagName, text: oneLine(written || nameOf(element) || "").slice(0, 100) };
}

export function whyUnreachable(element, cover) {
  const what = describe(element);
  const style = getComputedStyle(element);
  if (style.visibility !== "visible" || (style.display !== "contents" && !unclobbered(drawnBy(element)).checkVisibility())) {
    return { problem: `${what} is hidden.` };
  }
  if (!rectanglesOf(element).length) return { problem: `${what} has zero size.` };
  if (!cover) return { problem: `${what} is outside the viewport, and scrolling does not bring it in.` };
  if (style.pointerEvents === "none" && flatContains(cover, element)) {
    return { problem: `${what} takes no mouse input (pointer-events: none).` };
  }
  if (flatContains(element, cover)) {
    const problem = `A click anywhere on ${what} would go to another control in it, such as ${describe(cover)}.`;
    return { problem, covered: true, next: "Name the control that you mean, or use /click." };
  }
  return { problem: `${what} is covered by ${describeCover(cover, element)}.`, covered: true };
}

// The banner says more than the paragraph in it that happens to be in the way.
function describeCover(cover, element) {
  const floats = (outer) => /fixed|sticky|absolute/.test(getComputedStyle(outer).position);
  const layer = nearest(cover, floats);
  return describe(layer && !flatContains(layer, element) ? layer : cover);
}

/** `kind` is the input to witness: "press" or "move". Null when the element has left the page. */
export function aimAt(id, kind, recentre) {
  const named = elementOf(id);
  if (!named) return null;
  if (kind === "press" && isDisabled(named)) return { problem: `${describe(named)} is disabled.` };
  if (named instanceof HTMLOptionElement && !rectanglesOf(named).length) {
    return { problem: `${describe(named)} is in a native list; choose it with /fill on its select.`, final: true };
  }
  const element = surfaceOf(named);
  const found = bringWithinReach(element, kind === "press", recentre);
  if (!found.point) return whyUnreachable(element, found.cover);
  const witnessed = !unclobbered(found.hit).matches(HOLDS_OTHER_CONTENT);
  if (witnessed) callWitness(kind, [element, found.hit]);
  if (kind === "press") enteredByUs.add(found.hit);
  watchShadowTreesAround(element);
  const motion = motionOf(element);
  return {
    ...found.point,
    ...summaryOf(named),
    motion: motion === "none" && found.scrolled ? "possible" : motion,
    opensTab: opensAnotherTab(found.hit),
    witnessed,
  };
}

/** The next step outwards from a point in a child frame. */
export function aimThroughFrame(frameId, x, y) {
  const element = frameElementOf(frameId);
  const point = pointOutsideFrame(frameId, x, y);
  if (!point) return { problem: "Its frame has left the page." };
  if (isFrameOnTop(element, point.x, point.y)) return { ...point, motion: motionOf(element) };
  const { top, bottom } = element.getBoundingClientRect();
  if (bottom <= 0 || top >= innerHeight) element.scrollIntoView({ block: "nearest", behavior: "instant" });
  return whyUnreachable(element, elementAt(point.x, point.y));
}

/** For a bare point: the child frame to go on into, or else a witness here. */
export function aimAtPoint(frameIds, x, y) {
  if (!isInViewport(x, y)) return { viewport: [innerWidth, innerHeight] };
  const inner = frameAt(frameIds, x, y);
  if (inner) return { inner };
  const hit = elementAt(x, y);
  callWitness("press");
  const onFrameEdge = frameIds.some((frameId) => frameElementOf(frameId) === hit);
  return {
    opensTab: opensAnotherTab(hit),
    witnessed: Boolean(hit) && (onFrameEdge || !unclobbered(hit).matches(HOLDS_OTHER_CONTENT)),
  };
}

/** Where an element is once scrolled into view, covered or not, less what a panel or frame cuts off. */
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

export function prepareScriptClick(id) {
  const element = elementOf(id);
  if (!element) return null;
  if (isDisabled(element)) return { problem: `${describe(element)} is disabled.` };
  unclobbered(element).scrollIntoView({ block: "nearest", behavior: "instant" });
  watchShadowTreesAround(element);
  return summaryOf(element);
}

export function scriptClick(id) {
  const element = elementOf(id);
  if (element instanceof HTMLElement) unclobbered(element).click();
  else element?.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true, composed: true }));
  return element !== null;
}
