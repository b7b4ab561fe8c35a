// What a field holds, as it may be shown: never a password.

import { unclobbered } from "../dom/flat_tree.js";

const PASSWORD_NAME =
  /(pass(word|wd|phrase|code)|pwd|(^|[^a-z])pw|^pass)[^a-z]*(confirm(ation)?|again|input|field)?[^a-z]*$/i;
const seenAsPasswords = new WeakSet();

/** Also true once a "show password" button has turned it into a text field. @param {Element | null} element */
export function isPassword(element) {
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return false;
  const { type, name, id } = element;
  if (type === "password" || /^(disc|circle|square)$/.test(getComputedStyle(element).webkitTextSecurity)) {
    seenAsPasswords.add(element);
  }
  return (
    seenAsPasswords.has(element) ||
    /\b(current|new)-password\b/i.test(element.getAttribute("autocomplete") ?? "") ||
    (type === "text" && (PASSWORD_NAME.test(name) || PASSWORD_NAME.test(id)))
  );
}

/** @param {Element} element */
export function shownValue(element) {
  if (isPassword(element)) return /** @type {HTMLInputElement} */ (element).value && "••••";
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(", ");
  if (element instanceof HTMLInputElement && element.type === "file") {
    return [...(element.files ?? [])].map(({ name }) => name).join(", ");
  }
  const dom = unclobbered(element);
  const valueText = dom.getAttribute("aria-valuetext");
  if (valueText !== null) return valueText;
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return element.value;
  if (dom.isContentEditable) return /** @type {HTMLElement} */ (dom).innerText.trim();
  return dom.getAttribute("aria-valuenow") ?? "";
}

/** Of a progress bar or a meter; "" while it is indeterminate. @param {Dom} dom */
export function gaugeReading(dom) {
  const now = dom.ariaValueNow ?? dom.getAttribute("value");
  return dom.ariaValueText ?? (now === null ? "" : `${now} of ${dom.ariaValueMax ?? dom.max ?? 100}`);
}
