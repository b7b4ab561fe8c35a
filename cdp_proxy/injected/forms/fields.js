// Gets a field ready for input, and commits what it was given.

import { bringWithinReach, enteredByUs, nearest, whyUnreachable } from "../input/actionability.js";
import { timerCount, watchShadowTreesAround } from "../dom/page_activity.js";
import { describe } from "../aria/describe.js";
import { flatContains, flatParent, unclobbered } from "../dom/flat_tree.js";
import { elementOf, idOf } from "../dom/elements.js";
import { PICKED_TYPES, fieldMeantBy, kindOfField, whyNotEditable } from "./field_kinds.js";
import { fieldOrSuccessor, readField, rememberField } from "./field_values.js";
import { roleOf } from "../aria/roles.js";
import { isPassword } from "../aria/values.js";
import { isVisible } from "../dom/walk.js";

const WIDGET = "[role=combobox], [aria-haspopup=listbox]";
const SUGGESTS = "[role=combobox], [aria-autocomplete], [aria-expanded], [aria-controls], [list], [type=search]";
let duplicateGuard = /** @type {AbortController | null} */ (null);
let elementsAppeared = false;
const appearances = new MutationObserver(() => {
  elementsAppeared = true;
  appearances.disconnect();
});

export function focusedElement() {
  let focused = Reflect.get(Document.prototype, "activeElement", document);
  for (let inner; (inner = focused && unclobbered(focused).shadowRoot?.activeElement);) focused = inner;
  return /** @type {Field | null} */ (focused);
}

/** @param {number} id */
export function focusField(id) {
  const field = /** @type {Field | null} */ (fieldOrSuccessor(id));
  field?.focus();
  return field !== null && flatContains(field, focusedElement());
}

export const hasFocus = (/** @type {number} */ id) => elementOf(id) === focusedElement();

export const lengthLimitOf = (/** @type {Field} */ field) => (field.type === "number" ? -1 : (field.maxLength ?? -1));

/** The widget that a page shows in place of a select. It keeps a value of its own. @param {Element} select */
function widgetFor(select) {
  const { width, height } = select.getBoundingClientRect();
  const { visibility, pointerEvents } = getComputedStyle(select);
  if (width > 2 && height > 2 && visibility === "visible" && pointerEvents !== "none") return null;
  const beside = [select.nextElementSibling, select.previousElementSibling]
    .filter((each) => each !== null)
    .map(unclobbered);
  const inner = beside.map((each) => (each.matches(WIDGET) ? each : each.querySelector(WIDGET)));
  const around = nearest(flatParent(select), (outer) => unclobbered(outer).matches(WIDGET));
  const widget = around ?? inner.find(Boolean);
  return (widget && nearest(widget, isVisible)) ?? null;
}

// A value that is set by script meets no obstacle, so this looks for one. Its own styling may lie over a field.
/** @param {Element} field */
function whyOutOfReach(field) {
  if (!field.checkVisibility({ visibilityProperty: true })) {
    return { problem: `${describe(field)} is hidden.`, next: "If the page shows a widget in its place, use that." };
  }
  const { point, cover } = bringWithinReach(field);
  if (point || !cover) return null;
  const layer = nearest(cover, (outer) => getComputedStyle(outer).position === "fixed");
  const blocked = (layer && !flatContains(layer, field)) || nearest(field, (outer) => unclobbered(outer).inert);
  return blocked ? whyUnreachable(field, cover) : null;
}

