// Form fields: which one a locator means, getting it ready for input, and reading it back.

import { isDisabled, nearest } from "./aim.js";
import { watchShadowTreesAround } from "./changes.js";
import { describe } from "./describe.js";
import { flatChildren, flatContains, unclobbered } from "./dom.js";
import { elementOf, frameIdOf, idOf } from "./elements.js";
import { nameOf } from "./names.js";
import { isCheckableRole, roleOf } from "./roles.js";
import { isPassword } from "./values.js";
import { isVisible, walk } from "./walk.js";
import { callWitness } from "./witness.js";
import { oneLine } from "./wording.js";

const PICKED_TYPES = {
  date: "2027-01-31",
  time: "13:45",
  "datetime-local": "2027-01-31T13:45",
  month: "2027-01",
  week: "2027-W05",
  color: "#ff8800",
  range: "a number on its scale",
};

function kindOfField(element) {
  const dom = unclobbered(element);
  if (element instanceof HTMLSelectElement) return "select";
  if (isCheckableRole(roleOf(dom))) return "toggle";
  if (element instanceof HTMLInputElement) {
    if (/^(button|submit|reset|image|hidden)$/.test(element.type)) return null;
    if (element.type === "file") return "file";
    if (element.readOnly && roleOf(dom) === "combobox") return "dropdown";
    return element.type in PICKED_TYPES ? "picked" : "text";
  }
  if (element instanceof HTMLTextAreaElement) return "text";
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
function fieldMeantBy(element) {
  if (element instanceof HTMLLabelElement && element.control) return element.control;
  const editable = (each) => each && unclobbered(each).isContentEditable;
  if (editable(element)) return nearest(element, (each) => !editable(unclobbered(each).parentElement));
  const kind = kindOfField(element);
  if (kind && kind !== "dropdown") return element;
  const inside = fieldsInside(element);
  const candidates = inside.length > 1 ? inside.filter(isVisible) : inside;
  return candidates.length === 1 ? candidates[0] : kind && element;
}

function whyNotEditable(field, kind) {
  const dom = unclobbered(field);
  if (isDisabled(field)) return "is disabled";
  const readOnly = (kind !== "toggle" && dom.readOnly) || dom.getAttribute("aria-readonly") === "true";
  if (readOnly && kind !== "dropdown") return "is read-only";
  return null;
}

export function focusedElement() {
  let focused = Reflect.get(Document.prototype, "activeElement", document);
  for (let inner; (inner = focused && unclobbered(focused).shadowRoot?.activeElement); ) focused = inner;
  return focused;
}

export function focusField(id) {
  const field = elementOf(id);
  field?.focus();
  return field !== null && flatContains(field, focusedElement());
}

/** Focuses a text field and selects what it holds. Other kinds are only named. */
export function prepareField(id) {
  const element = elementOf(id);
  if (!element) return null;
  const field = fieldMeantBy(element);
  const kind = field && kindOfField(field);
  if (!kind) return { problem: `${describe(element)} is not a field that can be filled.` };
  const what = describe(field);
  if (kind === "file") return { problem: `${what} takes files; use /setFiles.`, final: true };
  const refusal = whyNotEditable(field, kind);
  if (refusal) return { problem: `${what} ${refusal}.` };
  watchShadowTreesAround(field);
  if (kind === "text" || kind === "rich") {
    if (!focusField(idOf(field))) {
      return { problem: `${what} ${isVisible(field) ? "does not take the focus" : "is hidden"}.` };
    }
    if (kind === "text") field.select();
    else getSelection().selectAllChildren(field);
  }
  return {
    id: idOf(field),
    kind,
    what,
    secret: isPassword(field),
    singleLine: field instanceof HTMLInputElement && (kind === "text" || kind === "picked"),
    maxLength: field.type === "number" ? -1 : (field.maxLength ?? -1),
    role: roleOf(unclobbered(field)),
    value: readField(idOf(field)),
  };
}

function editorText(node) {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || node.getAttribute("contenteditable") === "false") return "";
  if (node instanceof HTMLImageElement) return node.alt;
  const inner = flatChildren(node).map(editorText).join("");
  const inline = node.localName !== "br" && getComputedStyle(node).display.startsWith("inline");
  return inline ? inner : `\n${inner}\n`;
}

export function readField(id) {
  const field = elementOf(id);
  if (!field) return null;
  const kind = kindOfField(field);
  if (kind === "select") return [...field.selectedOptions].map((option) => option.index);
  if (kind === "toggle") return field instanceof HTMLInputElement ? field.checked : field.ariaChecked === "true";
  return field.value ?? editorText(field);
}

