// One line that tells a reader what an element is and what state it is in.

import { unclobbered } from "../dom/flat_tree.js";
import { nameOf, placeholderOf, referencedBy, spokenText } from "./names.js";
import { isCheckableRole, isControlRole, isValueRole, roleOf } from "./roles.js";
import { shownValue } from "./values.js";
import { inQuotes, oneLine, shortened } from "../dom/text.js";

const NAME_LENGTH = 150;
const VALUE_LENGTH = 1000;
const LISTED_OPTIONS = 25;
const PLAIN_INPUT_TYPES = /^(text|search|number|range|checkbox|radio|button|submit|reset|image)$/;

/** Short, for any element: `button "Save"`, `div#banner "We use cookies"`. @param {Element} element */
export function describe(element) {
  const dom = unclobbered(element);
  const role = roleOf(dom);
  const control = isControlRole(role);
  const id = dom.getAttribute("id");
  const suffix = id ? `#${id}` : dom.classList.length ? `.${dom.classList[0]}` : "";
  const selector = shortened(oneLine(dom.localName + suffix), 50);
  const name = nameOf(element, control ? role : "clickable");
  return name ? `${control ? role : selector} ${inQuotes(shortened(name, 60))}` : selector;
}

/** @param {string} name */
export function shownName(name) {
  return shortened(name, NAME_LENGTH);
}

// A control's line without its ref. `whole` lifts the limits on its value and options.
/** @param {Element} element @param {string} role @param {string} name */
export function controlLine(element, role, name, whole = false) {
  const dom = unclobbered(element);
  const words = [role, inQuotes(shownName(name))];
  if (!name) words.push(...identifyingHint(dom));
  if (element instanceof HTMLInputElement && !PLAIN_INPUT_TYPES.test(element.type)) words.push(`type=${dom.type}`);
  if (isValueRole(role) || dom.type === "file") words.push(...valueWords(element, dom, name, whole));
  words.push(...stateWords(element, dom, role));
  if (element instanceof HTMLSelectElement) words.push(optionsWord(element, whole));
  return words.join(" ");
}

/** @param {Dom} dom */
function identifyingHint(dom) {
  const tooltip = dom.querySelector("[title]")?.getAttribute("title");
  if (tooltip) return [`title=${inQuotes(shortened(oneLine(tooltip), 60))}`];
  const attribute = ["href", "name", "id", "data-testid", "class"].find((name) => dom.getAttribute(name));
  return attribute ? [`${attribute}=${inQuotes(shortened(oneLine(dom.getAttribute(attribute) ?? ""), 60))}`] : [];
}

/** @param {Element} element @param {Dom} dom @param {string} name @param {boolean} whole */
function valueWords(element, dom, name, whole) {
  const value = shownValue(element);
  if (!whole && value.length > VALUE_LENGTH) {
    return [`value=${inQuotes(shortened(value, VALUE_LENGTH))} (${value.length} characters)`];
  }
  if (value) return [`value=${inQuotes(value)}`];
  const placeholder = oneLine(placeholderOf(dom));
  return placeholder && placeholder !== name ? [`placeholder=${inQuotes(shownName(placeholder))}`] : [];
}

/** @param {HTMLSelectElement} select @param {boolean} whole */
function optionsWord(select, whole) {
  const labels = [...select.options].filter((option) => !option.hidden).map(({ label }) => oneLine(label));
  const listed = whole ? labels : labels.slice(0, LISTED_OPTIONS).map(shownName);
  const rest = labels.length - listed.length;
  return `options=[${listed.map(inQuotes)}]${rest ? ` (+${rest} more)` : ""}`;
}

/** @param {Element} element @param {Dom} dom @param {string} role */
function stateWords(element, dom, role) {
  const aria = (/** @type {string} */ name) => dom.getAttribute(`aria-${name}`);
  const words = [];
  if (isCheckableRole(role)) {
    const native = element instanceof HTMLInputElement;
    if (native ? dom.indeterminate : aria("checked") === "mixed") words.push("mixed");
    else if (native ? dom.checked : aria("checked") === "true") words.push("checked");
  }
  const expanded = dom.localName === "summary" ? String(/** @type {Dom} */ (dom.parentNode).open) : aria("expanded");
  if (expanded === "true") words.push("expanded");
  if (expanded === "false") words.push("collapsed");
  if (aria("pressed") === "true") words.push("pressed");
  if (aria("selected") === "true") words.push("selected");
  if (aria("current") && aria("current") !== "false") words.push("current");
  if (dom.matches(":disabled") || dom.closest("[aria-disabled=true], [inert]")) words.push("disabled");
  if (role === "link") return words;
  // A dropdown is read-only merely to stop typing; its value can still be chosen.
  if (role !== "combobox" && (dom.readOnly === true || aria("readonly") === "true")) words.push("readonly");
  if (dom.required === true || aria("required") === "true") words.push("required");
  if (dom.multiple === true) words.push("multiple");
  if ((aria("invalid") && aria("invalid") !== "false") || dom.matches(":user-invalid")) {
    const message = validationMessageOf(element, dom);
    words.push(message ? `invalid=${inQuotes(shownName(message))}` : "invalid");
  }
  return words;
}

/** @param {Element} element @param {Dom} dom */
function validationMessageOf(element, dom) {
  const explicit = referencedBy(dom, "aria-errormessage");
  const notes = explicit.length ? explicit : referencedBy(dom, "aria-describedby");
  const written = notes.filter((note) => unclobbered(note).checkVisibility()).map((note) => spokenText(note, element));
  return oneLine((!explicit.length && dom.validationMessage) || written.join(" "));
}
