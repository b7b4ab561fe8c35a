// The options of selects and of custom dropdowns.

import { describe } from "../aria/describe.js";
import { flatContains, unclobbered } from "../dom/flat_tree.js";
import { elementOf, idOf } from "../dom/elements.js";
import { announceEdit } from "./fields.js";
import { nameOf, referencedBy } from "../aria/names.js";
import { roleOf } from "../aria/roles.js";
import { walk } from "../dom/walk.js";
import { oneLine } from "../dom/text.js";

let optionsBefore = new WeakSet();

// The places of the wanted options, each named by its label or else its value.
/** @param {number} id @param {string[]} wanted */
export function findOptions(id, wanted) {
  const select = /** @type {HTMLSelectElement | null} */ (elementOf(id));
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
  return { indexes: [...new Set(indexes)].sort((a, b) => a - b), label: options[indexes[0]]?.label };
}

// A native list opens a window of its own, so this sets the value as that would.
/** @param {number} id @param {number[]} indexes */
export function chooseOptions(id, indexes) {
  const select = /** @type {HTMLSelectElement | null} */ (elementOf(id));
  if (!select) return;
  select.focus();
  for (const option of select.options) option.selected = indexes.includes(option.index);
  announceEdit(select);
}

function shownOptions() {
  const options = /** @type {Element[]} */ ([]);
  const isOption = (/** @type {Box} */ box) => box.shown && /^(option|menuitem)/.test(roleOf(box.dom) ?? "");
  const root = Reflect.get(Document.prototype, "documentElement", document);
  walk(root, { enter: (box) => void (isOption(box) && options.push(box.element)), text() {}, leave() {} });
  return options;
}

/** Notes the options that belong to other lists. Returns whether this one is open already. @param {number} id */
export function beforeOpening(id) {
  const open = elementOf(id)?.ariaExpanded === "true";
  optionsBefore = new WeakSet(open ? [] : shownOptions());
  return open;
}

// The option with that label, in the list that the dropdown names or else among those that have just appeared.
/** @param {number} id @param {string} label */
export function findOpenOption(id, label) {
  const dropdown = elementOf(id);
  const dom = dropdown && unclobbered(dropdown);
  const lists = dom ? ["aria-controls", "aria-owns"].flatMap((name) => referencedBy(dom, name)) : [];
  const shown = shownOptions();
  const owned = shown.filter((option) => lists.some((list) => flatContains(list, option)));
  const options = owned.length ? owned : shown.filter((option) => !optionsBefore.has(option));
  const names = options.map((option) => nameOf(option));
  const isMeant = (/** @type {string} */ name) => oneLine(name).toLowerCase() === oneLine(label).toLowerCase();
  const option = options[names.findIndex(isMeant)] ?? options.find((each) => isMeant(each.textContent));
  if (option) return { id: idOf(option), names };
  const listed = JSON.stringify(names.slice(0, 40));
  return { problem: `The list has no option ${JSON.stringify(label)}. It has ${listed}.`, missing: true };
}
