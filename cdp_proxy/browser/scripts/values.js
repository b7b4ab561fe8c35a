// What a field holds, as it may be shown: never a password.

import { unclobbered } from "./dom.js";

/** Also true while a "show password" button has turned it into a text field that says what it is. */
export function isPassword(element) {
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return false;
  return (
    element.type === "password" ||
    /\b(current|new)-password\b/i.test(element.getAttribute("autocomplete") ?? "") ||
    /^(disc|circle|square)$/.test(getComputedStyle(element).webkitTextSecurity)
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
