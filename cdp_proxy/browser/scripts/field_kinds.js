// Which field a locator means, and of what kind it is.

import { isDisabled, nearest } from "./aim.js";
import { flatChildren, flatParent, unclobbered } from "./dom.js";
import { isCheckableRole, roleOf } from "./roles.js";
import { isVisible } from "./walk.js";

export const PICKED_TYPES = {
  date: "2027-01-31",
  time: "13:45",
  "datetime-local": "2027-01-31T13:45",
  month: "2027-01",
  week: "2027-W05",
  color: "#ff8800",
  range: "a number on its scale",
};

/** Some code editors take keys through a tiny textarea, and draw their text in a box around it. */
export function editorAround(field) {
  if (!(field instanceof HTMLTextAreaElement) || !field.checkVisibility()) return null;
  const isNarrow = (element) => unclobbered(element).getBoundingClientRect().width < 20;
  const holder = flatParent(field);
  if (!isNarrow(field) && !(isNarrow(holder) && getComputedStyle(holder).overflow === "hidden")) return null;
  return nearest(holder, (outer) => !isNarrow(outer) && unclobbered(outer).clientHeight > 5);
}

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

function fieldsInside(element, found = []) {
  for (const child of flatChildren(element)) {
    if (!(child instanceof Element) || found.length > 20) continue;
    if (kindOfField(child)) found.push(child);
    else fieldsInside(child, found);
  }
  return found;
}

/** A label, an editor's outer box or a web component stands for the one field in it. */
export function fieldMeantBy(element) {
  if (element instanceof HTMLLabelElement && element.control) return element.control;
  const editable = (each) => each && unclobbered(each).isContentEditable;
  if (editable(element)) return nearest(element, (each) => !editable(unclobbered(each).parentElement));
  const kind = kindOfField(element);
  if (kind && kind !== "dropdown") return element;
  const inside = fieldsInside(element);
  const candidates = inside.length > 1 ? inside.filter(isVisible) : inside;
  return candidates.length === 1 ? candidates[0] : kind && element;
}

export function whyNotEditable(field, kind) {
  const dom = unclobbered(field);
  if (isDisabled(field)) return "is disabled";
  const readOnly = (kind !== "toggle" && dom.readOnly) || dom.getAttribute("aria-readonly") === "true";
  if (readOnly && kind !== "dropdown") return "is read-only";
  return null;
}
