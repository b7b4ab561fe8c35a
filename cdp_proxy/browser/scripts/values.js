// What a field holds, as it may be shown: never a password.

import { unclobbered } from "./dom.js";

const PASSWORD_NAME =
  /(pass(word|wd|phrase|code)|pwd|(^|[^a-z])pw|^pass)[^a-z]*(confirm(ation)?|again|input|field)?[^a-z]*$/i;
const seenAsPasswords = new WeakSet();

/** Also true once a "show password" button has turned it into a text field. */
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

export function shownValue(element) {
  if (isPassword(element)) return element.value && "••••";
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(", ");
  if (element instanceof HTMLInputElement && element.type === "file") {
    return [...element.files].map(({ name }) => name).join(", ");
  }
  const dom = unclobbered(element);
  if (dom.hasAttribute("aria-valuetext")) return dom.getAttribute("aria-valuetext");
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return element.value;
  if (dom.isContentEditable) return dom.innerText.trim();
  return dom.getAttribute("aria-valuenow") ?? "";
}

/** Of a progress bar or a meter; "" while it is indeterminate. */
export function gaugeReading(dom) {
  const now = dom.ariaValueNow ?? dom.getAttribute("value");
  return dom.ariaValueText ?? (now === null ? "" : `${now} of ${dom.ariaValueMax ?? dom.max ?? 100}`);
}
