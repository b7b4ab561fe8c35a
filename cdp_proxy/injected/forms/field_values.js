// Reads a field back, also when a re-render has put another element in its place.

import { flatChildren, unclobbered } from "../dom/flat_tree.js";
import { elementOf, idOf } from "../dom/elements.js";
import { editorAround, kindOfField } from "./field_kinds.js";
import { nameOf } from "../aria/names.js";

const EDITOR_FURNITURE = /gutter|line-?number|measure|placeholder/i;
const MOST_REMEMBERED = 200;
const pastOfFields = /** @type {Map<number, PastOfField>} */ (new Map());

const likenessOf = (/** @type {Element} */ field) =>
  JSON.stringify([nameOf(field), ...["id", "name", "type"].map((name) => field.getAttribute(name))]);

/** @param {Element} field */
export function rememberField(field) {
  const [root, tag] = [field.getRootNode(), CSS.escape(field.localName)];
  const peers = () => (root === document ? Document : DocumentFragment).prototype.querySelectorAll.call(root, tag);
  pastOfFields.set(idOf(field), { field, peers, before: peers(), likeness: likenessOf(field) });
  if (pastOfFields.size > MOST_REMEMBERED)
    pastOfFields.delete(/** @type {number} */ (pastOfFields.keys().next().value));
}

/** The field, or the new one just like it that has replaced it. @param {number} id */
export function fieldOrSuccessor(id) {
  const past = pastOfFields.get(id);
  if (elementOf(id) || !past) return elementOf(id);
  const [before, now] = [new Set(past.before), [...past.peers()]];
  const alike = now.filter((each) => each.isConnected && !before.has(each) && likenessOf(each) === past.likeness);
  const inItsPlace = now[[...before].indexOf(past.field)];
  return alike.length === 1 ? alike[0] : (alike.find((each) => each === inItsPlace) ?? null);
}

/** @param {Node} node @param {(dom: Dom) => boolean} skips @returns {string} */
function drawnText(node, skips) {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element)) return "";
  const { display, visibility } = getComputedStyle(node);
  if (display === "none" || visibility === "hidden" || skips(unclobbered(node))) return "";
  if (node instanceof HTMLImageElement) return node.alt;
  const inner = flatChildren(node).reduce((text, child) => text + drawnText(child, skips), "");
  return node.localName !== "br" && display.startsWith("inline") ? inner : `\n${inner}\n`;
}

/** @param {number} id */
export function readField(id) {
  const field = fieldOrSuccessor(id);
  if (!field) return null;
  const kind = kindOfField(field);
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map((option) => option.index);
  if (kind === "toggle") return field instanceof HTMLInputElement ? field.checked : field.ariaChecked === "true";
  const editor = editorAround(field);
  if (editor)
    return drawnText(editor, (dom) => dom === field || EDITOR_FURNITURE.test(dom.getAttribute("class") ?? ""));
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) return field.value;
  if (kind === "dropdown") return drawnText(field, (dom) => dom.getAttribute("role") === "listbox");
  return drawnText(field, (dom) => dom.getAttribute("contenteditable") === "false");
}