function announceEdit(field) {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

/** The places of the wanted options, each named by its label or else its value. */
export function findOptions(id, wanted) {
  const select = elementOf(id);
  if (!select) return null;
  if (wanted.length !== 1 && !select.multiple) return { problem: `${describe(select)} takes one option.`, final: true };
  const options = [...select.options];
  const indexes = [];
  for (const text of wanted) {
    const option =
      options.find(({ label }) => oneLine(label) === oneLine(text)) ??
      options.find(({ value }) => value === text) ??
      options.find(({ label }) => oneLine(label).toLowerCase() === oneLine(text).toLowerCase());
    if (!option) {
      const labels = JSON.stringify(options.slice(0, 40).map(({ label }) => oneLine(label)));
      return { problem: `${describe(select)} has no option ${JSON.stringify(text)}. It has ${labels}.`, missing: true };
    }
    if (option.matches(":disabled")) return { problem: `The option ${JSON.stringify(text)} is disabled.` };
    indexes.push(option.index);
  }
  return { indexes: [...new Set(indexes)].sort((a, b) => a - b) };
}

// Native lists and pickers open windows of their own, so these two set the value as those would.
export function chooseOptions(id, indexes) {
  const select = elementOf(id);
  if (!select) return;
  select.focus();
  for (const option of select.options) option.selected = indexes.includes(option.index);
  announceEdit(select);
}

export function pickValue(id, text) {
  const field = elementOf(id);
  if (!field) return null;
  const before = field.value;
  field.value = text;
  const numeric = field.type === "range" && text !== "" && Number(text) === Number(field.value);
  const meant = text.toLowerCase().replace(" ", "t");
  if (!numeric && field.value.toLowerCase() !== meant && `${field.value.toLowerCase()}:00` !== meant) {
    field.value = before;
    return { problem: `${describe(field)} does not take ${JSON.stringify(text)}; it takes ${PICKED_TYPES[field.type]}.` };
  }
  const value = field.value;
  field.focus();
  announceEdit(field);
  return { value };
}

/** Where keys would go: a child frame, or an element here, which then gets a witness. */
export function keyboardTarget() {
  const focused = focusedElement();
  const frameId = focused && frameIdOf(focused);
  if (frameId) return { frameId };
  callWitness("key");
  const kind = focused && kindOfField(focused);
  if (!kind && (!focused || focused.localName === "body" || focused.localName === "html")) return { nothing: true };
  watchShadowTreesAround(focused);
  const { width, height } = unclobbered(focused).getBoundingClientRect();
  return {
    id: idOf(focused),
    what: describe(focused),
    refusal: whyNotEditable(focused, kind),
    // Terminals and code editors take keys through a tiny field that stays empty.
    showsText: (kind === "text" || kind === "rich") && width > 20 && height > 5 && getComputedStyle(focused).opacity !== "0",
    hasSelection: focused.selectionStart !== focused.selectionEnd || !getSelection().isCollapsed,
    value: readField(idOf(focused)),
  };
}

/** The file input that an element is or labels; `{}` if it has to be clicked to open a chooser. */
export function fileInputFor(id) {
  const element = elementOf(id);
  if (!element) return null;
  const input = element instanceof HTMLLabelElement ? element.control : element;
  if (input instanceof HTMLInputElement && input.type === "file") {
    return isDisabled(input) ? { problem: `${describe(input)} is disabled.` } : { id: idOf(input), multiple: input.multiple };
  }
  const kind = kindOfField(element);
  return kind ? { problem: `${describe(element)} is not a file input.`, final: true } : {};
}

/** The option with that label in a custom dropdown that has just been opened. */
export function findOpenOption(rootId, label) {
  const options = [];
  const isOption = (box) => box.shown && /^(option|menuitem)/.test(roleOf(box.dom) ?? "");
  walk(elementOf(rootId), { enter: (box) => void (isOption(box) && options.push(box.element)), text() {}, leave() {} });
  const names = options.map((option) => nameOf(option));
  const index = names.findIndex((name) => name.toLowerCase() === oneLine(label).toLowerCase());
  if (index >= 0) return { id: idOf(options[index]) };
  const listed = JSON.stringify(names.slice(0, 40));
  return { problem: `The list has no option ${JSON.stringify(label)}. It has ${listed}.`, missing: true };
}
