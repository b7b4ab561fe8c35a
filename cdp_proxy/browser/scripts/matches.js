// What the searches of every kind of locator have in common.

import { controlLine, describe } from "./describe.js";
import { unclobbered } from "./dom.js";
import { elementOf, frameElementOf, idOf } from "./elements.js";
import { nameOf } from "./names.js";
import { isControlRole, roleOf } from "./roles.js";
import { isVisible } from "./walk.js";

const MATCH_LIMIT = 200;

/** The fields of `Candidate` in locators.py. A lower `rank` is a better match. */
export function packMatches(elements, rank, visible) {
  return elements.slice(0, MATCH_LIMIT).map((element) => [idOf(element), rank, visible]);
}

export function findById(id) {
  const element = elementOf(id);
  return element ? packMatches([element], 0, isVisible(element)) : [];
}

/** Those of the child frames that a person can see. */
export function visibleFrames(frameIds) {
  return frameIds.filter((frameId) => isVisible(frameElementOf(frameId)));
}

/** A line for an error message, with the text around the element when that helps to tell it from others. */
export function matchLine(id) {
  const element = elementOf(id);
  if (!element) return "(gone)";
  const dom = unclobbered(element);
  const role = roleOf(dom);
  const line = isControlRole(role) ? controlLine(element, role, nameOf(element, role)) : describe(element);
  const around = unclobbered(dom.parentElement)?.closest(
    "tr, li, [role=row], dialog, [role=dialog], fieldset, form, nav",
  );
  return around ? `${line} in ${describe(around)}` : line;
}
