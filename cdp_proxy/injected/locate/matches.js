// What the searches of every kind of locator have in common.

import { controlLine, describe } from "../aria/describe.js";
import { unclobbered } from "../dom/flat_tree.js";
import { elementOf, frameElementOf, idOf } from "../dom/elements.js";
import { nameOf } from "../aria/names.js";
import { isControlRole, roleOf } from "../aria/roles.js";
import { isVisible } from "../dom/walk.js";

const MATCH_LIMIT = 200;
const TELLING_ANCESTOR = "tr, li, [role=row], dialog, [role=dialog], fieldset, form, nav";

// The fields of Python's `Match`. A lower `rank` is a better match.
/** @param {Element[]} elements @param {number} rank @param {boolean} visible */
export function packMatches(elements, rank, visible) {
  return elements.slice(0, MATCH_LIMIT).map((element) => [idOf(element), rank, visible]);
}

/** @param {number} id */
export function findById(id) {
  const element = elementOf(id);
  return element ? packMatches([element], 0, isVisible(element)) : [];
}

/** Those of the child frames that a person can see. @param {string[]} frameIds */
export function visibleFrames(frameIds) {
  return frameIds.filter((frameId) => {
    const element = frameElementOf(frameId);
    return element && isVisible(element);
  });
}

// A line for an error message, with the text around the element when that helps to tell it from others.
/** @param {number} id */
export function matchLine(id) {
  const element = elementOf(id);
  if (!element) return "(gone)";
  const dom = unclobbered(element);
  const role = roleOf(dom);
  const line = isControlRole(role) ? controlLine(element, role, nameOf(element, role)) : describe(element);
  const around = dom.parentElement && unclobbered(dom.parentElement).closest(TELLING_ANCESTOR);
  return around ? `${line} in ${describe(around)}` : line;
}
