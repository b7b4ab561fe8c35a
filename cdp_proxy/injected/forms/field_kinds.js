// Which field a locator means, and of what kind it is.

import { isDisabled, nearest } from "../input/actionability.js";
import { flatChildren, flatParent, unclobbered } from "../dom/flat_tree.js";
import { isCheckableRole, roleOf } from "../aria/roles.js";
import { isVisible } from "../dom/walk.js";

/** @type {Record<string, string>} */
export const PICKED_TYPES = {
  date: "2027-01-31",
  time: "13:45",
  "datetime-local": "2027-01-31T13:45",
  month: "2027-01",
  week: "2027-W05",
  color: "#ff8800",
  range: "a number on its scale",
};

// Some code editors take keys through a tiny textarea, and draw their text in a box around it.
/** @param {Element} field */
export function editorAround(field) {
  if (!(field instanceof HTMLTextAreaElement) || !field.checkVisibility()) return null;
  const isNarrow = (/** @type {Element} */ element) => unclobbered(element).getBoundingClientRect().width < 20;
  const holder = /** @type {Element} */ (flatParent(field));
  if (!isNarrow(field) && !(isNarrow(holder) && getComputedStyle(holder).overflow === "hidden")) return null;
  return nearest(holder, (outer) => !isNarrow(outer) && unclobbered(outer).clientHeight > 5);
}

/** @param {Element} element */
export function kindOfField(element) {
  const dom = unclobbered(element);
  if (element instanceof HTMLSelectElement) return "select";
  if (isCheckableRole(roleOf(dom))) return "toggle";
  if (element instanceof HTMLInputElement) {
    if (/^(button|submit|reset|image|hidden)$/.test(element.type)) return null;
    if (element.type === "file") return "file";
    if (element.readOnly && roleOf(dom) === "combobox") return "dropdown";
    return element.type in PICKED_TYPES ? "picked" : "text";
  }
  if (element instanceof HTMLTextAreaElement) return editorAround(element) ? "rich" : "text";
  if (dom.isContentEditable) return "rich";
  return roleOf(dom) === "combobox" || dom.getAttribute("aria-haspopup") === "listbox" ? "dropdown" : null;
}

/** @param {Element} element @param {Element[]} found */
function fieldsInside(element, found = []) {
  for (const child of flatChildren(element)) {
    if (!(child instanceof Element) || found.length > 20) continue;
    if (kindOfField(child)) found.push(child);
    else fieldsInside(child, found);
  }
  return found;
}

/** A label, an editor's outer box or a web component stands for the one field in it. @param {Element} element */
export function fieldMeantBy(element) {
  if (element instanceof HTMLLabelElement && element.control) return element.control;
  const editable = (/** @type {Element | null} */ each) => each && unclobbered(each).isContentEditable;
  if (editable(element)) return nearest(element, (each) => !editable(unclobbered(each).parentElement));
  const kind = kindOfField(element);
  if (kind && kind !== "dropdown") return element;
  const inside = fieldsInside(element);
  const candidates = inside.length > 1 ? inside.filter(isVisible) : inside;
  return candidates.length === 1 ? candidates[0] : kind && element;
}

/** @param {Element} field @param {ReturnType<typeof kindOfField>} kind */
export function whyNotEditable(field, kind) {
  const dom = unclobbered(field);
  if (isDisabled(field)) return "is disabled";
  const readOnly = (kind !== "toggle" && dom.readOnly) || dom.getAttribute("aria-readonly") === "true";
  return readOnly && kind !== "dropdown" ? "is read-only" : null;
}
