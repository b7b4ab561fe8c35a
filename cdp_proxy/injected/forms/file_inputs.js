// Finds the input that takes an upload.

import { isDisabled } from "../input/actionability.js";
import { describe } from "../aria/describe.js";
import { elementOf, idOf } from "../dom/elements.js";
import { kindOfField } from "./field_kinds.js";

/** The file input that an element is or labels; `{}` if it has to be clicked to open a chooser. @param {number} id */
export function fileInputFor(id) {
  const element = elementOf(id);
  if (!element) return null;
  const input = element instanceof HTMLLabelElement ? element.control : element;
  if (input instanceof HTMLInputElement && input.type === "file") {
    if (isDisabled(input)) return { problem: `${describe(input)} is disabled.` };
    return { id: idOf(input), multiple: input.multiple };
  }
  return kindOfField(element) ? { problem: `${describe(element)} is not a file input.`, final: true } : {};
}