/** Focuses a text field and selects what it holds. Other kinds are only named. @param {number} id */
export function prepareField(id) {
  const element = elementOf(id);
  if (!element) return null;
  const field = /** @type {Field | null} */ (fieldMeantBy(element));
  const kind = field && kindOfField(field);
  if (!kind) return { problem: `${describe(element)} is not a field that can be filled.` };
  const what = describe(field);
  if (kind === "file") return { problem: `${what} takes files; use /setFiles.`, final: true };
  const refusal = whyNotEditable(field, kind);
  const next = refusal === "is read-only" ? "If it opens a picker, /clickAt it and choose there." : undefined;
  if (refusal) return { problem: `${what} ${refusal}.`, next };
  const widget = kind === "select" ? widgetFor(field) : null;
  const obstacle = (kind === "select" || kind === "picked") && !widget && whyOutOfReach(field);
  if (obstacle) return obstacle;
  watchShadowTreesAround(field);
  rememberField(field);
  if (field !== focusedElement()) enteredByUs.add(field);
  if (kind === "text" || kind === "rich") {
    if (!focusField(idOf(field))) {
      return { problem: `${what} ${isVisible(field) ? "does not take the focus" : "is hidden"}.` };
    }
    if (kind === "text") {
      /** @type {HTMLInputElement | HTMLTextAreaElement} */ (field).select();
      watchForAppearances();
    } else if (field.isContentEditable) {
      getSelection()?.selectAllChildren(field);
    }
  }
  return {
    id: idOf(field),
    kind,
    what,
    secret: isPassword(field),
    singleLine: field instanceof HTMLInputElement && (kind === "text" || kind === "picked"),
    maxLength: lengthLimitOf(field),
    numeric: field.type === "number",
    suggests: field.matches(SUGGESTS),
    focusedByPage: !enteredByUs.has(field),
    widget: widget && idOf(widget),
    timers: timerCount(),
    role: roleOf(unclobbered(field)),
    value: readField(idOf(field)),
  };
}

// Tells the page of the edit as leaving the field would. A page that answered the text with new elements or a timer
// is not calm: it may be showing suggestions.
/** @param {number} id @param {CommitMode} how @param {number} [timersBefore] */
export function commitField(id, how, timersBefore) {
  const field = /** @type {Field | null} */ (elementOf(id));
  const calm = !elementsAppeared && timerCount() === timersBefore;
  appearances.disconnect();
  if (field && field === focusedElement()) {
    const returns = how === "leave and return if calm" && calm;
    if (how === "leave" || returns) field.blur();
    else announceChangeOnce(field);
    if (returns) returnTo(/** @type {HTMLInputElement | HTMLTextAreaElement} */ (field));
  }
  return { value: readField(id), timers: timerCount() };
}

// Spares a round trip in the usual case.
/** @param {number} id @param {string} text @param {CommitMode} how @param {number} timersBefore */
export function commitIfHolding(id, text, how, timersBefore) {
  return readField(id) === text ? commitField(id, how, timersBefore) : null;
}

function watchForAppearances() {
  elementsAppeared = false;
  const everything = { subtree: true, childList: true, attributeFilter: ["hidden", "style"] };
  appearances.observe(document, everything);
}

/** @param {HTMLInputElement | HTMLTextAreaElement} field */
function returnTo(field) {
  field.focus();
  if (field.selectionStart !== null) field.setSelectionRange(field.value.length, field.value.length);
}

// The browser will send a `change` of its own when the focus leaves, unless the page has had that news.
/** @param {Element} field */
function announceChangeOnce(field) {
  duplicateGuard?.abort();
  const guard = (duplicateGuard = new AbortController());
  field.dispatchEvent(new Event("change", { bubbles: true }));
  const withhold = (/** @type {Event} */ event) => {
    if (event.target !== field || !event.isTrusted) return;
    if (event.type === "change") event.stopImmediatePropagation();
    guard.abort();
  };
  const options = { capture: true, signal: guard.signal };
  for (const type of ["change", "input", "blur"]) {
    EventTarget.prototype.addEventListener.call(field.getRootNode(), type, withhold, options);
  }
}

/** @param {Element} field */
export function announceEdit(field) {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

// A native picker opens a window of its own, so this sets the value as that would.
/** @param {number} id @param {string} text */
export function pickValue(id, text) {
  const field = /** @type {HTMLInputElement | null} */ (elementOf(id));
  if (!field) return null;
  const before = field.value;
  field.value = text;
  const numeric = field.type === "range" && text !== "" && Number(text) === Number(field.value);
  const meant = text.toLowerCase().replace(" ", "t");
  if (!numeric && field.value.toLowerCase() !== meant && `${field.value.toLowerCase()}:00` !== meant) {
    field.value = before;
    const example = PICKED_TYPES[field.type];
    return { problem: `${describe(field)} does not take ${JSON.stringify(text)}; it takes ${example}.` };
  }
  const value = field.value;
  field.focus();
  announceEdit(field);
  return { value };
}
